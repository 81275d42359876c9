package explore

import (
	"slices"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// solver hands gini the part of the circuit that one question depends on, with what is known about its atoms.
type solver struct {
	*space
	sat     *gini.Gini
	vars    map[z.Var]z.Lit
	loaded  []*atom
	related map[*term][]*atom
	model   []bool // by gini's variable, after a solution
}

// sliceSteps is what one slice of solving counts for. A slice is gini's first 20,000 propagations, after which it first
// looks at the clock and finds that its time is up. So the budget is one of work, and a result does not depend on the
// machine.
const sliceSteps = 20_000

func (s *space) newSolver() *solver {
	return &solver{space: s, sat: gini.NewVc(32, 128), vars: map[z.Var]z.Lit{}, related: map[*term][]*atom{}}
}

func (v *solver) clause(lits ...z.Lit) {
	for _, l := range lits {
		v.sat.Add(l)
	}
	v.sat.Add(z.LitNull)
}

// load returns gini's literal for a condition.
func (v *solver) load(l lit) z.Lit {
	if !l.IsPos() {
		return v.load(l.Not()).Not()
	}
	if known, loaded := v.vars[l.Var()]; loaded {
		return known
	}
	v.spend(1)
	if a := v.atomOf(l); a != nil && a.role == deferred {
		own := v.load(v.resolve(l))
		v.vars[l.Var()] = own
		return own
	}
	own := v.sat.Lit()
	v.vars[l.Var()] = own
	if a := v.atomOf(l); a != nil {
		v.loaded = append(v.loaded, a)
		v.explain(a, own)
	} else if l == v.T {
		v.clause(own)
	} else {
		left, right := v.Ins(l)
		x, y := v.load(left), v.load(right)
		v.clause(own.Not(), x)
		v.clause(own.Not(), y)
		v.clause(own, x.Not(), y.Not())
	}
	return own
}

// explain adds how an atom hangs together with others: x == 1 excludes x == 2, and x == ” settles startsWith(x, 'a').
func (v *solver) explain(a *atom, own z.Lit) {
	if a.implies != 0 {
		v.clause(own.Not(), v.load(a.implies))
	}
	if a.subject == nil {
		return
	}
	v.spend(len(v.related[a.subject]) / 8)
	for _, b := range v.related[a.subject] {
		switch other := v.vars[b.lit.Var()]; {
		case a.role != b.role:
		case a.role == equals && !ojson.Equal(a.other.value, b.other.value):
			v.clause(own.Not(), other.Not())
		case a.role == atMost && a.bound < b.bound:
			v.clause(own.Not(), other)
		case a.role == atMost:
			v.clause(other.Not(), own)
		}
	}
	v.related[a.subject] = append(v.related[a.subject], a)
	for _, c := range v.cases(a.subject) {
		if b := v.atomOf(c.when); a.role == equals && b != nil && b.role == equals && b.subject == a.subject {
			continue // the clauses above say it, if the question comes to need that case
		}
		if holds, known := a.judge(c.value); known {
			if when := v.load(c.when); when != own && when != own.Not() {
				v.clause(when.Not(), signed(own, holds))
			}
		}
	}
}

func signed(l z.Lit, holds bool) z.Lit {
	if holds {
		return l
	}
	return l.Not()
}

// solve reports whether all the conditions can hold. If they cannot, core has some that already conflict.
func (v *solver) solve(conditions ...lit) (possible bool, core []lit) {
	assumed := mapped(conditions, v.load)
	if v.try(assumed) {
		return true, nil
	}
	why := v.sat.Why(nil)
	for i, l := range assumed {
		if slices.Contains(why, l) {
			core = append(core, conditions[i])
		}
	}
	return false, core
}

func (v *solver) try(assumed []z.Lit) bool {
	for {
		v.spend(1 + len(v.vars)/8)
		v.sat.Assume(assumed...)
		switch v.sat.Try(time.Nanosecond) {
		case -1:
			return false
		case 1:
			v.model = v.model[:0]
			for n := range v.sat.MaxVar() + 1 {
				v.model = append(v.model, n > 0 && v.sat.Value(n.Pos()))
			}
			return true
		}
		v.spend(sliceSteps)
	}
}

// isTrue reads the last solution.
func (v *solver) isTrue(l lit) bool {
	own, loaded := v.vars[l.Var()]
	return loaded && int(own.Var()) < len(v.model) && v.model[own.Var()] == (l.IsPos() == own.IsPos())
}

// shrink turns the last solution into one that gives as few parameters as can be, and then no part that can be left out.
func (v *solver) shrink(conditions []lit) {
	assumed := mapped(conditions, v.load)
	var arguments, parts []lit
	for _, a := range v.loaded {
		switch {
		case a.role == argument:
			arguments = append(arguments, a.lit)
		case a.role == option:
			parts = append(parts, a.lit)
		case a.role == atMost && a.subject.name == "length" && a.subject.args[0].form == given && a.subject.args[0].kind != ojson.StringKind:
			parts = append(parts, a.lit.Not())
		}
	}
	dropped := v.drop(assumed, arguments)
	if count := len(arguments) - (len(dropped) - len(assumed)); count > 1 && len(arguments) <= maxCounted {
		dropped = v.drop(v.fewest(assumed, arguments, count), arguments)
	}
	v.drop(dropped, parts)
}

// maxCounted is the most parameters among which the very fewest are sought. Of more, none is given that could be left out.
const maxCounted = 64

// drop makes false as many of some conditions as it can, one after another, and adds that to the assumptions.
func (v *solver) drop(assumed []z.Lit, costs []lit) []z.Lit {
	assumed = slices.Clip(assumed)
	// Most can go at once: all but those that conflict with the assumptions.
	rest := mapped(costs, func(cost lit) z.Lit { return v.load(cost).Not() })
	var doubtful []z.Lit
	for len(rest) > 0 && !v.try(slices.Concat(assumed, rest)) {
		why := v.sat.Why(nil)
		at := max(0, slices.IndexFunc(rest, func(l z.Lit) bool { return slices.Contains(why, l) }))
		doubtful = append(doubtful, rest[at])
		rest = slices.Delete(rest, at, at+1)
	}
	assumed = append(assumed, rest...)
	for _, l := range doubtful {
		if v.try(append(slices.Clip(assumed), l)) {
			assumed = append(assumed, l)
		}
	}
	v.try(assumed)
	return assumed
}

// fewest adds the assumption that no more of the conditions hold than must. It is known that count of them will do.
func (v *solver) fewest(assumed []z.Lit, costs []lit, count int) []z.Lit {
	counter := logic.NewCardSort(slices.Clone(costs), v.C)
	for count > 1 && v.try(append(slices.Clip(assumed), v.load(counter.Leq(count-1)))) {
		count--
	}
	return append(slices.Clip(assumed), v.load(counter.Leq(count)))
}

// reasons returns the values of atoms that make some conditions hold in the last solution. The other atoms do not matter.
func (v *solver) reasons(conditions []lit) (needed []lit) {
	seen := map[lit]bool{}
	var justify func(l lit)
	justify = func(l lit) {
		if seen[l] || l == v.T {
			return
		}
		seen[l] = true
		x, y := v.Ins(l)
		switch a := v.atomOf(l); {
		case a != nil && a.role == deferred:
			justify(v.resolve(l))
		case a != nil:
			needed = append(needed, l)
			if a.subject == nil {
				return
			}
			cases := v.cases(a.subject)
			if at := slices.IndexFunc(cases, func(c instance) bool { return v.isTrue(c.when) }); at >= 0 {
				justify(cases[at].when)
			}
		case l.IsPos():
			justify(x)
			justify(y)
		case v.isTrue(x) || !v.isTrue(y) && v.isCheap(y.Not(), seen):
			justify(y.Not())
		default:
			justify(x.Not())
		}
	}
	for _, l := range conditions {
		justify(l)
	}
	return needed
}

// isCheap reports a condition that needs nothing new of a witness.
func (v *solver) isCheap(l lit, justified map[lit]bool) bool {
	a := v.atomOf(l)
	return justified[l] || a != nil && a.subject == nil && !l.IsPos()
}
