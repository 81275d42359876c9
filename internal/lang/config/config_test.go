package config

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
)

func find(folder, text string) *Config {
	return NewFinder(host.Overlay{Host: host.OS{}, Texts: map[string]string{filepath.Join(folder, "bicepconfig.json"): text}}).For(filepath.Join(folder, "deep", "main.bicep"))
}

func TestSettingsLieOverTheDefaults(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv(trustedClouds, `[{"resourceManagerEndpoint": "https://arm.example", "activeDirectoryAuthority": "https://login.chinacloudapi.cn"}]`)
	c := find(home, `{
		"cacheRootDirectory": "~/cache",
		"moduleAliases": {"br": {"public": {"registry": "mirror.example"}, "corp": {"registry": "corp.example"}}},
		"cloud": {"currentProfile": "AzureChinaCloud", "profiles": {"AzureChinaCloud": {"resourceManagerEndpoint": "https://arm.example"}}},
		"extensions": {"graph": "br:corp.example/graph:1"},
		"implicitExtensions": ["graph"],
		"formatting": {"indentSize": 5000},
		"analyzers": {"core": {"rules": {"no-hardcoded-env-urls": {"excludedhosts": ["A.example"]}}}}
	}`)
	require.Nil(t, c.Problem)
	assert.Equal(t, filepath.Join(home, "cache"), c.CacheRootDirectory)
	assert.Equal(t, map[string]RegistryAlias{"public": {"mirror.example", "bicep"}, "corp": {"corp.example", ""}}, c.ModuleAliases.Registries)
	assert.Equal(t, CloudProfile{"https://arm.example", "https://login.chinacloudapi.cn"}, c.Cloud.Profiles["AzureChinaCloud"])
	assert.Equal(t, "builtin:", c.Extensions["az"])
	assert.Equal(t, []string{"graph"}, c.ImplicitExtensions)
	assert.Equal(t, Formatting{"Space", "LF", 1000, 120, true}, c.Formatting)
	assert.Equal(t, []string{"A.example"}, Option(c, "no-hardcoded-env-urls", "excludedhosts", []string{"default"}))
	assert.Equal(t, 730, Option(c, "use-recent-api-versions", "maxAgeInDays", 730))
}

func TestEverySectionOfTheSchemaCompilesAndRefuses(t *testing.T) {
	require.Contains(t, sections(), "analyzers")
	for name := range sections() {
		problem := find(t.TempDir(), `{"`+name+`": 1}`).Problem
		require.NotNil(t, problem, name)
		assert.Contains(t, problem.Message, name+": expected ")
	}
}

func TestAMockPointsFromTheFileThatDeclaresIt(t *testing.T) {
	root := t.TempDir()
	c := NewFinder(host.Overlay{Host: host.OS{}, Texts: map[string]string{
		filepath.Join(root, "app", "bicepconfig.json"):     `{"extends": "../team/config.json", "moduleAliasesMock": {"br": {"own": {"mapToFilePath": "own"}}}}`,
		filepath.Join(root, "team", "config.json"):         `{"extends": "base/config.json"}`,
		filepath.Join(root, "team", "base", "config.json"): `{"moduleAliasesMock": {"br": {"own": {"mapToFilePath": "x"}, "corp": {"mapToFilePath": "mocks"}}}}`,
	}}).For(filepath.Join(root, "app", "main.bicep"))
	assert.Equal(t, "own", c.ModuleAliasesMock.Registries["own"].MapToFilePath)
	assert.Equal(t, filepath.FromSlash("../team/base/mocks"), c.ModuleAliasesMock.Registries["corp"].MapToFilePath)
}
