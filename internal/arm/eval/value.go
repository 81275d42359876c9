package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// value evaluates a piece of a template's JSON. A missing one is null.
func (e env) value(source ojson.Value) (ojson.Value, error) {
	if err := e.spend(stepCost); err != nil {
		return nil, err
	}
	switch source := source.(type) {
	case nil:
		return ojson.Null{}, nil
	case ojson.String:
		if !armexpr.IsExpression(string(source)) {
			return ojson.String(armexpr.Unescape(string(source))), nil
		}
		x, err := e.parse(string(source))
		if err != nil {
			return nil, err
		}
		return e.expr(x)
	case ojson.Array:
		return evaluateEach(source, e.value)
	case ojson.Object:
		return e.object(source)
	}
	return source, nil
}

// propertyLoops returns the loops of a member that is "copy": [{"name", "count", "input"}], and nil for any other.
func propertyLoops(m ojson.Member) ojson.Array {
	loops, _ := m.Value.(ojson.Array)
	uncounted := func(loop ojson.Value) bool { return ojson.At(loop, "count") == nil }
	if len(loops) == 0 || !strings.EqualFold(m.Key, "copy") || slices.ContainsFunc(loops, uncounted) {
		return nil
	}
	return loops
}

func (e env) object(source ojson.Object) (ojson.Value, error) {
	members := make([]ojson.Value, 0, 2*len(source))
	add := func(keySource ojson.Value, v ojson.Value, err error) error {
		if err != nil {
			return err
		}
		key, err := e.value(keySource)
		members = append(members, key, v)
		return err
	}
	for _, m := range source {
		loops := propertyLoops(m)
		if loops == nil {
			v, err := e.value(m.Value)
			if err := add(ojson.String(m.Key), v, err); err != nil {
				return nil, err
			}
		}
		for _, loop := range loops {
			v, err := e.loop(ojson.StringAt(loop, "name"), loop)
			if err := add(ojson.At(loop, "name"), v, err); err != nil {
				return nil, err
			}
		}
	}
	return e.apply("createObject", members, armfn.Lookup("createObject").Call)
}

// valueOrLoop evaluates an output, which has either "value" or "copy".
func (e env) valueOrLoop(output ojson.Object) (ojson.Value, error) {
	if loop := output.GetFold("copy"); loop != nil {
		return e.loop("", loop)
	}
	return e.value(output.GetFold("value"))
}

// count evaluates the count of a copy loop. The number is -1 if only Azure knows it.
func (e env) count(loop ojson.Value) (ojson.Value, int, error) {
	count, err := e.value(ojson.At(loop, "count"))
	if err != nil || isUnknown(actual(count)) {
		return count, -1, err
	}
	n, ok := actual(count).(ojson.Int)
	if !ok || n < 0 || n > maxCopies {
		return nil, 0, fmt.Errorf("the count of a loop must be from 0 to %d, not %s", maxCopies, strings.Trim(brief(count), "[]"))
	}
	return count, int(n), nil
}

// loop evaluates {"count", "input"} to an array.
func (e env) loop(name string, loop ojson.Value) (ojson.Value, error) {
	count, n, err := e.count(loop)
	if err != nil {
		return nil, err
	}
	item := func(index ojson.Value) (ojson.Value, error) {
		inner := e
		inner.loops = e.loops.with(name, index)
		return inner.input(ojson.At(loop, "input"))
	}
	if n < 0 {
		variable := ojson.String(name + "Index")
		body := orFailure(item(symbol("lambdaVariables", variable)))
		return e.pending("map", e.pending("range", ojson.Int(0), count), e.pending("lambda", variable, body)), e.spend(0)
	}
	out := make(ojson.Array, n)
	for i := range out {
		if out[i], err = item(ojson.Int(i)); err != nil {
			return nil, err
		}
	}
	return out, nil
}
