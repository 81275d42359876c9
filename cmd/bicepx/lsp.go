package main

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/editor/lsp"
	"github.com/bicepx/bicepx/semantic"
)

// impliedCommand adds lsp to the command line of a program named bicep-langserver, which is what Helix looks for.
func impliedCommand(args []string) []string {
	if name := filepath.Base(args[0]); strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), "bicep-langserver") {
		return slices.Concat(args[:1], []string{"lsp"}, args[1:])
	}
	return args
}

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "lsp",
		Short:   "Serve an editor with the Language Server Protocol, on standard input and output",
		Example: "  bicepx lsp",
		Args:    cobra.NoArgs,
	}
	var options semantic.Options
	addNoRestoreFlag(cmd, &options.NoRestore)
	cmd.Flags().Bool("stdio", true, "does nothing; some editors pass it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		runtime.GC() // ends the delay of the first collection, which is for short runs
		return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options)
	}
	return cmd
}
