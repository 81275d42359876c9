package lower_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// deployExample builds an example, which must have no diagnostics, and deploys it.
func deployExample(t *testing.T, name, parameters, before string) outcome {
	t.Helper()
	files := map[string]string{}
	entries, err := os.ReadDir(filepath.Join("../../../examples", name))
	require.NoError(t, err)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join("../../../examples", name, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(data)
	}
	assert.Empty(t, load(t, files["main.bicep"], files, false).Diagnostics())
	expand := strings.NewReplacer("$HUB", hub)
	got := evaluator(t, []job{{compile(t, files["main.bicep"], files, false), object(t, expand.Replace(parameters)), object(t, expand.Replace(before))}})[0]
	require.Empty(t, got.failure)
	return got
}

// typesWritten returns the group and the last type segment of each write.
func typesWritten(got outcome) (written []string) {
	for _, id := range slices.Sorted(maps.Keys(lastWrites(got.writes))) {
		parts := strings.Split(id, "/")
		written = append(written, parts[4]+" "+parts[len(parts)-2])
	}
	return written
}

func TestExampleMachine(t *testing.T) {
	const computed = `"$readOnly": {
		"Microsoft.Storage/storageAccounts": {"properties": {"primaryEndpoints": {"blob": "new"}}},
		"Microsoft.KeyVault/vaults": {"properties": {"vaultUri": "new"}},
		"Microsoft.Compute/virtualMachines": {"identity": {"principalId": "machine"}}}`
	fresh := deployExample(t, "vm", `{"name": "web", "sshKey": "key"}`, "{"+computed+"}")
	assert.ElementsMatch(t, []string{"rg storageaccounts", "rg virtualnetworks", "rg subnets", "rg vaults", "rg networkinterfaces", "rg virtualmachines", "rg roleassignments"}, typesWritten(fresh))

	shared := deployExample(t, "vm", `{"name": "web", "sshKey": "key",
		"storageId": "$HUB/providers/Microsoft.Storage/storageAccounts/s",
		"subnetId": "$HUB/providers/Microsoft.Network/virtualNetworks/n/subnets/s",
		"vaultId": "$HUB/providers/Microsoft.KeyVault/vaults/v"}`, "{"+computed+`, "$HUB": {},
		"$HUB/providers/Microsoft.Storage/storageAccounts/s": {"properties": {"primaryEndpoints": {"blob": "old"}}},
		"$HUB/providers/Microsoft.KeyVault/vaults/v": {"properties": {"vaultUri": "old"}}}`)
	assert.ElementsMatch(t, []string{"rg networkinterfaces", "rg virtualmachines", "hub roleassignments"}, typesWritten(shared))
	assert.Equal(t, "old", ojson.StringAt(shared.outputs, "vaultUri"))
}

func TestExampleFirstDeployment(t *testing.T) {
	for first, want := range map[string]bool{"true": true, "false": false} {
		got := deployExample(t, "first-deployment", `{"firstDeployment": `+first+`, "name": "web", "nicId": "nic", "sshKey": "key"}`, "{}")
		require.Len(t, got.writes, 1)
		assert.Equal(t, want, ojson.At(got.writes[0].Value, "properties", "osProfile", "customData") != nil)
	}
}

func TestExampleRouteTable(t *testing.T) {
	got := deployExample(t, "route-table", `{"subnetId": "$HUB/providers/Microsoft.Network/virtualNetworks/n/subnets/s", "firewallAddress": "10.0.0.4"}`,
		`{"$HUB": {}, "$HUB/providers/Microsoft.Network/virtualNetworks/n/subnets/s": {"properties": {"addressPrefix": "10.0.1.0/24"}}}`)
	require.Len(t, got.writes, 2)
	assert.JSONEq(t, `{"properties": {"addressPrefix": "10.0.1.0/24", "routeTable": {"id": "`+got.writes[0].Key+`"}}}`, ojson.Marshal(got.writes[1].Value))
}

func TestExampleSubscription(t *testing.T) {
	const before = `{"$HUB": {"location": "eastus"}, "$readOnly": ` + computed + "}"
	assert.Equal(t, []string{"web resourcegroups", "web userassignedidentities"}, typesWritten(deployExample(t, "subscription", `{"name": "web"}`, before)))
	assert.Equal(t, []string{"hub userassignedidentities"}, typesWritten(deployExample(t, "subscription", `{"name": "web", "groupId": "$HUB"}`, before)))
}

func TestExampleHubAndSpoke(t *testing.T) {
	spokes := []string{"web resourcegroups", "web virtualnetworks", "web subnets", "web subnets", "web virtualnetworkpeerings",
		"data resourcegroups", "data virtualnetworks", "data subnets", "data virtualnetworkpeerings"}
	fresh := deployExample(t, "hub-and-spoke", "{}", "{}")
	assert.ElementsMatch(t, append([]string{"hub resourcegroups", "hub virtualnetworks", "hub virtualnetworkpeerings", "hub virtualnetworkpeerings"}, spokes...), typesWritten(fresh))

	joined := deployExample(t, "hub-and-spoke", `{"hubId": "$HUB/providers/Microsoft.Network/virtualNetworks/core"}`, `{"$HUB": {}}`)
	assert.ElementsMatch(t, append([]string{"hub virtualnetworkpeerings", "hub virtualnetworkpeerings"}, spokes...), typesWritten(joined))
	web := strings.TrimSuffix(hub, "hub") + "web/providers/Microsoft.Network/virtualNetworks/web"
	assert.Equal(t, web, ojson.StringAt(joined.writes.Get(hub+"/providers/Microsoft.Network/virtualNetworks/core/virtualNetworkPeerings/to-web"), "properties", "remoteVirtualNetwork", "id"))
	assert.Equal(t, "10.1.1.0/24", ojson.StringAt(joined.writes.Get(web+"/subnets/back"), "properties", "addressPrefix"))
	assert.Equal(t, "hub", ojson.StringAt(joined.outputs, "hubGroup"))
}
