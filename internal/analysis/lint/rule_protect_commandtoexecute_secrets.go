package lint

import (
	"cmp"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("protect-commandtoexecute-secrets", diag.Warning,
		"An extension's settings are not encrypted, and this command holds {secret}.", "Move commandToExecute into protectedSettings."),
	resource: func(p *pass, arm *model.Arm) {
		command := propertyAt(arm.Body, "properties", "settings", "commandToExecute")
		if command == nil || !strings.HasSuffix(strings.ToLower(azureType(arm.Owner)), "/extensions") {
			return
		}
		switch strings.ToLower(literalAt(arm.Body, "properties", "publisher") + "/" + literalAt(arm.Body, "properties", "type")) {
		case "microsoft.azure.extensions/customscript", "microsoft.compute/customscriptextension", "microsoft.ostcextensions/customscriptforlinux":
			secret := ""
			p.findSecrets(command.Value, func(_ ast.Node, what string) { secret = cmp.Or(secret, what) })
			if secret != "" {
				p.report(command.Key.Span(), secret)
			}
		}
	},
})
