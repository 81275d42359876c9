package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/inputs"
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

func addNoRestoreFlag(cmd *cobra.Command, noRestore *bool) {
	cmd.Flags().BoolVar(noRestore, "no-restore", false, "use only the modules that are in the cache already")
}
