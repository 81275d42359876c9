package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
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
	var decls []ast.Decl
	for _, scope := range []string{"subscription", "managementGroup", "tenant"} {
		if strings.Contains(schema, "/"+scope+"DeploymentTemplate") {
			decls = append(decls, &ast.TargetScope{Value: builder.Text(scope)})
		}
	}
	var previous []ast.Member
	for i, step := range combine(steps) {
		w := writer{step: step}
		w.id = w.text(step.ID)
		name, body := builder.Name("undo"+strconv.Itoa(i)), slices.Concat([]ast.Member{builder.Property("id", w.id)}, previous, w.members(step.patch, nil))
		if w.err != nil {
			return "", fmt.Errorf("cannot undo the update %s: %w", step.Symbol, w.err)
		}
		decls = append(decls, builder.Decorate(&ast.Resource{Name: name, Type: builder.Text(step.Type), Mode: ast.Update, Value: builder.Block(body...)},
			builder.Sys("accept", builder.Value(ojson.Strings(step.accept)))))
		previous = []ast.Member{builder.Property("dependsOn", builder.Array(name))}
	}
	return format.Draft(builder.NewFile("undo.bicep", nil, decls...), config.Default().Formatting)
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

// writer builds the Bicep of a step, and keeps the first error.
type writer struct {
	step Step
	id   ast.Expr
	err  error
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *writer) members(o ojson.Object, at []string) (members []ast.Member) {
	for _, m := range o {
		members = append(members, &ast.Property{Key: builder.Interpolate(w.text(m.Key)), Value: w.value(m.Value, append(slices.Clip(at), m.Key))})
	}
	return members
}

func (w *writer) value(v ojson.Value, at []string) ast.Expr {
	switch v := v.(type) {
	case ojson.Object:
		left := v
		if key := essentialKey(at); w.step.removes && key != "" {
			left = v.Without(key)
		}
		object := builder.Block(w.members(left, at)...)
		if envelope := len(at) == 1 && (at[0] == "properties" || at[0] == "tags"); w.step.removes && !envelope && ojson.At(w.step.kept, at...) == nil {
			return builder.Expr("_0 ? null : _1", w.goesWhole(v, at), object)
		}
		return object
	case ojson.Array:
		items := make([]ast.Expr, len(v))
		for i, item := range v {
			items[i] = w.value(item, at)
		}
		return builder.Array(items...)
	case ojson.String:
		if w.step.removes {
			w.fail(fmt.Errorf("which keys of %s it set is known only in a deployment", at[0]))
		}
		return w.text(string(v))
	}
	return builder.Value(v)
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
func (w *writer) goesWhole(patch ojson.Object, at []string) ast.Expr {
	const assigned = "userAssignedIdentities"
	switch key := essentialKey(at); {
	case key == "" || patch.Get(key) == nil:
		return w.emptied(patch, at)
	case key == "type":
		return w.emptied(ojson.ObjectAt(patch, assigned), []string{"identity", assigned})
	}
	return &ast.Bool{Value: true}
}

// emptied returns the condition that the resource has nothing at a path but what the patch removes.
func (w *writer) emptied(patch ojson.Object, at []string) ast.Expr {
	_, version, _ := strings.Cut(w.step.Type, "@")
	current := builder.Expr("reference(_0, _1, 'Full')", w.id, builder.Text(version))
	for _, key := range at {
		current = builder.Expr("_0[?_1]", current, w.text(key))
	}
	variable, goes := builder.Name("key"+strconv.Itoa(len(at))), builder.Expr("false")
	for _, m := range patch {
		test := builder.Join(ast.EqualIgnoreCase, variable, w.text(m.Key))
		if inner, ok := m.Value.(ojson.Object); ok {
			test = builder.Join(ast.And, test, w.emptied(inner, append(slices.Clip(at), m.Key)))
		}
		goes = builder.Join(ast.Or, goes, test)
	}
	return builder.Expr("empty(filter(objectKeys(_0 ?? {}), _1 => !_2))", current, variable, goes)
}

// text returns the Bicep for a string of a snapshot.
func (w *writer) text(s string) ast.Expr {
	x, err := armexpr.ParseString(s)
	if err != nil {
		w.fail(err)
		return builder.Text("")
	}
	return w.expr(x)
}

var errNotKnown = errors.New("the snapshot lacks a value that it needs, because that is secure or known only in a deployment")

// expr translates only what means the same in another deployment to the same scope.
func (w *writer) expr(x *armexpr.Expr) ast.Expr {
	switch x.Kind {
	case armexpr.String:
		return builder.Text(x.Text)
	case armexpr.Int:
		number, err := strconv.ParseInt(x.Text, 10, 64)
		w.fail(err)
		return builder.Int(number)
	case armexpr.Access:
		switch armexpr.Print(x) {
		case "tenant().tenantId", "subscription().id", "subscription().subscriptionId", "resourceGroup().id", "resourceGroup().name",
			"managementGroup().id", "managementGroup().name":
			return builder.Select(builder.Az(x.Items[0].Text), x.Items[1].Text)
		}
		return &ast.Index{X: w.expr(x.Items[0]), Key: w.expr(x.Items[1])}
	}
	switch x.Text {
	case "format", "concat", "uniqueString", "guid", "toLower", "toUpper", "trim", "take", "skip", "first", "last", "substring",
		"replace", "split", "environment":
	default:
		w.fail(fmt.Errorf("%w: %s()", errNotKnown, x.Text))
	}
	args := make([]ast.Expr, len(x.Items))
	for i, arg := range x.Items {
		args[i] = w.expr(arg)
	}
	return &ast.Call{Name: builder.Name(x.Text), Args: args}
}
