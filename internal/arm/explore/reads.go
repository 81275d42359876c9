package explore

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// read is reference(), references() or a list function.
func (e env) read(x *armexpr.Expr, args []*term) *term {
	address := args[0]
	if address.form == choice && address.ways <= maxFiniteWays {
		branch := func(test lit, address *term) *term {
			return e.where(test).read(x, append([]*term{address}, args[1:]...))
		}
		return e.choose(address.test, branch(address.test, address.args[0]), branch(address.test.Not(), address.args[1]))
	}
	outside := e.fromAzure(x.Text, ojson.OtherKind, args...)
	if address.form == choice {
		return outside
	}
	targets, bySymbol := e.addressed(address)
	if x.IsCall("references") {
		all := e.gather(mapped(targets, func(r *entry) item { return item{r.live, r.result(x, args, e.fresh())} }), nil)
		if !bySymbol || all == nil {
			return outside
		}
		return all
	}
	if len(targets) == 0 {
		e.checkItem(x, ojson.StringAt(address.value))
		return outside
	}
	live, v := e.F, e.bottom
	for _, r := range slices.Backward(targets) {
		live, v = e.Or(live, r.live), e.choose(r.live, r.result(x, args, outside), v)
	}
	first := targets[0]
	absent := risk{live.Not(), live.Not()}
	if first.there != e.T {
		absent = e.failure(live.Not(), e.Or(first.there, e.told(first.count)))
	}
	place := Place{Fault: NotDeployed, Expr: x, Root: e.at.root, Other: first.at.Index, ByID: !bySymbol && len(args) > 1, slot: e.at.slot}
	if p := e.occurs(place, e.reads, absent); p != nil {
		p.whenLive = e.Or(p.whenLive, e.And(e.reads, live))
	}
	if v.form == failed {
		return outside
	}
	return v
}

// checkItem looks at a read of an item, such as agents[5], that lies beyond those which are explored.
func (e env) checkItem(x *armexpr.Expr, address string) {
	symbol, index, indexed := strings.Cut(strings.ToLower(address), "[")
	loop, declared := e.named[symbol]
	position, err := ojson.Parse(strings.TrimSuffix(index, "]"))
	n, isInt := position.(ojson.Int)
	if !indexed || !declared || err != nil || !isInt {
		return
	}
	place, beyond := Place{Fault: NotDeployed, Expr: x, Root: e.at.root, Other: -1, slot: e.at.slot}, risk{e.T, e.T}
	if len(loop) > 0 && loop[0].count != nil && n >= 0 {
		beyond = e.failure(e.atMost(loop[0].count, int64(n), false), e.told(loop[0].count))
	}
	e.occurs(place, e.reads, beyond)
}

// result returns what a read of the entry gives: outside, unless it is a deployment that has been explored.
func (r *entry) result(x *armexpr.Expr, args []*term, outside *term) *term {
	if r.deploy(); r.deployment == nil {
		return outside
	}
	outputs := r.deployment.outputs
	if x.IsCall("listOutputsWithSecureValues") {
		return outputs
	}
	if strings.HasPrefix(strings.ToLower(x.Text), "list") {
		return outside
	}
	if r.state == nil {
		declared := ojson.ObjectAt(r.deployment.Template, "outputs")
		records := make([]*term, len(declared))
		for i, m := range declared {
			records[i] = r.record([]string{"type", "value"}, []*term{r.text(ojson.StringAt(m.Value, "type")), outputs.args[i]})
		}
		r.state = r.record([]string{"outputs", "provisioningState"}, []*term{r.record(outputs.keys, records), r.text("Succeeded")})
	}
	if len(args) > 1 && strings.EqualFold(ojson.StringAt(args[len(args)-1].value), "full") {
		return r.record([]string{"id", "name", "properties"}, []*term{outside, r.name, r.state})
	}
	return r.state
}
