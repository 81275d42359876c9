// Package driver carries out the commands that compile: it loads programs, prints what the compiler says about them,
// and writes what it makes of them.
package driver

import (
	"context"
	"io"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/report"
	"github.com/bicepx/bicepx/semantic"
)

// Load loads one file and prints its diagnostics. The error is cli.Failed if any of them is an error.
func Load(ctx context.Context, path string, noRestore bool, stderr io.Writer) (*semantic.Program, error) {
	program, err := semantic.Load(ctx, path, semantic.Options{NoRestore: noRestore})
	if err != nil {
		return nil, err
	}
	reporter := report.New(stderr, report.Text)
	reporter.Add(program.Diagnostics())
	if err := reporter.Close(); err != nil {
		return nil, err
	}
	if program.HasErrors() {
		return nil, cli.Failed
	}
	return program, nil
}
