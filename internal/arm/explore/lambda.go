package explore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
)

func isLambda(x *armexpr.Expr) bool { return x.IsCall("lambda") && len(x.Items) > 0 }

// apply explores the body of a lambda.
func (e env) apply(lambda *armexpr.Expr, args ...*term) *term {
	last := len(lambda.Items) - 1
	for i, name := range lambda.Items[:min(last, len(args))] {
		e.lambdaVariables = e.lambdaVariables.with(name.Text, args[i])
	}
	return e.expr(lambda.Items[last])
}

// withLambdas explores map() and its kin: each lambda for each item that is explored.
func (e env) withLambdas(f *armfn.Func, x *armexpr.Expr) *term {
	if isLambda(x.Items[0]) {
		return e.fresh()
	}
	source := e.expr(x.Items[0])
	e.note(Missing, x, e.nullRisk(source))
	if source = e.nonNull(source); source.form == failed {
		return source
	}
	if !e.exact {
		// The items of a call such as split() are too many to leave any out.
		if v := e.itemByItem(f.Name, x, source); v != nil && !e.hasOpaqueBranch(source) {
			return v
		}
	}
	return e.asWhole(f.Name, x, source)
}

func (s *space) hasOpaqueBranch(t *term) bool {
	return s.holds(query{op: opCall}, t, func(t *term) lit { return s.lit(t.form == applied) }) != s.F
}

// itemByItem returns nil for a function whose result it does not work out.
func (e env) itemByItem(function string, x *armexpr.Expr, source *term) *term {
	lambda := x.Items[len(x.Items)-1]
	if function == "mapValues" {
		if source.form != object || !isLambda(lambda) {
			return nil
		}
		return e.record(source.keys, mapped(source.args, func(v *term) *term { return e.apply(lambda, v) }))
	}
	items := e.items(source)
	switch {
	case !isLambda(lambda) || function == "sort":
	case function == "reduce" && len(x.Items) == 3:
		so := e.expr(x.Items[1])
		for i, it := range items {
			so = e.choose(it.when, e.where(it.when).apply(lambda, so, it.value, e.number(int64(i))), so)
		}
		return so
	case function == "map":
		values := make([]*term, len(items))
		for i, it := range items {
			values[i] = e.where(it.when).apply(lambda, it.value, e.number(int64(i)))
		}
		return e.sized(values, mapped(items, func(it item) lit { return it.when }), e.length(source))
	case function == "filter":
		for i, it := range items {
			items[i].when = e.And(it.when, e.truth(e.where(it.when).apply(lambda, it.value, e.number(int64(i)))))
		}
		return e.gather(items, nil)
	default:
		for _, it := range items {
			for _, each := range x.Items[1:] {
				if isLambda(each) {
					e.where(it.when).apply(each, it.value)
				}
			}
		}
	}
	return nil
}

// asWhole returns a call with lambdas as an opaque one, which the evaluator makes once its free names have values.
func (e env) asWhole(function string, x *armexpr.Expr, source *term) *term {
	c := closure{env: e}
	body := armexpr.Heap.Call(x.Text, c.capture(source))
	for _, operand := range x.Items[1:] {
		armexpr.Heap.Push(body, c.close(operand, nil))
	}
	kind := resultKind(function, nil)
	if c.open || slices.ContainsFunc(c.args, isFailed) {
		t := e.fresh()
		t.kind = kind
		return t
	}
	t := e.opaque(function, kind, append(c.args, e.text(armexpr.Print(body)))...)
	t.body, t.keys = body, append(slices.Clip(c.names), "")
	return e.unfold(t)
}

// unfold works out such a call for each branch of its first argument that leaves nothing open.
func (s *space) unfold(t *term) *term {
	if source := t.args[0]; source.form == choice && source.ways <= maxFiniteWays {
		branches := mapped(source.args, func(branch *term) *term {
			part := s.opaque(t.name, t.kind, append([]*term{branch}, t.args[1:]...)...)
			part.body, part.keys = t.body, t.keys
			return s.unfold(part)
		})
		return s.choose(source.test, branches[0], branches[1])
	}
	if !slices.ContainsFunc(t.args, isVariable) {
		if v, err := t.compute(mapped(t.args, valueOf)); err == nil {
			return s.constant(v)
		}
	}
	return t
}

// closure takes the free names out of an expression.
type closure struct {
	env
	names []string
	args  []*term
	open  bool // it needs more than those: a resource, the scope or a user's function
}

func (c *closure) capture(v *term) *armexpr.Expr {
	name := strconv.Itoa(len(c.args))
	c.names, c.args = append(c.names, name), append(c.args, v)
	return armexpr.Heap.Call("parameters", armexpr.Heap.Str(name))
}

func (c *closure) close(x *armexpr.Expr, bound []string) *armexpr.Expr {
	c.spend(1)
	isBound := func(name string) bool { return len(x.Items) == 1 && strings.EqualFold(name, x.Items[0].Text) }
	switch {
	case isLambda(x):
		bound = append(slices.Clip(bound), mapped(x.Items[:len(x.Items)-1], func(name *armexpr.Expr) string { return name.Text })...)
	case x.IsCall("lambdaVariables") && slices.ContainsFunc(bound, isBound):
		return x
	case x.IsCall("lambdaVariables") || x.IsCall("parameters") || x.IsCall("variables") || x.IsCall("copyIndex"):
		return c.capture(c.where(c.F).expr(x))
	case x.Kind == armexpr.Call && armfn.Lookup(x.Text) == nil:
		c.open = true
	}
	// The evaluator knows only the kinds that parsing gives.
	closed := armexpr.Heap.Map(x, func(item *armexpr.Expr) *armexpr.Expr { return c.close(item, bound) })
	closed.Kind = min(closed.Kind, armexpr.Call)
	return closed
}
