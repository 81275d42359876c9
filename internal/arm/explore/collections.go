package explore

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const (
	accessName = "[]"
	// unrolled is how many items are explored of an array whose length the caller chooses.
	unrolled = 2
	// maxCopies is ARM's limit on a loop.
	maxCopies = 800
)

// lookup is the result of reading a property or an item.
type lookup struct {
	has   lit
	told  lit // where it is not there, the source tells that case apart
	value *term
}

func (s *space) missing(told lit) lookup { return lookup{s.F, told, s.bottom} }
func (s *space) present(v *term) lookup  { return lookup{s.T, s.F, v} }

func (s *space) pickLookup(test lit, a, b lookup) lookup {
	return lookup{s.pick(test, a.has, b.has), s.pick(test, a.told, b.told), s.choose(test, a.value, b.value)}
}

// get reads a key. If tested, the source asks whether it is there.
func (s *space) get(base, key *term, tested bool) lookup {
	return remember(s, s.lookups, query{op: opGet, a: base.id, b: key.id, tested: tested}, func() lookup {
		switch {
		case base.form == failed || key.form == failed:
			return s.present(s.bottom)
		case base.form == choice:
			return s.pickLookup(base.test, s.get(base.args[0], key, tested), s.get(base.args[1], key, tested))
		case base.form == scalar:
			return s.missing(base.test)
		case key.form == choice:
			return s.pickLookup(key.test, s.get(base, key.args[0], tested), s.get(base, key.args[1], tested))
		case key.kind == ojson.NullKind || base.form == boolean:
			return s.missing(s.told(key))
		}
		switch known := key.value.(type) {
		case ojson.String:
			return s.property(base, string(known), tested)
		case ojson.Int:
			return s.position(base, int64(known), tested)
		}
		return s.opaqueLookup(base, key, tested)
	})
}

func (s *space) opaqueLookup(base, key *term, tested bool) lookup {
	v := s.opaque(accessName, ojson.OtherKind, base, key)
	switch {
	case v.remote && (tested || s.exact):
		return lookup{s.about(atom{role: fails, subject: v}).Not(), s.F, v}
	case v.remote:
		return s.present(v)
	}
	v.asked = v.asked || tested
	r := s.callRisk(v)
	told := s.Or(r.told, s.asked(v))
	if base.kind == ojson.ArrayKind && key.kind == ojson.IntKind {
		if size := s.length(base); size.form == applied {
			compared := s.asked(s.opaque("less", ojson.BoolKind, key, size), s.opaque("less", ojson.BoolKind, size, key))
			told = s.Or(told, s.And(compared, s.below(key, size).Not()))
		}
	}
	return lookup{r.fails.Not(), told, v}
}

func (s *space) property(base *term, key string, tested bool) lookup {
	base.hint(ojson.ObjectKind)
	switch {
	case base.kind != ojson.ObjectKind && base.kind != ojson.OtherKind:
		return s.missing(s.T)
	case base.form == object:
		at := slices.Index(base.keys, key)
		if at < 0 {
			at = slices.IndexFunc(base.keys, func(other string) bool { return strings.EqualFold(key, other) })
		}
		if at < 0 {
			return s.missing(s.T)
		}
		return s.present(base.args[at])
	case base.form == given:
		m := s.member(base.input, key)
		if m == nil {
			return s.missing(s.T)
		}
		m.tested = m.tested || tested
		return lookup{m.has, s.absenceTold(base.input, m), m.value}
	case base.merged() != nil:
		return s.mergedProperty(base, key, tested)
	}
	return s.opaqueLookup(base, s.text(key), tested)
}

// merged returns the objects that a term joins, or nil.
func (t *term) merged() []*term {
	switch {
	case t.form != applied || t.kind != ojson.ObjectKind:
	case t.name == "union":
		return t.args
	case t.name == "shallowMerge" && t.args[0].form == array && t.args[0].size.value != nil:
		return t.args[0].args
	}
	return nil
}

func (s *space) mergedProperty(base *term, key string, tested bool) lookup {
	all := s.missing(s.T)
	for _, part := range base.merged() {
		next := s.get(part, s.text(key), tested)
		value, replaces := next.value, next.has
		if base.name == "union" && all.has != s.F && next.has != s.F {
			// It merges deeply, and null replaces nothing.
			replaces = s.And(replaces, s.And(all.has, s.isNull(value)).Not())
			if value.kind == ojson.ObjectKind && all.value.kind == ojson.ObjectKind {
				both := s.Ands(all.has, s.isNull(all.value).Not(), s.isNull(value).Not())
				value = s.choose(both, s.opaque("union", ojson.ObjectKind, s.nonNull(all.value), s.nonNull(value)), value)
			}
		}
		all = lookup{s.Or(all.has, next.has), s.And(all.told, next.told), s.choose(replaces, value, all.value)}
	}
	return all
}

