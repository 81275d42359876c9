package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// deployNested evaluates a nested deployment. It reports false for one whose template is not at hand.
func (in *instance) deployNested(e env) (bool, error) {
	template, given, err := in.nestedInputs(e)
	if err != nil {
		return false, err
	}
	if template == nil || isUnknown(given) {
		e.result.Gaps = append(e.result.Gaps, fmt.Sprintf(" Warning NestedDeploymentShortCircuited: what %s deploys is left out, "+
			"because its template or its parameters are not known offline.", e.describe("resource", in.label())))
		return false, nil
	}
	if e.depth >= maxNesting {
		return false, fmt.Errorf("deployments nest more than %d deep", maxNesting)
	}
	if e.Substitute != nil {
		template = e.Substitute(template)
	}
	at := in.place
	location, err := in.field("location")
	if err != nil {
		return false, err
	}
	at.name, at.location = in.Name, cmp.Or(location, at.location)
	f := e.newFrame(template, at, e.frame)
	f.result.Path, f.result.Condition = strings.TrimPrefix(e.result.Path+"/"+in.label(), "/"), in.Condition
	f.result.ID, f.result.Settings, f.result.Entry = in.ID, in.settings(e), in.entry
	e.work += len(f.result.Path) / 2
	in.nested, err = f.deploy(ojson.ObjectAt(given))
	e.nested[e.key(in.ID)] = in
	return true, err
}

func (in *instance) nestedInputs(e env) (template ojson.Object, given ojson.Value, err error) {
	properties := in.source.GetFold("properties")
	if _, written := properties.(ojson.Object); !written {
		if properties, err = e.value(properties); err != nil {
			return nil, nil, err
		}
		return ojson.ObjectAt(properties, "template"), ojson.At(properties, "parameters"), nil
	}
	if given, err = e.value(ojson.At(properties, "parameters")); err != nil {
		return nil, nil, err
	}
	source := ojson.At(properties, "template")
	scope := ojson.StringAt(properties, "expressionEvaluationOptions", "scope")
	inner := strings.EqualFold(scope, "inner") || scope == "" && e.result.Template.GetFold("languageVersion") != nil
	if written, ok := source.(ojson.Object); ok && inner {
		return written, given, nil
	}
	if source, err = e.value(source); err != nil {
		return nil, nil, err
	}
	// What the outer template makes of it is a template again, so ARM evaluates it a second time.
	if e.reveal(source); e.spend(0) != nil {
		return nil, nil, e.spend(0)
	}
	return ojson.ObjectAt(source), given, nil
}

// publishedOutputs returns the outputs of a nested deployment as reference() gives them.
func (d *Deployment) publishedOutputs() ojson.Object {
	if d.frame.published == nil {
		declared := byFoldedKey(ojson.ObjectAt(d.Template, "outputs"))
		d.frame.published = make(ojson.Object, len(d.Outputs))
		for i, m := range d.Outputs {
			d.frame.published[i] = ojson.Member{Key: m.Key, Value: ojson.Object{
				{Key: "type", Value: ojson.String(ojson.StringAt(declared[fold(m.Key)], "type"))},
				{Key: "value", Value: m.Value},
			}}
		}
	}
	return d.frame.published
}
