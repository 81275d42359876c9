package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
)

func newBuildParamsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build-params [FILE|FOLDER]...",
		Short: "Compile .bicepparam files to ARM parameters files",
		Long: "Compile .bicepparam files to ARM parameters files.\n\n" +
			"With --stdout, one line of JSON holds the parameters and the template. For a single file, the JSON object in\n" +
			"BICEP_PARAMETERS_OVERRIDES replaces or adds values.",
		Example:           "  bicepx build-params prod.bicepparam --outfile prod.parameters.json",
		ValidArgsFunction: completeFiles("bicepparam"),
	}
	var to inputs.Destination
	batch := addBatchFlags(cmd)
	addDestinationFlags(cmd, &to)
	bicepFile := cmd.Flags().String("bicep-file", "", "fail unless the using declaration names this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return paramsfile.BuildAll(cmd.Context(), batch(args), to, *bicepFile)
	}
	return cmd
}

func newGenerateParamsCommand() *cobra.Command {
	var options paramsfile.GenerateOptions
	cmd := &cobra.Command{
		Use:               "generate-params FILE",
		Short:             "Write a parameters file with placeholders, or add to an existing one",
		Example:           "  bicepx generate-params main.bicep --output-format bicepparam",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles("bicep"),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.File = args[0]
			return options.Run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	addDestinationFlags(cmd, &options.To)
	addNoRestoreFlag(cmd, &options.NoRestore)
	cmd.Flags().StringVar(&options.Format, "output-format", "json", "write this `format`: json or bicepparam")
	cmd.Flags().StringVar(&options.Include, "include-params", "requiredonly", "`which` parameters to write: requiredonly or all")
	completeChoices(cmd, "output-format", "json", "bicepparam")
	completeChoices(cmd, "include-params", "requiredonly", "all")
	return cmd
}
