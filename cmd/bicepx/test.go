package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/tests"
)

func newTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "test [FILE|FOLDER]...",
		Short:             "Run test and assert declarations, offline",
		Example:           "  bicepx test\n  bicepx test infra/ --coverage\n  bicepx test --run '^reuses' --format junit > tests.xml",
		ValidArgsFunction: completeFiles("bicep"),
	}
	var batch driver.Batch
	var options tests.Options
	addPatternFlag(cmd, &batch.Pattern)
	addExcludeFlag(cmd, &batch.Exclude)
	addNoRestoreFlag(cmd, &batch.NoRestore)
	cmd.Flags().StringVar(&options.Run, "run", "", "run only the tests and assertions whose names match a regular `expression`")
	cmd.Flags().StringVar(&options.Format, "format", "text", "text, junit, or github for annotations")
	cmd.Flags().BoolVar(&options.Coverage, "coverage", false, "name each arm and condition that no test takes both ways")
	completeChoices(cmd, "format", tests.Formats()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		batch.Args, batch.Stdout, batch.Stderr = args, cmd.OutOrStdout(), cmd.ErrOrStderr()
		return tests.Run(cmd.Context(), batch, options)
	}
	return cmd
}
