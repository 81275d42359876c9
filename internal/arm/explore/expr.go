package explore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// env is where an expression is explored.
type env struct {
	*frame
	reach lit // when the expression is evaluated
	// reads is when its reads of resources are made: ARM makes those even where ?? has no need of them.
	reads lit
	// counts narrows the cases in which a fault here is a finding.
	counts lit
	at     *site

	lambdaVariables, loops, arguments *binding
	calls                             int
}

type binding struct {
	name  string
	value *term
	outer *binding
}

func (b *binding) with(name string, v *term) *binding { return &binding{name, v, b} }

func (b *binding) find(name string) *term {
	for ; b != nil; b = b.outer {
		if strings.EqualFold(b.name, name) {
			return b.value
		}
	}
	return nil
}

// maxCalls is how deep user functions are followed into one another.
const maxCalls = 16

func (e env) where(test lit) env {
	e.reach, e.reads = e.And(e.reach, test), e.And(e.reads, test)
	return e
}

// value explores a piece of a template's JSON.
func (e env) value(slot *ojson.Value) *term {
	e.spend(1)
	if slot == nil {
		return e.null
	}
	switch source := (*slot).(type) {
	case ojson.String:
		if !armexpr.IsExpression(string(source)) {
			return e.text(armexpr.Unescape(string(source)))
		}
		return e.expression(string(source), slot)
	case ojson.Array:
		items := make([]*term, len(source))
		for i := range source {
			items[i] = e.value(&source[i])
		}
		return e.list(items)
	case ojson.Object:
		return e.object(source)
	}
	return e.constant(*slot)
}

// expression explores a string of the JSON. A key has no slot.
func (e env) expression(source string, slot *ojson.Value) *term {
	x := e.parse(source)
	if x == nil {
		return e.fresh()
	}
	e.at = &site{e.at.Declaration, slot, x}
	return e.expr(x)
}

// slotOf returns where an object keeps the value of a key, or nil.
func slotOf(holder ojson.Value, key string) *ojson.Value {
	members := ojson.ObjectAt(holder)
	if at := members.IndexFold(key); at >= 0 {
		return &members[at].Value
	}
	return nil
}

// loopsOf returns the loops of a member that is "copy": [{"name", "count", "input"}], and nil for any other.
func loopsOf(m ojson.Member) ojson.Array {
	if loops := ojson.ArrayAt(m.Value); strings.EqualFold(m.Key, "copy") && len(loops) > 0 && ojson.At(loops[0], "count") != nil {
		return loops
	}
	return nil
}

func (e env) object(source ojson.Object) *term {
	args := make([]*term, 0, 2*len(source))
	for i, m := range source {
		loops := loopsOf(m)
		for _, loop := range loops {
			args = append(args, e.value(slotOf(loop, "name")), e.loop(ojson.StringAt(loop, "name"), loop))
		}
		if loops != nil {
			continue
		}
		key := e.text(armexpr.Unescape(m.Key))
		if armexpr.IsExpression(m.Key) {
			key = e.expression(m.Key, nil)
		}
		args = append(args, key, e.value(&source[i].Value))
	}
	if v := e.collection("createObject", args); v != nil {
		return v
	}
	v, _ := e.call("createObject", args...)
	return v
}

func (e env) loop(name string, loop ojson.Value) *term {
	count := e.count(loop)
	var items []*term
	var when []lit
	for i := range e.extent(count, unrolled) {
		there := e.atMost(count, i, false).Not()
		inner := e.where(there)
		inner.loops = e.loops.with(name, e.number(i))
		items, when = append(items, inner.value(slotOf(loop, "input"))), append(when, there)
	}
	return e.sized(items, when, count)
}

func (e env) count(loop ojson.Value) *term {
	count := e.nonNull(e.value(slotOf(loop, "count")))
	if count.form == failed {
		return e.number(0)
	}
	e.refuse(e.outside(count, 0, count.high).fails)
	return count
}

func (e env) valueOrLoop(output ojson.Value) *term {
	if loop := ojson.At(output, "copy"); loop != nil {
		return e.loop("", loop)
	}
	return e.value(slotOf(output, "value"))
}

