package format

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

var modes = [...]string{ast.Existing: "existing", ast.Update: "update"}

func (b *walker) decorators(decorators []*ast.Decorator) {
	for _, decorator := range decorators {
		if comment := builder.CommentIn(decorator); comment != nil {
			b.text(comment.Text)
		} else {
			b.token("@")
			b.expr(decorator.X)
		}
		b.hardLine()
		b.commentLines(func() {}, b.hardLine)
	}
}

func (b *walker) decl(decl ast.Decl) {
	if b.enters(decl) {
		defer b.leave()
	}
	b.decorators(decl.Decorations())
	switch d := decl.(type) {
	case *ast.Param:
		b.head("param", d.Name)
		b.typed(d.Type, d.Default)
	case *ast.Var:
		b.head("var", d.Name)
		if d.Type != nil {
			b.space()
			b.typeInPlace(d.Type)
		}
		b.assigned(d.Value)
	case *ast.Output:
		b.head("output", d.Name)
		b.typed(d.Type, d.Value)
	case *ast.Resource:
		b.head("resource", d.Name, d.Type)
		if d.Mode != ast.Deploy {
			b.space()
			b.word(modes[d.Mode])
		}
		b.assigned(d.Value)
	case *ast.Module:
		b.head("module", d.Name, d.Path)
		b.assigned(d.Value)
	case *ast.TypeDecl:
		b.head("type", d.Name)
		b.operator("=")
		b.typeExpr(d.Type)
	case *ast.Func:
		b.function(d)
	case *ast.Import:
		b.importDecl(d)
	case *ast.TargetScope:
		b.head("targetScope")
		b.assigned(d.Value)
	case *ast.Metadata:
		b.head("metadata", d.Name)
		b.assigned(d.Value)
	case *ast.Assert:
		b.head("assert", d.Name)
		b.assigned(d.Value)
	case *ast.Assignment:
		b.head("param", d.Name)
		b.assigned(d.Value)
	case *ast.Test:
		b.head("test", d.Name, d.Path)
		b.assigned(d.Value)
	case *ast.Extension:
		b.head("extension", d.Spec)
		b.with(d.Config)
		b.alias(d.Alias)
	case *ast.ExtensionConfig:
		b.head("extensionConfig", d.Alias)
		b.with(d.Config)
	case *ast.Extends:
		b.head("extends", d.Path)
	case *ast.Using:
		if d.Path != nil {
			b.head("using", d.Path)
		} else {
			b.head("using")
			b.space()
			b.word("none")
		}
		b.with(d.Config)
	default:
		b.lost = true
	}
}

func (b *walker) head(keyword string, parts ...ast.Expr) {
	b.word(keyword)
	for _, part := range parts {
		b.space()
		b.expr(part)
	}
}

// typed lays out a type and a value, either of which may be absent.
func (b *walker) typed(t ast.Type, value ast.Expr) {
	if t != nil {
		b.space()
		b.typeExpr(t)
	}
	if value != nil {
		b.assigned(value)
	}
}

func (b *walker) assigned(value ast.Expr) {
	b.operator("=")
	if is[*ast.If](value) && b.commentLineBefore(value.Span().Start) {
		b.below(value)
	} else {
		b.expr(value)
	}
}

func (b *walker) with(config ast.Expr) {
	if config != nil {
		b.keyword("with")
		b.expr(config)
	}
}

func (b *walker) alias(name *ast.Ident) {
	if name != nil {
		b.keyword("as")
		b.name(name)
	}
}

// arms puts each else after the brace before it, unless a comment comes between. With an else, every body is broken.
func (b *walker) arms(x *ast.If) {
	for i, arm := range x.Arms {
		if i > 0 {
			b.beforeElse()
			b.word("else")
			b.space()
		}
		if arm.Cond != nil {
			b.word("if")
			b.space()
			b.expr(arm.Cond)
			b.space()
		}
		if arm.Mode != ast.Deploy {
			b.word(modes[arm.Mode])
			b.space()
		}
		if arm.Path != nil {
			b.head("module", arm.Path)
			b.space()
		}
		if body, ok := arm.Body.(*ast.Object); ok && len(x.Arms) > 1 && !b.isCopy(body) {
			listOf(b, armBraces, body.Members, b.member)
		} else {
			b.expr(arm.Body)
		}
	}
}

func (b *walker) beforeElse() {
	ownLine := b.atEnd
	b.commentLines(b.hardLine, func() { ownLine = true })
	if ownLine {
		b.hardLine()
	} else {
		b.space()
	}
}

func (b *walker) function(d *ast.Func) {
	b.head("func", d.Name)
	listOf(b, parentheses, d.Params, func(param *ast.FuncParam) {
		b.name(param.Name)
		b.typed(param.Type, nil)
	})
	b.typed(d.Result, nil)
	b.operator("=>")
	b.functionBody(d.Body)
}

func (b *walker) importDecl(d *ast.Import) {
	b.head("import")
	b.space()
	if d.Wildcard != nil {
		b.token("*")
		b.alias(d.Wildcard)
	} else {
		listOf(b, braces.keptBroken(true), d.Items, func(item *ast.ImportItem) {
			b.expr(item.Name)
			b.alias(item.Alias)
		})
	}
	b.keyword("from")
	b.expr(d.Path)
}
