package eval

import (
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Outside answers the calls that depend on more than their arguments, other than reads of a lambda's or function's
// own variables. If it gives neither a value nor an error, the call is made as in a deployment to an unknown scope.
type Outside func(function string, args []ojson.Value) (ojson.Value, error)

// Evaluator evaluates expressions that belong to no template, under one limit for them all.
type Evaluator struct {
	env   env
	start int // the work that it counts as done before any
}

// NewEvaluator returns an Evaluator that takes no more than so many steps.
func NewEvaluator(outside Outside, steps int) *Evaluator {
	nowhere, _ := rootPlace(nil, Options{})
	// Text is cheaper than in a deployment, so that reduce() can join ten thousand items.
	empty := &frame{run: &run{work: maxWork - steps*stepCost, textDiscount: 3}, place: nowhere}
	// With no template around it, each expression counts as the body of a function.
	return &Evaluator{env{frame: empty, calls: 1, outside: outside}, empty.work}
}

// MoveTo makes the functions that ask for the scope answer as in a deployment to a resource group.
func (ev *Evaluator) MoveTo(scope Scope) {
	f := ev.env.frame
	f.Scope, f.result = scope, &Deployment{frame: f}
	f.place, _ = rootPlace(nil, f.Options)
	f.root = f.place
}

// Evaluate returns the value of x, in which parameters() reads the members of arguments.
func (ev *Evaluator) Evaluate(x *armexpr.Expr, arguments ojson.Object) (ojson.Value, error) {
	e := ev.env
	for _, m := range arguments {
		e.arguments = e.arguments.with(m.Key, m.Value)
	}
	return e.expr(x)
}

// Renew gives the evaluations that follow the whole limit again, and returns what goes back to the count before.
func (ev *Evaluator) Renew() (restore func()) {
	done := ev.env.work
	ev.env.work = ev.start
	return func() { ev.env.work = done }
}

// Exhausted reports whether the limit has been passed. Every evaluation fails from then on.
func (ev *Evaluator) Exhausted() bool { return ev.env.spend(0) != nil }

// Constant evaluates an expression whose calls all depend on their arguments alone.
func Constant(x *armexpr.Expr) (ojson.Value, error) { return env{frame: &frame{run: new(run)}}.expr(x) }

func (e env) callOutside(name string, args []ojson.Value) (ojson.Value, error) {
	if name == "parameters" {
		if v, err := e.callInContext(name, args); err == nil {
			return v, nil
		}
	}
	if v, err := e.outside(name, args); v != nil || err != nil {
		return v, err
	}
	return e.callInContext(name, args)
}
