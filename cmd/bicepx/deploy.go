package main

import (
	"github.com/spf13/cobra"

	"github.com/bicepx/bicepx/internal/deploy/request"
)

func newRequestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "request FILE.bicepparam --name NAME",
		Short: "Print the REST request that deploys a file, as a deployment or a stack",
		Long: "Print the method, the URL from the ARM endpoint, and the body of the request that deploys a file. Nothing is\n" +
			"sent. The body holds the values of secure parameters, unless they are Key Vault references.",
		Example: "  bicepx request prod.bicepparam --name app --subscription-id $SUB --resource-group app\n" +
			"  bicepx request prod.bicepparam --name app --subscription-id $SUB --location westeurope --stack --body",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles("bicepparam", "bicep"),
	}
	var options request.Options
	options.AddFlags(cmd.Flags())
	bodyOnly := cmd.Flags().Bool("body", false, "print the body alone")
	completeChoices(cmd, "mode", "Incremental", "Complete")
	completeChoices(cmd, "action-on-unmanage", "detachAll", "deleteResources", "deleteAll")
	completeChoices(cmd, "deny-settings-mode", "none", "denyDelete", "denyWriteAndDelete")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.File = args[0]
		return options.Print(cmd.Context(), *bodyOnly, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	return cmd
}

func newTerraformCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "terraform",
		Short: "Serve a compiled file to Terraform, as an external data source",
		Long: "Serve a compiled file to Terraform's external data source.\n\n" +
			"The query has file, parameters (a JSON object of values), allow_secure_values, and the flags of request\n" +
			"with underscores. The result has template and parameters, with a name also type, parent_id and body,\n" +
			"and for a stack delete_query_parameters.",
		Example: `  echo '{"file": "prod.bicepparam"}' | bicepx terraform`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return request.Terraform(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
}
