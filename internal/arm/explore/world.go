package explore

import (
	"errors"
	"slices"

	"github.com/go-air/gini/z"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// world is one value for each parameter.
type world struct {
	*space
	// wanted are the atoms that the solver has set. Any other option is false.
	wanted   map[z.Var]bool
	settings map[*input]setting
}

// setting is the value of an input, or else its size. An input without one has a harmless value.
type setting struct {
	value ojson.Value
	size  int
}

type truth struct {
	epoch uint32
	holds bool
}

func (s *space) newWorld(reasons []lit) *world {
	w := &world{s, make(map[z.Var]bool, len(reasons)), map[*input]setting{}}
	for _, l := range reasons {
		w.wanted[l.Var()] = l.IsPos()
	}
	s.epoch++
	return w
}

// judge says whether an atom holds where its subject has a value. That is nil if the subject fails.
func (a *atom) judge(v ojson.Value) (holds, known bool) {
	if a.role == fails {
		return v == nil, v == nil || v.Kind() != ojson.OtherKind
	}
	if n, isInt := v.(ojson.Int); a.role == atMost || v == nil {
		return int64(n) <= a.bound && isInt, isInt
	}
	if v.Kind() != a.other.kind {
		return false, v.Kind() != ojson.OtherKind
	}
	return ojson.Equal(v, a.other.value), armfn.Known(v) == nil
}

func (w *world) isTrue(l lit) bool {
	n := int(l.Var())
	if n >= len(w.truths) {
		w.truths = append(w.truths, make([]truth, w.Len()-len(w.truths))...)
	}
	if w.truths[n].epoch != w.epoch {
		holds := w.decide(l.Var().Pos())
		w.truths[n] = truth{w.epoch, holds}
	}
	return w.truths[n].holds == l.IsPos()
}

func (w *world) decide(l lit) bool {
	a := w.atomOf(l)
	switch {
	case l == w.T:
		return true
	case a == nil:
		x, y := w.Ins(l)
		return w.isTrue(x) && w.isTrue(y)
	case a.role == deferred:
		return w.isTrue(w.resolve(l))
	case a.subject != nil:
		if holds, known := a.judge(w.valueOf(a.subject)); known {
			return holds
		}
	}
	return w.wanted[l.Var()]
}

// valueOf returns nil for a call that fails.
func (w *world) valueOf(t *term) ojson.Value {
	if t.value != nil {
		return t.value
	}
	if t.epoch != w.epoch {
		w.spend(1)
		t.now = w.work(t)
		t.epoch = w.epoch
	}
	return t.now
}

// part is valueOf for what lies in another value, where a failure has been met before.
func (w *world) part(t *term) ojson.Value {
	if v := w.valueOf(t); v != nil {
		return v
	}
	return unknown{}
}

func (w *world) work(t *term) ojson.Value {
	switch {
	case t.form == boolean:
		return ojson.Bool(w.isTrue(t.test))
	case t.form == choice && w.isTrue(t.test):
		return w.valueOf(t.args[0])
	case t.form == choice:
		return w.valueOf(t.args[1])
	case t.form == object:
		return objectOf(t.keys, mapped(t.args, w.part))
	case t.form == array:
		if n, known := w.valueOf(t.size).(ojson.Int); known && n >= 0 && int(n) <= len(t.args) {
			return ojson.Array(mapped(t.args[:n], w.part))
		}
	case t.form == given:
		return w.build(t.input)
	case t.form == applied && !t.remote:
		if v, err := t.compute(mapped(t.args, w.part)); !errors.Is(err, armfn.ErrUnknown) {
			return v
		}
	}
	return unknown{}
}

func (w *world) build(in *input) ojson.Value {
	set := w.settings[in]
	if set.value != nil {
		return set.value
	}
	low, _ := in.schema.lengths()
	switch in.term.likelyKind() {
	case ojson.BoolKind:
		return ojson.Bool(false)
	case ojson.IntKind:
		return ojson.Int(min(max(1, in.schema.low), in.schema.high))
	case ojson.ArrayKind:
		items := make(ojson.Array, min(max(int64(set.size), low), maxCopies))
		for i := range items {
			items[i] = w.part(w.item(in, i))
		}
		return items
	case ojson.ObjectKind:
		return w.buildObject(in, set.size)
	}
	return ojson.String(in.harmlessText())
}

func (w *world) buildObject(in *input, size int) ojson.Object {
	for _, property := range in.schema.properties {
		if !in.schema.from.of(property.Value).optional() {
			w.member(in, property.Key)
		}
	}
	members := ojson.Object{}
	for _, m := range in.members {
		if w.isTrue(m.has) {
			members = append(members, ojson.Member{Key: m.key, Value: w.part(m.value)})
		}
	}
	slices.SortStableFunc(members, func(a, b ojson.Member) int {
		return in.schema.indexOf(a.Key) - in.schema.indexOf(b.Key)
	})
	for i := 0; len(members) < size; i++ {
		m := w.member(in, numbered("key", i))
		if m == nil {
			break
		}
		members = append(members, ojson.Member{Key: m.key, Value: w.part(m.value)})
	}
	return members
}

// inputsIn returns the inputs whose settings the value of a term depends on, its conditions aside.
func (s *space) inputsIn(t *term) []*input {
	found, known := s.inputsOf[t]
	if known {
		return found
	}
	if t.form == given {
		found = []*input{t.input}
	}
	parts := t.args
	if t.size != nil {
		parts = append(slices.Clip(parts), t.size)
	}
	for _, part := range parts {
		for _, in := range s.inputsIn(part) {
			if len(found) < maxInputs && !slices.Contains(found, in) {
				found = append(found, in)
			}
		}
	}
	s.inputsOf[t] = found
	return found
}

// maxInputs bounds those that are varied to satisfy one atom.
const maxInputs = 8

// satisfy seeks settings under which the atoms are as the solver has them. It returns one that still is not, or 0.
func (w *world) satisfy(reasons []lit) lit {
	about := map[*input][]lit{}
	for _, l := range reasons {
		if subject := w.atomOf(l).subject; subject != nil {
			for _, in := range w.inputsIn(subject) {
				about[in] = append(about[in], l)
			}
		}
	}
	isFalse := func(l lit) bool { return !w.isTrue(l) }
	for range len(reasons) + 1 {
		at := slices.IndexFunc(reasons, isFalse)
		if at < 0 {
			return 0
		}
		if !slices.ContainsFunc(w.inputsIn(w.atomOf(reasons[at]).subject), func(in *input) bool { return w.improve(in, about[in]) }) {
			return reasons[at]
		}
	}
	if at := slices.IndexFunc(reasons, isFalse); at >= 0 {
		return reasons[at]
	}
	return 0
}

// improve gives an input the setting under which most of some conditions hold, and reports whether that is a gain.
func (w *world) improve(in *input, conditions []lit) bool {
	score := func(set setting) (n int) {
		w.settings[in] = set
		w.epoch++
		for _, l := range conditions {
			if w.isTrue(l) {
				n++
			}
		}
		return n
	}
	best := w.settings[in]
	before := score(best)
	most := before
	for _, candidate := range w.candidates(in, conditions) {
		if n := score(candidate); n > most {
			best, most = candidate, n
		}
		if most == len(conditions) {
			break
		}
	}
	score(best)
	return most > before
}

// conflict returns the reasons that bear on one which could not be met, and the branches taken in working it out.
func (w *world) conflict(unmet lit, reasons []lit) []lit {
	subject := w.atomOf(unmet).subject
	inputs := w.inputsIn(subject)
	involved := slices.DeleteFunc(slices.Clone(reasons), func(l lit) bool {
		other := w.atomOf(l).subject
		return l != unmet && (other == nil || !slices.ContainsFunc(w.inputsIn(other), func(in *input) bool { return slices.Contains(inputs, in) }))
	})
	seen := map[*term]bool{}
	var visit func(t *term)
	visit = func(t *term) {
		if seen[t] || t.value != nil {
			return
		}
		seen[t] = true
		if t.form == choice || t.form == boolean {
			involved = append(involved, signed(t.test, w.isTrue(t.test)))
		}
		for i, arg := range t.args {
			if t.form != choice || (i == 0) == w.isTrue(t.test) {
				visit(arg)
			}
		}
	}
	visit(subject)
	return involved
}
