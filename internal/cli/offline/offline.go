// Package offline carries out the commands that evaluate a deployment without Azure: snapshot, plan and undo.
package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/deploy/plan"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/deploy/undo"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// exitChanges is the status of plan --detailed-exitcode when something changes, as in Terraform.
const exitChanges = cli.Exit(2)

// Command is what the three commands share.
type Command struct {
	Args           []string // files and folders
	Exclude        []string
	Against        string // the snapshot; by default, the one beside the parameters file
	Undone         bool   // a new snapshot may forget the @onDestroy of updates that have left the source
	Stdout, Stderr io.Writer

	scope                  snapshot.Scope
	noRestore              bool
	parameters, knownFiles []string

	// In the copy that each file gets.
	file string
	name string // that of its plan, if there are several
	// ownScope is set for a file of a folder. One set of flags cannot fit each stage there.
	ownScope bool
	given    paramsfile.Given
	known    eval.Known
}

// AddFlags defines the flags that say where the deployment goes.
func (c *Command) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.scope.TenantID, "tenant-id", "", "the tenant")
	flags.StringVar(&c.scope.ManagementGroup, "management-group-id", "", "the management group")
	flags.StringVar(&c.scope.SubscriptionID, "subscription-id", "", "the subscription")
	flags.StringVar(&c.scope.ResourceGroup, "resource-group", "", "the resource group")
	flags.StringVar(&c.scope.Location, "location", "", "the location of the resource group, or above one, of the deployment")
	flags.StringVar(&c.scope.DeploymentName, "deployment-name", "", "the `name` of the deployment")
	flags.StringVar(&c.scope.Environment, "cloud", "", "what environment() describes: "+strings.Join(eval.Clouds(), ", "))
	flags.StringArrayVarP(&c.parameters, "parameters", "p", nil, "a JSON parameters `file`, or NAME=VALUE; later ones win")
	flags.StringArrayVar(&c.knownFiles, "known", nil, "a `file` with resources as az resource show prints them, to settle reads")
	flags.BoolVar(&c.noRestore, "no-restore", false, "use only the modules that are in the cache already")
}

func (c *Command) snapshotPath() string {
	name := c.file
	if strings.EqualFold(filepath.Ext(name), ".bicep") {
		name = cmp.Or(c.given.ParamsFile, c.given.JSONFile, name)
	}
	return cmp.Or(c.Against, strings.TrimSuffix(name, filepath.Ext(name))+".snapshot.json")
}

func (c *Command) read() (*snapshot.Snapshot, error) {
	path := c.snapshotPath()
	text, err := source.ReadText(host.OS{}, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no snapshot %s; bicepx snapshot takes one", path)
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %s", path, source.Reason(err))
	}
	s, err := snapshot.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as a snapshot: %w", path, err)
	}
	return s, nil
}

// compiled is a deployment that is ready to be evaluated.
type compiled struct {
	template, parameters ojson.Object
	taker                snapshot.Taker
	entry                *model.File
	places               map[string]string // as in paramsfile.Deployment
}

func (c *Command) compile(ctx context.Context) (*compiled, error) {
	d, err := c.given.Build(ctx, c.file, c.noRestore, c.Stderr)
	if err != nil {
		return nil, err
	}
	return c.prepare(d)
}

// Take returns the snapshot of a deployment that is compiled already.
func Take(d *paramsfile.Deployment, scope snapshot.Scope) (*snapshot.Snapshot, error) {
	c := Command{file: d.File.Path}
	prepared, err := c.prepare(d)
	if err != nil {
		return nil, err
	}
	return c.take(prepared, scope)
}

func (c *Command) prepare(d *paramsfile.Deployment) (*compiled, error) {
	if d.Template == "" {
		return nil, fmt.Errorf("%s has no template to evaluate: it is for using none, or for a template spec", c.file)
	}
	v, err := ojson.Parse(d.Template)
	if err != nil {
		return nil, fmt.Errorf("cannot evaluate the template of %s: %w", c.file, err)
	}
	azure, err := catalog.Open(host.OS{})
	if err != nil {
		return nil, err
	}
	return &compiled{ojson.ObjectAt(v), ojson.ObjectAt(d.Parameters, "parameters"), snapshot.Taker{
		Types:            snapshot.TypesOf(d.Using, azure),
		Inputs:           ojson.ObjectAt(d.Parameters, "externalInputDefinitions"),
		ExtensionConfigs: ojson.ObjectAt(d.Parameters, "extensionConfigs"),
		Trace: func(parameters ojson.Object, isSecret func(string) bool) ojson.Object {
			if d.File == d.Using {
				return parameters
			}
			return params.Trace(d.File, parameters, isSecret)
		},
		Known: c.known,
	}, d.File, d.Places}, nil
}

