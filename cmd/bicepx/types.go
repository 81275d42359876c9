package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/typesupdate"
)

func newTypesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "types",
		Short:   "Say which catalog of Azure's resource types is in use, and how new it is",
		Example: "  bicepx types\n  bicepx types update",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return typesupdate.Describe(cmd.OutOrStdout()) },
	}
	var from string
	update := &cobra.Command{
		Use:     "update",
		Short:   "Build a newer catalog, which later commands use",
		Long:    "Build a newer catalog in $BICEPX_CACHE, or else in your cache folder. Later commands use it.",
		Example: "  bicepx types update\n  bicepx types update --from bicep-types-az/generated",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := typesupdate.Update(cmd.Context(), from, cmd.ErrOrStderr()); err != nil {
				return err
			}
			return typesupdate.Describe(cmd.OutOrStdout())
		},
	}
	update.Flags().StringVar(&from, "from", typesupdate.DefaultSource, "`path or URL` of a folder, .tar.gz or .zip of types.json files")
	cmd.AddCommand(update)
	return cmd
}
