package paramsfile

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/parser"
	"github.com/bicepx/bicepx/semantic"
)

// Build compiles a .bicep or .bicepparam file, and lays the values over what it has and over BICEP_PARAMETERS_OVERRIDES.
// It prints the diagnostics, and returns cli.Failed if any is an error.
func (g *Given) Build(ctx context.Context, path string, noRestore bool, stderr io.Writer) (*Deployment, error) {
	batch := driver.Batch{NoRestore: noRestore, Stderr: stderr}
	switch kind := strings.ToLower(filepath.Ext(path)); {
	case kind == extension && g.ParamsFile != "":
		return nil, fmt.Errorf("both %s and %s are parameters files; let one extend the other", path, g.ParamsFile)
	case kind == extension:
		return g.buildParameters(ctx, batch, path)
	case kind != ".bicep":
		return nil, fmt.Errorf("%q is not a .bicepparam or .bicep file; a JSON parameters file goes after --parameters", path)
	case g.ParamsFile != "":
		d, err := g.buildParameters(ctx, batch, g.ParamsFile)
		if err == nil && (d.Using == nil || !driver.SameFile(d.Using.Path, path)) {
			return nil, fmt.Errorf("the using declaration of %s does not name %s", g.ParamsFile, path)
		}
		return d, err
	}
	program, err := batch.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	d := &Deployment{File: entryOf(program), Using: entryOf(program)}
	if d.Template, err = driver.TemplateOf(d.Using); err != nil {
		return nil, err
	}
	return d, g.layOver(d)
}

func (g *Given) layOver(d *Deployment) error {
	if d.Using == nil || len(g.values) == 0 {
		return nil
	}
	entries, places, err := g.resolve(d.Using)
	all := ojson.ObjectAt(d.Parameters, "parameters")
	for _, m := range entries {
		all = all.With(m.Key, m.Value)
	}
	d.Parameters, d.Places = d.Parameters.With("parameters", all), places
	d.keepText()
	return err
}

func (g *Given) buildParameters(ctx context.Context, batch driver.Batch, path string) (d *Deployment, err error) {
	if batch.Overlay, err = overridden(path); err == nil && len(g.values) > 0 {
		batch.Overlay, err = g.intoSource(ctx, batch, path)
	}
	if err != nil {
		return nil, err
	}
	program, err := batch.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	if d, err = DeploymentOf(program); err != nil {
		return nil, err
	}
	return d, g.layOver(d)
}

// intoSource writes the values into the text of a parameters file, so that its other expressions read them.
func (g *Given) intoSource(ctx context.Context, batch driver.Batch, path string) (map[string]string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	program, err := semantic.Load(ctx, path, semantic.Options{NoRestore: batch.NoRestore, Overlay: batch.Overlay, Config: driver.ConfigPath(ctx)})
	if err != nil {
		return nil, err
	}
	text, unread := source.ReadText(host.OS{}, path)
	if unread != nil || entryOf(program).Tree == nil {
		return batch.Overlay, nil //nolint:nilerr // the next load says so, as a diagnostic
	}
	_, template := entryOf(program).Using()
	if template == nil {
		return batch.Overlay, nil
	}
	entries, _, err := g.resolve(template)
	if err != nil {
		return nil, err
	}
	values := ojson.Object{}
	for _, m := range entries {
		if value := ojson.At(m.Value, "value"); value != nil {
			values = values.With(m.Key, value)
		}
	}
	tree, _ := parser.Parse(path, cmp.Or(batch.Overlay[path], text))
	text, err = params.Override(tree, ojson.Marshal(values))
	return map[string]string{path: text}, err
}