func (s *space) position(base *term, i int64, tested bool) lookup {
	base.hint(ojson.ArrayKind)
	switch {
	case i < 0 || base.kind != ojson.ArrayKind && base.kind != ojson.OtherKind:
		return s.missing(s.T)
	case base.remote && !tested && !s.exact:
		return s.opaqueLookup(base, s.number(i), false)
	}
	size := s.length(base)
	found := lookup{has: s.atMost(size, i, tested).Not(), told: s.told(size)}
	switch {
	case found.has == s.F:
		found.value = s.bottom
	case base.form == array && i < int64(len(base.args)):
		found.value = base.args[i]
	case base.form == given && i < maxCopies:
		found.value = s.item(base.input, int(i))
	case base.form == applied && base.name == "split":
		found.value = s.opaque(accessName, ojson.StringKind, base, s.number(i))
	case base.form == applied:
		found.value = s.opaque(accessName, ojson.OtherKind, base, s.number(i))
	default:
		found.value = s.fromAzure(accessName, ojson.OtherKind, base, s.number(i))
	}
	return found
}

// item is a value in an array, and when it is there.
type item struct {
	when  lit
	value *term
}

// items returns those of an array that are explored.
func (s *space) items(list *term) []item {
	size := s.length(list)
	items := make([]item, 0, unrolled)
	for i := range s.extent(size, unrolled) {
		if found := s.get(list, s.number(i), false); found.value.form != failed {
			items = append(items, item{s.atMost(size, i, false).Not(), found.value})
		}
	}
	return items
}

// extent returns how far to follow a count: to each constant that it can be, and to open where the caller chooses it.
func (s *space) extent(count *term, open int64) int64 {
	most := remember(s, s.values, query{op: opNumber, a: count.id, n: open}, func() *term {
		switch base, offset := count.offset(); {
		case count.form == choice:
			return s.number(max(s.extent(count.args[0], open), s.extent(count.args[1], open)))
		case count.form == failed || count.kind == ojson.NullKind:
			return s.number(0)
		case base != count:
			return s.number(max(s.extent(base, open)+offset, open))
		case count.name == "add":
			return s.number(s.extent(count.args[0], open) + s.extent(count.args[1], open))
		}
		return s.number(min(count.high, max(count.low, open)))
	})
	return max(0, min(most.low, maxCopies))
}

// maxGathered bounds the items that may each be left out of one array, as its items cost the square of that.
const maxGathered = 48

// gather returns the array of those items that are there, or nil if they are too many.
func (s *space) gather(items []item, size *term) *term {
	items = slices.DeleteFunc(items, func(it item) bool { return it.when == s.F || it.value.form == failed })
	if !slices.ContainsFunc(items, func(it item) bool { return it.when != s.T }) && (size == nil || size.value != nil) {
		return s.list(mapped(items, func(it item) *term { return it.value }))
	}
	if len(items) > maxGathered {
		return nil
	}
	// From the last item back: each that is there moves those after it one place on.
	values, when := slices.Repeat([]*term{s.bottom}, len(items)), slices.Repeat([]lit{s.F}, len(items))
	for n, it := range slices.Backward(items) {
		s.spend(len(items) - n)
		for at := len(items) - n - 1; at > 0; at-- {
			values[at], when[at] = s.choose(it.when, values[at-1], values[at]), s.pick(it.when, when[at-1], when[at])
		}
		values[0], when[0] = s.choose(it.when, it.value, values[0]), s.Or(it.when, when[0])
	}
	if size == nil {
		size = s.number(int64(len(items)))
		for at, there := range slices.Backward(when) {
			size = s.choose(there, size, s.number(int64(at)))
		}
	}
	return s.sized(values, when, size)
}

// concatenation returns arrays end to end, or nil.
func (s *space) concatenation(lists []*term) *term {
	var items []item
	size := s.number(0)
	for _, list := range lists {
		items, size = append(items, s.items(list)...), s.sum(size, s.length(list))
	}
	if !slices.ContainsFunc(lists, func(list *term) bool { return !s.length(list).finite }) {
		size = nil
	}
	return s.gather(items, size)
}

// length is that of a text, an array or an object.
func (s *space) length(t *term) *term {
	return s.each(query{op: opLength}, t, func(t *term) *term {
		switch {
		case t.form == array:
			return t.size
		case t.form == object:
			return s.number(int64(len(t.keys)))
		case t.kind == ojson.StringKind && t.value != nil:
			return s.number(int64(armfn.TextLength(ojson.StringAt(t.value))))
		case t.form == scalar || t.form == boolean:
			return s.bottom
		case t.name == "uniqueString":
			return s.number(13)
		case t.name == "guid":
			return s.number(36)
		case t.name == "toLower" || t.name == "toUpper" || t.name == "map" || t.name == "sort" || t.name == "items" || t.name == "objectKeys":
			return s.length(t.args[0])
		case t.name == "format":
			if size := s.formatLength(t); size != nil {
				return size
			}
		}
		size := s.opaque("length", ojson.IntKind, t)
		size.low = 0
		switch {
		case t.form == given:
			size.low, size.high = t.input.schema.lengths()
			s.tellBounds(size, t.input.schema, maxCopies)
		case t.name == "split" || strings.HasSuffix(strings.ToLower(t.name), "resourceid") || isScopeProperty(t):
			size.low = 1
		}
		return size
	})
}

