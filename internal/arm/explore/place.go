package explore

import (
	"cmp"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Fault is a way in which a deployment fails.
type Fault uint8

// The faults.
const (
	NotDeployed  Fault = iota // a read of a resource or module that is not deployed
	NoAnchor                  // a parent or scope that is not deployed
	Missing                   // a property or item that is not there, or a null
	WrittenTwice              // one resource in two declarations, or two items of a loop
	BadArgument               // a value that a module's parameter does not take
	Refused                   // a value that a function or an output does not take

	// ruledOut is no fault: the author calls fail(), or the caller gives nonsense.
	ruledOut
	// untidy is no fault either, but a witness avoids it if it can.
	untidy
)

// Section is a part of a template.
type Section string

// The sections that hold expressions.
const (
	Parameters Section = "parameters"
	Variables  Section = "variables"
	Resources  Section = "resources"
	Outputs    Section = "outputs"
	Functions  Section = "functions"
)

// Declaration is an entry of a section.
type Declaration struct {
	Module  *Module
	Section Section
	Name    string // empty for a resource in a template without symbols
	Index   int    // of a resource
}

// site is the JSON string in hand.
type site struct {
	Declaration
	slot *ojson.Value
	root *armexpr.Expr
}

// Place is where a fault may lie, in all the deployments of its template and all items of the loops around it.
type Place struct {
	Fault Fault
	Declaration
	// Expr is the expression that fails, within the one of the JSON string Root. Both are nil where a declaration fails.
	Expr, Root *armexpr.Expr
	// Other is the index of the resource that is not deployed, or that is the first to be written; or -1.
	Other int
	// ByID is set for a read that does not say whether it is of that declaration, or of a resource that exists already.
	ByID bool
	// Argument is the parameter of a module that gets a bad value.
	Argument string

	slot        *ojson.Value
	callee      *Module
	occurrences []occurrence
	whenLive    lit // of a read by id: it is made while the resource is deployed
	meant       Meaning
}

type occurrence struct {
	reach lit
	risk
}

type placeKey struct {
	fault    Fault
	slot     *ojson.Value
	expr     *armexpr.Expr
	other    int
	argument string
}

// occurs adds an occurrence to the place that is like p.
func (e env) occurs(p Place, reach lit, r risk) *Place {
	if r.fails == e.F || reach == e.F || e.exact {
		return nil
	}
	key := placeKey{p.Fault, p.slot, p.Expr, p.Other, p.Argument}
	place := e.placed[key]
	if place == nil {
		p.Declaration, p.whenLive = e.at.Declaration, e.F
		place = &p
		e.placed[key], e.places = place, append(e.places, place)
	}
	next := occurrence{reach, risk{r.fails, e.And(r.told, e.counts)}}
	if n := len(place.occurrences); n == 0 || place.occurrences[n-1] != next {
		place.occurrences = append(place.occurrences, next)
	}
	return place
}

// note records the risk of an expression.
func (e env) note(fault Fault, x *armexpr.Expr, r risk) {
	if r.fails != e.F {
		e.occurs(Place{Fault: fault, Expr: x, Root: e.at.root, Other: -1, slot: e.at.slot}, e.reach, r)
	}
}

// refuse rules out the values that get here while a condition holds.
func (e env) refuse(when lit) {
	e.occurs(Place{Fault: ruledOut, Other: -1, slot: e.at.slot}, e.reach, risk{when, e.F})
}

// Text returns the JSON string that is at fault, or else a name by which to find the place.
func (p *Place) Text() string {
	if p.slot != nil {
		if text := cmp.Or(ojson.StringAt(*p.slot), ojson.StringAt(*p.slot, "value")); text != "" {
			return text
		}
	}
	return cmp.Or(p.Argument, p.Name)
}
