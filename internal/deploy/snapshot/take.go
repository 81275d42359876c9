package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Take evaluates a template with what a parameters file has under "parameters".
func Take(template, parameters ojson.Object, scope Scope) (*Snapshot, error) {
	root, err := eval.Deploy(template, parameters, eval.Options{
		Scope:      eval.Scope(scope),
		Substitute: withoutMerge,
		Transparent: func(template ojson.Object) bool {
			notes, _ := annotations.Read(template)
			return notes.Generated != nil
		},
	})
	if err != nil {
		return nil, err
	}
	t := taker{Snapshot: &Snapshot{deployment: root, Outputs: ojson.Object{}}, scope: scope}
	if err := t.add(root); err != nil {
		return nil, err
	}
	for _, m := range root.Outputs {
		t.Outputs = append(t.Outputs, ojson.Member{Key: m.Key, Value: t.renderer.Whole(m.Value)})
	}
	return t.Snapshot, t.renderer.Err()
}

type taker struct {
	*Snapshot
	scope    Scope
	renderer eval.Renderer
}

func (t *taker) add(d *eval.Deployment) error {
	notes, err := annotations.Read(d.Template)
	if err != nil {
		return err
	}
	if t.Additions == nil && (len(notes.Declarations) > 0 || notes.Generated != nil) {
		t.Additions = &Additions{Scope: t.scope}
	}
	if notes.Generated != nil && notes.Generated.Mode == annotations.Update {
		return t.addUpdate(d, notes.Generated)
	}
	t.Diagnostics = append(t.Diagnostics, d.Gaps...)
	for _, declaration := range notes.Declarations {
		t.addDeclaration(d, declaration)
	}
	for _, r := range d.Resources {
		t.addResource(r)
	}
	for _, nested := range d.Nested {
		if err := cmp.Or(t.renderer.Err(), t.add(nested)); err != nil {
			return err
		}
	}
	return nil
}

// rank orders the keys of a body as Microsoft's snapshots do.
func rank(m ojson.Member) int {
	if m.Key == "properties" {
		return 4
	}
	return (slices.Index([]string{"location", "sku", "kind"}, m.Key) + 4) % 4
}

func (t *taker) addResource(r *eval.Resource) {
	value := slices.DeleteFunc(ojson.Object{
		{Key: "id", Value: r.ID}, ojson.Text("type", r.Type), {Key: "name", Value: r.Name},
		ojson.Text("apiVersion", r.APIVersion), {Key: "condition", Value: r.Condition},
	}, func(m ojson.Member) bool { return m.Value == nil || m.Value == ojson.String("") })
	value = append(value, slices.SortedStableFunc(slices.Values(r.Body), func(a, b ojson.Member) int { return rank(a) - rank(b) })...)
	t.Resources = append(t.Resources, Resource{ojson.ObjectAt(t.renderer.JSON(value)), value})
}

func (t *taker) text(v ojson.Value) string { return ojson.StringAt(t.renderer.JSON(v)) }

func qualified(path, symbol string) string { return strings.TrimPrefix(path+"/"+symbol, "/") }

func (t *taker) addDeclaration(d *eval.Deployment, declaration annotations.Declaration) {
	value, symbol := d.Variable(declaration.Variable), qualified(d.Path, declaration.Symbol)
	instances, known := annotations.Instances(value)
	if !known {
		t.Diagnostics = append(t.Diagnostics, fmt.Sprintf(" Warning ArmNotKnown: the live arm of %q is not known offline, or depends on a secure value.", symbol))
	}
	for i, instance := range instances {
		arm := Arm{Symbol: symbol, Arm: instance.Arm}
		if value.Kind() == ojson.ArrayKind {
			arm.Symbol = fmt.Sprintf("%s[%d]", symbol, i)
		}
		if instance.Arm >= 1 && instance.Arm <= len(declaration.Arms) {
			arm.Mode, arm.ID = declaration.Arms[instance.Arm-1], t.text(eval.AsID(instance.ID))
		}
		if len(declaration.Arms) > 1 {
			t.Additions.Arms = append(t.Additions.Arms, arm)
		}
		if len(declaration.Stable) > 0 && arm.ID != "" {
			t.Additions.Stable = append(t.Additions.Stable, Stable{arm.ID, declaration.Stable})
		}
	}
}
