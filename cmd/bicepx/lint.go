package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/driver"
)

func newLintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "lint [FILE|FOLDER]...",
		Short:             "Report the errors and warnings of .bicep and .bicepparam files",
		Example:           "  bicepx lint infra/\n  bicepx lint . --warnings-as-errors --diagnostics-format github",
		ValidArgsFunction: completeFiles("bicep", "bicepparam"),
	}
	batch := addBatchFlags(cmd)
	fix := cmd.Flags().Bool("fix", false, "first mend the findings that have a fix")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return driver.Lint(cmd.Context(), batch(args), *fix) }
	return cmd
}
