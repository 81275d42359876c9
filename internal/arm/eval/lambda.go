package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func isLambda(x *armexpr.Expr) bool { return x.IsCall("lambda") }

type closure struct {
	env   env
	names []ojson.Value
	body  *armexpr.Expr
}

func (e env) closure(x *armexpr.Expr) (*closure, error) {
	parts := x.Items
	if len(parts) == 0 {
		return nil, errors.New("lambda(): it has no body")
	}
	names, err := evaluateEach(parts[:len(parts)-1], e.expr)
	for _, name := range names {
		if name.Kind() != ojson.StringKind {
			return nil, fmt.Errorf("lambda(): a parameter's name must be a string, not %s", armfn.Describe(name))
		}
	}
	return &closure{e, names, parts[len(parts)-1]}, err
}

func (c *closure) call(args []ojson.Value) (ojson.Value, error) {
	inner := c.env
	for i, name := range c.names {
		inner.lambdaVariables = inner.lambdaVariables.with(string(name.(ojson.String)), args[i])
	}
	return inner.expr(c.body)
}

// symbolic is the lambda with all evaluated that does not depend on its parameters.
func (c *closure) symbolic() ojson.Value {
	args := ojson.ArrayOf(c.names, func(name ojson.Value) *Unknown { return symbol("lambdaVariables", name) })
	body := orFailure(c.call(args))
	return c.env.pending("lambda", append(slices.Clip(c.names), body)...)
}

func (e env) callWithLambdas(call *armexpr.Expr) (ojson.Value, error) {
	f := armfn.Lookup(call.Text)
	if f == nil {
		return nil, errLambda
	}
	args, closures := make([]ojson.Value, len(call.Items)), make([]*closure, len(call.Items))
	for i, arg := range call.Items {
		var err error
		if !isLambda(arg) {
			args[i], err = e.expr(arg)
		} else if closures[i], err = e.closure(arg); err == nil {
			args[i] = armfn.Lambda{Params: len(closures[i].names), Call: closures[i].call}
		}
		if err != nil {
			return nil, err
		}
	}
	v, err := f.Call(args...)
	if !errors.Is(err, armfn.ErrUnknown) {
		return v, err
	}
	for i, c := range closures {
		if c != nil {
			args[i] = c.symbolic()
		}
	}
	return e.postpone(f.Name, args, func(plain ...ojson.Value) (ojson.Value, error) {
		for i, c := range closures {
			if c != nil {
				plain[i] = armfn.Lambda{Params: len(c.names), Call: c.callRevealing}
			}
		}
		return f.Call(plain...)
	})
}

func (c *closure) callRevealing(args []ojson.Value) (ojson.Value, error) {
	v, err := c.call(args)
	return actual(v), err
}
