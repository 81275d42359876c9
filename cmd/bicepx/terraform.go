package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/deploy/request"
)

func newTerraformCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "terraform",
		Short: "Serve a compiled file to Terraform, as an external data source",
		Long: "Serve a compiled file to Terraform's external data source.\n\n" +
			"The query has file, allow_secure_values, and the flags of request with underscores. The result has template\n" +
			"and parameters, and with a name also type, parent_id and body.",
		Example: `  echo '{"file": "prod.bicepparam"}' | bicepx terraform`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return request.Terraform(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
}
