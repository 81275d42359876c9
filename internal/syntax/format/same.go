package format

import (
	"hash/maphash"
	"reflect"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// same reports whether two files differ in layout alone.
func same(a, b *ast.File) bool {
	seed := maphash.MakeSeed()
	return fingerprint(a, seed) == fingerprint(b, seed) &&
		slices.EqualFunc(a.Comments, b.Comments, func(x, y ast.Comment) bool {
			before, after := a.Text(x.Range), b.Text(y.Range)
			return before == after || slices.Equal(strings.Fields(before), strings.Fields(after))
		})
}

// fingerprint hashes the shape of a tree and all that its nodes say, but not where they are.
func fingerprint(file *ast.File, seed maphash.Seed) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	var visit func(ast.Node)
	visit = func(n ast.Node) {
		if union, ok := n.(*ast.UnionType); ok && len(union.Members) == 1 {
			visit(union.Members[0]) // a leading | is layout
			return
		}
		maphash.WriteComparable(&hash, factsOf(n))
		if s, ok := n.(*ast.String); ok {
			for _, hole := range s.Holes {
				maphash.WriteComparable(&hash, facts{text: hole.After})
			}
		}
		ast.Children(n, visit)
		maphash.WriteComparable(&hash, facts{})
	}
	for _, decl := range file.Decls {
		visit(decl)
	}
	return hash.Sum64()
}

// facts is what a node says apart from its children.
type facts struct {
	node   reflect.Type
	text   string
	number uint64
	flags  [2]bool
}

func factsOf(node ast.Node) facts {
	f := facts{node: reflect.TypeOf(node)}
	switch n := node.(type) {
	case *ast.Ident:
		f.text = n.Name
	case *ast.TypeName:
		f.text = n.Name
	case *ast.String:
		f.text = n.Head
	case *ast.Int:
		f.number = n.Value
	case *ast.Bool:
		f.flags[0] = n.Value
	case *ast.Unary:
		f.number = uint64(n.Op)
	case *ast.Binary:
		f.number = uint64(n.Op)
	case *ast.Select:
		f.flags[0] = n.Safe
	case *ast.Index:
		f.flags = [2]bool{n.Safe, n.FromEnd}
	case *ast.Call:
		f.flags[0] = n.Receiver != nil
	case *ast.Resource:
		f.number = uint64(n.Mode)
	case *ast.Arm:
		f.number = uint64(n.Mode)
	}
	return f
}
