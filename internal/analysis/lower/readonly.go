package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// kind is what a type says of the objects that may stand at one place. An array has the kind of its items.
type kind struct {
	objects  []*types.Object
	level    int
	readOnly []string
	inside   []edge // by property, and last for any other key
	matters  bool   // something in it, at any depth, is read-only
	number   int
}

type edge struct {
	key string // empty for any other key
	to  *kind
}

// objectsOf returns the objects that a value of a type, or its items, may be.
func objectsOf(t types.Type) []*types.Object {
	for range maxDepth {
		array, ok := types.NonNull(t).(*types.Array)
		if !ok {
			break
		}
		t = array.Item.Resolve()
	}
	return gather(types.Members(t), types.Bodies)
}

// readOnlyTable returns, as an array, the kinds in a type that hold something read-only, the type's own first. It
// also returns how deep they go: 0 if nothing is read-only.
func readOnlyTable(body types.Type) (table ast.Expr, depth int) {
	kinds := explore(body)
	for changed := true; changed; {
		changed = false
		for _, k := range slices.Backward(kinds) {
			if !k.matters && (len(k.readOnly) > 0 || slices.ContainsFunc(k.inside, func(e edge) bool { return e.to.matters })) {
				k.matters, changed = true, true
			}
		}
	}
	if kinds = slices.DeleteFunc(kinds, func(k *kind) bool { return !k.matters }); len(kinds) == 0 {
		return nil, 0
	}
	for i, k := range kinds {
		k.number = i
		k.inside = slices.DeleteFunc(k.inside, func(e edge) bool { return !e.to.matters })
	}
	for level := kinds[:1]; len(level) > 0 && depth < maxDepth; depth++ {
		level = gather(level, func(k *kind) []*kind { return mapped(k.inside, func(e edge) *kind { return e.to }) })
	}
	return builder.Array(mapped(kinds, (*kind).entry)...), depth
}

// explore returns the kinds within maxDepth of a type, nearest first.
func explore(body types.Type) []*kind {
	kinds := []*kind{{objects: objectsOf(body), level: 1}}
	byFirst := map[*types.Object][]*kind{}
	find := func(objects []*types.Object, level int) *kind {
		for _, k := range byFirst[objects[0]] {
			if slices.Equal(k.objects, objects) {
				return k
			}
		}
		k := &kind{objects: objects, level: level}
		kinds, byFirst[objects[0]] = append(kinds, k), append(byFirst[objects[0]], k)
		return k
	}
	for i := 0; i < len(kinds); i++ {
		k := kinds[i]
		var keys []string
		writable, below := map[string]bool{}, map[string][]*types.Object{}
		note := func(key string, property *types.Property) {
			keys = append(keys, key)
			if !property.Flags.Has(types.ReadOnly) {
				writable[key], below[key] = true, append(below[key], objectsOf(property.Type.Resolve())...)
			}
		}
		for _, object := range k.objects {
			for j := range object.Properties {
				note(strings.ToLower(object.Properties[j].Name), &object.Properties[j])
			}
			if object.Rest != nil {
				note("", object.Rest)
			}
		}
		for _, key := range merge(keys) {
			switch objects := merge(below[key]); {
			case !writable[key] && key != "" && i > 0: // the top level is picked by name
				k.readOnly = append(k.readOnly, key)
			case len(objects) > 0 && k.level < maxDepth:
				k.inside = append(k.inside, edge{key, find(objects, k.level+1)})
			}
		}
	}
	return kinds
}

func (k *kind) entry() ast.Expr {
	var fields, inside []ast.Member
	if len(k.readOnly) > 0 {
		fields = append(fields, builder.Property("readOnly", builder.Array(mapped(k.readOnly, builder.Text)...)))
	}
	for _, e := range k.inside {
		if e.key == "" {
			fields = append(fields, builder.Property("rest", builder.Int(e.to.number)))
		} else {
			inside = append(inside, builder.Property(e.key, builder.Int(e.to.number)))
		}
	}
	if len(inside) > 0 {
		fields = append(fields, builder.Property("inside", builder.Object(inside...)))
	}
	return builder.Object(fields...)
}
