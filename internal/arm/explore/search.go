package explore

import (
	"maps"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// search decides the places of a template that has been walked.
type search struct {
	*walk
	template   ojson.Object
	parameters []parameter
	meaning    func(*Place) Meaning
	evaluated  map[string]*armexpr.Expr // the expressions that the evaluator has parsed
	harmless   map[string]bool          // the witnesses, as JSON, that have run without a fault
	enough     bool                     // no more witnesses are sought
}

// verdict is neither open nor a finding for a place that is safe.
type verdict struct {
	finding *Finding
	open    bool
	masks   []*Place // those that fail too, wherever this one does
}

func (s *search) decide(p *Place) verdict {
	goal := s.F
	for _, o := range p.occurrences {
		if told := s.resolve(o.told); told != s.F {
			goal = s.Or(goal, s.And(s.resolve(o.reach), told))
		}
	}
	if goal == s.F {
		return verdict{}
	}
	a := attempt{search: s, place: p, solver: s.newSolver(), conditions: []lit{goal}, avoids: map[lit]*Place{}, masked: map[*Place]bool{}, waived: map[lit]bool{}}
	if possible, _ := a.solver.solve(goal); !possible || !s.isMeant(p) {
		return verdict{}
	}
	if s.enough {
		return verdict{open: true}
	}
	return a.run()
}

func (s *search) isMeant(p *Place) bool {
	if p.meant != unasked {
		return p.meant == Meant
	}
	meant := Meant
	if p.ByID || p.Fault == NoAnchor {
		meant = s.meaning(p)
	}
	if meant == Unsure && p.ByID {
		// A read that is made only where the resource is not deployed is of one that exists.
		if possible, _ := s.newSolver().solve(s.resolve(p.whenLive)); possible {
			meant = Meant
		}
	}
	p.meant = meant
	return meant == Meant
}

// attempt is the search for one witness. The solver is told only of the place, and then of whatever else goes wrong
// with its solution, until nothing does.
type attempt struct {
	*search
	place      *Place
	solver     *solver
	conditions []lit
	avoids     map[lit]*Place // what each condition but the first keeps from failing
	masks      []*Place
	masked     map[*Place]bool // the same
	waived     map[lit]bool    // the conditions that cannot be kept
	// guessed is set once solutions have been excluded that may be good, so that finding none proves nothing.
	guessed bool
}

func (a *attempt) run() verdict {
	for round, runs := 0, 0; round < maxRounds && runs < maxRuns; round++ {
		if possible, core := a.solver.solve(a.conditions...); !possible {
			if a.waive(core) {
				continue
			}
			return verdict{open: a.guessed, masks: a.masks}
		}
		a.solver.shrink(a.conditions)
		reasons := a.solver.reasons(a.conditions)
		w := a.newWorld(reasons)
		if unmet := w.satisfy(reasons); unmet != 0 {
			a.exclude(w.conflict(unmet, reasons))
			continue
		}
		if a.avoidOthers(w) {
			continue
		}
		witness := ojson.Object{}
		for _, p := range a.parameters {
			if w.isTrue(p.given) {
				witness = append(witness, ojson.Member{Key: p.name, Value: w.part(p.value)})
			}
		}
		if cause, met := a.confirm(a.place, witness, a.masks, false); met {
			return verdict{finding: &Finding{a.place, witness, cause, nil}}
		}
		if len(a.masks) > 0 {
			if cause, met := a.confirm(a.place, witness, a.masks, true); met {
				return verdict{finding: &Finding{a.place, witness, cause, a.masks}}
			}
		}
		runs++
		a.exclude(reasons)
	}
	return verdict{open: true, masks: a.masks}
}

func (a *attempt) exclude(together []lit) {
	a.guessed = true
	a.solver.clause(mapped(together, func(l lit) lit { return a.solver.load(a.resolve(l)).Not() })...)
}

// avoidOthers adds conditions against whatever else fails in a world, and reports whether anything does.
func (a *attempt) avoidOthers(w *world) bool {
	added := false
	a.compareMet(w)
	a.spend(len(a.places) / 16)
	for _, p := range a.places {
		if p == a.place || a.masked[p] {
			continue
		}
		for _, o := range p.occurrences {
			if !w.isTrue(o.reach) || !w.isTrue(o.fails) || !a.isMeant(p) {
				continue
			}
			avoided := a.resolve(a.And(o.reach, o.fails)).Not()
			if a.waived[avoided] && p.Fault != ruledOut {
				a.mask(p)
				break
			}
			if other := a.avoids[avoided]; other == nil || p.Fault == ruledOut && other.Fault != ruledOut {
				a.conditions, a.avoids[avoided], added = append(a.conditions, avoided), p, true
			}
		}
	}
	a.dropMasked()
	return added
}

// maxWaived is how many faults that come with one are given up singly. After that, all that are being avoided are.
const maxWaived = 32

// waive gives up avoiding a fault that comes with the one in hand. It reports false if only refusals stand in the way.
func (a *attempt) waive(core []lit) bool {
	isFault := func(l lit) bool { return a.avoids[l] != nil && a.avoids[l].Fault != ruledOut }
	waived := slices.DeleteFunc(core, func(l lit) bool { return !isFault(l) })
	if len(waived) == 0 {
		return false
	}
	if waived = waived[len(waived)-1:]; len(a.waived) >= maxWaived {
		waived = slices.DeleteFunc(slices.Clone(a.conditions[1:]), func(l lit) bool { return !isFault(l) })
	}
	for _, l := range waived {
		a.waived[l] = true
		a.mask(a.avoids[l])
	}
	a.dropMasked()
	return true
}

func (a *attempt) mask(p *Place) {
	if !a.masked[p] {
		a.masks, a.masked[p] = append(a.masks, p), true
	}
}

// dropMasked takes out the conditions against the places that are masks by now.
func (a *attempt) dropMasked() {
	a.spend(len(a.conditions) / 8)
	a.conditions = append(a.conditions[:1], slices.DeleteFunc(a.conditions[1:], func(l lit) bool { return a.masked[a.avoids[l]] })...)
	maps.DeleteFunc(a.avoids, func(_ lit, p *Place) bool { return a.masked[p] })
}
