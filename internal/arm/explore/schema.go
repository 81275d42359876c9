package explore

import (
	"math"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// schema is the type of a parameter or an output, with those that it refers to folded in.
type schema struct {
	id               int32
	from             *schemas
	kind             ojson.Kind
	secure, nullable bool
	allowed          ojson.Array
	allowedSet       map[ojson.Value]bool // its texts and integers, once one is looked up
	low, high        int64                // of the value or the length
	properties       ojson.Object
	places           map[string]int // of the properties, by key in lower case
	others, items    ojson.Value
	prefix           ojson.Array
	tag              string
	variants         ojson.Object
}

// schemas reads the types of one template.
type schemas struct {
	*space
	template ojson.Object
	read     map[*ojson.Member]*schema
}

const (
	maxReferences = 100 // that lead from one type to the next
	maxTypeDepth  = 8   // how far a value is compared with a type that may recur
)

func (all *schemas) of(source ojson.Value) *schema {
	layer := ojson.ObjectAt(source)
	var key *ojson.Member
	if len(layer) > 0 {
		key = &layer[0]
	}
	if known := all.read[key]; known != nil {
		return known
	}
	all.schemas++
	t := &schema{id: int32(all.schemas), from: all, kind: ojson.OtherKind, low: math.MinInt64, high: math.MaxInt64}
	for i := 0; layer != nil && i < maxReferences; i++ {
		t.merge(layer)
		ref := ojson.StringAt(layer, "$ref")
		if layer = nil; ref != "" {
			layer = ojson.ObjectAt(ojson.Follow(all.template, ojson.Segments(strings.TrimPrefix(ref, "#/"))))
		}
	}
	all.read[key] = t
	return t
}

func (t *schema) merge(layer ojson.Object) {
	for _, m := range layer {
		n, isInt := m.Value.(ojson.Int)
		switch key := strings.ToLower(m.Key); {
		case key == "type":
			name, secure := strings.CutPrefix(strings.ToLower(ojson.StringAt(m.Value)), "secure")
			names := [...]string{ojson.BoolKind: "bool", ojson.IntKind: "int", ojson.StringKind: "string", ojson.ArrayKind: "array", ojson.ObjectKind: "object"}
			if kind := slices.Index(names[:], name); kind > 0 {
				t.kind, t.secure = ojson.Kind(kind), t.secure || secure
			}
		case key == "nullable":
			t.nullable = t.nullable || m.Value == ojson.Bool(true)
		case key == "allowedvalues" && t.allowed == nil:
			t.allowed = ojson.ArrayAt(m.Value)
		case isInt && (key == "minvalue" || key == "minlength"):
			t.low = max(t.low, int64(n))
		case isInt && (key == "maxvalue" || key == "maxlength"):
			t.high = min(t.high, int64(n))
		case key == "properties":
			t.properties = ojson.ObjectAt(m.Value)
		case key == "additionalproperties":
			t.others = m.Value
		case key == "items":
			t.items = m.Value
		case key == "prefixitems":
			t.prefix = ojson.ArrayAt(m.Value)
		case key == "discriminator":
			t.tag, t.variants = ojson.StringAt(m.Value, "propertyName"), ojson.ObjectAt(m.Value, "mapping")
		}
	}
}

// indexOf returns the place of a property, whatever the case of its key, or -1.
func (t *schema) indexOf(key string) int {
	if t.places == nil && len(t.properties) > 0 {
		t.places = make(map[string]int, len(t.properties))
		for i, m := range slices.Backward(t.properties) {
			t.places[strings.ToLower(m.Key)] = i
		}
	}
	if i, declared := t.places[strings.ToLower(key)]; declared {
		return i
	}
	return -1
}

// optional reports whether null or no value will do.
func (t *schema) optional() bool { return t.nullable || t.kind == ojson.OtherKind }

// listsItems reports an array whose allowed values are those of its items.
func (t *schema) listsItems() bool {
	return t.kind == ojson.ArrayKind && t.allowed != nil && !slices.ContainsFunc(t.allowed, func(v ojson.Value) bool { return v.Kind() == ojson.ArrayKind })
}

func (t *schema) item(i int) *schema {
	switch {
	case i < len(t.prefix):
		return t.from.of(t.prefix[i])
	case t.listsItems() && t.items == nil:
		t.items = ojson.Object{{Key: "allowedValues", Value: t.allowed}}
	}
	return t.from.of(t.items)
}

// conform returns the risk that a value is not of a type.
func (s *space) conform(v *term, want *schema, depth int) risk {
	if depth > maxTypeDepth || v.remote && v.kind != ojson.StringKind || v.form == failed {
		return s.safe()
	}
	return remember(s, s.risks, query{op: opConform, a: v.id, b: want.id}, func() risk {
		switch {
		case v.form == choice:
			return s.pickRisk(v.test, s.conform(v.args[0], want, depth), s.conform(v.args[1], want, depth))
		case v.kind == ojson.NullKind:
			return s.failure(s.lit(!want.optional()), v.test)
		case v.kind != want.kind && v.kind != ojson.OtherKind && want.kind != ojson.OtherKind:
			return risk{s.T, s.T}
		}
		v.hint(want.kind)
		r := s.safe()
		if want.allowed != nil && !want.listsItems() && !v.remote {
			r = s.failure(s.isAllowed(v, want).Not(), s.told(v))
		}
		switch want.kind {
		case ojson.IntKind:
			return s.either(r, s.outside(v, want.low, want.high))
		case ojson.StringKind:
			return s.either(r, s.lengthOutside(v, want.low, want.high))
		case ojson.ArrayKind:
			return s.either(r, s.conformArray(v, want, depth))
		case ojson.ObjectKind:
			return s.either(r, s.conformObject(v, want, depth))
		}
		return r
	})
}

func (s *space) isAllowed(v *term, want *schema) lit {
	isKey := func(v ojson.Value) bool {
		return v != nil && (v.Kind() == ojson.StringKind || v.Kind() == ojson.IntKind)
	}
	if !isKey(v.value) {
		return s.Ors(mapped(want.allowed, func(one ojson.Value) lit { return s.equal(v, s.constant(one), false) })...)
	}
	if want.allowedSet == nil {
		want.allowedSet = map[ojson.Value]bool{}
		for _, one := range want.allowed {
			if isKey(one) {
				want.allowedSet[one] = true
			}
		}
	}
	return s.lit(want.allowedSet[v.value])
}

func (s *space) outside(n *term, low, high int64) risk {
	beyond := s.atMost(n, high, false).Not()
	if low > math.MinInt64 {
		beyond = s.Or(beyond, s.atMost(n, low-1, false))
	}
	switch {
	case beyond == s.T && n.value == nil:
		return risk{s.T, s.T}
	case beyond == s.F || n.remote:
		return s.safe()
	}
	return s.failure(beyond, s.told(n))
}

func (s *space) lengthOutside(v *term, low, high int64) risk {
	if low <= 0 && high == math.MaxInt64 {
		return s.safe()
	}
	return s.outside(s.length(v), low, high)
}

func (s *space) conformArray(v *term, want *schema, depth int) risk {
	high := want.high
	if want.items == ojson.Bool(false) {
		high = int64(len(want.prefix))
	}
	r := s.lengthOutside(v, max(want.low, int64(len(want.prefix))), high)
	if want.items == nil && want.prefix == nil && !want.listsItems() {
		return r
	}
	for i, item := range s.items(v) {
		r = s.either(r, s.under(item.when, s.conform(item.value, want.item(i), depth+1)))
	}
	return r
}

func (s *space) conformObject(v *term, want *schema, depth int) risk {
	r := s.safe()
	if want.variants != nil {
		tag := s.get(v, s.text(want.tag), false)
		some := s.F
		for _, variant := range want.variants {
			if is := s.And(tag.has, s.equal(tag.value, s.text(variant.Key), false)); is != s.F {
				r, some = s.either(r, s.under(is, s.conform(v, want.from.of(variant.Value), depth+1))), s.Or(some, is)
			}
		}
		return s.either(r, s.failure(some.Not(), s.pick(tag.has, s.told(tag.value), tag.told)))
	}
	for _, property := range want.properties {
		found, part := s.get(v, s.text(property.Key), false), want.from.of(property.Value)
		if !part.optional() {
			r = s.either(r, s.failure(found.has.Not(), found.told))
		}
		r = s.either(r, s.under(found.has, s.conform(found.value, part, depth+1)))
	}
	for i, key := range v.keys {
		switch {
		case v.form != object || want.others == nil || want.indexOf(key) >= 0:
		case want.others == ojson.Bool(false):
			return risk{s.T, s.T}
		default:
			r = s.either(r, s.conform(v.args[i], want.from.of(want.others), depth+1))
		}
	}
	return r
}
