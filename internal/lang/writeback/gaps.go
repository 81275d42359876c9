package writeback

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// search walks the writable part of a type for secrets.
type search struct {
	handedOut map[string]bool // the names of secrets in the answers of list functions, in lower case
	gaps      []Gap
	places    map[string]int // of the gaps, by path
	open      map[types.Type]bool
	barren    map[types.Type]bool // they have no gap
	found     int                 // how many times a gap has been met
}

type place struct {
	path    Path
	certain bool
	hidden  bool // within a write-only property, which is a gap as a whole
	only    Variants
}

func (at place) below(step string, certain bool) place {
	at.path, at.certain = append(slices.Clip(at.path), step), at.certain && certain
	return at
}

func (s *search) add(gap Gap) {
	s.found++
	key := strings.ToLower(strings.Join(gap.Path, "."))
	i, seen := s.places[key]
	if !seen {
		s.places[key], s.gaps = len(s.gaps), append(s.gaps, gap)
		return
	}
	known := &s.gaps[i]
	known.Certain, known.Outside = known.Certain || gap.Certain, known.Outside || gap.Outside
	if known.Only.Depth != gap.Only.Depth || known.Only.Tag != gap.Only.Tag {
		known.Only = Variants{}
	} else if gap.Only.Tag != "" && !slices.Contains(known.Only.Names, gap.Only.Names[0]) {
		known.Only.Names = append(slices.Clip(known.Only.Names), gap.Only.Names[0])
	}
}

func (s *search) visit(t types.Type, at place) {
	// A type within itself is not followed: the secrets that it has further up call for the author's word already.
	if s.barren[t] || s.open[t] {
		return
	}
	before := s.found
	s.open[t] = true
	switch t := t.(type) {
	case *types.Union:
		for _, member := range t.Members {
			s.visit(member, at)
		}
	case *types.Array:
		s.value(t.Item.Resolve(), at.below(Items, false))
	case *types.Tagged:
		s.variants(t, at)
	case *types.Object:
		for _, property := range t.Properties {
			s.property(property, at)
		}
		if t.Rest != nil && !t.Rest.Flags.Has(types.ReadOnly) {
			s.value(t.Rest.Type.Resolve(), at.below(AnyKey, false))
		}
	}
	delete(s.open, t)
	s.barren[t] = s.found == before && !at.hidden
}

func (s *search) variants(t *types.Tagged, at place) {
	for _, variant := range t.Variants {
		inner := at
		if len(t.Variants) > 1 {
			inner.certain, inner.only = false, Variants{len(at.path), t.Tag, []string{variant.Tag}}
		}
		s.visit(variant.Body.Resolve(), inner)
	}
}

func (s *search) value(t types.Type, at place) {
	if isSensitive(t) {
		s.add(Gap{Path: at.path, Only: at.only})
	} else {
		s.visit(t, at)
	}
}

func (s *search) property(property types.Property, at place) {
	if property.Flags.Has(types.ReadOnly) || len(at.path) == 0 && !slices.Contains(Envelope(), property.Name) {
		return
	}
	t, required := property.Type.Resolve(), property.Flags.Has(types.Required)
	gap := Gap{Path: at.below(property.Name, true).path, Certain: at.certain, Only: at.only}
	inner := at.below(property.Name, required || len(at.path) == 0 && property.Name == "properties")
	switch {
	case isSensitive(t), isFreeText(t) && s.handedOut[strings.ToLower(property.Name)]:
		s.add(gap)
	case property.Flags.Has(types.WriteOnly) && !required && isOrder(property):
	case property.Flags.Has(types.WriteOnly) && !at.hidden:
		s.add(gap)
		inner.hidden = true
		s.visit(t, inner)
	case !IsLink(t):
		s.visit(t, inner)
	}
}

func isSensitive(t types.Type) bool {
	return slices.ContainsFunc(types.Members(t), func(member types.Type) bool { return member.Has(types.Secure) })
}

// isOrder reports whether a write-only property holds no state: it is a switch such as createMode, or says what to make
// the resource from.
func isOrder(property types.Property) bool {
	name := strings.ToLower(property.Name)
	namesOrigin := slices.ContainsFunc([]string{"cloning", "source", "restor", "recover", "pointintime"}, func(word string) bool { return strings.HasPrefix(name, word) })
	return namesOrigin && !namesSecret(name) || slices.ContainsFunc(types.Members(property.Type.Resolve()), func(member types.Type) bool {
		_, isWord := member.(*types.StringLiteral)
		return isWord || types.IsBool(member)
	})
}
