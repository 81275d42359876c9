package main

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/console"
	"github.com/bicepx/bicepx/internal/cli/docs"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/jsonrpc"
	"github.com/bicepx/bicepx/internal/cli/overview"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func newGraphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "graph FILE",
		Short:             "Draw the resources and modules of a file, with an arrow to what each needs",
		Example:           "  bicepx graph main.bicep\n  bicepx graph main.bicep --format dot | dot -Tsvg > main.svg",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles("bicep"),
	}
	batch := driver.Batch{OnlyErrors: true}
	addNoRestoreFlag(cmd, &batch.NoRestore)
	format := cmd.Flags().String("format", "mermaid", "mermaid, dot or json")
	completeChoices(cmd, "format", "mermaid", "dot", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		draw, err := overview.Drawer(*format)
		if err != nil {
			return err
		}
		if !strings.EqualFold(filepath.Ext(args[0]), ".bicep") {
			return fmt.Errorf("%s is not a .bicep file", args[0])
		}
		batch.Stderr = cmd.ErrOrStderr()
		program, err := batch.Load(cmd.Context(), args[0])
		if err == nil {
			_, err = io.WriteString(cmd.OutOrStdout(), draw(overview.GraphOf((*model.Program)(program).Entry())))
		}
		return err
	}
	return cmd
}

func newDocsCommand() *cobra.Command {
	const example = "  bicepx docs generate main.bicep\n  bicepx docs generate --pattern 'modules/**/main.bicep' --outdir site"
	generate := &cobra.Command{
		Use:               "generate [FILE|FOLDER]...",
		Short:             "Write a README.md beside each module, with its resources, parameters and outputs",
		Example:           example,
		ValidArgsFunction: completeFiles("bicep"),
	}
	var to inputs.Destination
	batch := addBatchFlags(generate)
	addDestinationFlags(generate, &to)
	addConfigFlag(generate)
	for _, name := range [...]string{"custom-template-value", "custom-template-value-file-path"} {
		generate.Flags().StringArray(name, nil, "does nothing, since the built-in page has no place for such values")
	}
	generate.RunE = func(cmd *cobra.Command, args []string) error { return docs.Generate(cmd.Context(), batch(args), to) }
	cmd := &cobra.Command{
		Use: "docs", Short: "Document modules", Example: example, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(generate)
	return cmd
}

func newConsoleCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "console",
		Short:   "Try out expressions, variables and functions",
		Example: "  bicepx console\n  echo \"cidrSubnet('10.0.0.0/16', 24, 3)\" | bicepx console",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return console.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
}

func newJSONRPCCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "jsonrpc",
		Short:   "Answer a tool's JSON-RPC requests, as Microsoft's bicep does",
		Example: "  bicepx jsonrpc --stdio",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	pipe := flags.String("pipe", "", "connect to the client's pipe of this `name`")
	port := flags.Uint16("socket", 0, "connect to the client at this TCP `port` of loopback")
	flags.Bool("stdio", false, "use standard input and output, which is the default")
	cmd.MarkFlagsMutuallyExclusive("pipe", "socket", "stdio")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		runtime.GC() // ends the delay of the first collection, which is for short runs
		var client io.ReadWriteCloser
		switch {
		case flags.Changed("pipe"):
			client, err = jsonrpc.DialPipe(cmd.Context(), *pipe)
		case flags.Changed("socket"):
			client, err = jsonrpc.DialSocket(cmd.Context(), *port)
		default:
			return jsonrpc.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		}
		if err != nil {
			return fmt.Errorf("cannot connect to the client, which must listen first: %w", err)
		}
		defer client.Close()
		return jsonrpc.Serve(cmd.Context(), client, client)
	}
	return cmd
}
