package snapshot

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// unmarkedSecrets returns the paths of the properties whose purpose is to hold a secret, but which Azure's types do not
// mark as one. A * stands for each item of an array.
func unmarkedSecrets(resourceType string) []string {
	switch strings.ToLower(resourceType) {
	case "microsoft.keyvault/vaults/secrets":
		return []string{"properties.value"}
	case "microsoft.compute/virtualmachinescalesets":
		return []string{"properties.virtualMachineProfile.extensionProfile.extensions.*.properties.protectedSettings"}
	case "microsoft.resources/deploymentscripts":
		return []string{"properties.environmentVariables.*.secureValue"}
	case "microsoft.containerinstance/containergroups":
		return []string{
			"properties.containers.*.properties.environmentVariables.*.secureValue",
			"properties.initContainers.*.properties.environmentVariables.*.secureValue",
		}
	}
	// The extensions of machines and clusters have these, under many providers.
	return []string{"properties.protectedSettings", "properties.configurationProtectedSettings"}
}

// holding returns a type that has inner at a path.
func holding(inner types.Type, path ...string) types.Type {
	for _, step := range slices.Backward(path) {
		if step == "*" {
			inner = &types.Array{Item: inner}
		} else {
			inner = &types.Object{Properties: []types.Property{{Name: step, Type: inner}}}
		}
	}
	return inner
}
