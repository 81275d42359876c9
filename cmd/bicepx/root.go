package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/version"
)

const exitInterrupted = 130

// commands lists every command. Each reads and writes through cmd.InOrStdin, OutOrStdout and ErrOrStderr, and returns
// an error to have it printed, or a cli.Exit once it has printed its own.
func commands() []*cobra.Command {
	return []*cobra.Command{
		// compiling
		newBuildCommand(),
		newLintCommand(),
		newCheckCommand(),
		newExplainCommand(),

		// source tools
		newFormatCommand(),
		newLowerCommand(),
		newLSPCommand(),
		newJSONRPCCommand(),
		newConsoleCommand(),
		newDocsCommand(),
		newGraphCommand(),
		newDecompileCommand(),

		// parameters
		newBuildParamsCommand(),
		newGenerateParamsCommand(),
		newDecompileParamsCommand(),

		// offline deployments
		newTestCommand(),
		newSnapshotCommand(),
		newPlanCommand(),
		newUndoCommand(),

		// registries and types
		newRestoreCommand(),
		newPublishCommand(),
		newTypesCommand(),

		// deploying
		newRequestCommand(),
		newTerraformCommand(),
	}
}

// run carries out a command line, the program's name included, and returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot(args[0])
	root.SetArgs(impliedCommand(args)[1:])
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "bicepx: interrupted")
		return exitInterrupted
	}
	if status, reported := errors.AsType[cli.Exit](err); reported {
		return int(status)
	}
	fmt.Fprintln(stderr, "bicepx:", cli.Lines(strings.TrimSpace(err.Error())))
	return 1
}

func newRoot(program string) *cobra.Command {
	root := &cobra.Command{
		Use:           "bicepx",
		Short:         "Compile Bicep, with new-or-existing resources, to ARM templates",
		Example:       "  bicepx build main.bicep\n  bicepx lint infra/",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	release := fmt.Sprintf("bicepx %s (Bicep %s)", version.Bicepx, version.Language)
	// The Azure CLI and PowerShell run a program named bicep, and take the first number that it prints for its version.
	// PSRule takes the last word but one.
	if name := filepath.Base(program); strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), "bicep") {
		root.Use = "bicep"
		release = fmt.Sprintf("Bicep CLI version %s (bicepx-%s)", version.Language, version.Bicepx)
	}
	version.StandIn(root.Use == "bicep")
	// Cobra's own flag would need a text template, which keeps the linker from dropping unused methods.
	showVersion := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*showVersion {
			return cmd.Help()
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), release)
		return err
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	for _, cmd := range commands() {
		addConfigFlag(cmd)
		showUsageOnMiscount(cmd)
		root.AddCommand(cmd)
	}
	root.AddCommand(missingCommands()...)
	return root
}
