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

// withoutMerge replaces the template of an update by one that writes nothing and reads the resource directly. Offline,
// the merge would be one huge expression over what Azure holds.
func withoutMerge(template ojson.Object) ojson.Object {
	notes, _ := annotations.Read(template)
	if notes.Generated == nil || notes.Generated.Mode != annotations.Update {
		return template
	}
	_, version, _ := strings.Cut(notes.Generated.Type, "@")
	b := armexpr.Heap
	id := b.Call("parameters", b.Str(annotations.IDParameter))
	var outputs ojson.Object
	for _, m := range ojson.ObjectAt(template, "outputs") {
		read := b.Call("reference", id, b.Str(version), b.Str("full"))
		if m.Key != annotations.ResourceOutput {
			read = listCall(m.Key, id)
		}
		outputs = outputs.With(m.Key, ojson.Object{{Key: "value", Value: ojson.String(armexpr.Embed(read))}})
	}
	return template.Without("variables", "resources").With("outputs", outputs)
}

// listCall is what an output such as listKeys1 gives. Its one or two arguments are in the parameter listKeys1Arguments.
func listCall(output string, id *armexpr.Expr) *armexpr.Expr {
	function := strings.TrimRight(output, "0123456789")
	b := armexpr.Heap
	values := b.Member(b.Call("parameters", b.Str(output+"Arguments")), "values")
	version, last := b.Call("first", values), b.Call("last", values)
	return b.Call("if", b.Call("less", b.Call("length", values), b.Int(2)),
		b.Call(function, id, version), b.Call(function, id, version, last))
}

// addUpdate records the patch as the write.
func (t *taker) addUpdate(d *eval.Deployment, generated *annotations.Generated) error {
	id := eval.AsID(d.Parameter(annotations.IDParameter))
	patch, ok := d.Parameter(annotations.PatchParameter).(ojson.Object)
	// The last step of the path is the deployment that the compiler made.
	symbol := qualified(d.Path[:max(0, strings.LastIndexByte(d.Path, '/'))], generated.Symbol)
	if !ok || id == nil {
		return fmt.Errorf("which properties the update %q sets is not known offline", symbol)
	}
	update := Update{
		Symbol: symbol, ID: t.text(id), Type: generated.Type, Patch: ojson.ObjectAt(t.renderer.JSON(t.maskedPatch(patch, generated.Type))),
		OnDestroy: cmp.Or(generated.OnDestroy, annotations.Retain),
	}
	if update.OnDestroy == annotations.Merge {
		if update.Restore, ok = t.renderer.JSON(t.maskedPatch(d.Parameter(annotations.RestoreParameter), generated.Type)).(ojson.Object); !ok {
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
