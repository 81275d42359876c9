package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
)

func addDestinationFlags(cmd *cobra.Command, to *inputs.Destination) {
	flags := cmd.Flags()
	flags.BoolVar(&to.Stdout, "stdout", false, "print the result instead of writing a file")
	flags.StringVar(&to.OutDir, "outdir", "", "write into this `folder`")
	flags.StringVar(&to.OutFile, "outfile", "", "write to this `file`")
}

func addPatternFlag(cmd *cobra.Command, pattern *string) {
	cmd.Flags().StringVar(pattern, "pattern", "", "take the files that match this `glob`, such as 'infra/**/*.bicep'")
}

func addExcludeFlag(cmd *cobra.Command, globs *[]string) {
	cmd.Flags().StringArrayVar(globs, "exclude", nil, "leave out the files and folders that match this `glob`; may be repeated")
}

func addNoRestoreFlag(cmd *cobra.Command, noRestore *bool) {
	cmd.Flags().BoolVar(noRestore, "no-restore", false, "use only the modules that are in the cache already")
}

// addConfigFlag gives --config to a command that reads Bicep.
func addConfigFlag(cmd *cobra.Command) {
	compiles := cmd.Flags().Lookup("no-restore") != nil
	if !compiles && cmd.Name() != "format" && cmd.Name() != "restore" && cmd.Name() != "console" {
		return
	}
	path := cmd.Flags().String("config", "", "use this `file` in place of every bicepconfig.json")
	cmd.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("config") {
			return nil
		}
		ctx, err := driver.WithConfig(cmd.Context(), *path)
		if err == nil {
			cmd.SetContext(ctx)
		}
		return err
	}
}

// showUsageOnMiscount says what a command takes, where cobra would only count its arguments.
func showUsageOnMiscount(cmd *cobra.Command) {
	if count := cmd.Args; count != nil && strings.Contains(cmd.Use, " ") {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			switch {
			case count(cmd, args) == nil:
				return nil
			case len(args) == 0:
				return fmt.Errorf("an argument is missing; run it as %s", cmd.UseLine())
			}
			return fmt.Errorf("there are too many arguments; run it as %s", cmd.UseLine())
		}
	}
}

// addBatchFlags adds the flags of a command that compiles many files. The function returned completes them.
func addBatchFlags(cmd *cobra.Command) func(args []string) driver.Batch {
	var batch driver.Batch
	addPatternFlag(cmd, &batch.Pattern)
	addExcludeFlag(cmd, &batch.Exclude)
	addNoRestoreFlag(cmd, &batch.NoRestore)
	cmd.Flags().Var(&batch.Format, "diagnostics-format", "default, sarif, or github for annotations")
	cmd.Flags().BoolVar(&batch.WarningsAsErrors, "warnings-as-errors", false, "fail on a warning too")
	completeChoices(cmd, "diagnostics-format", "default", "sarif", "github")
	return func(args []string) driver.Batch {
		batch.Args, batch.Stdout, batch.Stderr = args, cmd.OutOrStdout(), cmd.ErrOrStderr()
		return batch
	}
}

func completeChoices(cmd *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}
