package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/driver"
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
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return driver.Build(cmd.Context(), batch(args), to, *check)
	}
	return cmd
}
