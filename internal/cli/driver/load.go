// Package driver carries out the commands that compile: it loads programs, prints what the compiler says about them,
// and writes what it makes of them.
package driver

import (
	"context"
	"io"

	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/semantic"
)

// Load loads one file and prints its diagnostics. The error is cli.Failed if any of them is an error.
func Load(ctx context.Context, path string, noRestore bool, stderr io.Writer) (*semantic.Program, error) {
	return Batch{NoRestore: noRestore, Stderr: stderr}.Load(ctx, path)
}

// Load is the function Load, with the batch's options.
func (b Batch) Load(ctx context.Context, path string) (*semantic.Program, error) {
	var loaded *semantic.Program
	err := b.Run(ctx, []inputs.File{{Path: path}}, b.Stderr, "", func(_ int, program *semantic.Program) error {
		loaded = program
		return nil
	})
	return loaded, err
}
