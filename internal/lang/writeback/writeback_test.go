package writeback

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func declared(name, version string) *types.Resource {
	resource := *catalog.Embedded().Resource(types.ResourceName{Type: name, Version: version})
	resource.Published = resource.Body
	return &resource
}

func TestSurvey(t *testing.T) {
	for subject, want := range map[string]string{
		"Microsoft.Storage/storageAccounts 2023-01-01":                  "",
		"Microsoft.KeyVault/vaults 2023-07-01":                          "",
		"Microsoft.Sql/servers 2021-11-01":                              "properties.administratorLoginPassword!",
		"Microsoft.Compute/virtualMachines 2024-11-01":                  "properties.osProfile.adminPassword placement!",
		"Microsoft.App/containerApps 2024-03-01":                        "listSecrets:properties.configuration.secrets properties.configuration.secrets.value",
		"Microsoft.Web/sites/config 2023-12-01 appsettings":             "list:properties",
		"Microsoft.ServiceFabricMesh/secrets/values 2018-09-01-preview": "properties.value!",
		"Microsoft.Web/sites/config 2023-12-01 logs":                    "",
	} {
		words := append(strings.Fields(subject), "")
		found := Survey(declared(words[0], words[1]), words[2])
		var got []string
		for _, fetch := range found.Fetches {
			got = append(got, fetch.Action+":"+fetch.Into.String())
		}
		for _, gap := range found.Gaps {
			got = append(got, gap.Path.String()+map[bool]string{true: "!"}[gap.Certain])
		}
		assert.Equal(t, want, strings.Join(got, " "), subject)
	}
}

func TestTheManualCountsEveryType(t *testing.T) {
	const safe, fetches, checks, asks = 0, 1, 2, 3
	var counts [4]int
	azure := catalog.Embedded()
	for _, name := range azure.Types() {
		versions := azure.Versions(name)
		resource, worst := declared(name, versions[len(versions)-1]), safe
		if resource.ReadOnly || resource.WriteOnly {
			continue
		}
		for _, form := range formNames(resource) {
			found := Survey(resource, form)
			if len(found.Fetches) > 0 {
				worst = max(worst, fetches)
			}
			for _, gap := range found.Gaps {
				switch {
				case slices.ContainsFunc(found.Fetches, func(f Fetch) bool { return f.Fills(gap) }):
				case gap.Certain:
					worst = asks
				default:
					worst = max(worst, checks)
				}
			}
		}
		counts[worst]++
	}
	manual, err := os.ReadFile("../../../docs/language.md")
	require.NoError(t, err)
	row := fmt.Sprintf("| %d | %d | %d | %d | %d |", counts[safe]+counts[fetches]+counts[checks]+counts[asks], counts[safe], counts[fetches], counts[asks], counts[checks])
	assert.Contains(t, string(manual), row)
}
