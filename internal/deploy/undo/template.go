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
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/semantic"
)

// Options is what Template needs besides the steps.
type Options struct {
	Schema string // the $schema of the template that made the updates
	Azure  types.Provider
	Accept []string // what may be erased, besides what each update accepts
}

// Template writes the ARM template that takes the steps, one after another. Each is an update in Bicep, so merging and
// leaving out what is read-only are the compiler's.
func Template(ctx context.Context, out io.Writer, steps []Step, options Options) error {
	text, err := source(steps, options)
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
		switch {
		case d.Severity != diag.Error:
		case d.Code == messages.UpdateLoses.Code || d.Code == messages.UpdateOfUnknownType.Code:
			return fmt.Errorf("cannot undo safely: %s To allow that, give --accept with each path, or with properties for all", d.Message)
		default:
			return fmt.Errorf("the snapshot's updates give no valid template: %s: %s", d.Code, d.Message)
		}
	}
	return emit.Template(out, program)
}

func source(steps []Step, options Options) (string, error) {
	var decls []ast.Decl
	for _, scope := range []string{"subscription", "managementGroup", "tenant"} {
		if strings.Contains(options.Schema, "/"+scope+"DeploymentTemplate") {
			decls = append(decls, &ast.TargetScope{Value: builder.Text(scope)})
		}
	}
	var previous []ast.Member
	for i, step := range combine(steps) {
		step.accept = slices.Concat(step.accept, options.Accept)
		w := writer{step: step}
		id, patch := w.text(step.ID), w.patch(options.Azure)
		if w.err != nil {
			return "", fmt.Errorf("cannot undo the update %s: %w", step.Symbol, w.err)
		}
		if len(patch) == 0 {
			continue
		}
		name, body := builder.Name("undo"+strconv.Itoa(i)), slices.Concat([]ast.Member{builder.Property("id", id)}, previous, patch)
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
			out[i].patch, out[i].accept = together(out[i].patch, step.patch), slices.Concat(out[i].accept, step.accept)
			continue
		}
		latest[snapshot.Key(step.ID)] = len(out)
		out = append(out, step)
	}
	return out
}

// together returns what two updates put in. Where both set one value, the later one's is there.
func together(later, earlier ojson.Object) ojson.Object {
	all := snapshot.Overlay(earlier, later)
	for i, m := range all {
		switch value := earlier.GetFold(m.Key).(type) {
		case ojson.Array:
			if more, both := later.GetFold(m.Key).(ojson.Array); both {
				all[i].Value = slices.Concat(value, more)
			}
		case ojson.Object:
			if more, both := later.GetFold(m.Key).(ojson.Object); both {
				all[i].Value = together(more, value)
			}
		}
	}
	return all
}

// writer builds the Bicep of a step, and keeps the first error.
type writer struct {
	step Step
	err  error
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *writer) members(o ojson.Object) (members []ast.Member) {
	for _, m := range o {
		members = append(members, &ast.Property{Key: builder.Interpolate(w.text(m.Key)), Value: w.value(m.Value)})
	}
	return members
}

func (w *writer) value(v ojson.Value) ast.Expr {
	switch v := v.(type) {
	case ojson.Object:
		return builder.Block(w.members(v)...)
	case ojson.Array:
		items := make([]ast.Expr, len(v))
		for i, item := range v {
			items[i] = w.value(item)
		}
		return builder.Array(items...)
	case ojson.String:
		return w.text(string(v))
	}
	return builder.Value(v)
}

// patch returns the members of the update that takes a step.
func (w *writer) patch(azure types.Provider) []ast.Member {
	if !w.step.removes {
		return w.members(w.step.patch)
	}
	top := place{current: builder.Expr("any(this.existingResource())")}
	name, version, _ := strings.Cut(w.step.Type, "@")
	if resource := azure.Resource(types.ResourceName{Type: name, Version: version}); resource != nil {
		top.types = []types.Type{resource.Body}
	}
	members, _ := w.removals(w.step.patch, top)
	return members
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

var (
	errNotKnown       = errors.New("the snapshot lacks a value that it needs, because that is secure or known only in a deployment")
	errSystemIdentity = errors.New("the resource may have had its system identity before, and that goes for good, with its role assignments; " +
		"to remove it, give --accept identity")
)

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
