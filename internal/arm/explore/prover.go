package explore

import (
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The budgets of a Prover, which runs in each build.
const (
	maxProofSteps  = 100_000
	maxProverSteps = 20 * maxProofSteps
)

// Prover proves conditions impossible. Unlike a search it assumes nothing about values, so what it proves holds for all.
type Prover struct {
	env  env
	left int
}

// NewProver returns a Prover for expressions that use parameters() and variables() and need no deployment.
func NewProver() *Prover {
	w := newWalk(true, maxProofSteps)
	return &Prover{w.newFrame(w.newModule(nil, Declaration{}), w.T).in(Outputs, "", 0), maxProverSteps}
}

// Parameter declares a name, unless it has been, that may have any value of a type. The type is written as in a template.
func (p *Prover) Parameter(name string, schema func() ojson.Value) {
	if p.env.parameters[name] == nil {
		p.env.parameters.add(name, func() *term { return p.env.orNull(p.env.types.of(schema()), label{}) })
	}
}

// Variable declares a name, unless it has been, for an expression.
func (p *Prover) Variable(name string, value func() *armexpr.Expr) {
	if p.env.variables[name] == nil {
		p.env.variables.add(name, func() *term { return p.env.expr(value()) })
	}
}

// Impossible reports whether a condition is sure to be false.
func (p *Prover) Impossible(condition *armexpr.Expr) (impossible bool) {
	s, budget := p.env.space, min(p.left, maxProofSteps)
	s.within(budget, func() {
		v := p.env.expr(condition)
		// This condition may test values that those before it did not.
		clear(s.instances)
		possible, _ := s.newSolver().solve(s.resolve(s.truth(v)))
		impossible = !possible && v.form != failed
	})
	p.left -= budget - max(0, s.steps)
	return impossible
}
