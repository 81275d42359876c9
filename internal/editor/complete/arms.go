package complete

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// blockOf returns the resource or module that a node is, or whose loop or arms it is, or nil.
func (c *completer) blockOf(n ast.Node) *model.Symbol {
	for ; ; n = c.Parent(n) {
		switch n.(type) {
		case *ast.For, *ast.If, *ast.Arm:
		case *ast.Resource, *ast.Module:
			return c.SymbolOf(n)
		default:
			return nil
		}
	}
}

// bodies offers what may follow the = of a resource, module or test, or the : of its loop.
func (c *completer) bodies(at ast.Node) {
	if test, ok := at.(*ast.Test); ok {
		c.objects(cursor.Expected(c.File, test.Value))
		return
	}
	symbol := c.blockOf(at)
	if symbol == nil {
		return
	}
	c.objects(c.bodyType(symbol, symbol.Block.Arms[0].Mode))
	c.template("if", "if (_) {\n\t_\n}")
	if decl, ok := symbol.Decl.(*ast.Resource); ok && decl.Mode == ast.Deploy {
		c.template("if, else existing", "if (_) {\n\t_\n} else existing {\n\tid: _\n}")
	}
	if at == symbol.Decl {
		c.template("for", "[for _ in _: {\n\t_\n}]")
		c.template("for, with an index", "[for (_, _) in _: {\n\t_\n}]")
		c.template("for, with a condition", "[for _ in _: if (_) {\n\t_\n}]")
	}
}

// bodyType returns what a body with some mode takes, or nil, for an arm that has none yet.
func (c *completer) bodyType(symbol *model.Symbol, mode ast.Mode) types.Type {
	resource := symbol.Block.Type
	if resource == nil {
		return symbol.Body()
	}
	published := *resource
	published.Body = resource.Published
	nested := symbol.Block.Container != nil
	if mode == ast.Update {
		mode = ast.Existing // it needs no more than a name either
	}
	return new(bodies.Cache).Resource(&published, bodies.Form{Mode: mode, Nested: nested, HasParent: nested}).Body
}

// arm offers what may follow an else or a condition, also that of a loop of values.
func (c *completer) arm(n ast.Node) {
	symbol, before := c.blockOf(n), c.before()
	if symbol == nil {
		if filter, ok := n.(*ast.Arm); ok && filter.Cond != nil && c.offset > filter.Cond.Span().End {
			c.value(filter.Body)
		}
		return
	}
	if arm, ok := n.(*ast.Arm); ok && arm.Path != nil {
		if target := c.Targets[arm]; strings.HasSuffix(before, "module") {
			c.paths(arm, c.Tree.Text(c.span))
		} else if target != nil && strings.HasSuffix(before, "'") {
			c.objects(bodies.Module(&target.Interface, c.TargetScope).Body)
		}
		return
	}
	mode := ast.Deploy
	decl, isResource := symbol.Decl.(*ast.Resource)
	if isResource {
		mode = decl.Mode
	}
	switch afterElse := strings.HasSuffix(before, "else"); {
	case strings.HasSuffix(before, "existing") || strings.HasSuffix(before, "update"):
		mode = ast.Existing
	case afterElse || strings.HasSuffix(before, ")"):
		if afterElse {
			c.keywords("if")
		}
		if isResource && mode == ast.Deploy {
			c.keywords("existing", "update")
		}
		if mode == ast.Deploy && c.Parent(symbol.Decl) == nil {
			c.keywords("module")
		}
	default:
		return
	}
	c.objects(c.bodyType(symbol, mode))
}

// afterArm offers else after an arm that has a condition, and reports whether nothing else can stand there.
func (c *completer) afterArm() bool {
	end := int32(len(strings.TrimRight(c.Tree.Source[:c.span.Start], " \t\r\n")))
	if end == 0 || end == c.offset || c.Tree.Source[end-1] != '}' {
		return false
	}
	if !slices.ContainsFunc(cursor.Path(c.Tree, end), func(n ast.Node) bool {
		arm, ok := n.(*ast.Arm)
		return ok && arm.Cond != nil && arm.Range.End == end
	}) {
		return false
	}
	c.keywords("else")
	return c.before() != ""
}
