package plan

import (
	"slices"
	"strings"
)

// fact names some properties of some resource types. Both are lists with spaces between.
type fact struct{ types, properties string }

// stableProperties has the values that Azure gives a resource when it makes it, and then leaves alone.
var stableProperties = []fact{
	{"managedidentity/userassignedidentities", "principalId clientId tenantId"},
	{"keyvault/vaults", "vaultUri"},
	{"keyvault/vaults/secrets", "secretUri"},
	{"keyvault/vaults/keys", "keyUri"},
	{"storage/storageaccounts", "primaryEndpoints.blob primaryEndpoints.dfs primaryEndpoints.file primaryEndpoints.queue primaryEndpoints.table primaryEndpoints.web"},
	{"containerregistry/registries", "loginServer"},
	{"operationalinsights/workspaces", "customerId"},
	{"insights/components", "InstrumentationKey AppId"},
	{"sql/servers dbforpostgresql/flexibleservers dbformysql/flexibleservers", "fullyQualifiedDomainName"},
	{"documentdb/databaseaccounts", "documentEndpoint"},
	{"servicebus/namespaces eventhub/namespaces", "serviceBusEndpoint"},
	{"appconfiguration/configurationstores", "endpoint"},
	{"web/sites", "defaultHostName"},
}

// fixedProperties is a short list of what Azure documents as unchangeable.
var fixedProperties = []fact{
	{"compute/virtualmachines", "osProfile.customData osProfile.computerName osProfile.adminUsername storageProfile.imageReference availabilitySet"},
	{"compute/virtualmachinescalesets", "virtualMachineProfile.osProfile.adminUsername orchestrationMode"},
	{"containerservice/managedclusters", "dnsPrefix nodeResourceGroup linuxProfile.adminUsername"},
	{"sql/servers dbforpostgresql/flexibleservers dbformysql/flexibleservers", "administratorLogin"},
	{"authorization/roleassignments", "principalId roleDefinitionId"},
	{"documentdb/databaseaccounts/sqldatabases/containers", "resource.partitionKey"},
	{"storage/storageaccounts", "encryption.requireInfrastructureEncryption"},
}

// pathsOf returns the paths that the facts give for a type, and then those that hold for every type.
func pathsOf(resourceType string, facts []fact, ofEveryType ...string) (paths []string) {
	short := strings.TrimPrefix(strings.ToLower(resourceType), "microsoft.")
	for _, f := range facts {
		if strings.Contains(f.types, short) && slices.Contains(strings.Fields(f.types), short) {
			for property := range strings.FieldsSeq(f.properties) {
				paths = append(paths, "properties."+property)
			}
		}
	}
	return append(paths, ofEveryType...)
}
