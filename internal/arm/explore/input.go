package explore

import (
	"math"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// input is a parameter or a part of one, where it is not null. Its own parts are made when they are first asked for.
type input struct {
	term   *term
	schema *schema
	label
	number int
	used   ojson.Kind // how a value with no type is used; OtherKind until it is

	members []*member
	byKey   map[string]*member // in lower case
	items   []*term
	sought  []*term // what the source asks whether an array contains
}

// label is what a harmless value is made from.
type label struct {
	name   string // of the parameter or property
	item   int    // which item of the arrays around it
	secure bool
}

// member is a property that an input may have.
type member struct {
	key    string
	has    lit
	value  *term
	tested bool // the source asks whether it is there
}

// hint notes how a value is used, for an input that has no type.
func (t *term) hint(kind ojson.Kind) {
	if t.form == given && t.input.used == ojson.OtherKind {
		t.input.used = kind
	}
}

func (t *term) likelyKind() ojson.Kind {
	switch {
	case t.form != given:
		return t.kind
	case t.input.used == ojson.OtherKind:
		return ojson.StringKind
	}
	return t.input.used
}

// anyOf returns any value of a type, other than null.
func (s *space) anyOf(t *schema, l label) *term {
	s.spend(1)
	l.secure = l.secure || t.secure
	switch {
	case len(t.allowed) > 0 && !t.listsItems():
		return s.oneOf(mapped(t.allowed, s.constant))
	case len(t.variants) > 0:
		return s.oneOf(mapped(t.variants, func(variant ojson.Member) *term {
			chosen := *t.from.of(variant.Value)
			chosen.variants = nil // ARM has no variant that is itself a union
			return s.anyOf(&chosen, l)
		}))
	case t.kind == ojson.BoolKind:
		return s.boolean(s.newAtom(atom{role: option}))
	}
	s.inputs++
	v := s.add(term{form: given, kind: t.kind})
	v.input = &input{term: v, schema: t, label: l, number: s.inputs, used: t.kind}
	if t.kind == ojson.IntKind {
		v.low, v.high = t.low, t.high
		s.tellBounds(v, t, math.MaxInt64-1)
	}
	return v
}

// tellBounds makes the least and the greatest value that a type declares cases of their own.
func (s *space) tellBounds(n *term, t *schema, most int64) {
	for _, bound := range [...]int64{t.low, t.high} {
		if bound > math.MinInt64 && bound <= most {
			s.tell(n, s.number(bound))
		}
	}
}

// oneOf is the first value unless an option is set. It is a balanced tree, so that a long list gives short conditions.
func (s *space) oneOf(values []*term) *term {
	if len(values) == 1 {
		return values[0]
	}
	half := len(values) / 2
	return s.choose(s.newAtom(atom{role: option}), s.oneOf(values[half:]), s.oneOf(values[:half]))
}

// orNull is anyOf, with null where the type allows it.
func (s *space) orNull(t *schema, l label) *term {
	if t.nullable {
		return s.choose(s.newAtom(atom{role: option}), s.null, s.anyOf(t, l))
	}
	return s.anyOf(t, l)
}

// closed reports an object that is taken to have the properties of its type and no others.
func (s *space) closed(in *input) bool {
	return !s.exact && len(in.schema.properties) > 0 && (in.schema.others == nil || in.schema.others == ojson.Bool(false))
}

// member returns nil for a property that an input cannot have.
func (s *space) member(in *input, key string) *member {
	if m := in.byKey[strings.ToLower(key)]; m != nil {
		return m
	}
	source, declared := in.schema.others, in.schema.indexOf(key)
	if declared >= 0 {
		key, source = in.schema.properties[declared].Key, in.schema.properties[declared].Value
	} else if s.closed(in) {
		return nil
	}
	t := in.schema.from.of(source)
	m := &member{key: key, has: s.T, value: s.orNull(t, label{key, in.item, in.secure}), tested: declared >= 0 && t.nullable}
	if declared < 0 || t.optional() {
		m.has = s.newAtom(atom{role: option})
		if !s.closed(in) {
			s.atomOf(m.has).implies = s.atMost(s.length(in.term), 0, false).Not()
		}
	}
	if in.byKey == nil {
		in.byKey = map[string]*member{}
	}
	in.members, in.byKey[strings.ToLower(key)] = append(in.members, m), m
	return m
}

func (s *space) item(in *input, i int) *term {
	for n := len(in.items); n <= i; n++ {
		in.items = append(in.items, s.orNull(in.schema.item(n), label{in.name, in.item*unrolled + n, in.secure}))
	}
	return in.items[i]
}

// absenceTold returns when the source tells apart that an input lacks a property.
func (s *space) absenceTold(in *input, m *member) lit {
	if m.has == s.T || m.tested {
		return s.T
	}
	return s.later(func() lit {
		if m.tested {
			return s.T
		}
		return s.told(in.term)
	})
}
