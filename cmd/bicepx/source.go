package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/export"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func newFormatCommand() *cobra.Command {
	var (
		run          driver.Format
		indentSize   int
		finalNewline bool
	)
	cmd := &cobra.Command{
		Use:   "format [FILE|FOLDER]...",
		Short: "Lay out .bicep and .bicepparam files",
		Long: "Lay out .bicep and .bicepparam files in place. The flags override \"formatting\" in bicepconfig.json.\n" +
			"A file with syntax errors is reported and left as it is.",
		Example: "  bicepx format main.bicep\n  bicepx format --check infra/",
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("indent-size") {
				run.IndentSize = &indentSize
			}
			if cmd.Flags().Changed("insert-final-newline") {
				// Microsoft's bicep also takes the flag's value as a word of its own.
				finalNewline = finalNewline && !slices.ContainsFunc(args, isFalse)
				args = slices.DeleteFunc(args, func(arg string) bool { return isFalse(arg) || strings.EqualFold(arg, "true") })
				run.InsertFinalNewline = &finalNewline
			}
			run.Args = args
			return run.Run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	addDestinationFlags(cmd, &run.To)
	addPatternFlag(cmd, &run.Pattern)
	addExcludeFlag(cmd, &run.Exclude)
	flags := cmd.Flags()
	flags.BoolVar(&run.Check, "check", false, "write nothing; print a diff and exit with 1 if a file is not formatted")
	flags.StringVar(&run.NewlineKind, "newline-kind", "", "end lines with this `kind`: LF, CRLF or CR")
	flags.StringVar(&run.IndentKind, "indent-kind", "", "indent with this `kind`: Space or Tab")
	flags.IntVar(&indentSize, "indent-size", 0, "indent by this `number` of spaces")
	flags.BoolVar(&finalNewline, "insert-final-newline", false, "end the last line too")
	return cmd
}

func isFalse(arg string) bool { return strings.EqualFold(arg, "false") }

func newLowerCommand() *cobra.Command {
	var outdir string
	var noRestore bool
	cmd := &cobra.Command{
		Use:   "lower FILE --outdir DIR",
		Short: "Write a file as plain Bicep, without the additions of bicepx",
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
