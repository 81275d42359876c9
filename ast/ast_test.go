package ast_test

import (
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/parser"
)

// held returns the nodes that the fields of a value hold.
func held(v reflect.Value) (nodes []ast.Node) {
	if node, ok := v.Interface().(ast.Node); ok {
		if !v.IsNil() {
			nodes = append(nodes, node)
		}
		return nodes
	}
	for i := 0; v.Kind() == reflect.Slice && i < v.Len(); i++ {
		nodes = append(nodes, held(v.Index(i))...)
	}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		nodes = append(nodes, held(v.Field(i))...)
	}
	return nodes
}

func TestChildrenAreAllThatANodeHolds(t *testing.T) {
	for _, name := range []string{"everything.bicep", "everything.bicepparam"} {
		source, err := os.ReadFile("../parser/testdata/" + name)
		require.NoError(t, err)
		file, _ := parser.Parse(name, string(source))
		require.NotEmpty(t, file.Decls)
		for _, decl := range file.Decls {
			ast.Inspect(decl, func(n ast.Node) bool {
				var children []ast.Node
				ast.Children(n, func(child ast.Node) { children = append(children, child) })
				assert.Equal(t, held(reflect.ValueOf(n).Elem()), children, file.Text(n.Span()))
				return true
			})
		}
	}
}

func TestInspectSkipsWhatItIsToldTo(t *testing.T) {
	file, _ := parser.Parse("a.bicep", "var a = [b, f(c), d]")
	var names []string
	ast.Inspect(file.Decls[0], func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			names = append(names, name.Name)
		}
		_, isCall := n.(*ast.Call)
		return !isCall
	})
	assert.Equal(t, []string{"a", "b", "d"}, names)
}

func TestPosition(t *testing.T) {
	file, _ := parser.Parse("a.bicep", "//é😀x\r\n\r//\n")
	for offset, want := range map[int32][2]int{0: {1, 1}, 4: {1, 4}, 8: {1, 6}, 10: {1, 8}, 11: {2, 1}, 12: {3, 1}, 15: {4, 1}} {
		line, column := file.Position(offset)
		assert.Equal(t, want, [2]int{line, column}, offset)
	}
}

func TestPropertiesAreFoundByTheirExactName(t *testing.T) {
	file, _ := parser.Parse("a.bicep", "var a = { '${b}': 1, ...c, B: 2, 'b': (('x')!), b: 4 }")
	object := file.Decls[0].(*ast.Var).Value.(*ast.Object)
	text, isLiteral := ast.Literal(ast.Unwrap(object.Value("b")))
	assert.True(t, isLiteral)
	assert.Equal(t, "x", text)
	assert.Nil(t, object.Value(""))
	assert.Nil(t, (*ast.Object)(nil).Value("b"))
}
