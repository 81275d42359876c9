package eval

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// env is where an expression is evaluated.
type env struct {
	*frame
	lambdaVariables *binding
	loops           *binding // copy indexes; that of the resource or output also has the empty name
	arguments       *binding // of the user function being evaluated
	calls           int
	// early is set for what ARM evaluates before the deployment starts, where no resource can be read.
	early bool
	// fallback is set, as on the right of ??, where a read is made even if its value is not needed.
	fallback bool
	// handed is set for a value that the whole deployment was given.
	handed bool
	// outside is set where there is no template.
	outside Outside
}

type binding struct {
	name  string
	value ojson.Value
	outer *binding
}

func (b *binding) with(name string, v ojson.Value) *binding { return &binding{name, v, b} }

func (b *binding) find(name string) ojson.Value {
	for ; b != nil; b = b.outer {
		if b.name == name || strings.EqualFold(b.name, name) {
			return b.value
		}
	}
	return nil
}

func fold(s string) string { return strings.ToLower(s) }

func (r *run) parse(source string) (*armexpr.Expr, error) {
	if x, ok := r.Parsed[source]; ok {
		return x, nil
	}
	x, err := armexpr.ParseString(source)
	if err == nil {
		r.Parsed[source] = x
	}
	return x, err
}

func (e env) expr(x *armexpr.Expr) (ojson.Value, error) {
	v, err := e.compute(x)
	if err != nil {
		return nil, blame(x, err)
	}
	return v, nil
}

func (e env) compute(x *armexpr.Expr) (ojson.Value, error) {
	if err := e.spend(stepCost); err != nil {
		return nil, err
	}
	switch {
	case x.Kind == armexpr.String:
		return ojson.String(x.Text), nil
	case x.Kind == armexpr.Int:
		n, err := strconv.ParseInt(x.Text, 10, 64)
		return ojson.Int(n), err
	case x.IsCall("lambdaVariables") && len(x.Items) == 1 && x.Items[0].Kind == armexpr.String:
		// The commonest call of all, so it skips the search for a function.
		if v := e.lambdaVariables.find(x.Items[0].Text); v != nil {
			return v, nil
		}
	case x.IsCall("if") && len(x.Items) == 3:
		return e.choose(x.Items)
	case x.IsCall("and") && len(x.Items) >= 2:
		return e.logical("and", false, x.Items)
	case x.IsCall("or") && len(x.Items) >= 2:
		return e.logical("or", true, x.Items)
	case x.IsCall("coalesce") && len(x.Items) > 0:
		return e.coalesce(x.Items)
	case slices.ContainsFunc(x.Items, isLambda):
		return e.callWithLambdas(x)
	}
	args, err := evaluateEach(x.Items, e.expr)
	switch {
	case err != nil:
		return nil, err
	case x.Kind == armexpr.Access:
		return e.index(args[0], args[1])
	}
	return e.invoke(x.Text, args)
}

