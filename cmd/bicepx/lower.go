package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/export"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func newLowerCommand() *cobra.Command {
	var outdir string
	var noRestore bool
	cmd := &cobra.Command{
		Use:   "lower FILE --outdir DIR",
		Short: "Write a file as plain Bicep, without arms or update",
		Long: "Write a file as plain, formatted Bicep that Microsoft's compiler builds, with its comments and every local\n" +
			"file that it needs. Building the result gives the same deployment as building the source.",
		Example: "  bicepx lower main.bicep --outdir plain",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			program, err := driver.Load(cmd.Context(), args[0], noRestore, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			return export.Write((*model.Program)(program), outdir)
		},
	}
	cmd.Flags().StringVar(&outdir, "outdir", "", "the folder to write into")
	_ = cmd.MarkFlagRequired("outdir") // it fails only for a flag that does not exist
	addNoRestoreFlag(cmd, &noRestore)
	return cmd
}
