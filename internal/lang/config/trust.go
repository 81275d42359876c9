package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// A configuration may have come with a cloned repository, so it cannot choose a host that gets the user's credentials.

const trustedClouds = "BICEP_TRUSTED_CLOUDS"

// checkCloud takes away every way of signing in, unless the cloud is built in or the user's environment lists it.
func (c *Config) checkCloud(h host.Host) *Config {
	chosen := c.Cloud.Profiles[c.Cloud.CurrentProfile]
	if slices.ContainsFunc(slices.Collect(maps.Values(Default().Cloud.Profiles)), chosen.sameHosts) {
		return c
	}
	var listed []CloudProfile
	if text, _ := h.LookupEnv(trustedClouds); strings.TrimSpace(text) != "" {
		if err := json.Unmarshal([]byte(text), &listed); err != nil {
			listed, c.Distrust = nil, []diag.Diagnostic{*report(messages.TrustedCloudsInvalid, err.Error())}
		}
	}
	if !slices.ContainsFunc(listed, chosen.sameHosts) {
		c.Distrust = append(c.Distrust, *report(messages.CloudNotTrusted, c.Path, c.Cloud.CurrentProfile))
		c.Cloud = Default().Cloud
		c.Cloud.CredentialPrecedence = nil
	}
	return c
}

func (p CloudProfile) sameHosts(other CloudProfile) bool {
	return sameAddress(p.ResourceManagerEndpoint, other.ResourceManagerEndpoint) && sameAddress(p.ActiveDirectoryAuthority, other.ActiveDirectoryAuthority)
}

func sameAddress(a, b string) bool {
	normal := func(address string) string {
		u, err := url.Parse(address)
		if err != nil || u.Host == "" {
			return ""
		}
		if u.Host, u.Path = strings.ToLower(u.Host), strings.TrimSuffix(u.Path, "/"); u.Scheme == "https" {
			u.Host = strings.TrimSuffix(u.Host, ":443")
		}
		return u.String()
	}
	return normal(a) != "" && normal(a) == normal(b)
}

// checkPaths refuses a path on another machine. Windows signs in to any host that such a path names, and a cache there
// would be handed the user's private modules.
func (c *Config) checkPaths() error {
	paths := map[string]string{"cacheRootDirectory": c.CacheRootDirectory}
	for name, path := range c.Extensions {
		paths["extensions."+name] = path
	}
	for name, mock := range c.ModuleAliasesMock.Registries {
		paths["moduleAliasesMock.br."+name] = mock.MapToFilePath
	}
	for _, setting := range slices.Sorted(maps.Keys(paths)) {
		if path := strings.ReplaceAll(strings.TrimSpace(paths[setting]), `\`, "/"); strings.HasPrefix(path, "//") || strings.HasPrefix(path, "/??/") {
			return fmt.Errorf("%s names a path on another machine; map that to a drive or a folder of your own, and name this", setting)
		}
	}
	return nil
}

// Files returns the paths that the configuration was read from.
func (c *Config) Files() []string {
	if c.Path == "" {
		return nil
	}
	return append([]string{c.Path}, c.extended...)
}