func (e env) expr(x *armexpr.Expr) *term {
	e.spend(1)
	switch x.Kind {
	case armexpr.String:
		return e.text(x.Text)
	case armexpr.Int:
		n, _ := strconv.ParseInt(x.Text, 10, 64)
		return e.number(n)
	case armexpr.Access:
		return e.access(x)
	}
	f := armfn.Lookup(x.Text)
	switch {
	case f == nil || strings.HasSuffix(f.Name, "ResourceId"):
		return e.inContext(x)
	case f.Name == "if" && len(x.Items) == 3:
		return e.ternary(x)
	case f.Name == "and" || f.Name == "or":
		return e.logical(x, f.Name == "or")
	case f.Name == "coalesce":
		return e.coalesce(x.Items)
	case slices.ContainsFunc(x.Items, isLambda):
		return e.withLambdas(f, x)
	}
	args := mapped(x.Items, e.expr)
	switch {
	case f.Name == "fail":
		return e.fail(x)
	case (f.Name == "tryGet" || f.Name == "tryIndexFromEnd") && len(args) >= 2:
		return e.tryGet(x, args, f.Name != "tryGet")
	case f.Name == "indexFromEnd" && len(args) == 2:
		return e.need(x, e.fromEnd(args[0], args[1], false))
	}
	e.note(Missing, x, e.withoutNulls(f, args))
	v, r := e.invoke(f.Name, args)
	e.note(Refused, x, r)
	return v
}

// need returns what has been looked up, where it is a fault that it is not there.
func (e env) need(x *armexpr.Expr, found lookup) *term {
	e.note(Missing, x, e.failure(found.has.Not(), found.told))
	return found.value
}

func (e env) access(x *armexpr.Expr) *term {
	found := e.get(e.expr(x.Items[0]), e.expr(x.Items[1]), false)
	if annotations.Absentee(x) != "" {
		e.note(NotDeployed, x, risk{e.T, e.T})
		return e.bottom
	}
	return e.need(x, found)
}

func (s *space) fromEnd(base, n *term, tested bool) lookup {
	back, known := n.value.(ojson.Int)
	if !known || s.exact || base.form == applied || back < 1 {
		v, r := s.call("indexFromEnd", base, n)
		return lookup{r.fails.Not(), r.told, v}
	}
	found := s.get(base, s.number(int64(back)-1), tested)
	items := s.items(base)
	for i := int(back); i < len(items); i++ {
		found.value = s.choose(items[i].when, items[i-int(back)+1].value, found.value)
	}
	return found
}

// tryGet is a safe access. It excuses those after it only where it gives null itself.
func (e env) tryGet(x *armexpr.Expr, args []*term, fromEnd bool) *term {
	var start lookup
	if fromEnd {
		start = e.fromEnd(args[0], args[1], true)
	} else {
		e.note(Missing, x, e.nullRisk(args[1]))
		start = e.get(args[0], args[1], true)
	}
	nothing := e.null
	if start.told == e.F {
		nothing = e.scalar(ojson.Null{}, e.F)
	}
	if len(args) == 2 {
		return e.choose(start.has, start.value, nothing)
	}
	goesOn, v := e.And(start.has, e.isNull(start.value).Not()), e.nonNull(start.value)
	for _, key := range args[2:] {
		if key.form == object {
			v = e.where(goesOn).need(x, e.fromEnd(v, e.get(key, e.text("value"), false).value, false))
		} else {
			v = e.where(goesOn).need(x, e.get(v, key, false))
		}
	}
	return e.choose(goesOn, v, nothing)
}

// condition explores an operand of x that must be a boolean.
func (e env) condition(x, operand *armexpr.Expr) (holds, fails lit) {
	v := e.expr(operand)
	e.note(Missing, x, e.nullRisk(v))
	if v = e.nonNull(v); v.form == failed {
		return e.F, e.F
	}
	holds = e.truth(v)
	return holds, holds.Not()
}

func (e env) ternary(x *armexpr.Expr) *term {
	holds, fails := e.condition(x, x.Items[0])
	then, otherwise := e.bottom, e.bottom
	if holds != e.F {
		then = e.where(holds).expr(x.Items[1])
	}
	if annotations.RefusesID(x.Items[2]) {
		// The test is the compiler's, of an id, so it makes no case of its own.
		e.counts = e.And(e.counts, e.toldIfPassing(then, holds))
	}
	if fails != e.F {
		otherwise = e.where(fails).expr(x.Items[2])
	}
	return e.choose(holds, then, otherwise)
}

