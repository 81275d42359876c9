package builder

import (
	"reflect"

	"github.com/bicepx/bicepx/ast"
)

// Rewrite returns a node with replacements, and shares what has none. It offers each node to replace, from the top down,
// and does not go below one that is replaced. A replacement stands for the node; nil takes it out of its list.
func Rewrite[N ast.Node](root N, replace func(ast.Node) (ast.Node, bool)) N {
	var walk func(ast.Node) ast.Node
	walk = func(n ast.Node) ast.Node {
		if replacement, replaced := replace(n); replaced {
			return From(n, replacement)
		}
		return MapChildren(n, walk)
	}
	return walk(root).(N)
}

// From returns a generated node as one that stands for another. A node that has an original keeps it.
func From[N ast.Node](original ast.Node, n N) N {
	if ast.Node(n) == nil || n.Span().End > 0 {
		return n
	}
	n = shallow(n)
	*embedded[ast.Base](n) = ast.Base{Number: original.ID(), Range: original.Span()}
	return n
}

// MapChildren returns a copy of a node with what change makes of each child, in source order, or the node itself if
// that is the same. A child that becomes nil is left out.
func MapChildren[N ast.Node](n N, change func(ast.Node) ast.Node) N {
	return (&mapper{change: change}).node(n).(N)
}

// remade is [MapChildren] that always makes a copy, and returns the copy's number and span to be set.
func remade(n ast.Node, change func(ast.Node) ast.Node) (ast.Node, *ast.Base) {
	n = (&mapper{change, true}).node(n)
	return n, embedded[ast.Base](n)
}

type mapper struct {
	change func(ast.Node) ast.Node
	copies bool
}

// node spells out the commonest kinds, for speed.
func (m *mapper) node(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *Comment:
		return n
	case *ast.Ident:
		return result(m, n, *n)
	case *ast.Int:
		return result(m, n, *n)
	case *ast.String:
		if len(n.Holes) == 0 {
			return result(m, n, *n)
		}
	case *ast.Paren:
		return result(m, n, ast.Paren{Base: n.Base, X: child(m, n.X)})
	case *ast.Unary:
		return result(m, n, ast.Unary{Base: n.Base, Op: n.Op, X: child(m, n.X)})
	case *ast.Select:
		return result(m, n, ast.Select{Base: n.Base, Safe: n.Safe, X: child(m, n.X), Name: child(m, n.Name)})
	case *ast.Index:
		return result(m, n, ast.Index{Base: n.Base, Safe: n.Safe, FromEnd: n.FromEnd, X: child(m, n.X), Key: child(m, n.Key)})
	case *ast.Call:
		return result(m, n, ast.Call{Base: n.Base, Receiver: child(m, n.Receiver), Name: child(m, n.Name), Args: children(m, n.Args)})
	case *ast.Binary:
		return result(m, n, ast.Binary{Base: n.Base, Op: n.Op, X: child(m, n.X), Y: child(m, n.Y)})
	case *ast.Ternary:
		return result(m, n, ast.Ternary{Base: n.Base, Cond: child(m, n.Cond), Then: child(m, n.Then), Else: child(m, n.Else)})
	case *ast.Lambda:
		return result(m, n, ast.Lambda{Base: n.Base, Params: children(m, n.Params), Body: child(m, n.Body)})
	case *ast.Property:
		return result(m, n, ast.Property{Base: n.Base, Key: child(m, n.Key), Value: child(m, n.Value)})
	case *ast.Object:
		return result(m, n, ast.Object{Base: n.Base, Members: children(m, n.Members)})
	case *ast.Array:
		return result(m, n, ast.Array{Base: n.Base, Items: children(m, n.Items)})
	}
	copied := shallow(node)
	if m.update(reflect.ValueOf(copied).Elem()); m.copies {
		return copied
	}
	return node
}

func result[T any](m *mapper, old *T, changed T) *T {
	if m.copies {
		return new(changed)
	}
	return old
}

func child[N ast.Node](m *mapper, old N) (changed N) {
	if ast.Node(old) != nil {
		if n := m.change(old); n == ast.Node(old) {
			return old
		} else if m.copies = true; n != nil {
			return n.(N)
		}
	}
	return changed
}

func children[N ast.Node](m *mapper, old []N) []N {
	var changed []N
	for i, item := range old {
		n := m.change(item)
		if changed == nil && n != ast.Node(item) {
			changed, m.copies = append(make([]N, 0, len(old)), old[:i]...), true
		}
		if changed != nil && n != nil {
			changed = append(changed, n.(N))
		}
	}
	if changed == nil {
		return old
	}
	return changed
}

// update changes the children in a part of a copy. It goes by reflection, so that a new kind of node needs nothing here.
func (m *mapper) update(part reflect.Value) {
	switch kind := part.Kind(); {
	case part.IsZero(), part.Type() == reflect.TypeFor[ast.Base]():
	case kind == reflect.Struct:
		for i := range part.NumField() {
			m.update(part.Field(i))
		}
	case kind == reflect.Slice:
		items, count := reflect.MakeSlice(part.Type(), part.Len(), part.Len()), 0
		for i := range part.Len() {
			item := items.Index(count)
			item.Set(part.Index(i))
			if m.update(item); !item.IsZero() {
				count++
			}
		}
		part.Set(items.Slice(0, count))
	case kind == reflect.Interface, kind == reflect.Pointer:
		if n := child(m, part.Interface().(ast.Node)); n != nil {
			part.Set(reflect.ValueOf(n))
		} else {
			part.SetZero()
		}
	}
}

func shallow[N ast.Node](n N) N {
	old := reflect.ValueOf(n).Elem()
	fresh := reflect.New(old.Type())
	fresh.Elem().Set(old)
	return fresh.Interface().(N)
}

// embedded returns the struct that a node starts with.
func embedded[T ast.Base | ast.DeclBase](n ast.Node) *T {
	v := reflect.ValueOf(n).Elem()
	for v.Type() != reflect.TypeFor[T]() {
		v = v.Field(0)
	}
	return v.Addr().Interface().(*T)
}
