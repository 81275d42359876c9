package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/lang/writeback"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// maxStripped bounds the objects of a type that an update takes read-only properties out of, so that its expression
// stays far within ARM's limit. The deepest are left as they were read, which Azure allows.
const maxStripped = 40

// withoutReadOnly returns a body without what its very API version marks read-only, and the functions that this takes.
func withoutReadOnly(resource *types.Resource, form string, body ast.Expr) (ast.Expr, []ast.Decl) {
	if resource.Match != types.Exact {
		return body, nil
	}
	var stripped ast.Expr
	for depth, last := 2, 0; ; depth++ {
		s := stripper{maxDepth: depth}
		deeper := s.object(writeback.Bodies(resource, form), builder.Name("body"), 0)
		if s.count > maxStripped && stripped != nil || !s.cut && s.count == last {
			break
		}
		stripped, last = deeper, s.count
	}
	if stripped == nil {
		return body, nil
	}
	return builder.Expr("writable(_0)", body), []ast.Decl{
		builder.Decorate(builder.Decl(`func edit(o any, drop array, set object) any => startsWith(string([o]), '[{')
			? toObject(filter(items(o), e => !contains(drop, toLower(e.key))), e => e.key, e => e.value == null ? null : set[?e.key] ?? e.value) : o`),
			builder.Note("// Leaves some properties out of an object, and gives others that it has new values.")),
		builder.Decl("func writable(body object) object => _0", stripped),
	}
}

// stripper spells out the way to the read-only properties of a type. Its methods return nil where there are none.
type stripper struct {
	maxDepth int
	open     []*types.Object
	count    int
	cut      bool // maxDepth kept it from going on
}

func (s *stripper) value(may []types.Type, x ast.Expr, depth int) ast.Expr {
	var items []types.Type
	for _, t := range may {
		if array, ok := t.(*types.Array); ok {
			items = merge(items, types.Members(array.Item.Resolve()))
		}
	}
	if items == nil {
		return s.object(gather(may, types.Bodies), x, depth)
	}
	if slices.ContainsFunc(may, func(t types.Type) bool { return !types.IsArray(t) && t != types.Null }) || depth >= s.maxDepth {
		return nil
	}
	item := numbered("x", depth)
	if each := s.value(items, item, depth+1); each != nil {
		return builder.Expr("map(_0 ?? [], _1 => _2)", x, item, each)
	}
	return nil
}

func (s *stripper) object(forms []*types.Object, x ast.Expr, depth int) ast.Expr {
	if len(forms) == 0 || slices.Contains(s.open, forms[0]) || s.count > maxStripped {
		return nil
	}
	if depth >= s.maxDepth {
		s.cut = true
		return nil
	}
	s.open = append(s.open, forms[0])
	defer func() { s.open = s.open[:len(s.open)-1] }()

	var keys []string
	var rest []types.Type
	below := map[string][]types.Type{} // has what some form can write
	for _, form := range forms {
		for _, property := range form.Properties {
			key := strings.ToLower(property.Name)
			if keys = append(keys, property.Name); !property.Flags.Has(types.ReadOnly) {
				below[key] = merge(below[key], types.Members(property.Type.Resolve()))
			}
		}
		if form.Rest != nil {
			rest = merge(rest, types.Members(form.Rest.Type.Resolve()))
		}
	}
	if entry := numbered("x", depth); keys == nil {
		if each := s.value(rest, entry, depth+1); each != nil {
			return builder.Expr("mapValues(_0 ?? {}, _1 => _2)", x, entry, each)
		}
	}
	var drop []ast.Expr
	var set []ast.Member
	for _, key := range firstOfEach(keys, strings.ToLower) {
		switch may, writable := below[strings.ToLower(key)]; {
		case !writable && depth > 0: // the top level is picked by name
			drop = append(drop, builder.Text(strings.ToLower(key)))
		case writable && !slices.ContainsFunc(may, writeback.IsLink):
			if inner := s.value(may, builder.TrySelect(x, key), depth+1); inner != nil {
				set = append(set, builder.Property(key, inner))
			}
		}
	}
	if drop == nil && set == nil {
		return nil
	}
	s.count++
	return builder.Expr("edit(_0, _1, _2)", x, builder.Array(drop...), builder.Object(set...))
}