// toldIfPassing returns when a value that passes a test is one that the source tells apart.
func (e env) toldIfPassing(v *term, passes lit) lit {
	if passes == e.F {
		return e.T
	}
	return e.told(v)
}

func (e env) logical(x *armexpr.Expr, isOr bool) *term {
	decided := e.F
	for _, operand := range x.Items {
		if decided == e.T {
			break
		}
		holds, fails := e.where(decided.Not()).condition(x, operand)
		if holds == fails && decided == e.F {
			return e.bottom
		}
		if isOr {
			decided = e.Or(decided, holds)
		} else {
			decided = e.Or(decided, holds.Not())
		}
	}
	if isOr {
		return e.boolean(decided)
	}
	return e.boolean(decided.Not())
}

func (e env) coalesce(operands []*armexpr.Expr) *term {
	if len(operands) == 0 {
		return e.bottom
	}
	v := e.expr(operands[0])
	if len(operands) == 1 {
		return v
	}
	e.reach = e.And(e.reach, e.isNull(v))
	return e.choose(e.isNull(v), e.coalesce(operands[1:]), e.nonNull(v))
}

// inContext calls a function whose result depends on the template or on the deployment.
func (e env) inContext(x *armexpr.Expr) *term {
	args := mapped(x.Items, e.expr)
	if slices.ContainsFunc(args, isFailed) {
		return e.bottom
	}
	name := ""
	if len(args) > 0 {
		name = ojson.StringAt(args[0].value)
	}
	var v *term
	switch function := strings.ToLower(x.Text); {
	case function == "lambdavariables":
		v = e.lambdaVariables.find(name)
	case function == "parameters" && e.calls > 0:
		v = e.arguments.find(name)
	case function == "parameters":
		v = e.parameters.get(name)
	case function == "variables":
		v = e.variables.get(name)
	case function == "copyindex":
		if v = e.loops.find(name); v != nil && len(args) > 0 && args[len(args)-1].kind == ojson.IntKind {
			v = e.sum(v, args[len(args)-1])
		}
	case strings.Contains(function, "."):
		v = e.userFunction(x, args)
	case strings.HasSuffix(function, "resourceid"):
		for _, arg := range args {
			e.note(Missing, x, e.nullRisk(arg))
		}
		return e.fromAzure(x.Text, ojson.StringKind, mapped(args, e.nonNull)...)
	case len(args) > 0 && (function == "reference" || function == "references" || strings.HasPrefix(function, "list")):
		e.note(Missing, x, e.nullRisk(args[0]))
		return e.read(x, args)
	default:
		return e.scopeValue(x.Text, args...)
	}
	if v == nil {
		return e.fresh()
	}
	return v
}

// scopeValue is resourceGroup() or another call whose result may differ from one deployment to the next.
func (f *frame) scopeValue(function string, args ...*term) *term {
	return f.fromAzure(function, ojson.OtherKind, append(args, f.number(int64(f.serial)))...)
}

func (e env) userFunction(x *armexpr.Expr, args []*term) *term {
	definition := e.functions[strings.ToLower(x.Text)]
	parameters := ojson.ArrayAt(definition, "parameters")
	if definition == nil || len(parameters) != len(args) || e.calls >= maxCalls {
		return nil
	}
	inner := env{frame: e.frame, reach: e.reach, reads: e.reach, counts: e.counts, calls: e.calls + 1, at: e.site(Functions, x.Text, 0)}
	for i, parameter := range parameters {
		e.note(Refused, x, e.conform(args[i], e.types.of(parameter), 0))
		inner.arguments = inner.arguments.with(ojson.StringAt(parameter, "name"), args[i])
	}
	v := inner.valueOrLoop(ojson.At(definition, "output"))
	e.note(Refused, x, e.conform(v, e.types.of(ojson.At(definition, "output")), 0))
	return v
}

// fail rules its case out, where the author calls it. A call that lowering has written is a fault like any other.
func (e env) fail(x *armexpr.Expr) *term {
	switch {
	case annotations.Absentee(x) != "":
		e.note(NotDeployed, x, risk{e.T, e.T})
	case annotations.RefusesID(x):
		e.note(Refused, x, risk{e.T, e.T})
	default:
		e.refuse(e.T)
	}
	return e.bottom
}