func (t *schema) lengths() (low, high int64) {
	switch {
	case t.kind == ojson.ObjectKind && slices.ContainsFunc(t.properties, func(m ojson.Member) bool { return !t.from.of(m.Value).optional() }):
		return 1, math.MaxInt64
	case t.kind == ojson.ArrayKind && t.items == ojson.Bool(false):
		return int64(len(t.prefix)), int64(len(t.prefix))
	}
	return max(t.low, int64(len(t.prefix))), t.high
}

// isScopeProperty reports resourceGroup().location and the like, which are never empty.
func isScopeProperty(t *term) bool {
	return t.name == accessName && slices.Contains([]string{"resourceGroup", "subscription", "deployment", "tenant", "managementGroup"}, t.args[0].name) &&
		slices.Contains([]string{"id", "name", "location", "subscriptionId", "tenantId"}, ojson.StringAt(t.args[1].value))
}

// formatLength returns nil unless the pattern is one of plain holes.
func (s *space) formatLength(t *term) *term {
	pattern, known := t.args[0].value.(ojson.String)
	if !known || strings.Contains(string(pattern), "{{") || strings.Contains(string(pattern), "}}") {
		return nil
	}
	size, fixed := s.number(0), int64(0)
	for rest := string(pattern); rest != ""; {
		text, after, opened := strings.Cut(rest, "{")
		if fixed += int64(armfn.TextLength(text)); !opened {
			break
		}
		hole, after, _ := strings.Cut(after, "}")
		n, err := strconv.Atoi(hole)
		if err != nil || n < 0 || n+1 >= len(t.args) {
			return nil
		}
		part := t.args[n+1]
		if part.kind != ojson.StringKind || s.isNull(part) != s.F {
			part, _ = s.call("string", s.choose(s.isNull(part), s.text(""), s.nonNull(part)))
		}
		if partSize := s.length(part); partSize.value != nil {
			fixed += partSize.low
		} else {
			size = s.sum(size, partSize)
		}
		rest = after
	}
	return s.sum(size, s.number(fixed))
}

// hasNoMembers returns when an object is empty, if that follows from its parts.
func (s *space) hasNoMembers(t *term, tested bool) (lit, bool) {
	none := s.T
	switch {
	case t.merged() != nil:
		for _, part := range t.merged() {
			none = s.And(none, s.empty(part, tested))
		}
	case t.form == given && s.closed(t.input):
		for _, property := range t.input.schema.properties {
			none = s.And(none, s.member(t.input, property.Key).has.Not())
		}
	default:
		return none, false
	}
	return none, true
}

// contains returns false as its second result where it cannot tell.
func (s *space) contains(container, wanted *term) (lit, bool) {
	kind := container.kind
	if kind == ojson.OtherKind && container.form == given && !s.exact && container.input.used != ojson.StringKind {
		if container.hint(ojson.ObjectKind); wanted.kind == ojson.StringKind {
			kind = container.input.used
		}
	}
	switch {
	case container.value != nil && wanted.value != nil:
		found, _ := s.call("contains", container, wanted)
		return s.truth(found), true
	case container.form == choice && container.ways < maxGathered:
		a, knownA := s.contains(container.args[0], wanted)
		b, knownB := s.contains(container.args[1], wanted)
		return s.pick(container.test, a, b), knownA && knownB
	case kind == ojson.ObjectKind && wanted.kind == ojson.StringKind:
		return s.get(container, wanted, true).has, true
	case kind == ojson.ArrayKind && (s.length(container).finite || !s.exact && container.form != applied):
		some := s.F
		for _, it := range s.items(container) {
			some = s.Or(some, s.And(it.when, s.equal(it.value, wanted, true)))
		}
		if container.form == given {
			some = s.Or(some, s.containsFurtherOn(container, wanted))
		}
		return some, true
	case kind == ojson.StringKind && container.form == given && !s.exact && ojson.StringAt(wanted.value) != "":
		// A text without the separator is a case in which split() gives one part.
		parts, _ := s.call("split", container, wanted)
		s.tell(s.length(parts), s.number(1))
		return s.atMost(s.length(parts), 1, false).Not(), true
	}
	return s.F, false
}

// maxSought is how many values one array is tried with at once.
const maxSought = 8

// containsFurtherOn gives an array as many items as there are values that it is searched for.
func (s *space) containsFurtherOn(list, wanted *term) lit {
	in := list.input
	if !slices.Contains(in.sought, wanted) {
		in.sought = append(in.sought, wanted)
	}
	return remember(s, s.conditions, query{op: opContains, a: list.id, b: wanted.id}, func() lit {
		return s.later(func() lit {
			some := s.F
			for i := unrolled; i < min(len(in.sought), maxSought); i++ {
				some = s.Or(some, s.And(s.atMost(s.length(list), int64(i), false).Not(), s.equal(s.item(in, i), wanted, false)))
			}
			return some
		})
	})
}
