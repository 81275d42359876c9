// Package explore finds the values of a template's parameters for which its deployment fails. It knows no Bicep.
//
// One walk of the template gives each value as a term over all parameters, and each place that can fail as a condition.
// A SAT solver says whether that can hold. Its solution becomes parameters, and only if the evaluator then meets the
// same fault is there a finding.
package explore

import (
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The budgets. A step is about one expression visited or one gate handed to the solver.
const (
	// MaxSteps suits the walk of one template with all that it nests.
	MaxSteps = 2_000_000
	// maxPlaceSteps is for deciding one place.
	maxPlaceSteps = 1_000_000
	// maxSearchSteps is for deciding them all.
	maxSearchSteps = 100 * maxPlaceSteps
	// maxRounds is how often a solution is mended, and maxRuns how many the evaluator runs, for one place.
	maxRounds, maxRuns = 200, 3
)

// Meaning says whether a place refers to the declaration that it seems to. A template alone does not always tell.
type Meaning uint8

// The meanings.
const (
	unasked Meaning = iota
	Meant
	NotMeant
	Unsure
)

// Finding is a fault that the evaluator has met.
type Finding struct {
	*Place
	// Witness has a value for each parameter that needs one.
	Witness ojson.Object
	// Cause is the evaluator's word on it.
	Cause string
	// Masks are the places that fail whenever this one does, if the evaluator meets one of those first.
	Masks []*Place
}

// Result is the verdict on a template.
type Result struct {
	Findings []Finding
	// Places counts those whose form alone does not show that they are safe.
	Places    int
	Undecided []*Place
	// Incomplete is set if the walk ran out of steps. Nothing is decided then.
	Incomplete bool
}

// Template explores a template, which it changes while it runs. The walk may take so many steps. meaning is asked
// about reads by id, parents and scopes. enough is told of each finding, and ends the search for more.
func Template(template ojson.Object, steps int, meaning func(*Place) Meaning, enough func(Finding) bool) (result Result) {
	s := &search{walk: newWalk(false, steps), template: template, meaning: meaning, evaluated: map[string]*armexpr.Expr{}, harmless: map[string]bool{}}
	result.Incomplete = !s.within(steps, func() {
		root := s.newFrame(s.newModule(template, Declaration{}), s.T)
		offered := map[string]parameter{}
		root.deploy(func(e env, declared ojson.Member) (v *term) {
			offered[declared.Key], v = e.offer(declared)
			return v
		})
		s.compareForms()
		s.parameters = mapped(ojson.ObjectAt(template, "parameters"), func(m ojson.Member) parameter { return offered[m.Key] })
	})
	left := maxSearchSteps
	found, follows := map[*Place]bool{}, map[*Place][]*Place{}
	for _, p := range s.places {
		if p.Fault >= ruledOut {
			continue
		}
		result.Places++
		var v verdict
		budget := min(left, maxPlaceSteps)
		if result.Incomplete || !s.within(budget, func() { v = s.decide(p) }) || v.open {
			result.Undecided, follows[p] = append(result.Undecided, p), v.masks
		} else if v.finding != nil {
			result.Findings, found[p] = append(result.Findings, *v.finding), true
			s.enough = enough(*v.finding)
		}
		left -= budget - max(0, s.steps)
	}
	// What can only go wrong after a fault that is reported is no question of its own.
	result.Undecided = slices.DeleteFunc(result.Undecided, func(p *Place) bool {
		return slices.ContainsFunc(follows[p], func(mask *Place) bool { return found[mask] })
	})
	return result
}
