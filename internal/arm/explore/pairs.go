package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Names of different forms, such as those of two parameters, can nearly always be equal, but seldom in a case that the
// source tells apart. So such a pair becomes a place only if it may be a finding, or once a witness runs into it.

// compare adds the place at which an entry has the id of one before it.
func (r *entry) compare(first *entry) {
	pair := [2]*entry{first, r}
	both := r.And(first.reach, r.reach)
	if r.compared[pair] || both == r.F {
		return
	}
	if r.compared[pair] = true; !r.existing() && !first.existing() {
		r.occurs(Place{Fault: WrittenTwice, Other: first.at.Index, slot: slotOf(r.source, "name")}, both, r.sameID(first))
	} else {
		// ARM refuses two entries for one resource as soon as it is used.
		r.occurs(Place{Fault: untidy, Other: first.at.Index, Argument: r.at.Name}, both, r.equalID(first))
	}
}

// compareForms adds the pairs of different forms that may be findings, once all of the source has been read.
func (w *walk) compareForms() {
	plain := map[*term]bool{}
	for _, all := range w.rosters {
		if len(all.families) < 2 {
			continue
		}
		byValue := map[digest][]*entry{}
		var open []*entry
		for _, r := range all.entries {
			if r.existing() {
				continue
			}
			values, listed := w.toldValues(r.name, nil, plain)
			others := slices.Clone(open)
			if !listed {
				others, open, values = all.strangers(r), append(open, r), nil
			}
			for _, value := range values {
				others, byValue[value] = append(others, byValue[value]...), append(byValue[value], r)
			}
			w.spend(len(others) / 8)
			for _, first := range inOrder(others) {
				if first.rank < r.rank && first.family != r.family && !first.existing() {
					r.compare(first)
				}
			}
		}
	}
	clear(w.instances) // a comparison may have added cases
}

// toldValues adds all that a name may equal in a case that the source tells apart. It reports false if there is no such list.
func (s *space) toldValues(name *term, values []digest, plain map[*term]bool) (all []digest, listed bool) {
	switch {
	case name.form == choice && name.ways <= maxFiniteWays:
		values, listed = s.toldValues(name.args[0], values, plain)
		values, listedToo := s.toldValues(name.args[1], values, plain)
		return values, listed && listedToo
	case name.value != nil:
		return append(values, digest{letters: hashOf(name.value)}), true
	case name.form == given && !name.matched:
		for _, c := range s.cases(name) {
			values = append(values, digest{letters: hashOf(c.value)})
		}
	case !s.isPlain(name, plain):
		return values, false
	}
	return append(values, s.digest(name)), true
}

// isPlain reports a term that is made of constants, and of values of which the source tells none apart.
func (s *space) isPlain(t *term, known map[*term]bool) bool {
	plain, asked := known[t]
	if !asked {
		plain = t.value != nil || t.form == failed || (t.form == given || t.form == applied) && !t.matched && len(s.cases(t)) == 0 &&
			!slices.ContainsFunc(t.args, func(arg *term) bool { return !s.isPlain(arg, known) })
		known[t] = plain
	}
	return plain
}

// mostMet is with how many others of its name an entry is compared for one world.
const mostMet = 8

// compareMet adds the pairs of different forms that have one name in a world.
func (w *walk) compareMet(world *world) {
	spelled := map[*term]uint64{}
	for _, all := range w.rosters {
		if len(all.families) < 2 {
			continue
		}
		byName := map[uint64][]*entry{}
		for _, r := range all.entries {
			if !world.isTrue(r.reach) {
				continue
			}
			name := world.spell(r.name, spelled)
			met := byName[name]
			for _, first := range met[max(0, len(met)-mostMet):] {
				if first.family != r.family {
					r.compare(first)
				}
			}
			byName[name] = append(met, r)
		}
	}
}

// spell returns a hash of a term's value, or else of the call that makes it.
func (w *world) spell(t *term, known map[*term]uint64) uint64 {
	hash, done := known[t]
	if done {
		return hash
	}
	switch v := w.part(t); {
	case v.Kind() == ojson.StringKind || v.Kind() == ojson.IntKind:
		hash = hashOf(v)
	case t.form == choice && w.isTrue(t.test):
		hash = w.spell(t.args[0], known)
	case t.form == choice:
		hash = w.spell(t.args[1], known)
	case t.form == applied && t.name != "":
		hash = xxhash.Sum64String(t.name)
		for _, arg := range t.args {
			hash = mix(hash, w.spell(arg, known))
		}
	default:
		hash = mix(uint64(t.id))
	}
	known[t] = hash
	return hash
}

func hashOf(name ojson.Value) uint64 { return xxhash.Sum64String(strings.ToLower(fmt.Sprint(name))) }
