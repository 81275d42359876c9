// Package paramsfile carries out the commands about parameters files: it builds them, and generates new ones.
package paramsfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/arm/looptext"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/parser"
	"github.com/bicepx/bicepx/semantic"
)

const (
	extension         = ".bicepparam"
	overridesVariable = "BICEP_PARAMETERS_OVERRIDES"
)

// Deployment is a template with its parameters.
type Deployment struct {
	File       *model.File       // the parameters file, or without one the template
	Parameters ojson.Object      // the whole JSON parameters file
	Using      *model.File       // nil for using none
	Template   string            // as JSON; empty for using none and for a template spec
	SpecID     string            // of a template spec
	Places     map[string]string // by parameter, where a Given has its value
}

// overridden returns the text to compile in place of a file, if the environment overrides its values.
func overridden(path string) (map[string]string, error) {
	overrides := os.Getenv(overridesVariable)
	if overrides == "" {
		return nil, nil
	}
	overlay, err := Overlay(path, overrides)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", overridesVariable, err)
	}
	return overlay, nil
}

// Overlay returns the text to compile in place of a file, for the values in a JSON object to replace its own.
func Overlay(path, overrides string) (map[string]string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	text, err := source.ReadText(host.OS{}, path)
	if err != nil {
		return nil, nil //nolint:nilerr // the loader says so, as a diagnostic
	}
	tree, _ := parser.Parse(path, text)
	if text, err = params.Override(tree, overrides); err != nil {
		return nil, err
	}
	return map[string]string{path: text}, nil
}

func entryOf(program *semantic.Program) *model.File { return (*model.Program)(program).Entry() }

// DeploymentOf returns what a parameters file without errors deploys.
func DeploymentOf(program *semantic.Program) (d *Deployment, err error) {
	d = &Deployment{File: entryOf(program), Parameters: entryOf(program).Values}
	switch _, d.Using = entryOf(program).Using(); {
	case d.Using == nil:
	case d.Using.Kind == model.TemplateSpecFile:
		d.SpecID = d.Using.SpecID
	default:
		if d.Template, err = driver.TemplateOf(d.Using); err == nil {
			d.keepText()
		}
	}
	return d, err
}

// keepText mends each loop of the template that would run text in brackets from the parameters.
func (d *Deployment) keepText() {
	template := func() ojson.Object {
		data, _ := ojson.Parse(d.Template)
		return ojson.ObjectAt(data)
	}
	if mended := looptext.MendFor(template, ojson.ObjectAt(d.Parameters, "parameters")); mended.JSON != nil {
		d.Template = ojson.MarshalIndent(mended.JSON)
	}
}

// BuildAll writes each selected parameters file as JSON. If bicepFile is set, using must name it.
func BuildAll(ctx context.Context, batch driver.Batch, to inputs.Destination, bicepFile string) error {
	files, err := batch.Select(extension)
	if err != nil {
		return err
	}
	if bicepFile != "" && (batch.Pattern != "" || len(files) > 1) {
		return errors.New("--bicep-file goes with one parameters file, and no --pattern")
	}
	outputs, err := to.Paths(files, ".json")
	if err == nil && len(files) == 1 {
		batch.Overlay, err = overridden(files[0].Path)
	} else if err == nil && os.Getenv(overridesVariable) != "" {
		err = errors.New(overridesVariable + " goes with one parameters file")
	}
	if err != nil {
		return err
	}
	batch.Outputs = &driver.Outputs{}
	return batch.Run(ctx, files, batch.Stderr, "built", func(i int, program *semantic.Program) error {
		if _, using := entryOf(program).Using(); bicepFile != "" && using != nil && !driver.SameFile(using.Path, bicepFile) {
			return fmt.Errorf("--bicep-file is %s, but the using declaration names %s", bicepFile, using.Path)
		}
		if to.Stdout {
			return printDeployment(batch.Stdout, program)
		}
		return batch.Outputs.Save(outputs[i], program, emit.Parameters)
	})
}

// printDeployment prints the parameters together with the template, as the Azure CLI expects.
func printDeployment(stdout io.Writer, program *semantic.Program) error {
	d, err := DeploymentOf(program)
	if err != nil {
		return err
	}
	_, err = io.WriteString(stdout, ojson.Marshal(ojson.Object{
		{Key: "parametersJson", Value: ojson.String(ojson.MarshalIndent(d.Parameters))},
		{Key: "templateJson", Value: textOrNull(d.Template)},
		{Key: "templateSpecId", Value: textOrNull(d.SpecID)},
	}))
	return err
}

func textOrNull(text string) ojson.Value {
	if text == "" {
		return ojson.Null{}
	}
	return ojson.String(text)
}
