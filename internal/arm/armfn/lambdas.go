package armfn

import (
	"fmt"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// lambdaError is an error from inside a lambda, which the function around it leaves as it is.
type lambdaError struct{ error }

// callback is a lambda that gets as many of the arguments as it declares, and whose result is checked.
type callback func(values ...ojson.Value) (ojson.Value, error)

func (a args) callback(i, least, most int, returns kinds) (callback, error) {
	l := a[i].(Lambda)
	if l.Params < least || l.Params > most {
		return nil, fmt.Errorf("its lambda cannot have %d parameter(s)", l.Params)
	}
	return func(values ...ojson.Value) (ojson.Value, error) {
		v, err := l.Call(values[:l.Params])
		if err != nil {
			return nil, lambdaError{err}
		}
		return v, expect("the result of its lambda", v, returns)
	}, nil
}

// each calls the lambda that is argument i on every item, and returns the results.
func (a args) each(list ojson.Array, i, mostParams int, returns kinds) (ojson.Array, error) {
	call, err := a.callback(i, 1, mostParams, returns)
	out := make(ojson.Array, len(list))
	for at := 0; at < len(list) && err == nil; at++ {
		out[at], err = call(list[at], ojson.Int(at))
	}
	return out, err
}

func mapItems(a args) (ojson.Value, error) { return a.each(a.array(0), 1, 2, anything) }

func filter(a args) (ojson.Value, error) {
	keep, err := a.each(a.array(0), 1, 2, boolean)
	out := ojson.Array{}
	for i, item := range a.array(0) {
		if keep[i] == ojson.Bool(true) {
			out = append(out, item)
		}
	}
	return out, err
}

func reduce(a args) (ojson.Value, error) {
	call, err := a.callback(2, 2, 3, anything)
	total, list := a[1], a.array(0)
	for i := 0; i < len(list) && err == nil; i++ {
		total, err = call(total, list[i], ojson.Int(i))
	}
	return total, err
}

func sortItems(a args) (ojson.Value, error) {
	call, err := a.callback(1, 2, 2, boolean)
	before := func(x, y ojson.Value) int {
		var result ojson.Value
		if err == nil {
			result, err = call(x, y)
		}
		if result == ojson.Bool(true) {
			return 1
		}
		return 0
	}
	out := append(ojson.Array{}, a.array(0)...)
	slices.SortStableFunc(out, func(x, y ojson.Value) int { return before(y, x) - before(x, y) })
	return out, err
}

func toObject(a args) (ojson.Value, error) {
	values := a.array(0)
	keys, err := a.each(values, 1, 1, text)
	if len(a) == 3 && err == nil {
		values, err = a.each(values, 2, 1, anything)
	}
	if err != nil {
		return nil, err
	}
	out := newBuilder()
	for i, v := range values {
		slot := out.slot(args(keys).text(i))
		if slot.Value != nil {
			return nil, fmt.Errorf("two items have the key %q", slot.Key)
		}
		slot.Value = v
	}
	return out.members, nil
}

func groupBy(a args) (ojson.Value, error) {
	keys, err := a.each(a.array(0), 1, 1, text)
	if err != nil {
		return nil, err
	}
	out := newBuilder()
	for i, item := range a.array(0) {
		slot := out.slot(args(keys).text(i))
		group, _ := slot.Value.(ojson.Array)
		group = append(group, item)
		slot.Value = group
	}
	return out.members, nil
}

func mapValues(a args) (ojson.Value, error) {
	call, err := a.callback(1, 1, 1, anything)
	out := append(ojson.Object{}, a.object(0)...)
	for i := 0; i < len(out) && err == nil; i++ {
		out[i].Value, err = call(out[i].Value)
	}
	return out, err
}
