package format

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

func (b *walker) expr(node ast.Expr) {
	if b.enters(node) {
		defer b.leave()
	}
	switch x := node.(type) {
	case *ast.Ident, *ast.String, *ast.Int, *ast.Bool, *ast.Null:
		b.verbatim(x)
	case *ast.Object, *ast.Array:
		b.collection(x)
	case *ast.Spread:
		b.token("...")
		b.expr(x.X)
	case *ast.For:
		b.loop(x)
	case *ast.If:
		b.arms(x)
	case *ast.Paren:
		b.token("(")
		b.expr(x.X)
		b.word(")")
	case *ast.Unary:
		b.token(x.Op.String())
		b.expr(x.X)
	case *ast.Binary:
		b.expr(x.X)
		b.operator(x.Op.String())
		b.expr(x.Y)
	case *ast.Ternary:
		b.indented(func() {
			b.expr(x.Cond)
			b.branch("?", x.Then)
			b.branch(":", x.Else)
		})
	case *ast.Lambda:
		b.lambdaHead(x)
		b.functionBody(x.Body)
	case *ast.NonNull:
		b.expr(x.X)
		b.word("!")
	case *ast.Select:
		b.expr(x.X)
		b.token(".")
		b.tokenIf(x.Safe, "?")
		b.name(x.Name)
	case *ast.Index:
		b.expr(x.X)
		b.token("[")
		b.tokenIf(x.Safe, "?")
		b.tokenIf(x.FromEnd, "^")
		b.expr(x.Key)
		b.word("]")
	case *ast.Nested:
		b.expr(x.X)
		b.token("::")
		b.name(x.Name)
	case *ast.Call:
		if x.Receiver != nil {
			b.expr(x.Receiver)
			b.token(".")
		}
		b.name(x.Name)
		b.arguments(x)
	default:
		b.lost = true
	}
}

func (b *walker) tokenIf(present bool, text string) {
	if present {
		b.token(text)
	}
}

func (b *walker) branch(sign string, x ast.Expr) {
	b.breakAfterComments(" ")
	b.leading(sign)
	b.add(indent)
	b.expr(x)
	b.add(outdent)
}

func isCollection(x ast.Expr) bool { return is[*ast.Object](x) || is[*ast.Array](x) }

// collection lays out an object or an array, and returns what list does.
func (b *walker) collection(node ast.Expr) (settled bool) {
	if b.enters(node) {
		defer b.leave()
	}
	switch x := node.(type) {
	case *ast.Array:
		return listOf(b, squares.keptBroken(slices.ContainsFunc(x.Items, isNot[*ast.Spread, ast.Expr])), x.Items, b.expr)
	case *ast.Object:
		return listOf(b, braces.keptBroken(slices.ContainsFunc(x.Members, is[*ast.Property, ast.Member])), x.Members, b.member)
	}
	return false
}

func is[Kind, N ast.Node](n N) bool {
	_, ok := ast.Node(n).(Kind)
	return ok
}

func isNot[Kind, N ast.Node](n N) bool { return !is[Kind](n) }

func (b *walker) member(member ast.Member) {
	if b.enters(member) {
		defer b.leave()
	}
	switch m := member.(type) {
	case *ast.Property:
		b.expr(m.Key)
		b.leading(":")
		b.expr(m.Value)
	case *ast.Resource:
		b.decl(m)
	case ast.Expr:
		b.expr(m)
	}
}

func (b *walker) name(name *ast.Ident) { b.verbatim(name) }

func (b *walker) loop(x *ast.For) {
	list(b, squares, []*ast.For{x}, func(int) int {
		b.word("for")
		b.space()
		if x.Index == nil {
			b.name(x.Item)
		} else {
			listOf(b, loopNames, []*ast.Ident{x.Item, x.Index}, b.name)
		}
		b.keyword("in")
		b.expr(x.Source)
		b.leading(":")
		b.expr(x.Body)
		return 0
	})
}

func (b *walker) lambdaHead(x *ast.Lambda) {
	if len(x.Params) != 1 || !b.free && b.file.Source[x.Range.Start] == '(' {
		listOf(b, parentheses, x.Params, b.name)
	} else {
		b.name(x.Params[0])
	}
	b.operator("=>")
}

func (b *walker) functionBody(body ast.Expr) {
	if b.staysAfterArrow(body) {
		b.expr(body)
	} else {
		b.below(body)
	}
}

// below lays out an expression that moves to an indented line if it does not fit, or if comments come first.
func (b *walker) below(x ast.Expr) {
	b.indented(func() {
		b.breakAfterComments("")
		b.expr(x)
	})
}

// staysAfterArrow reports whether a body starts on the line of its =>. A name that could start a declaration must.
func (b *walker) staysAfterArrow(body ast.Expr) bool {
	if b.free || isCollection(body) {
		return !b.commentLineBefore(body.Span().Start)
	}
	switch spelling.FirstWord(b.file.Text(body.Span())) {
	case "assert", "import", "metadata", "module", "output", "param", "resource", "type", "var":
		return true
	}
	return false
}
