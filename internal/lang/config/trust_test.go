package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyATrustedCloudGetsCredentials(t *testing.T) {
	hosts := func(manager, authority string) string {
		return fmt.Sprintf(`{"resourceManagerEndpoint": %q, "activeDirectoryAuthority": %q}`, manager, authority)
	}
	const manager, authority = "https://management.azure.com", "https://login.microsoftonline.com"
	theirs := hosts("https://arm.invalid", "https://login.invalid")
	for _, c := range []struct{ current, name, profile, listed, want string }{
		{"AzureUSGovernment", "Unused", theirs, "", ""},
		{"Mine", "Mine", hosts("https://MANAGEMENT.azure.com:443/", authority), "", ""},
		{"Theirs", "Theirs", theirs, "", "BCP458"},
		{"AzureCloud", "AzureCloud", theirs, "[]", "BCP458"},
		{"AzureCloud", "AzureCloud", `{"activeDirectoryAuthority": "https://login.invalid"}`, "", "BCP458"},
		{"Mixed", "Mixed", hosts(manager, "https://login.microsoftonline.us"), "", "BCP458"},
		{"Like", "Like", hosts(manager+"@arm.invalid", authority), "", "BCP458"},
		{"Plain", "Plain", hosts("http://management.azure.com", authority), "", "BCP458"},
		{"Theirs", "Theirs", theirs, "[" + theirs + "]", ""},
		{"Theirs", "Theirs", theirs, "[" + hosts("https://arm.invalid", authority) + "]", "BCP458"},
		{"Theirs", "Theirs", theirs, "[" + theirs, "BCP459 BCP458"},
	} {
		t.Setenv(trustedClouds, c.listed)
		config := find(t.TempDir(), fmt.Sprintf(`{"cloud": {"currentProfile": %q, "profiles": {%q: %s}}}`, c.current, c.name, c.profile))
		var codes []string
		for _, d := range config.Distrust {
			codes = append(codes, d.Code)
		}
		assert.Equal(t, c.want, strings.Join(codes, " "), c)
		assert.Equal(t, c.want == "", len(config.Cloud.CredentialPrecedence) > 0, c)
	}
}

func TestAPathOnAnotherMachineIsRefused(t *testing.T) {
	for _, settings := range []string{
		`{"cacheRootDirectory": "\\\\host.invalid\\share"}`,
		`{"extensions": {"notes": "//host.invalid/share/notes.tgz"}}`,
		`{"moduleAliasesMock": {"br": {"public": {"mapToFilePath": "/\\host.invalid/share"}}}}`,
	} {
		c := find(t.TempDir(), settings)
		require.NotNil(t, c.Problem, settings)
		assert.Contains(t, c.Problem.Message, "another machine")
		assert.NotContains(t, fmt.Sprint(c.CacheRootDirectory, c.Extensions, c.ModuleAliasesMock), "host.invalid")
	}
}