func (c *Command) take(d *compiled, scope snapshot.Scope) (*snapshot.Snapshot, error) {
	d.taker.Scope = scope
	s, err := d.taker.Take(d.template, d.parameters)
	if at, is := errors.AsType[*eval.DeclarationError](err); is && at.Kind == "parameter" && at.In.Path == "" && d.places[at.Name] != "" {
		return nil, fmt.Errorf("%s: %w", d.places[at.Name], err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot evaluate %s: %w", c.file, err)
	}
	return s, nil
}

// takeSince takes a snapshot to compare with old. Without the values that old was given, all that reads them would differ.
func (c *Command) takeSince(old *snapshot.Snapshot, d *compiled, scope snapshot.Scope) (*snapshot.Snapshot, error) {
	now, err := c.take(d, scope)
	if err != nil {
		return nil, err
	}
	if lost := now.NoLongerKnown(old); len(lost) > 0 {
		return nil, fmt.Errorf("%s was taken with the values of %s; give them with --known", c.snapshotPath(), strings.Join(lost, ", "))
	}
	return now, nil
}

// Snapshot writes the snapshots, or with the mode validate, compares them.
func (c *Command) Snapshot(ctx context.Context, mode string) error {
	if strings.EqualFold(mode, "overwrite") {
		return c.each(ctx, func(one *Command) error { return one.overwrite(ctx) })
	}
	if !strings.EqualFold(mode, "validate") {
		return fmt.Errorf("--mode is overwrite or validate, not %q", mode)
	}
	var diffs []*plan.Plan
	var stale []string
	failure := c.each(ctx, func(one *Command) error {
		diff, err := one.validate(ctx)
		if err == nil && !diff.Empty() {
			diffs, stale = append(diffs, diff), append(stale, one.snapshotPath()+" differs from what the source gives")
		}
		return err
	})
	if len(diffs) == 0 {
		return failure
	}
	if _, err := io.WriteString(c.Stdout, plan.Text(cli.UseColor(c.Stdout), diffs...)); err != nil {
		return err
	}
	return fmt.Errorf("%s; if that is meant, take it again with --mode overwrite", strings.Join(stale, "\n"))
}

func (c *Command) printGaps(now *snapshot.Snapshot) {
	for _, gap := range now.Diagnostics {
		fmt.Fprintln(c.Stderr, cli.Line(c.file+":"+gap))
	}
}

func (c *Command) overwrite(ctx context.Context) error {
	d, err := c.compile(ctx)
	if err != nil {
		return err
	}
	scope := c.scope
	if old, err := c.read(); err == nil && c.ownScope {
		scope = scope.Or(old.Extra().Scope)
	}
	now, err := c.take(d, scope)
	if err != nil {
		return err
	}
	c.printGaps(now)
	path := c.snapshotPath()
	if err := driver.CheckOutput(path, model.NewProgram(d.entry)); err != nil {
		return err
	}
	if slices.ContainsFunc(slices.Concat(c.given.Files, c.knownFiles), func(input string) bool { return driver.SameFile(input, path) }) {
		return fmt.Errorf("%s would be replaced, but it is an input", path)
	}
	if err := c.guardUndo(now); err != nil {
		return err
	}
	return atomicfile.Write(path, now.Write)
}

func (c *Command) validate(ctx context.Context) (*plan.Plan, error) {
	d, old, err := c.compileAndRead(ctx)
	if err != nil {
		return nil, err
	}
	recorded := old.Extra().Scope
	if !c.ownScope {
		recorded = snapshot.Scope{Environment: recorded.Environment}
	}
	now, err := c.takeSince(old, d, c.scope.Or(recorded))
	if err != nil {
		return nil, err
	}
	c.printGaps(now)
	diff := plan.Diff(old, now)
	diff.Name = c.name
	return diff, nil
}

// guardUndo refuses to replace the only record of an update that has left the source, until the user says it is undone.
func (c *Command) guardUndo(now *snapshot.Snapshot) error {
	var pending []string
	if old, err := c.read(); err == nil && !c.Undone {
		now.Respell(old)
		for _, step := range undo.Pending(old, now) {
			pending = append(pending, step.Symbol)
		}
	}
	if len(pending) == 0 {
		return nil
	}
	return fmt.Errorf("a new %s would forget the @onDestroy of the update %s. Deploy what bicepx undo prints, then take the snapshot with --undone",
		c.snapshotPath(), strings.Join(slices.Compact(pending), ", "))
}

// PlanOptions are the flags that only plan has.
type PlanOptions struct {
	OnUnmanage, Format string
	DetailedExitCode   bool
}

// Plan prints what changes since the snapshot.
func (c *Command) Plan(ctx context.Context, options PlanOptions) error {
	onUnmanage := plan.Action(strings.ToLower(options.OnUnmanage))
	if onUnmanage != "" && onUnmanage != plan.Delete && onUnmanage != plan.Detach {
		return fmt.Errorf("--on-unmanage is delete or detach, not %q", options.OnUnmanage)
	}
	render := map[string]func(...*plan.Plan) string{
		"text":     func(plans ...*plan.Plan) string { return plan.Text(cli.UseColor(c.Stdout), plans...) },
		"markdown": plan.Markdown,
		"json":     plan.JSON,
	}[strings.ToLower(options.Format)]
	if render == nil {
		return fmt.Errorf("--format is text, markdown or json, not %q", options.Format)
	}
	var plans []*plan.Plan
	err := c.each(ctx, func(one *Command) error {
		d, old, err := one.compileAndRead(ctx)
		if err != nil {
			return err
		}
		now, err := one.takeSince(old, d, one.scope.Or(old.Extra().Scope))
		if err != nil {
			return err
		}
		p := plan.Make(old, now, onUnmanage)
		p.Name, plans = one.name, append(plans, p)
		return nil
	})
	if err != nil {
		return err // a report that lacks a deployment would be taken for whole
	}
	changes := slices.ContainsFunc(plans, func(p *plan.Plan) bool { return !p.Empty() })
	if _, err := io.WriteString(c.Stdout, render(plans...)); err != nil || !changes || !options.DetailedExitCode {
		return err
	}
	return exitChanges
}

func (c *Command) compileAndRead(ctx context.Context) (d *compiled, old *snapshot.Snapshot, err error) {
	if d, err = c.compile(ctx); err == nil {
		old, err = c.read()
	}
	return d, old, err
}

// Undo prints the template that carries out @onDestroy, for what has left the source or for all of the snapshot.
func (c *Command) Undo(ctx context.Context, all bool, accept []string) error {
	commands, err := c.split()
	if err != nil {
		return err
	}
	if len(commands) > 1 {
		return errors.New("undo takes one file, since it prints one template")
	}
	c = commands[0]
	d, old, err := c.compileAndRead(ctx)
	if err != nil {
		return err
	}
	now := &snapshot.Snapshot{}
	if !all && len(old.Extra().Updates) > 0 {
		if now, err = c.takeLike(old, d); err != nil {
			return err
		}
		now.Respell(old)
	}
	steps := undo.Pending(old, now)
	for _, gap := range now.Diagnostics {
		if len(steps) > 0 && !slices.Contains(old.Diagnostics, gap) {
			return fmt.Errorf("cannot tell which updates have left the source:%s", gap)
		}
	}
	if len(steps) == 0 {
		fmt.Fprintln(c.Stderr, "Nothing to undo: the template is empty.")
	}
	return undo.Template(ctx, c.Stdout, steps, undo.Options{Schema: ojson.StringAt(d.template, "$schema"), Azure: d.taker.Types.Azure, Accept: accept})
}

// takeLike takes a snapshot in which an update that has not changed is sure to be found, with the id that it has in old.
func (c *Command) takeLike(old *snapshot.Snapshot, d *compiled) (*snapshot.Snapshot, error) {
	recorded := old.Extra().Scope
	given, filled := c.scope.Or(recorded), recorded.Or(c.scope)
	if given != filled {
		return nil, fmt.Errorf("the scope flags differ from those that %s was taken with; leave them out to use the same", c.snapshotPath())
	}
	d.taker.Known = maps.Clone(c.known)
	maps.DeleteFunc(d.taker.Known, func(key string, _ ojson.Object) bool { return !slices.Contains(old.Extra().Known, key) })
	for _, key := range old.Extra().Known {
		if c.known[key] == nil {
			return nil, fmt.Errorf("%s was taken with the values of %s; give them with --known", c.snapshotPath(), key)
		}
	}
	return c.take(d, recorded)
}
