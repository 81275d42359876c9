package explore

import (
	"math"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// atom is a condition that the circuit does not take apart.
type atom struct {
	role    role
	lit     lit
	subject *term
	other   *term // what it equals
	bound   int64
	implies lit        // or 0
	define  func() lit // of one that is deferred
}

type role uint8

const (
	// These two are set freely, and a witness is smaller where they are false.
	option   role = iota // a part of a parameter is there, or takes one of its values
	argument             // a parameter that could be left out is given

	// These follow from the values of the inputs.
	equals
	atMost
	fails // the call has arguments that it refuses

	// deferred depends on what all of the source tests, so it is worked out once that has been read.
	deferred
)

// risk is the way in which an operation can go wrong.
type risk struct {
	fails lit
	told  lit // it fails, and in a case that the source tells apart
}

func (s *space) safe() risk { return risk{s.F, s.F} }

func (s *space) failure(fails, told lit) risk { return risk{fails, s.And(fails, told)} }

func (s *space) either(a, b risk) risk { return risk{s.Or(a.fails, b.fails), s.Or(a.told, b.told)} }

func (s *space) under(test lit, r risk) risk { return risk{s.And(test, r.fails), s.And(test, r.told)} }

func (s *space) pickRisk(test lit, a, b risk) risk {
	return risk{s.pick(test, a.fails, b.fails), s.pick(test, a.told, b.told)}
}

func (s *space) newAtom(a atom) lit {
	a.lit = s.Lit()
	s.atoms = append(s.atoms, make([]*atom, int(a.lit.Var())+1-len(s.atoms))...)
	s.atoms[a.lit.Var()] = &a
	return a.lit
}

func (s *space) atomOf(l lit) *atom {
	if int(l.Var()) < len(s.atoms) {
		return s.atoms[l.Var()]
	}
	return nil
}

// about returns the one atom that says a thing of a term.
func (s *space) about(a atom) lit {
	q := query{op: opAtom, a: a.subject.id, b: -int32(a.role), n: a.bound}
	if a.other != nil {
		q.b = a.other.id
	}
	return remember(s, s.conditions, q, func() lit { return s.newAtom(a) })
}

func (s *space) later(define func() lit) lit { return s.newAtom(atom{role: deferred, define: define}) }

// resolve replaces the deferred atoms of a condition.
func (s *space) resolve(l lit) lit {
	if !l.IsPos() {
		return s.resolve(l.Not()).Not()
	}
	result, known := s.resolved[l]
	if known {
		return result
	}
	if a := s.atomOf(l); a != nil && a.role == deferred {
		result = s.resolve(a.define())
	} else if x, y := s.Ins(l); a != nil || l == s.T {
		result = l
	} else if result = s.resolve(x); result != s.F {
		result = s.And(result, s.resolve(y))
	}
	s.resolved[l] = result
	return result
}

// tell notes a value that the source tells apart from others.
func (s *space) tell(t, constant *term) {
	if n, isInt := constant.value.(ojson.Int); isInt && (int64(n) < t.low || int64(n) > t.high) {
		return
	}
	if !slices.Contains(t.tested, constant) {
		t.tested = append(t.tested, constant)
	}
}

func (s *space) isNull(t *term) lit {
	return s.holds(query{op: opNull}, t, func(t *term) lit {
		open := t.form == given && s.exact || t.form == applied && (s.exact || !t.remote && t.name != accessName)
		if open && t.kind == ojson.OtherKind {
			return s.about(atom{role: equals, subject: t, other: s.null})
		}
		return s.lit(t.kind == ojson.NullKind)
	})
}

// nullRisk is that of using a value where null will not do.
func (s *space) nullRisk(t *term) risk {
	if s.isNull(t) == s.F {
		return s.safe()
	}
	return risk{s.isNull(t), s.holds(query{op: opToldNull}, t, func(t *term) lit {
		if s.isNull(t) == s.F {
			return s.F
		}
		return s.And(s.isNull(t), s.told(t))
	})}
}

// nonNull returns a term as it is where it is not null.
func (s *space) nonNull(t *term) *term {
	if s.isNull(t) == s.F {
		return t
	}
	return s.each(query{op: opNonNull}, t, func(t *term) *term {
		if t.kind == ojson.NullKind {
			return s.bottom
		}
		return t
	})
}

func (s *space) truth(t *term) lit {
	if test, isBool := s.asLit(t); isBool {
		return test
	}
	return s.equal(t, s.boolean(s.T), true)
}

// equal compares two values. If tested, it is a condition of the source that does so.
func (s *space) equal(a, b *term, tested bool) lit {
	if a.value != nil || b.form == choice && a.form != choice {
		a, b = b, a
	}
	switch {
	case a == b && a.form != failed:
		return s.T
	case b.kind == ojson.NullKind:
		return s.isNull(a)
	}
	return s.holds(query{op: opEqual, b: b.id, tested: tested}, a, func(a *term) lit {
		if b.form == choice || a.value != nil && b.value == nil {
			return s.equal(b, a, tested)
		}
		return s.equalBranch(a, b, tested)
	})
}

// equalBranch has no choice on either side, and a is a constant only if b is.
func (s *space) equalBranch(a, b *term, tested bool) lit {
	x, isBool := s.asLit(a)
	y, areBools := s.asLit(b)
	switch {
	case a.form == failed || b.form == failed:
		return s.F
	case a == b:
		return s.T
	case a.value != nil:
		return s.lit(ojson.Equal(a.value, b.value))
	case isBool && areBools:
		return s.pick(x, y, y.Not())
	case a.kind != b.kind && a.kind != ojson.OtherKind && b.kind != ojson.OtherKind:
		return s.F
	case b.value == nil:
		comparison := s.equality(a, b)
		a.matched, b.matched = a.matched || tested, b.matched || tested
		if comparison.asked = comparison.asked || tested; a.kind == ojson.IntKind && b.kind == ojson.IntKind {
			return s.And(s.below(a, b).Not(), s.below(b, a).Not())
		}
		return s.affirm(comparison)
	}
	a.hint(b.kind)
	if n, isInt := b.value.(ojson.Int); isInt && n > math.MinInt64 {
		if base, offset := a.offset(); tested && moderate(int64(n)) {
			s.tell(base, s.number(int64(n)-offset))
		}
		return s.And(s.atMost(a, int64(n), false), s.atMost(a, int64(n)-1, false).Not())
	}
	if a.kind == b.kind && b.kind >= ojson.StringKind {
		if s.length(b).low == 0 {
			return s.empty(a, tested)
		}
		if size, want := s.length(a), s.length(b).low; want < size.low || want > size.high {
			return s.F
		}
	}
	if tested {
		s.tell(a, b)
	}
	return s.about(atom{role: equals, subject: a, other: b})
}

// affirm returns the atom of an opaque call that gives a boolean.
func (s *space) affirm(call *term) lit {
	return s.about(atom{role: equals, subject: call, other: s.boolean(s.T)})
}

func (s *space) equality(a, b *term) *term {
	if a.id > b.id {
		a, b = b, a
	}
	return s.opaque("equals", ojson.BoolKind, a, b)
}

// below is the atom a < b.
func (s *space) below(a, b *term) lit {
	if a == b {
		return s.F
	}
	less, greater := s.affirm(s.opaque("less", ojson.BoolKind, a, b)), s.affirm(s.opaque("less", ojson.BoolKind, b, a))
	s.atomOf(less).implies, s.atomOf(greater).implies = greater.Not(), less.Not()
	return less
}

// asked holds if any condition of the source is one of some calls.
func (s *space) asked(calls ...*term) lit {
	return s.later(func() lit {
		return s.lit(slices.ContainsFunc(calls, func(call *term) bool { return call.asked && !call.remote }))
	})
}

// moderate reports a number to which a small one can be added.
func moderate(n int64) bool { return n > -1<<62 && n < 1<<62 }

// offset takes x + 1 apart.
func (t *term) offset() (*term, int64) {
	if t.form == applied && t.name == "add" && t.args[1].value != nil && t.args[1].low == int64(int32(t.args[1].low)) {
		return t.args[0], t.args[1].low
	}
	return t, 0
}

func (s *space) atMost(t *term, bound int64, tested bool) lit {
	switch {
	case t.high <= bound:
		return s.T
	case t.low > bound:
		return s.F
	}
	return s.holds(query{op: opAtMost, n: bound, tested: tested}, t, func(t *term) lit {
		base, offset := t.offset()
		switch {
		case t.form != given && t.form != applied || t.high <= bound || t.low > bound:
			return s.lit(t.high <= bound)
		case base != t && moderate(bound):
			return s.atMost(base, bound-offset, tested)
		}
		t.hint(ojson.IntKind)
		if t.name == "length" && bound == 0 {
			if none, known := s.hasNoMembers(t.args[0], tested); known {
				return none
			}
		}
		if tested {
			s.tell(t, s.number(bound))
			// That a text is not empty does not make one letter a case of its own.
			if t.name != "length" || bound != 0 || t.args[0].kind == ojson.ArrayKind {
				s.tell(t, s.number(bound+1))
			}
		}
		return s.about(atom{role: atMost, subject: t, bound: bound})
	})
}

// less compares two numbers or two texts.
func (s *space) less(a, b *term) lit {
	x, leftKnown := a.value.(ojson.Int)
	y, rightKnown := b.value.(ojson.Int)
	switch {
	case rightKnown && y > math.MinInt64:
		return s.atMost(a, int64(y)-1, true)
	case leftKnown:
		return s.atMost(b, int64(x), true).Not()
	}
	result, _ := s.call("less", a, b)
	return s.truth(result)
}

func (s *space) empty(t *term, tested bool) lit {
	return s.Or(s.isNull(t), s.atMost(s.length(s.nonNull(t)), 0, tested))
}

// sum adds two integers, keeping a constant part last.
func (s *space) sum(a, b *term) *term {
	if a.value != nil {
		a, b = b, a
	}
	small := func(n int64) bool { return n == int64(int32(n)) }
	switch {
	case a.form == failed || b.form == failed:
		return s.bottom
	case b.value == ojson.Int(0):
		return a
	case a.value != nil && small(a.low) && small(b.low):
		return s.scalar(ojson.Int(a.low+b.low), s.And(a.test, b.test))
	case a.form == choice && b.value != nil:
		return s.each(query{op: opNumber, b: b.id}, a, func(a *term) *term { return s.sum(a, b) })
	}
	if base, offset := a.offset(); base != a && b.value != nil && small(b.low) {
		return s.sum(base, s.number(offset+b.low))
	}
	t := s.opaque("add", ojson.IntKind, a, b)
	if small(a.low) && small(b.low) {
		t.low = a.low + b.low
	}
	if small(a.high) && small(b.high) {
		t.high = a.high + b.high
	}
	return t
}
