package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/explain"
	"github.com/bicepx/bicepx/internal/cli/inputs"
)

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "build [FILE|FOLDER]...",
		Short:             "Compile .bicep files to ARM templates",
		Example:           "  bicepx build main.bicep\n  bicepx build --pattern 'infra/**/main.bicep' --outdir out\n  bicepx build --check main.bicep",
		ValidArgsFunction: completeFiles("bicep"),
	}
	var to inputs.Destination
	batch := addBatchFlags(cmd)
	addDestinationFlags(cmd, &to)
	check := cmd.Flags().Bool("check", false, "write nothing, and fail if a template on disk is out of date")
	slim := cmd.Flags().Bool("slim", false, "leave out layout, descriptions and other metadata that ARM does not act on")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		run := batch(args)
		run.Slim = *slim
		return driver.Build(cmd.Context(), run, to, *check)
	}
	return cmd
}

func newLintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "lint [FILE|FOLDER]...",
		Short:             "Report the errors and warnings of .bicep and .bicepparam files",
		Example:           "  bicepx lint infra/\n  bicepx lint . --warnings-as-errors --diagnostics-format github",
		ValidArgsFunction: completeFiles("bicep", "bicepparam"),
	}
	batch := addBatchFlags(cmd)
	var fixes driver.Fixes
	cmd.Flags().BoolVar(&fixes.Safe, "fix", false, "first mend the findings whose fix never changes what is deployed")
	cmd.Flags().BoolVar(&fixes.Unsafe, "unsafe-fixes", false, "with --fix, also make the mends that may change it")
	var baselines driver.Baselines
	cmd.Flags().StringVar(&baselines.Write, "write-baseline", "", "record today's findings in this `file`")
	cmd.Flags().StringVar(&baselines.Read, "baseline", "", "report only the findings that this `file` does not hold")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return driver.Lint(cmd.Context(), batch(args), fixes, baselines)
	}
	return cmd
}

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain CODE",
		Short:   "Say what a diagnostic or linter rule means, and how to mend it",
		Example: "  bicepx explain BCP318\n  bicepx explain no-unused-params",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return explain.Codes(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error { return explain.Code(cmd.OutOrStdout(), args[0]) },
	}
}
