package driver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// Build writes the template of each selected file. With check it writes nothing, and fails if a file on disk is stale.
func Build(ctx context.Context, batch Batch, to inputs.Destination, check bool) error {
	if check && to.Stdout {
		return errors.New("--check compares files, so it cannot go with --stdout")
	}
	files, err := batch.Select(".bicep")
	if err != nil {
		return err
	}
	outputs, err := to.Paths(files, ".json")
	if err != nil {
		return err
	}
	verb := "built"
	if check {
		verb = "up to date"
	}
	write := emit.Template
	if batch.Slim {
		write = writeSlim
	}
	batch.Outputs = &Outputs{}
	return batch.Run(ctx, files, batch.Stderr, verb, func(i int, program *semantic.Program) error {
		switch {
		case to.Stdout:
			if err := write(batch.Stdout, program); err != nil {
				return fmt.Errorf("cannot print the template: %s", source.Reason(err))
			}
			return nil
		case check:
			return checkTemplate(outputs[i], program, write)
		}
		return batch.Outputs.Save(outputs[i], program, write)
	})
}

// TemplateOf returns the template that a Bicep file without errors compiles to, or that a JSON file holds.
func TemplateOf(file *model.File) (string, error) {
	if file.Tree == nil {
		return file.Document.Indented(), nil
	}
	var text strings.Builder
	err := emit.Template(&text, (*semantic.Program)(model.NewProgram(file)))
	return text.String(), err
}
