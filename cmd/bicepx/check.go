package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/checking"
	"github.com/bicepx/bicepx/internal/cli/driver"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "check [FILE|FOLDER]...",
		Short:             "Find the parameters for which a deployment fails, in every combination of its conditions",
		Example:           "  bicepx check main.bicep\n  bicepx check infra/ --format github",
		ValidArgsFunction: completeFiles("bicep"),
	}
	var batch driver.Batch
	addPatternFlag(cmd, &batch.Pattern)
	addExcludeFlag(cmd, &batch.Exclude)
	addNoRestoreFlag(cmd, &batch.NoRestore)
	format := cmd.Flags().String("format", "text", "text, json, sarif, or github for annotations")
	completeChoices(cmd, "format", checking.Formats()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		batch.Args, batch.Stdout, batch.Stderr = args, cmd.OutOrStdout(), cmd.ErrOrStderr()
		return checking.Run(cmd.Context(), batch, *format)
	}
	return cmd
}
