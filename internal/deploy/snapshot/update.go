package snapshot

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// changesOutput is added to an update whose body depends on what it reads.
const changesOutput = "bicepx.changes"

// withoutMerge replaces the template of an update by one that writes nothing and reads the resource directly. Offline,
// the merge would be one huge expression over what Azure holds. For that reason too, a generated template returns its
// resource whole.
func withoutMerge(template ojson.Object) ojson.Object {
	notes, _ := annotations.Read(template)
	if notes.Generated == nil {
		return template
	}
	if notes.Generated.Mode != annotations.Update {
		return returningWhole(template)
	}
	_, version, _ := strings.Cut(notes.Generated.Type, "@")
	b := armexpr.Heap
	id := b.Call("parameters", b.Str(annotations.IDParameter))
	resource := b.Call("reference", id, b.Str(version), b.Str("full"))
	var outputs ojson.Object
	add := func(name string, value *armexpr.Expr) {
		outputs = outputs.With(name, ojson.Object{{Key: "value", Value: ojson.String(armexpr.Embed(value))}})
	}
	for _, m := range ojson.ObjectAt(template, "outputs") {
		if m.Key == annotations.ResourceOutput {
			add(m.Key, resource)
		} else {
			add(m.Key, listCall(m.Key, id))
		}
	}
	for _, namespace := range ojson.ArrayAt(template, "functions") {
		if ojson.At(namespace, "members", annotations.ChangesFunction) != nil {
			function := ojson.StringAt(namespace, "namespace") + "." + annotations.ChangesFunction
			add(changesOutput, b.Call(function, resource, b.Call("parameters", b.Str(annotations.PatchParameter))))
		}
	}
	return template.Without("variables", "resources").With("outputs", outputs)
}

// returningWhole takes toObject(filter(items(resource), ...), ...) off each resource that a template returns.
func returningWhole(template ojson.Object) ojson.Object {
	outputs := ojson.ObjectAt(template, "outputs")
	for _, m := range outputs {
		if whole := unpicked(ojson.StringAt(m.Value, "value")); whole != nil && strings.HasPrefix(m.Key, annotations.ResourceOutput) {
			outputs = outputs.With(m.Key, ojson.ObjectAt(m.Value).With("value", ojson.String(armexpr.Embed(whole))))
			template = template.With("outputs", outputs)
		}
	}
	return template
}

func unpicked(value string) *armexpr.Expr {
	x, err := armexpr.ParseString(value)
	for _, function := range []string{"toObject", "filter", "items"} {
		if err != nil || !x.IsCall(function) || len(x.Items) == 0 {
			return nil
		}
		x = x.Items[0]
	}
	return x
}

// listCall is what an output such as listKeys1 gives. Its one or two arguments are in the parameter listKeys1Arguments.
func listCall(output string, id *armexpr.Expr) *armexpr.Expr {
	function := strings.TrimRight(output, "0123456789")
	b := armexpr.Heap
	arguments := b.Call("parameters", b.Str(output+"Arguments"))
	values := b.Member(arguments, "values")
	version, last := b.Call("first", values), b.Call("last", values)
	return b.Call("if", b.Call("empty", arguments), arguments,
		b.Call("if", b.Call("less", b.Call("length", values), b.Int(2)), b.Call(function, id, version), b.Call(function, id, version, last)))
}

// effective returns a patch in which every null removes, as a snapshot has it: the others change nothing, and are left
// out with the objects that hold no more.
func effective(patch, remove ojson.Value) ojson.Value {
	object, ok := patch.(ojson.Object)
	if _, isKnown := remove.(ojson.Object); !ok || remove != nil && !isKnown {
		return patch
	}
	out := ojson.Object{}
	for _, m := range object {
		mark := ojson.At(remove, m.Key)
		inner, isObject := m.Value.(ojson.Object)
		_, isUnmarked := mark.(ojson.Object)
		if isObject && len(inner) > 0 {
			if m.Value = effective(inner, mark); len(ojson.ObjectAt(m.Value)) == 0 {
				continue
			}
		} else if ojson.IsNull(m.Value) && (mark == nil || isUnmarked) {
			continue
		}
		out = append(out, m)
	}
	return out
}

// patchesOf returns what an update merges in, and what its @onDestroy does.
func patchesOf(d *eval.Deployment, format int) (patch, restore ojson.Value) {
	patch, restore = d.Parameter(annotations.PatchParameter), d.Parameter(annotations.RestoreParameter)
	if format < annotations.UpdateFormat {
		return patch, restore
	}
	remove := d.Parameter(annotations.RemoveParameter)
	if changes := d.Outputs.Get(changesOutput); changes != nil {
		patch, remove = ojson.At(changes, annotations.PatchParameter), ojson.At(changes, annotations.RemoveParameter)
	}
	return effective(patch, remove), effective(restore, d.Parameter(annotations.RestoreRemoveParameter))
}

// addUpdate records the patch as the write.
func (t *taker) addUpdate(d *eval.Deployment, notes annotations.Template) error {
	generated, id := notes.Generated, eval.AsID(d.Parameter(annotations.IDParameter))
	given, restore := patchesOf(d, notes.Format)
	patch, ok := given.(ojson.Object)
	// The last step of the path is the deployment that the compiler made.
	symbol := qualified(d.Path[:max(0, strings.LastIndexByte(d.Path, '/'))], generated.Symbol)
	if !ok || id == nil {
		return fmt.Errorf("which properties the update %q sets is not known offline", symbol)
	}
	update := Update{
		Symbol: symbol, ID: t.text(id), Type: generated.Type, Patch: ojson.ObjectAt(t.renderer.JSON(t.maskedPatch(patch, generated.Type))),
		OnDestroy: cmp.Or(generated.OnDestroy, annotations.Retain), Accept: generated.Accept,
	}
	if update.OnDestroy == annotations.Merge {
		if update.Restore, ok = t.renderer.JSON(t.maskedPatch(restore, generated.Type)).(ojson.Object); !ok {
			return fmt.Errorf("which properties @onDestroy of %q sets is not known offline", symbol)
		}
	}
	t.Additions.Updates = append(t.Additions.Updates, update)
	write := eval.Resource{ID: id, Body: patch, Condition: d.Condition}
	write.Type, write.APIVersion, _ = strings.Cut(generated.Type, "@")
	if known, ok := armid.Parse(strings.TrimRight(ojson.StringAt(id), "/")); ok {
		write.Name = ojson.String(known.Name)
	}
	t.addResource(&write)
	return nil
}
