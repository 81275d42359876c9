package types

import (
	"cmp"
	"slices"
	"sync"
)

// merges remembers the merged objects that descend from one merge, so that merging recursive types closes into a
// cycle instead of unrolling for ever.
type merges struct {
	lock    sync.Mutex
	byFirst map[*Object][]merge
}

type merge struct {
	members []*Object
	result  Type
}

// mergeObjects returns a Tagged union if one property tells the objects apart, and else one Object for them all.
func mergeObjects(all []Type, known *merges) Type {
	var objects []*Object
	seen := make(map[*Object]bool, len(all))
	for _, t := range all {
		for _, body := range Bodies(t) {
			if !seen[body] {
				seen[body], objects = true, append(objects, body)
			}
		}
	}
	switch len(objects) {
	case 0:
		return AnyObject
	case 1:
		return objects[0]
	}
	earlier := 0
	for _, object := range objects {
		earlier += object.merges
	}
	if earlier > mostMerges {
		return AnyObject
	}
	if tagged := tagObjects(objects); tagged != nil {
		return tagged
	}
	if known == nil {
		known = &merges{byFirst: map[*Object][]merge{}}
	}
	known.lock.Lock()
	defer known.lock.Unlock()
	for _, done := range known.byFirst[objects[0]] {
		if slices.Equal(done.members, objects) {
			return done.result
		}
	}
	merged := overlay(objects, known)
	merged.merges = earlier + 1
	known.byFirst[objects[0]] = append(known.byFirst[objects[0]], merge{objects, merged})
	return merged
}

// tagObjects looks for a required property that holds a different string literal in each object.
func tagObjects(objects []*Object) *Tagged {
	var best *Tagged
	for _, candidate := range objects[0].Properties {
		if !candidate.Flags.Has(Required) || best != nil && compareTags(best.Tag, candidate.Name) < 0 {
			continue
		}
		if variants := variantsBy(candidate.Name, objects); variants != nil {
			best = &Tagged{Flags: FlagsOf(objects...), Tag: candidate.Name, Variants: variants}
		}
	}
	return best
}

// compareTags prefers the names that people choose for a tag.
func compareTags(a, b string) int {
	usual := []string{"kind", "type"}
	return cmp.Or(cmp.Compare(slices.Index(usual, b), slices.Index(usual, a)), cmp.Compare(a, b))
}

func variantsBy(tag string, objects []*Object) []Variant {
	var variants []Variant
	taken := map[string]bool{}
	for _, object := range objects {
		literal := object.Tag(tag)
		if literal == nil || taken[literal.Value] {
			return nil
		}
		taken[literal.Value], variants = true, append(variants, Variant{literal.Value, object})
	}
	return variants
}

// overlay builds the object that has the properties of all. A flag survives where every object agrees on it.
func overlay(objects []*Object, known *merges) *Object {
	type source struct {
		refs  []Ref
		flags PropertyFlags
	}
	merged := &Object{Flags: FlagsOf(objects...)}
	sources := map[string]*source{}
	var open []*Object
	for _, object := range objects {
		if object.Rest != nil {
			open = append(open, object)
		}
		for _, property := range object.Properties {
			from := sources[property.Name]
			if from == nil {
				from = &source{flags: property.Flags}
				sources[property.Name] = from
				merged.Properties = append(merged.Properties, Property{Name: property.Name})
			}
			from.refs, from.flags = append(from.refs, property.Type), from.flags&property.Flags
		}
	}
	for i := range merged.Properties {
		property := &merged.Properties[i]
		from := sources[property.Name]
		if len(from.refs) < len(objects) {
			from.flags &= Fallback
			for _, object := range open {
				if object.Property(property.Name) == nil {
					from.refs, from.flags = append(from.refs, object.Rest.Type), from.flags&object.Rest.Flags
				}
			}
		}
		property.Type, property.Flags = mergedRef(from.refs, known), from.flags
	}
	if len(open) > 0 {
		rest := source{flags: open[0].Rest.Flags}
		for _, object := range open {
			rest.refs, rest.flags = append(rest.refs, object.Rest.Type), rest.flags&object.Rest.Flags
		}
		if len(open) < len(objects) {
			rest.flags |= Fallback
		}
		merged.Rest = &Property{Type: mergedRef(rest.refs, known), Flags: rest.flags}
	}
	return merged
}

func mergedRef(refs []Ref, known *merges) Ref {
	if len(refs) == 1 {
		return refs[0]
	}
	return Defer(func() Type {
		t := UnionOf(ResolveAll(refs)...)
		if union, ok := t.(*Union); ok {
			return cmp.Or(collapse(union, known), t)
		}
		return t
	})
}
