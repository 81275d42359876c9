package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("use-recent-az-powershell-version", diag.Warning,
		"Azure PowerShell {version} runs on an image that no longer gets security updates.", "Use {minimum} or later."),
	resource: func(p *pass, arm *model.Arm) {
		if !isOfType(arm, "Microsoft.Resources/deploymentScripts") || !strings.EqualFold(literalAt(arm.Body, "kind"), "AzurePowerShell") {
			return
		}
		version, minimum := literalAt(arm.Body, "properties", "azPowerShellVersion"), config.Option(p.Config, p.rule.Code, "minimumVersion", "15.0")
		if numbers := versionNumbers(version); numbers != nil && slices.Compare(numbers, versionNumbers(minimum)) < 0 {
			p.report(arm.Owner.Decl.Span(), version, minimum)
		}
	},
})

// versionNumbers returns the four numbers of a version such as 9.7, or nil.
func versionNumbers(version string) []int {
	parts := strings.Split(version, ".")
	if len(parts) < 2 || len(parts) > 4 {
		return nil
	}
	numbers := make([]int, 4)
	for i, part := range parts {
		var err error
		if numbers[i], err = strconv.Atoi(part); err != nil {
			return nil
		}
	}
	return numbers
}
