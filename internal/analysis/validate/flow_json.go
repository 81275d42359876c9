package validate

import (
	"strings"

	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// templateFlow is a flow within an ARM template. It does not enter the templates nested in that.
type templateFlow struct {
	template  ojson.Object
	parameter string
	given     model.Trail
	variables map[string]model.Trail
	locals    map[string]model.Trail

	isRead  bool
	results []model.Trail
}

func followInTemplate(template ojson.Object, parameter string, trail model.Trail) *templateFlow {
	f := &templateFlow{template: template, parameter: parameter, given: trail, variables: map[string]model.Trail{}, locals: map[string]model.Trail{}}
	f.value(template.Get("variables"))
	f.value(template.Get("resources"))
	for _, output := range ojson.ObjectAt(template, "outputs") {
		if result := f.value(output.Value).After("value"); result != nil {
			f.results = append(f.results, result.Under(output.Key))
		}
	}
	return f
}

// value returns the last trail that leads from a piece of JSON to what the parameter brings, or nil.
func (f *templateFlow) value(v ojson.Value) (trail model.Trail) {
	switch v := v.(type) {
	case ojson.String:
		if e, err := armexpr.ParseString(string(v)); err == nil {
			return f.expression(e)
		}
	case ojson.Array:
		for _, item := range v {
			trail = either(f.value(item).Under(""), trail)
		}
	case ojson.Object:
		for _, member := range v {
			if member.Key != "template" {
				trail = either(f.value(member.Value).Under(member.Key), trail)
			}
		}
	}
	return trail
}

func (f *templateFlow) expression(e *armexpr.Expr) (trail model.Trail) {
	switch {
	case len(e.Items) == 0:
	case e.IsCall("parameters"):
		if strings.EqualFold(e.Items[0].Text, f.parameter) {
			return f.given
		}
	case e.IsCall("variables"):
		return f.variable(e.Items[0].Text)
	case e.IsCall("lambdaVariables"):
		return f.locals[e.Items[0].Text]
	case e.Kind == armexpr.Access || e.IsCall("tryGet"):
		trail = f.expression(e.Items[0])
		for _, key := range e.Items[1:] {
			name := ""
			if f.expression(key); key.Kind == armexpr.String {
				name = key.Text
			}
			f.isRead = f.isRead || trail != nil && len(trail) == 0 && name == "value"
			trail = trail.After(name)
		}
	default:
		return f.call(e)
	}
	return trail
}

func (f *templateFlow) call(e *armexpr.Expr) (trail model.Trail) {
	var first model.Trail
	for i, arg := range e.Items {
		if arg.IsCall("lambda") && len(arg.Items) > 1 {
			f.locals[arg.Items[0].Text] = first.After("")
		}
		own := f.expression(arg)
		if i == 0 {
			first = own
		}
		if !e.IsCall("if") {
			own = facts.ThroughFunction(e.Text, i, len(e.Items), own)
		}
		trail = either(trail, own)
	}
	return trail
}

func (f *templateFlow) variable(name string) model.Trail {
	if _, seen := f.variables[name]; !seen {
		f.variables[name] = nil // in a cycle
		f.variables[name] = f.value(ojson.At(f.template, "variables", name))
	}
	return f.variables[name]
}

func either(a, b model.Trail) model.Trail {
	if a != nil {
		return a
	}
	return b
}
