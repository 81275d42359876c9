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
	return rebased(n, ast.Base{Number: original.ID(), Range: original.Span()})
}

// MapChildren returns a copy of a node with what change makes of each child, in source order, or the node itself if
// that is the same. A child that becomes nil is left out.
func MapChildren[N ast.Node](n N, change func(ast.Node) ast.Node) N {
	switch ast.Node(n).(type) {
	case *ast.Ident, *Comment:
		return n
	}
	if result, changed := mapValue(reflect.ValueOf(n).Elem(), change); changed {
		return result.Addr().Interface().(N)
	}
	return n
}

// mapValue goes by reflection, so that a new kind of node, or a new field, needs nothing here.
func mapValue(v reflect.Value, change func(ast.Node) ast.Node) (result reflect.Value, changed bool) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !v.IsNil() {
			old := v.Interface().(ast.Node)
			if n := change(old); n == nil {
				return reflect.Zero(v.Type()), true
			} else if n != old {
				return reflect.ValueOf(n), true
			}
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[ast.Base]() {
			break
		}
		for i := range v.NumField() {
			if field, differs := mapValue(v.Field(i), change); differs {
				if !changed {
					result, changed = reflect.New(v.Type()).Elem(), true
					result.Set(v)
				}
				result.Field(i).Set(field)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			item, differs := mapValue(v.Index(i), change)
			if differs && !changed {
				result, changed = reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v.Slice(0, i)), true
			}
			if changed && (item.Kind() == reflect.Struct || !item.IsNil()) {
				result = reflect.Append(result, item)
			}
		}
	}
	if !changed {
		return v, false
	}
	return result, true
}

func shallow[N ast.Node](n N) N {
	old := reflect.ValueOf(n).Elem()
	fresh := reflect.New(old.Type())
	fresh.Elem().Set(old)
	return fresh.Interface().(N)
}

func rebased[N ast.Node](n N, base ast.Base) N {
	n = shallow(n)
	*embedded[ast.Base](n) = base
	return n
}

// embedded returns the struct that a node starts with.
func embedded[T ast.Base | ast.DeclBase](n ast.Node) *T {
	v := reflect.ValueOf(n).Elem()
	for v.Type() != reflect.TypeFor[T]() {
		v = v.Field(0)
	}
	return v.Addr().Interface().(*T)
}
