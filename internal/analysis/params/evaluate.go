package params

import (
	"errors"
	"fmt"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The limits of one parameters file. A step is a call, or an item or stepSize bytes that one builds. Reading is cheaper.
const (
	mostSteps     = 20_000_000
	stepSize      = 64
	readsPerStep  = 2
	largestOutput = armfn.MaxSize
)

var (
	errReported = errors.New("it depends on a declaration that has an error")
	errTooLong  = errors.New("the file takes more than the limit of 20 million steps")
	errTooLarge = errors.New("the parameters are larger than the limit of 16 MiB")
)

// local is the value of a lambda's, loop's or function's variable, and those around it.
type local struct {
	name  string
	value ojson.Value
	outer *local
}

func (e *evaluator) valueOf(d *definition) (ojson.Value, error) {
	if !d.done {
		d.value, d.err = e.apply(d, nil)
		d.done = true
	}
	return d.value, d.err
}

func (e *evaluator) apply(d *definition, args []ojson.Value) (ojson.Value, error) {
	if d.foreign != nil {
		return d.foreign(args)
	}
	if d.broken || len(args) != len(d.params) {
		return nil, errReported
	}
	var scope *local
	for i, name := range d.params {
		scope = &local{name, args[i], scope}
	}
	return e.evaluate(d.body, scope)
}

func (e *evaluator) evaluate(x armexpr.Expr, scope *local) (ojson.Value, error) {
	if e.steps++; e.steps > mostSteps {
		return nil, errTooLong
	}
	switch x := x.(type) {
	case armexpr.String:
		return ojson.String(x), nil
	case armexpr.Int:
		return ojson.Int(x), nil
	case *armexpr.Access:
		parts, err := e.evaluateAll([]armexpr.Expr{x.Base, x.Key}, scope)
		if err != nil {
			return nil, err
		}
		return armfn.Index(parts[0], parts[1])
	}
	return e.evaluateCall(x.(*armexpr.Call), scope)
}

func (e *evaluator) evaluateAll(xs []armexpr.Expr, scope *local) (values []ojson.Value, err error) {
	values = make([]ojson.Value, len(xs))
	for i := 0; i < len(xs) && err == nil; i++ {
		values[i], err = e.evaluate(xs[i], scope)
	}
	return values, err
}

func (e *evaluator) evaluateCall(x *armexpr.Call, scope *local) (ojson.Value, error) {
	switch x.Name {
	case linkName:
		d, rest := e.linked(x)
		if len(rest) == 0 {
			return e.valueOf(d)
		}
		args, err := e.evaluateAll(rest, scope)
		if err != nil {
			return nil, err
		}
		return e.apply(d, args)
	case "lambda":
		return e.closure(x, scope), nil
	case "lambdaVariables":
		for ; scope != nil; scope = scope.outer {
			if armexpr.String(scope.name) == x.Args[0] {
				return scope.value, nil
			}
		}
		return nil, errNeedsInput
	case "externalInputs":
		return nil, errNeedsInput
	case "getSecret":
		return nil, errors.New("a secret from a key vault can only be the whole value of a parameter")
	case "if", "and", "or", "coalesce":
		return e.branch(x, scope)
	}
	args, err := e.evaluateAll(x.Args, scope)
	if err != nil {
		return nil, err
	}
	if _, ok := scopeArguments(x.Name); ok {
		return resourceID(x.Name, args)
	}
	value, err := armfn.Call(x.Name, args...)
	switch x.Name {
	case "length", "empty", "first", "last", "createArray", "createObject", "tryGet", "indexFromEnd", "tryIndexFromEnd":
		// These cost the same however large their arguments are.
	default:
		e.steps += weight(value)
		for _, arg := range args {
			e.steps += weight(arg) / readsPerStep
		}
	}
	return value, err
}

// weight is about what it cost to build a value from its parts.
func weight(value ojson.Value) int {
	switch value := value.(type) {
	case ojson.String:
		return len(value) / stepSize
	case ojson.Array:
		return len(value)
	case ojson.Object:
		return len(value)
	}
	return 0
}

func (e *evaluator) closure(x *armexpr.Call, scope *local) ojson.Value {
	names, body := x.Args[:len(x.Args)-1], x.Args[len(x.Args)-1]
	return armfn.Lambda{Params: len(names), Call: func(args []ojson.Value) (ojson.Value, error) {
		inner := scope
		for i, name := range names {
			inner = &local{string(name.(armexpr.String)), args[i], inner}
		}
		return e.evaluate(body, inner)
	}}
}

// branch evaluates an operator that may leave an operand alone.
func (e *evaluator) branch(x *armexpr.Call, scope *local) (ojson.Value, error) {
	first, err := e.evaluate(x.Args[0], scope)
	if err != nil {
		return nil, err
	}
	truth, isBool := first.(ojson.Bool)
	switch {
	case x.Name == "coalesce" && ojson.IsNull(first):
		return e.evaluate(x.Args[1], scope)
	case x.Name == "coalesce":
		return first, nil
	case !isBool:
		return nil, fmt.Errorf("a condition must be true or false, but this is %s", armfn.Describe(first))
	case x.Name == "if" && bool(truth):
		return e.evaluate(x.Args[1], scope)
	case x.Name == "if":
		return e.evaluate(x.Args[2], scope)
	case bool(truth) == (x.Name == "or"):
		return truth, nil
	}
	second, err := e.evaluate(x.Args[1], scope)
	if err != nil {
		return nil, err
	}
	return armfn.Call(x.Name, first, second)
}

// sizeOf returns about how many bytes a value takes as indented JSON. It stops past the limit: values share their
// parts, so a few lines can stand for terabytes.
func sizeOf(value ojson.Value, depth, limit int) int {
	size := 4 + 2*depth
	switch value := value.(type) {
	case ojson.String:
		size += len(value)
	case ojson.Array:
		for i := 0; i < len(value) && size <= limit; i++ {
			size += sizeOf(value[i], depth+1, limit-size)
		}
	case ojson.Object:
		for i := 0; i < len(value) && size <= limit; i++ {
			size += len(value[i].Key) + sizeOf(value[i].Value, depth+1, limit-size)
		}
	}
	return size
}
