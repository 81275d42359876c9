package builder

import (
	"encoding/binary"
	"reflect"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// Label is what a node says apart from its kind and its children.
type Label struct {
	Text   string
	Number uint64
	Flags  [3]bool
}

// LabelOf returns the label of a node.
func LabelOf(node ast.Node) (label Label) {
	switch n := node.(type) {
	case *ast.Ident:
		label.Text = n.Name
	case *ast.TypeName:
		label.Text = n.Name
	case *ast.String:
		texts := append(make([]string, 0, 8), n.Head)
		for _, hole := range n.Holes {
			texts = append(texts, hole.After)
		}
		label.Text = strings.Join(texts, "\xff") // no UTF-8 has that byte
	case *ast.Int:
		label.Number = n.Value
	case *ast.Bool:
		label.Flags[0] = n.Value
	case *ast.Unary:
		label.Number = uint64(n.Op)
	case *ast.Binary:
		label.Number = uint64(n.Op)
	case *ast.Select:
		label.Flags = [3]bool{n.Safe, endsSafeChain(n.X)}
	case *ast.Index:
		label.Flags = [3]bool{n.Safe, endsSafeChain(n.X), n.FromEnd}
	case *ast.Call:
		label.Flags[0] = n.Receiver != nil
	case *ast.Resource:
		label.Number = uint64(n.Mode)
	case *ast.Arm:
		label.Number = uint64(n.Mode)
	}
	return label
}

// endsSafeChain finds the one pair of parentheses that means something in a tree: a.?b.c may be null where (a.?b).c fails.
func endsSafeChain(x ast.Expr) bool {
	for enclosed := false; ; {
		var safe bool
		switch n := x.(type) {
		case *ast.Paren:
			x, enclosed = n.X, true
			continue
		case *ast.NonNull:
			x = n.X
			continue
		case *ast.Select:
			x, safe = n.X, n.Safe
		case *ast.Index:
			x, safe = n.X, n.Safe
		default:
			return false
		}
		if safe || !enclosed {
			return enclosed
		}
	}
}

// Equal reports whether two expressions have the same [Key].
func Equal(a, b ast.Expr) bool {
	return a == b || LabelOf(ast.Unwrap(a)) == LabelOf(ast.Unwrap(b)) && reflect.TypeOf(ast.Unwrap(a)) == reflect.TypeOf(ast.Unwrap(b)) && Key(a) == Key(b)
}

// Key returns a string that two lists of nodes share if they differ in no more than layout, comments and parentheses.
func Key[N ast.Node](nodes ...N) string {
	var key []byte
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		switch n := node.(type) {
		case nil, *Comment, *ast.Paren, *ast.Decorator:
			ast.Children(n, visit)
			return
		case *ast.UnionType:
			if len(n.Members) == 1 {
				visit(n.Members[0]) // a leading | is layout
				return
			}
		}
		label := LabelOf(node)
		key = append(key, reflect.TypeOf(node).Elem().Name()...)
		for i, flag := range label.Flags {
			if flag {
				key = append(key, '0'+byte(i))
			}
		}
		key = binary.AppendUvarint(binary.AppendUvarint(append(key, '('), label.Number), uint64(len(label.Text)))
		key = append(key, label.Text...)
		ast.Children(node, visit)
		key = append(key, ')')
	}
	for _, n := range nodes {
		visit(n)
	}
	return string(key)
}
