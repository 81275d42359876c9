package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// missingCommands are those of Microsoft's bicep that bicepx lacks. They say so, since a tool may be the one asking.
func missingCommands() []*cobra.Command {
	var missing []*cobra.Command
	for _, name := range [...]string{
		"deploy", "local-deploy", "publish-extension",
		"teardown", "what-if",
	} {
		missing = append(missing, &cobra.Command{
			Use:                name,
			Hidden:             true,
			DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return fmt.Errorf("%s is a command of Microsoft's bicep that bicepx does not have; run it with theirs", name)
			},
		})
	}
	return missing
}
