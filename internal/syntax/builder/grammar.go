package builder

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// How strongly an expression holds together. The binary operators lie between the first two.
const (
	loosest = 0
	prefix  = 8
	postfix = 9
)

var strengths = [...]int{
	ast.Multiply: 7, ast.Divide: 7, ast.Modulo: 7, ast.Add: 6, ast.Subtract: 6,
	ast.Less: 5, ast.LessOrEqual: 5, ast.Greater: 5, ast.GreaterOrEqual: 5,
	ast.Equal: 4, ast.NotEqual: 4, ast.EqualIgnoreCase: 4, ast.NotEqualIgnoreCase: 4, ast.And: 3, ast.Or: 2, ast.Coalesce: 1,
}

// enclosed returns x in parentheses if it is weaker than its place needs.
func enclosed(x ast.Expr, needed int) ast.Expr {
	strength := postfix
	switch x := x.(type) {
	case *ast.Ternary, *ast.Lambda:
		strength = loosest
	case *ast.Binary:
		strength = strengths[x.Op]
	case *ast.Unary:
		strength = prefix
	}
	if strength < needed {
		return &ast.Paren{X: x}
	}
	return x
}

// enclosing returns a node whose first children are as strong as their places need.
func enclosing(n ast.Node, needed ...int) ast.Node {
	return MapChildren(n, func(child ast.Node) ast.Node {
		if len(needed) > 0 {
			child, needed = enclosed(child.(ast.Expr), needed[0]), needed[1:]
		}
		return child
	})
}

func enclosedType(t ast.Type, suffixIsLoose bool) ast.Type {
	switch t.(type) {
	case *ast.UnionType:
		return &ast.ParenType{X: t}
	case *ast.NullableType, *ast.NonNullType:
		if !suffixIsLoose {
			return &ast.ParenType{X: t}
		}
	}
	return t
}

// Complete does for one expression what [NewFile] does, but leaves every namespace in place.
func Complete(x ast.Expr) ast.Expr {
	var walk func(ast.Node) ast.Node
	walk = func(n ast.Node) ast.Node { return grammatical(MapChildren(n, walk)) }
	return walk(x).(ast.Expr)
}

// grammatical returns a node in a form that its text would have, given that its children are.
func grammatical(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Binary:
		return enclosing(n, strengths[n.Op], strengths[n.Op]+1)
	case *ast.Ternary:
		return enclosing(n, loosest+1)
	case *ast.Unary, *ast.NonNull, *ast.Select, *ast.Nested, *ast.Index, *ast.Call:
		return enclosing(n, postfix)
	case *ast.For:
		return &ast.For{Base: n.Base, Item: n.Item, Index: n.Index, Source: enclosed(n.Source, loosest+1), Body: n.Body}
	case *ast.Arm:
		if _, isEnclosed := n.Cond.(*ast.Paren); n.Cond != nil && !isEnclosed {
			n = shallow(n)
			n.Cond = &ast.Paren{X: n.Cond}
		}
		return n
	case *ast.ArrayType:
		return &ast.ArrayType{Base: n.Base, Item: enclosedType(n.Item, false)}
	case *ast.NullableType, *ast.NonNullType, *ast.UnionType:
		return MapChildren(n, func(child ast.Node) ast.Node { return enclosedType(child.(ast.Type), true) })
	case *ast.String:
		if slices.ContainsFunc(n.Holes, func(hole ast.Hole) bool { return hasCollection(hole.X) }) {
			return From(n, formatCall(n))
		}
	}
	return node
}

// hasCollection reports whether an expression is one that an interpolation cannot hold.
func hasCollection(x ast.Expr) (found bool) {
	ast.Inspect(x, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Array, *ast.Object, *ast.For:
			found = true
		}
		return !found
	})
	return found
}

func formatCall(s *ast.String) ast.Expr {
	braces := strings.NewReplacer("{", "{{", "}", "}}")
	pattern, args := braces.Replace(s.Head), []ast.Expr{nil}
	for i, hole := range s.Holes {
		pattern += "{" + strconv.Itoa(i) + "}" + braces.Replace(hole.After)
		args = append(args, hole.X)
	}
	args[0] = Text(pattern)
	return Sys("format", args...)
}
