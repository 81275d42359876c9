// Package driver carries out the commands that compile: it loads programs, prints what the compiler says about them,
// and writes what it makes of them.
package driver

import (
	"context"
	"io"

	"github.com/bicepx/bicepx/internal/inputs"
	"github.com/bicepx/bicepx/semantic"
)

// Load loads one file and prints its diagnostics. The error is cli.Failed if any of them is an error.
func Load(ctx context.Context, path string, noRestore bool, stderr io.Writer) (*semantic.Program, error) {
	var loaded *semantic.Program
	batch := Batch{NoRestore: noRestore, Stderr: stderr}
	err := batch.Run(ctx, []inputs.File{{Path: path}}, stderr, "", func(_ int, program *semantic.Program) error {
		loaded = program
		return nil
	})
	return loaded, err
}
