package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/cli/offline"
)

// addOfflineRun gives a command its files, the scope flags, and its work.
func addOfflineRun(cmd *cobra.Command, c *offline.Command, run func(context.Context) error) *cobra.Command {
	c.AddFlags(cmd.Flags())
	if cmd.Name() != "undo" {
		addExcludeFlag(cmd, &c.Exclude)
	}
	cmd.Args, cmd.ValidArgsFunction = cobra.MinimumNArgs(1), completeFiles("bicepparam", "bicep")
	completeChoices(cmd, "cloud", eval.Clouds()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.Args, c.Stdout, c.Stderr = args, cmd.OutOrStdout(), cmd.ErrOrStderr()
		return run(cmd.Context())
	}
	return cmd
}

func addAgainstFlag(cmd *cobra.Command, c *offline.Command) {
	cmd.Flags().StringVar(&c.Against, "against", "", "the `snapshot` to compare with (default: FILE.snapshot.json)")
}

func newSnapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot FILE|FOLDER...",
		Short: "Record what a deployment will write, or check it against the record",
		Long: "Evaluate a deployment offline and write the resources and outputs to FILE.snapshot.json. What only Azure knows\n" +
			"stays an expression, and secure values are masked. With --mode validate, print the differences and exit 1.\n" +
			"Each file of a folder takes the scope flags that you leave out from its snapshot.",
		Example: "  bicepx snapshot prod.bicepparam --subscription-id $SUB --resource-group app\n" +
			"  bicepx snapshot stages/ --mode validate",
	}
	var c offline.Command
	mode := cmd.Flags().String("mode", "overwrite", "overwrite or validate")
	cmd.Flags().BoolVar(&c.Undone, "undone", false, "forget the updates that have left the source, whose @onDestroy is carried out")
	completeChoices(cmd, "mode", "overwrite", "validate")
	return addOfflineRun(cmd, &c, func(ctx context.Context) error { return c.Snapshot(ctx, *mode) })
}

func newPlanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan FILE|FOLDER...",
		Short: "Show what has changed since a snapshot",
		Long: "Show, property by property, what a deployment changes since its snapshot, and which arms are live.\n" +
			"It compares sources and never asks Azure, so it sees no drift.",
		Example: "  bicepx plan prod.bicepparam --subscription-id $SUB --resource-group app --on-unmanage delete",
	}
	var c offline.Command
	var options offline.PlanOptions
	addAgainstFlag(cmd, &c)
	cmd.Flags().StringVar(&options.OnUnmanage, "on-unmanage", "", "what the stack does with resources that are no longer written: delete or detach")
	cmd.Flags().StringVar(&options.Format, "format", "text", "text, markdown or json")
	cmd.Flags().BoolVar(&options.DetailedExitCode, "detailed-exitcode", false, "exit 2 if anything changes")
	completeChoices(cmd, "on-unmanage", "delete", "detach")
	completeChoices(cmd, "format", "text", "markdown", "json")
	return addOfflineRun(cmd, &c, func(ctx context.Context) error { return c.Plan(ctx, options) })
}

func newUndoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo FILE",
		Short: "Print the template that carries out @onDestroy",
		Long: "Print the template that carries out @onDestroy for the updates, or single properties, that the snapshot has and\n" +
			"the source no longer has. Deploy it as a plain deployment, never as a stack, before you take the next snapshot.",
		Example: "  bicepx undo prod.bicepparam > undo.json",
	}
	var c offline.Command
	addAgainstFlag(cmd, &c)
	all := cmd.Flags().Bool("all", false, "undo every update of the snapshot, as before a teardown")
	accept := cmd.Flags().StringSlice("accept", nil, "let the template erase what is at this `path`, as @accept does")
	return addOfflineRun(cmd, &c, func(ctx context.Context) error { return c.Undo(ctx, *all, *accept) })
}
