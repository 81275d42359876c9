package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Clouds are the names of those that environment() can describe.
func Clouds() []string { return []string{"AzureCloud", "AzureUSGovernment", "AzureChinaCloud"} }

// CloudNamed returns the cloud that a name spells, in any letter case.
func CloudNamed(name string) (string, error) {
	for _, cloud := range Clouds() {
		if strings.EqualFold(name, cloud) {
			return cloud, nil
		}
	}
	return "", fmt.Errorf("the cloud is one of %s, not %q", strings.Join(Clouds(), ", "), name)
}

// endpoint is a property of environment(), with its value in each of the Clouds. One that Azure does not publish is empty.
type endpoint struct {
	key    string
	values [3]string
}

const imageAliases = "https://raw.githubusercontent.com/Azure/azure-rest-api-specs/master/arm-compute/quickstart-templates/aliases.json"

// environment has the public cloud from the documentation of the function. The others are from ARM's list of endpoints,
// with a dot before the suffixes that have one there and in az cloud show.
func (r *run) environment(name string) ojson.Value {
	cloud, call := slices.Index(Clouds(), r.Environment), symbol(name)
	if cloud < 0 {
		return call
	}
	members := func(of *Unknown, endpoints ...endpoint) (o ojson.Object) {
		for _, e := range endpoints {
			if e.values[cloud] == "" {
				o = append(o, unknownMembers(of, e.key)...)
			} else {
				o = append(o, ojson.Text(e.key, e.values[cloud]))
			}
		}
		return o
	}
	manager := [3]string{"https://management.azure.com/", "https://management.usgovcloudapi.net", "https://management.chinacloudapi.cn"}
	core := [3]string{"https://management.core.windows.net/", "https://management.core.usgovcloudapi.net", "https://management.core.chinacloudapi.cn"}
	graph := [3]string{"https://graph.windows.net/", "https://graph.windows.net", "https://graph.chinacloudapi.cn"}
	login := [3]string{"https://login.microsoftonline.com/", "https://login.microsoftonline.us", "https://login.chinacloudapi.cn"}
	return members(call,
		endpoint{"name", [3]string(Clouds())},
		endpoint{"gallery", [3]string{"https://gallery.azure.com/", "https://gallery.usgovcloudapi.net", "https://gallery.chinacloudapi.cn"}},
		endpoint{"graph", graph},
		endpoint{"portal", [3]string{"https://portal.azure.com", "https://portal.azure.us", "https://portal.azure.cn"}},
		endpoint{"graphAudience", graph},
		endpoint{"activeDirectoryDataLake", [3]string{"https://datalake.azure.net/"}},
		endpoint{"batch", [3]string{"https://batch.core.windows.net/", "https://batch.core.usgovcloudapi.net", "https://batch.chinacloudapi.cn"}},
		endpoint{"media", [3]string{"https://rest.media.azure.net", "https://rest.media.usgovcloudapi.net", "https://rest.media.chinacloudapi.cn"}},
		endpoint{"sqlManagement", [3]string{"https://management.core.windows.net:8443/", core[1] + ":8443", core[2] + ":8443"}},
		endpoint{"vmImageAliasDoc", [3]string{imageAliases, imageAliases, imageAliases}},
		endpoint{"resourceManager", manager},
	).With("authentication", ojson.Object{
		ojson.Text("loginEndpoint", login[cloud]), {Key: "audiences", Value: ojson.Strings([]string{core[cloud], manager[cloud]})},
		ojson.Text("tenant", "common"), ojson.Text("identityProvider", "AAD"),
	}).With("suffixes", members(property(call, "suffixes"),
		endpoint{"acrLoginServer", [3]string{".azurecr.io", ".azurecr.us", ".azurecr.cn"}},
		endpoint{"azureDatalakeAnalyticsCatalogAndJob", [3]string{"azuredatalakeanalytics.net"}},
		endpoint{"azureDatalakeStoreFileSystem", [3]string{"azuredatalakestore.net"}},
		endpoint{"azureFrontDoorEndpointSuffix", [3]string{"azurefd.net"}},
		endpoint{"keyvaultDns", [3]string{".vault.azure.net", ".vault.usgovcloudapi.net", ".vault.azure.cn"}},
		endpoint{"sqlServerHostname", [3]string{".database.windows.net", ".database.usgovcloudapi.net", ".database.chinacloudapi.cn"}},
		endpoint{"storage", [3]string{"core.windows.net", "core.usgovcloudapi.net", "core.chinacloudapi.cn"}},
	))
}
