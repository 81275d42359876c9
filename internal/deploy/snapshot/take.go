package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Taker has what a snapshot is taken with, besides a template and its parameters. All of it may be left out.
type Taker struct {
	Scope Scope
	Types Types
	// Inputs and ExtensionConfigs are what a parameters file has under "externalInputDefinitions" and "extensionConfigs".
	Inputs, ExtensionConfigs ojson.Object
	// Trace returns the parameters with masks on those that share their source with a secret.
	Trace func(parameters ojson.Object, isSecret func(text string) bool) ojson.Object
	// Known, Now and Parsed are as in eval.Options.
	Known  eval.Known
	Now    string
	Parsed map[string]*armexpr.Expr
}

// Take is that of a Taker that knows only the scope.
func Take(template, parameters ojson.Object, scope Scope) (*Snapshot, error) {
	return Taker{Scope: scope}.Take(template, parameters)
}

// Take evaluates a template with what a parameters file has under "parameters".
func (t Taker) Take(template, parameters ojson.Object) (*Snapshot, error) {
	t.Known = t.Types.masked(t.Known)
	for tracer := new(eval.Tracer); ; {
		given := parameters
		if t.Trace != nil {
			given = t.Trace(parameters, tracer.IsSecret)
		}
		if s, err := t.evaluate(template, given, tracer); err != nil || !tracer.Again(s.isPublic) {
			return s, err
		}
	}
}

func (t Taker) evaluate(template, parameters ojson.Object, tracer *eval.Tracer) (*Snapshot, error) {
	root, err := eval.Deploy(template, parameters, eval.Options{
		Scope:      eval.Scope(t.Scope),
		Substitute: withoutMerge,
		Transparent: func(template ojson.Object) bool {
			notes, _ := annotations.Read(template)
			return notes.Generated != nil
		},
		Tracer: tracer,
		Record: true,
		Known:  t.Known,
		Now:    t.Now,
		Parsed: t.Parsed,
	})
	if err != nil {
		return nil, err
	}
	taking := t.begin(root, tracer)
	taking.Additions.Known = root.Asked(true)
	if err := taking.add(root); err != nil {
		return nil, err
	}
	if len(t.ExtensionConfigs) > 0 {
		taking.Additions.Unsettled = withNew(taking.Additions.Unsettled, "extensions", taking.facts(ojson.Object{{Key: "extensionConfigs", Value: t.ExtensionConfigs}}, nil))
	}
	for _, m := range root.Outputs {
		taking.Outputs = append(taking.Outputs, ojson.Member{Key: m.Key, Value: taking.renderer.Whole(m.Value)})
	}
	return taking.Snapshot, taking.err()
}

// taker is one snapshot being taken.
type taker struct {
	Taker
	*Snapshot
	renderer eval.Renderer
	masker   masker
}

func (t Taker) begin(root *eval.Deployment, tracer *eval.Tracer) *taker {
	s := &Snapshot{deployment: root, Outputs: ojson.Object{}, Additions: &Additions{Scope: t.Scope}, format: format, types: t.Types, tracer: tracer}
	return &taker{Taker: t, Snapshot: s, masker: masker{tracer: tracer}}
}

func (t *taker) err() error { return cmp.Or(t.renderer.Err(), t.masker.err()) }

func (t *taker) add(d *eval.Deployment) error {
	notes, err := annotations.Read(d.Template)
	if err != nil {
		return err
	}
	if notes.Generated != nil && notes.Generated.Mode == annotations.Update {
		return t.addUpdate(d, notes)
	}
	t.Diagnostics = append(t.Diagnostics, d.Gaps...)
	for _, declaration := range notes.Declarations {
		t.addDeclaration(d, declaration)
	}
	first := len(t.Resources)
	for _, r := range d.Resources {
		t.addResource(r)
	}
	for _, part := range d.Unsettled {
		t.addUnsettled(d, part)
	}
	for _, nested := range d.Nested {
		if err := cmp.Or(t.err(), t.add(nested)); err != nil {
			return err
		}
	}
	t.addSettings(d, t.Resources[first:])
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
	value = t.masker.object(value, t.Types.ofWrite(value))
	rendered := ojson.ObjectAt(t.renderer.JSON(value))
	t.Resources = append(t.Resources, Resource{JSON: rendered, value: value, manner: t.facts(r.Manner, value)})
}

// maskedPatch returns a part of a body with its secrets masked. The type is TYPE@VERSION.
func (t *taker) maskedPatch(patch ojson.Value, resourceType string) ojson.Value {
	name, version, _ := strings.Cut(resourceType, "@")
	return t.masker.mask(patch, t.Types.ofResource(name, version), nil)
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
