package paramsfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// GenerateOptions are the arguments of generate-params.
type GenerateOptions struct {
	File      string
	To        inputs.Destination
	NoRestore bool
	Format    string // json or bicepparam
	Include   string // requiredonly or all
}

// Run writes a parameters file with placeholders for a template, or adds those that an existing one lacks.
func (o GenerateOptions) Run(ctx context.Context, stdout, stderr io.Writer) error {
	bicep, all := strings.EqualFold(o.Format, "bicepparam"), strings.EqualFold(o.Include, "all")
	switch {
	case !bicep && !strings.EqualFold(o.Format, "json"):
		return fmt.Errorf("--output-format is json or bicepparam, not %q", o.Format)
	case !all && !strings.EqualFold(o.Include, "requiredonly"):
		return fmt.Errorf("--include-params is requiredonly or all, not %q", o.Include)
	case !strings.EqualFold(filepath.Ext(o.File), ".bicep"):
		return fmt.Errorf("%s is not a .bicep file", o.File)
	}
	suffix := ".parameters.json"
	if bicep {
		suffix = extension
	}
	input, err := filepath.Abs(o.File)
	if err != nil {
		return err
	}
	outputs, err := o.To.Paths([]inputs.File{{Path: input, Relative: filepath.Base(input)}}, suffix)
	if err != nil {
		return err
	}
	output := outputs[0] // empty for standard output
	program, err := driver.Load(ctx, input, o.NoRestore, stderr)
	if err != nil {
		return err
	}
	var existing, text string
	if output != "" {
		if err := driver.CheckOutput(output, (*model.Program)(program)); err != nil {
			return err
		}
		if existing, err = source.ReadText(host.OS{}, output); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot update %s: %s", output, source.Reason(err))
		}
	}
	var undeclared []string
	if values := placeholders(entryOf(program), all); bicep {
		text, err = asBicep(values, input, cmp.Or(output, input), existing)
	} else {
		text, undeclared, err = asJSON(values, existing)
	}
	if err != nil {
		return fmt.Errorf("cannot update %s: %w", output, err)
	}
	if output == "" {
		_, err = io.WriteString(stdout, text)
		return err
	}
	if err := atomicfile.WriteFile(output, []byte(text)); err != nil {
		return err
	}
	for _, name := range undeclared {
		fmt.Fprintf(stderr, "The template does not declare \"%s\". Its value is kept; rename or remove it before deploying.\n", cli.Line(name))
	}
	return nil
}
