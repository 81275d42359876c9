package builder

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/parser"
)

func parse(t *testing.T, source string) *ast.File {
	t.Helper()
	tree, problems := parser.Parse("a.bicep", source)
	require.Empty(t, problems)
	return tree
}

func TestRewriteSharesWhatStaysAndChangesNothingInPlace(t *testing.T) {
	source := parse(t, "var v = [a, [b], c]")
	before := Key(source.Decls...)
	got := Rewrite(source.Decls[0], func(n ast.Node) (ast.Node, bool) {
		switch LabelOf(n).Text {
		case "a":
			return Int(1), true
		case "c":
			return nil, true
		}
		return nil, false
	})
	assert.Equal(t, Key(Decl("var v = [1, [b]]")), Key(got))
	assert.Equal(t, before, Key(source.Decls...))
	items := func(decl ast.Decl) []ast.Expr { return decl.(*ast.Var).Value.(*ast.Array).Items }
	assert.Same(t, items(source.Decls[0])[1], items(got)[1])
}

func TestTreeIsNumberedAndKnowsItsOriginals(t *testing.T) {
	source := parse(t, "var v = [a, b]")
	changed := Rewrite(source.Decls[0], func(n ast.Node) (ast.Node, bool) {
		if LabelOf(n).Text != "b" {
			return nil, false
		}
		return Expr("f(_0, _0, 1)", n), true
	})
	tree, originals := NewFile("a.bicep", source, changed, Blank(), Decorate(Decl("var w = 2"), Note("// c"))).Tree(nil)

	numbers, stoodFor := map[ast.ID]bool{}, map[string]string{}
	var walk func(ast.Node)
	walk = func(n ast.Node) {
		numbers[n.ID()] = true
		assert.Less(t, int(n.ID()), tree.Nodes)
		if original := originals.Of(n); original != nil {
			stoodFor[Key(n)] = source.Text(original.Span())
		}
		end := n.Span().Start
		ast.Children(n, func(child ast.Node) {
			assert.True(t, child.Span().Start >= end && n.Span().Contains(child.Span()))
			end = child.Span().End
			walk(child)
		})
	}
	require.Len(t, tree.Decls, 2)
	walk(tree.Decls[0])
	walk(tree.Decls[1])
	assert.Len(t, numbers, tree.Nodes)
	assert.Empty(t, tree.Decls[1].Decorations())
	assert.Equal(t, "b", stoodFor[Key(Int(1))])
	assert.Equal(t, "[a, b]", stoodFor[Key(Expr("[a, f(b, b, 1)]"))])
	assert.NotContains(t, stoodFor, Key(Int(2)))
}

func TestKeyIgnoresOnlyIdleParentheses(t *testing.T) {
	assert.Equal(t, Key(Expr("a.b.?c + 1")), Key(Expr("(((a).b).?c) + (1)")))
	assert.NotEqual(t, Key(Expr("a.?b.c.d")), Key(Expr("(a.?b.c)!.d")))
	assert.NotEqual(t, Key(Expr("a.?b[0]")), Key(Expr("(a.?b)[0]")))
}

func TestFreshNamesAvoidEveryScope(t *testing.T) {
	names := NamesIn(parse(t, "import {a as b} from 'x'\nvar C = [for d in map([], e => e): d]\noutput f int = 1\nvar c_2 = 1").Decls)
	for stem, want := range map[string]string{"a": "a", "b": "b_2", "c": "c_3", "d": "d_2", "e": "e_2", "f": "f"} {
		assert.Equal(t, want, names.Fresh(stem))
	}
	assert.Equal(t, "a_2", names.Fresh("a"))
}

func TestACopyOfEveryKindOfNodeIsWhole(t *testing.T) {
	text, err := os.ReadFile("../../../parser/testdata/everything.bicep")
	require.NoError(t, err)
	var clone func(ast.Node) ast.Node
	clone = func(n ast.Node) ast.Node {
		var want, got []ast.Node
		ast.Children(n, func(child ast.Node) { want = append(want, child) })
		fresh, _ := remade(n, func(child ast.Node) ast.Node { got = append(got, child); return clone(child) })
		require.Equal(t, want, got)
		require.NotSame(t, n, fresh)
		return fresh
	}
	for _, decl := range parse(t, string(text)).Decls {
		assert.Equal(t, decl, clone(decl))
	}
}
