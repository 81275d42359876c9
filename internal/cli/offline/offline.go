// Package offline carries out the commands that evaluate a deployment without Azure: snapshot, plan and undo.
package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/bicepx/bicepx/internal/analysis/params"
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
	File           string
	Against        string // the snapshot; by default, the one beside File
	Stdout, Stderr io.Writer

	scope     snapshot.Scope
	noRestore bool
}

// AddFlags defines the flags that say where the deployment goes.
func (c *Command) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.scope.TenantID, "tenant-id", "", "the tenant")
	flags.StringVar(&c.scope.ManagementGroup, "management-group-id", "", "the management group")
	flags.StringVar(&c.scope.SubscriptionID, "subscription-id", "", "the subscription")
	flags.StringVar(&c.scope.ResourceGroup, "resource-group", "", "the resource group")
	flags.StringVar(&c.scope.Location, "location", "", "the location of the resource group, or above one, of the deployment")
	flags.StringVar(&c.scope.DeploymentName, "deployment-name", "", "the `name` of the deployment")
	flags.BoolVar(&c.noRestore, "no-restore", false, "use only the modules that are in the cache already")
}

func (c *Command) snapshotPath() string {
	return cmp.Or(c.Against, strings.TrimSuffix(c.File, filepath.Ext(c.File))+".snapshot.json")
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
}

func (c *Command) compile(ctx context.Context) (*compiled, error) {
	d, err := paramsfile.Build(ctx, c.File, c.noRestore, c.Stderr)
	if err != nil {
		return nil, err
	}
	if d.Template == "" {
		return nil, fmt.Errorf("%s has no template to evaluate: it is for using none, or for a template spec", c.File)
	}
	v, err := ojson.Parse(d.Template)
	if err != nil {
		return nil, fmt.Errorf("cannot evaluate the template of %s: %w", c.File, err)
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
			return params.Trace(d.File, parameters, isSecret)
		},
	}, d.File}, nil
}

func (c *Command) take(d *compiled, scope snapshot.Scope) (*snapshot.Snapshot, error) {
	d.taker.Scope = scope
	s, err := d.taker.Take(d.template, d.parameters)
	if err != nil {
		return nil, fmt.Errorf("cannot evaluate %s: %w", c.File, err)
	}
	return s, nil
}

// Snapshot writes the snapshot, or with the mode validate, compares it.
func (c *Command) Snapshot(ctx context.Context, mode string) error {
	validate := strings.EqualFold(mode, "validate")
	if !validate && !strings.EqualFold(mode, "overwrite") {
		return fmt.Errorf("--mode is overwrite or validate, not %q", mode)
	}
	d, err := c.compile(ctx)
	if err != nil {
		return err
	}
	now, err := c.take(d, c.scope)
	if err != nil {
		return err
	}
	for _, gap := range now.Diagnostics {
		fmt.Fprintln(c.Stderr, cli.Line(c.File+":"+gap))
	}
	if !validate {
		if err := driver.CheckOutput(c.snapshotPath(), model.NewProgram(d.entry)); err != nil {
			return err
		}
		c.warnOfLostUndo(now)
		return atomicfile.Write(c.snapshotPath(), now.Write)
	}
	old, err := c.read()
	if err != nil {
		return err
	}
	diff := plan.Diff(old, now)
	if diff.Empty() {
		return nil
	}
	if _, err := io.WriteString(c.Stdout, plan.Text(cli.UseColor(c.Stdout), diff)); err != nil {
		return err
	}
	return fmt.Errorf("%s differs from what the source gives; if that is meant, take it again with --mode overwrite", c.snapshotPath())
}

// warnOfLostUndo speaks up before the only record of an update that has left the source is replaced.
func (c *Command) warnOfLostUndo(now *snapshot.Snapshot) {
	old, err := c.read()
	if err != nil || old.Extra().Scope != c.scope {
		return
	}
	now.Respell(old)
	for _, step := range undo.Pending(old, now) {
		fmt.Fprintf(c.Stderr, "%s: Warning: the new snapshot forgets the @onDestroy of the update %s. If it has not been carried out, "+
			"run bicepx undo --against the old snapshot.\n", cli.Line(c.File), cli.Line(step.Symbol))
	}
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
	d, old, err := c.compileAndRead(ctx)
	if err != nil {
		return err
	}
	now, err := c.take(d, c.scope.Or(old.Extra().Scope))
	if err != nil {
		return err
	}
	p := plan.Make(old, now, onUnmanage)
	if _, err := io.WriteString(c.Stdout, render(p)); err != nil || p.Empty() || !options.DetailedExitCode {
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
	return c.take(d, recorded)
}
