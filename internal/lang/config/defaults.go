package config

import (
	"cmp"
	"fmt"
	"strings"
)

// Default returns the settings of a file that has no bicepconfig.json. Only a Finder knows where the cache is.
func Default() *Config {
	c := scalarDefaults()
	_ = c.complete() // only a file's settings can be wrong
	return c
}

// scalarDefaults is what a file is decoded over.
func scalarDefaults() *Config {
	c := &Config{
		Cloud: Cloud{
			CurrentProfile:       "AzureCloud",
			Profiles:             map[string]CloudProfile{},
			CredentialPrecedence: []string{"AzureCLI", "AzurePowerShell"},
		},
		Extensions:         map[string]string{"az": "builtin:", "kubernetes": "builtin:"},
		ImplicitExtensions: []string{"az"},
		Formatting:         Formatting{IndentKind: "Space", NewlineKind: "LF", IndentSize: 2, Width: 120, InsertFinalNewline: true},
		ModuleAliases:      ModuleAliases{Registries: map[string]RegistryAlias{}},
	}
	c.Analyzers.Core.Enabled = true
	return c
}

// complete adds the built-in entries, of which a file may replace single fields, and checks what a schema cannot.
func (c *Config) complete() error {
	c.readLevels()
	public := c.ModuleAliases.Registries["public"]
	c.ModuleAliases.Registries["public"] = RegistryAlias{
		cmp.Or(public.Registry, "mcr.microsoft.com"), cmp.Or(public.ModulePath, "bicep"),
	}
	for _, cloud := range [...]struct{ name, manager, authority string }{
		{"AzureCloud", "https://management.azure.com", "https://login.microsoftonline.com"},
		{"AzureBleuCloud", "https://management.sovcloud-api.fr", "https://login.sovcloud-identity.fr"},
		{"AzureChinaCloud", "https://management.chinacloudapi.cn", "https://login.chinacloudapi.cn"},
		{"AzureUSGovernment", "https://management.usgovcloudapi.net", "https://login.microsoftonline.us"},
	} {
		set := c.Cloud.Profiles[cloud.name]
		c.Cloud.Profiles[cloud.name] = CloudProfile{
			cmp.Or(set.ResourceManagerEndpoint, cloud.manager), cmp.Or(set.ActiveDirectoryAuthority, cloud.authority),
		}
	}
	c.Formatting.IndentSize = min(max(c.Formatting.IndentSize, 0), 1000)
	c.Formatting.Width = max(c.Formatting.Width, 0)

	profile := c.Cloud.Profiles[c.Cloud.CurrentProfile]
	if profile.ResourceManagerEndpoint == "" || profile.ActiveDirectoryAuthority == "" {
		return fmt.Errorf("cloud.profiles has no %q with a resourceManagerEndpoint and an activeDirectoryAuthority", c.Cloud.CurrentProfile)
	}
	identity := c.Cloud.CredentialOptions.ManagedIdentity
	if strings.EqualFold(identity.Type, "UserAssigned") && (identity.ClientID == "") == (identity.ResourceID == "") {
		return fmt.Errorf("a %s managedIdentity takes either a clientId or a resourceId", identity.Type)
	}
	return c.checkPaths()
}
