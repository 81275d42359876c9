package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/publish"
)

func newRestoreCommand() *cobra.Command {
	var pattern string
	var force bool
	cmd := &cobra.Command{
		Use:     "restore [FILE|FOLDER]...",
		Short:   "Download the modules, template specs and extensions that files use into the module cache",
		Example: "  bicepx restore main.bicep\n  bicepx restore --force infra/",
		RunE: func(cmd *cobra.Command, args []string) error {
			return publish.Restore(cmd.Context(), args, pattern, force, cmd.ErrOrStderr())
		},
	}
	addPatternFlag(cmd, &pattern)
	cmd.Flags().BoolVar(&force, "force", false, "download what is in the cache too")
	return cmd
}
