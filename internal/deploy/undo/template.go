package undo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/semantic"
)

// Template writes the ARM template that takes the steps, one after another. Each is an update in Bicep, so merging and
// leaving out what is read-only are the compiler's. schema is the $schema of the template that made the updates.
func Template(ctx context.Context, out io.Writer, steps []Step, schema string) error {
	text, err := source(steps, schema)
	if err != nil {
		return err
	}
	// Neither file is on the disk. The configuration keeps the user's own from applying.
	folder := filepath.Join(os.TempDir(), "bicepx-undo")
	path := filepath.Join(folder, "undo.bicep")
	program, err := semantic.Load(ctx, path, semantic.Options{NoRestore: true, Overlay: map[string]string{
		path: text, filepath.Join(folder, "bicepconfig.json"): `{"analyzers": {"core": {"enabled": false}}}`,
	}})
	if err != nil {
		return err
	}
	for _, d := range program.Diagnostics() {
		if d.Severity == diag.Error {
			return fmt.Errorf("the snapshot's updates give no valid template: %s: %s", d.Code, d.Message)
		}
	}
	return emit.Template(out, program)
}

func source(steps []Step, schema string) (string, error) {
	var w writer
	for _, scope := range []string{"subscription", "managementGroup", "tenant"} {
		if strings.Contains(schema, "/"+scope+"DeploymentTemplate") {
			w.WriteString("targetScope = '" + scope + "'\n")
		}
	}
	for i, step := range combine(steps) {
		w.step, w.id = step, w.text(step.ID)
		fmt.Fprintf(&w, "resource undo%d %s update = {\nid: %s\n", i, types.Quote(step.Type), w.id)
		if i > 0 {
			fmt.Fprintf(&w, "dependsOn: [undo%d]\n", i-1)
		}
		w.members(step.patch, nil)
		if w.WriteString("}\n"); w.err != nil {
			return "", fmt.Errorf("cannot undo the update %s: %w", step.Symbol, w.err)
		}
	}
	return w.String(), nil
}

// combine makes one step of the removals from one resource, so that an object that they empty together goes too.
func combine(steps []Step) []Step {
	var out []Step
	latest := map[string]int{}
	for _, step := range steps {
		if i, ok := latest[snapshot.Key(step.ID)]; ok && out[i].removes && step.removes && out[i].Type == step.Type {
			out[i].patch = snapshot.Overlay(out[i].patch, step.patch)
			continue
		}
		latest[snapshot.Key(step.ID)] = len(out)
		out = append(out, step)
	}
	return out
}

// writer prints the Bicep of steps, and keeps the first error.
type writer struct {
	strings.Builder
	step Step
	id   string
	err  error
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) members(o ojson.Object, at []string) {
	for _, m := range o {
		key := w.text(m.Key)
		if armexpr.IsExpression(m.Key) {
			key = "'${" + key + "}'"
		}
		w.WriteString(key + ": ")
		w.value(m.Value, append(at[:len(at):len(at)], m.Key))
		w.WriteString("\n")
	}
}

func (w *writer) value(v ojson.Value, at []string) {
	switch v := v.(type) {
	case ojson.Object:
		envelope := len(at) == 1 && (at[0] == "properties" || at[0] == "tags")
		if w.step.removes && !envelope && ojson.At(w.step.kept, at...) == nil {
			w.WriteString(w.goesWhole(v, at) + " ? null : ")
		}
		if key := essentialKey(at); w.step.removes && key != "" {
			v = v.Without(key)
		}
		w.WriteString("{\n")
		w.members(v, at)
		w.WriteString("}")
	case ojson.Array:
		w.WriteString("[\n")
		for _, item := range v {
			w.value(item, at)
			w.WriteString("\n")
		}
		w.WriteString("]")
	case ojson.String:
		if w.step.removes {
			w.fail(fmt.Errorf("which keys of %s it set is known only in a deployment", at[0]))
		}
		w.WriteString(w.text(string(v)))
	case ojson.Number:
		w.WriteString("json('" + string(v) + "')")
	default:
		w.WriteString(ojson.Marshal(v))
	}
}

// essentialKey returns the key without which ARM refuses the object at a path, or "".
func essentialKey(at []string) string {
	switch strings.Join(at, ".") {
	case "identity":
		return "type"
	case "sku", "plan", "extendedLocation":
		return "name"
	}
	return ""
}

// goesWhole returns the condition under which a removal takes the object at a path along. An object goes with its
// essential key, but an identity stays, and keeps its type, while it has identities that others assigned.
func (w *writer) goesWhole(patch ojson.Object, at []string) string {
	const assigned = "userAssignedIdentities"
	switch key := essentialKey(at); {
	case key == "" || patch.Get(key) == nil:
		return w.emptied(patch, at)
	case key == "type":
		return w.emptied(ojson.ObjectAt(patch, assigned), []string{"identity", assigned})
	}
	return "true"
}

// emptied returns the condition that the resource has nothing at a path but what the patch removes.
func (w *writer) emptied(patch ojson.Object, at []string) string {
	_, version, _ := strings.Cut(w.step.Type, "@")
	current := "reference(" + w.id + ", " + types.Quote(version) + ", 'Full')"
	for _, key := range at {
		current += "[?" + w.text(key) + "]"
	}
	variable := "key" + strconv.Itoa(len(at))
	goes := []string{"false"}
	for _, m := range patch {
		test := variable + " =~ " + w.text(m.Key)
		if inner, ok := m.Value.(ojson.Object); ok {
			test += " && " + w.emptied(inner, append(at[:len(at):len(at)], m.Key))
		}
		goes = append(goes, test)
	}
	return "empty(filter(objectKeys(" + current + " ?? {}), " + variable + " => !(" + strings.Join(goes, " || ") + ")))"
}

// text returns the Bicep for a string of a snapshot.
func (w *writer) text(s string) string {
	x, err := armexpr.ParseString(s)
	if err != nil {
		w.fail(err)
		return "''"
	}
	return w.expr(x)
}

var errNotKnown = errors.New("the snapshot lacks a value that it needs, because that is secure or known only in a deployment")

// expr translates only what means the same in another deployment to the same scope.
func (w *writer) expr(x *armexpr.Expr) string {
	switch x.Kind {
	case armexpr.String:
		return types.Quote(x.Text)
	case armexpr.Int:
		return x.Text
	case armexpr.Access:
		switch text := armexpr.Print(x); text {
		case "tenant().tenantId", "subscription().id", "subscription().subscriptionId", "resourceGroup().id", "resourceGroup().name",
			"managementGroup().id", "managementGroup().name":
			return text
		}
		return w.expr(x.Items[0]) + "[" + w.expr(x.Items[1]) + "]"
	}
	switch x.Text {
	case "format", "concat", "uniqueString", "guid", "toLower", "toUpper", "trim", "take", "skip", "first", "last", "substring",
		"replace", "split", "environment":
	default:
		w.fail(fmt.Errorf("%w: %s()", errNotKnown, x.Text))
	}
	args := make([]string, len(x.Items))
	for i, arg := range x.Items {
		args[i] = w.expr(arg)
	}
	return x.Text + "(" + strings.Join(args, ", ") + ")"
}