// evaluateEach stops at the first failure.
func evaluateEach[T any](items []T, evaluate func(T) (ojson.Value, error)) (ojson.Array, error) {
	values := make(ojson.Array, len(items))
	for i, item := range items {
		var err error
		if values[i], err = evaluate(item); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (r *run) index(base, key ojson.Value) (ojson.Value, error) {
	if o, ok := base.(ojson.Object); ok {
		if r.work += len(o) / 8; len(o) == 0 && isUnknown(key) {
			return nil, fmt.Errorf("the object has no property %s", brief(key))
		}
		if read := r.notGiven(o, key); read != nil {
			return read, nil
		}
		if v := r.keys.find(o, key); v != nil {
			return v, nil
		}
	}
	return r.apply(accessName, []ojson.Value{base, key}, func(a ...ojson.Value) (ojson.Value, error) { return armfn.Index(a[0], a[1]) })
}

// invoke calls any function whose arguments are all evaluated first.
func (e env) invoke(name string, args []ojson.Value) (ojson.Value, error) {
	if strings.Contains(name, ".") {
		return e.callUserFunction(name, args)
	}
	f := armfn.Lookup(name)
	if f == nil && e.outside != nil {
		return e.callOutside(name, args)
	} else if f == nil {
		return e.callInContext(name, args)
	}
	if err := e.spend(e.callCost(f.Name, args)); err != nil {
		return nil, err
	}
	switch {
	case f.Name == "range" && len(args) == 2 && args[0].Kind() == ojson.IntKind && args[1].Kind() == ojson.IntKind:
		return e.rangeOf(f, args[0].(ojson.Int), args[1].(ojson.Int))
	case strings.HasSuffix(f.Name, "ResourceId") && slices.ContainsFunc(args, isUnknown):
		return e.resourceID(f.Name, args)
	case f.Name == "fail" && len(args) == 1 && isUnknown(args[0]):
		return nil, fmt.Errorf("fail(): %s", brief(args[0]))
	}
	v, err := e.apply(f.Name, args, f.Call)
	if err != nil || picksPart(f.Name) {
		return v, err
	}
	return v, e.spend(e.sizeCost(v))
}

func (r *run) rangeOf(f *armfn.Func, start, count ojson.Int) (ojson.Value, error) {
	const mostKept = 64
	key := [2]ojson.Int{start, count}
	if v := r.ranges[key]; v != nil {
		return v, nil
	}
	v, err := f.Call(start, count)
	if err != nil {
		return nil, err
	}
	if r.ranges == nil || len(r.ranges) == mostKept {
		r.ranges = map[[2]ojson.Int]ojson.Value{}
	}
	r.ranges[key] = v
	return v, r.spend(r.sizeCost(v))
}

// picksPart reports a function that builds nothing, however large its result is.
func picksPart(function string) bool {
	return slices.Contains([]string{"coalesce", "first", "last", "tryGet", "indexFromEnd", "tryIndexFromEnd"}, function)
}

// coalesce stops at the first argument that is known not to be null.
func (e env) coalesce(args []*armexpr.Expr) (ojson.Value, error) {
	var candidates []ojson.Value
	for i, arg := range args {
		v, err := e.operand(arg, candidates == nil, true)
		if err != nil {
			return nil, err
		}
		if e.fallback = true; candidates != nil || !ojson.IsNull(v) {
			candidates = append(candidates, v)
		}
		if !ojson.IsNull(v) && !isUnknown(actual(v)) {
			if err := e.makeReads(args[i+1:]...); err != nil {
				return nil, err
			}
			break
		}
	}
	if candidates == nil {
		return ojson.Null{}, nil
	}
	return e.invoke("coalesce", candidates)
}

// operand evaluates what a deployment may not need. Unless it is sure to, a failure is only a part of the result, but
// for that of a read which ARM makes anyway.
func (e env) operand(x *armexpr.Expr, isNeeded, readsAnyway bool) (ojson.Value, error) {
	v, err := e.expr(x)
	if err == nil || isNeeded {
		return v, err
	}
	if readsAnyway {
		if err := e.makeReads(x); err != nil {
			return nil, err
		}
	}
	return orFailure(v, err), nil
}

// orFailure is for what may never be evaluated in the deployment, so its failure is only a part of the result.
func orFailure(v ojson.Value, err error) ojson.Value {
	if err != nil {
		return symbol("fail", ojson.String(err.Error()))
	}
	return v
}

func isFailure(v ojson.Value) bool {
	u, ok := v.(*Unknown)
	return ok && u.function == "fail"
}

func (e env) choose(args []*armexpr.Expr) (ojson.Value, error) {
	before := e.readCount
	condition, err := e.expr(args[0])
	if err != nil {
		return nil, err
	}
	isLate := e.readCount > before
	e.fallback = e.fallback || isLate
	live := 0
	switch known := actual(condition).(type) {
	case ojson.Bool:
		if live = 2; known {
			live = 1
		}
		if !isUnknown(condition) {
			if isLate {
				if err := e.makeReads(args[3-live]); err != nil {
					return nil, err
				}
			}
			return e.expr(args[live])
		}
	case *Unknown:
	default:
		return nil, fmt.Errorf("if(): the condition must be a boolean, not %s", armfn.Describe(known))
	}
	values := []ojson.Value{condition, nil, nil}
	for i := 1; i <= 2; i++ {
		if values[i], err = e.operand(args[i], i == live, isLate); err != nil {
			return nil, err
		}
	}
	if live == 0 && args[1].IsCall("join") && isFailure(values[2]) {
		// This checks the parts of an id. Kept, the check would be repeated in that of each id that is made from it.
		return values[1], e.spend(0)
	}
	u := e.pending("if", values...)
	if live != 0 {
		u.behind, _ = e.reveal(values[live])
	}
	return u, e.spend(0)
}

// logical is and, or or: it stops at the first argument that is known to decide the result.
func (e env) logical(name string, decisive ojson.Bool, args []*armexpr.Expr) (ojson.Value, error) {
	var values []ojson.Value
	certain, isLate, before := true, false, e.readCount
	for i, arg := range args {
		v, err := e.operand(arg, certain, isLate)
		if err != nil {
			return nil, err
		}
		isLate = e.readCount > before
		if e.fallback = e.fallback || isLate; v == decisive && isLate {
			return v, e.makeReads(args[i+1:]...)
		} else if v == decisive {
			return v, nil
		}
		if kind := actual(v).Kind(); kind != ojson.BoolKind && kind != ojson.OtherKind {
			return nil, fmt.Errorf("%s(): each argument must be a boolean, not %s", name, armfn.Describe(actual(v)))
		}
		values, certain = append(values, v), certain && !isUnknown(v)
	}
	v, err := e.invoke(name, values)
	if u, ok := v.(*Unknown); ok && slices.ContainsFunc(values, func(v ojson.Value) bool { return actual(v) == decisive }) {
		u.behind = decisive
	}
	return v, err
}

func (e env) callUserFunction(name string, args []ojson.Value) (ojson.Value, error) {
	definition := e.functions[fold(name)]
	if definition == nil {
		return nil, fmt.Errorf("there is no function %s", name)
	}
	parameters := ojson.ArrayAt(definition, "parameters")
	if err := armfn.CheckCount(len(args), len(parameters), len(parameters)); err != nil {
		return nil, fmt.Errorf("%s(): %w", name, err)
	}
	if e.calls >= maxCalls {
		e.work = maxWork
		return nil, fmt.Errorf("%s(): functions call one another more than %d deep", name, maxCalls)
	}
	inner := env{frame: e.frame, calls: e.calls + 1, early: true}
	for i, parameter := range parameters {
		parameterName := ojson.StringAt(parameter, "name")
		v, err := e.conform(args[i], parameter, symbol("parameters", ojson.String(parameterName)))
		if err != nil {
			return nil, fmt.Errorf("%s(): argument %d: %w", name, i+1, err)
		}
		inner.arguments = inner.arguments.with(parameterName, v)
	}
	output := ojson.ObjectAt(definition, "output")
	v, err := inner.valueOrLoop(output)
	if err != nil {
		return nil, err
	}
	if v, err = e.conform(v, output, symbol("secureResult", ojson.String(name))); err != nil {
		return nil, fmt.Errorf("%s(): the result: %w", name, err)
	}
	return v, nil
}

// sizeCost is the work of building v from parts that exist.
func (r *run) sizeCost(v ojson.Value) int {
	switch v := v.(type) {
	case ojson.String:
		return len(v) / 2 >> r.textDiscount
	case ojson.Array:
		return 4 * len(v)
	case ojson.Object:
		return 8 * len(v)
	}
	return 0
}

// callCost is the work of reading a function's arguments.
func (r *run) callCost(function string, args []ojson.Value) int {
	cost := 0
	if function == "guid" || function == "uniqueString" {
		cost = 4 * stepCost // for the hash
	}
	for _, arg := range args {
		switch arg := actual(arg).(type) {
		case ojson.String:
			if function == "format" || function == "concat" { // these only copy it
				cost += len(arg) / 8 >> r.textDiscount
			} else {
				cost += len(arg) / 8
			}
		case ojson.Array, ojson.Object:
			switch function {
			case "equals", "contains", "indexOf", "lastIndexOf", "union", "intersection", "distinct", "min", "max", "flatten", "shallowMerge":
				if function != "contains" || arg.Kind() == ojson.ArrayKind {
					r.reveal(arg) // for the work of the walk
				}
			}
			if o, ok := arg.(ojson.Object); ok {
				cost += len(o) / 8
			}
		}
	}
	return cost
}

var errLambda = errors.New("lambda() can only be an argument of a function that takes one")
