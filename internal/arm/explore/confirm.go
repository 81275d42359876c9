package explore

import (
	"errors"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// runSteps is what one run of the evaluator counts for.
const runSteps = 50_000

// confirm has the evaluator run a witness, and reports whether it meets the fault of the place. It stops at its first
// fault, so with mend it is shown the template as it would be without those that mask the place.
func (s *search) confirm(p *Place, witness ojson.Object, masks []*Place, mend bool) (cause string, met bool) {
	// Showing these two faults changes what the template does. For the others, one run without a fault says all.
	isPlain, text := p.Fault != NotDeployed && p.Fault != NoAnchor && len(masks) == 0, ojson.Marshal(witness)
	if isPlain && s.harmless[text] {
		return "", false
	}
	s.spend(runSteps)
	parameters := mapped(witness, func(m ojson.Member) ojson.Member {
		return ojson.Member{Key: m.Key, Value: ojson.Object{{Key: "value", Value: m.Value}}}
	})
	var edits edits
	defer edits.undo()
	for _, mask := range masks {
		switch {
		case mask.slot == p.slot || mask.slot == nil || mask.Fault == NoAnchor:
		case mend:
			edits.set(mask.slot, ojson.String("[externalInputs('mended')]"))
		case mask.Fault == NotDeployed:
			mask.expose(&edits, "another place")
		}
	}
	expected := p.expose(&edits, "this place")
	_, err := eval.Deploy(s.template, parameters, s.options(sampleLocation))
	if isPlain && err == nil {
		s.harmless[text] = true
	}
	if cause, met = p.isCauseOf(err, expected); met || err == nil {
		return cause, met
	}
	// The template may refuse that region.
	_, err = eval.Deploy(s.template, parameters, s.options(""))
	return p.isCauseOf(err, expected)
}

// expose returns the expression that is to fail, if any, having marked it so that it differs from others of its text.
// The evaluator takes a parent, and any resource that it reads by id, to exist. So each becomes the form of read that
// needs this template to deploy it.
func (p *Place) expose(edits *edits, mark string) *armexpr.Expr {
	marked := func(x *armexpr.Expr) *armexpr.Expr {
		return armexpr.Heap.Call("if", armexpr.True, x, armexpr.Heap.Str(mark))
	}
	var exposed *armexpr.Expr
	switch {
	case p.Fault == NoAnchor:
		exposed = armexpr.Heap.Call("reference", marked(p.Root))
		edits.set(p.slot, ojson.ObjectAt(*p.slot).With("properties", ojson.String(armexpr.Embed(exposed))))
		return exposed
	case p.Expr == nil || p.slot == nil || len(p.Expr.Items) == 0:
		return p.Expr
	case p.Fault == NotDeployed && annotations.Absentee(p.Expr) == "":
		exposed = armexpr.Heap.Call("reference", marked(p.Expr.Items[0]))
	default:
		exposed = armexpr.Heap.Node(p.Expr.Kind, p.Expr.Text, append([]*armexpr.Expr{marked(p.Expr.Items[0])}, p.Expr.Items[1:]...)...)
	}
	edits.set(p.slot, ojson.String(armexpr.Embed(replaced(p.Root, p.Expr, exposed))))
	return exposed
}

func (s *search) options(location string) eval.Options {
	scope := eval.Scope{TenantID: "00000000-0000-0000-0000-000000000002", DeploymentName: "main", Location: location}
	switch schema := strings.ToLower(ojson.StringAt(s.template, "$schema")); {
	case strings.Contains(schema, "/managementgroupdeploymenttemplate"):
		scope.ManagementGroup = "mg"
	case strings.Contains(schema, "/subscriptiondeploymenttemplate"):
		scope.SubscriptionID = sampleSubscription
	case !strings.Contains(schema, "/tenantdeploymenttemplate"):
		scope.SubscriptionID, scope.ResourceGroup = sampleSubscription, sampleGroup
	}
	return eval.Options{Scope: scope, Strict: true, Parsed: s.evaluated}
}

func (p *Place) isCauseOf(err error, expected *armexpr.Expr) (cause string, is bool) {
	declaration, located := errors.AsType[*eval.DeclarationError](err)
	if !located {
		return "", false
	}
	module := p.Module
	if p.Fault == BadArgument {
		module = p.callee
	}
	expression, inExpression := errors.AsType[*eval.ExprError](err)
	switch {
	case &declaration.In.Template[0] != &module.Template[0]:
	case expected != nil:
		is = inExpression && armexpr.Print(expression.Expr) == armexpr.Print(expected)
	case p.Fault == WrittenTwice:
		_, is = errors.AsType[eval.WrittenTwiceError](err)
	default:
		is = !inExpression && declaration.Name == p.Argument && (declaration.Kind == "parameter") == (p.Fault == BadArgument)
	}
	return declaration.Cause.Error(), is
}

// replaced returns an expression with another node in the place of one.
func replaced(x, old, with *armexpr.Expr) *armexpr.Expr {
	if x == old {
		return with
	}
	return armexpr.Heap.Map(x, func(item *armexpr.Expr) *armexpr.Expr { return replaced(item, old, with) })
}

// edits are changes to a template that can be taken back.
type edits []func()

func (e *edits) set(slot *ojson.Value, v ojson.Value) {
	old := *slot
	*slot, *e = v, append(*e, func() { *slot = old })
}

func (e *edits) undo() {
	for _, restore := range slices.Backward(*e) {
		restore()
	}
}
