package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/migrate"
)

func newDecompileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decompile FILE",
		Short: "Turn an ARM template into Bicep",
		Long: "Turn an ARM template into Bicep.\n\n" +
			"Nested templates become files under modules/. Where the Bicep differs from the template, it has a TODO comment,\n" +
			"and a warning says so.",
		Example: "  bicepx decompile azuredeploy.json --outfile infra/main.bicep",
	}
	job := addMigrateFlags(cmd)
	plain := cmd.Flags().Bool("plain", false, "write no arms, so that Microsoft's compiler reads the result")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return job(args).Template(cmd.Context(), *plain || cmd.Root().Name() == "bicep")
	}
	return cmd
}

func newDecompileParamsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "decompile-params FILE",
		Short:   "Turn an ARM parameters file into a .bicepparam file",
		Example: "  bicepx decompile-params prod.json --bicep-file main.bicep",
	}
	job := addMigrateFlags(cmd)
	bicepFile := cmd.Flags().String("bicep-file", "", "name this `file` in the using declaration")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return job(args).Parameters(*bicepFile) }
	return cmd
}

// addMigrateFlags adds what both commands take. The function returned completes it.
func addMigrateFlags(cmd *cobra.Command) func(args []string) migrate.Job {
	var job migrate.Job
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), completeFiles("json", "jsonc")
	addDestinationFlags(cmd, &job.To)
	cmd.Flags().BoolVar(&job.Force, "force", false, "replace files that are there already")
	return func(args []string) migrate.Job {
		job.File, job.Stdout, job.Stderr = args[0], cmd.OutOrStdout(), cmd.ErrOrStderr()
		return job
	}
}
