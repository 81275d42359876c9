package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/cli/publish"
)

func newRestoreCommand() *cobra.Command {
	var pattern string
	var exclude []string
	var force bool
	cmd := &cobra.Command{
		Use:     "restore [FILE|FOLDER]...",
		Short:   "Download the modules, template specs and extensions that files use into the module cache",
		Example: "  bicepx restore main.bicep\n  bicepx restore --force infra/",
		RunE: func(cmd *cobra.Command, args []string) error {
			return publish.Restore(cmd.Context(), args, pattern, exclude, force, cmd.ErrOrStderr())
		},
	}
	addPatternFlag(cmd, &pattern)
	addExcludeFlag(cmd, &exclude)
	cmd.Flags().BoolVar(&force, "force", false, "download what is in the cache too")
	return cmd
}

func newPublishCommand() *cobra.Command {
	var options publish.Options
	cmd := &cobra.Command{
		Use:     "publish FILE --target br:REGISTRY/PATH:TAG",
		Short:   "Compile a module and upload it to a registry",
		Example: "  bicepx publish storage.bicep --target br:example.azurecr.io/bicep/storage:1.0",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return publish.Publish(cmd.Context(), args[0], options, cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Target, "target", "", "the `reference` to publish it under")
	flags.StringVar(&options.DocumentationURI, "documentation-uri", "", "the `URL` of its documentation")
	flags.BoolVar(&options.Force, "force", false, "replace a module that has this tag already")
	flags.BoolVar(&options.WithSource, "with-source", false, "publish its source files too")
	addNoRestoreFlag(cmd, &options.NoRestore)
	cobra.CheckErr(cmd.MarkFlagRequired("target"))
	return cmd
}
