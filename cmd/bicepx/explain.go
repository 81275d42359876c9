package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/explain"
)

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
