package registry

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/config"
)

const subscription = "0A1B2C3D-0000-1111-2222-333344445555"

func testSettings(t *testing.T) *config.Config {
	settings := config.NewFinder(host.Overlay{Host: host.OS{}, Texts: map[string]string{"/repo/bicepconfig.json": `{
		"cacheRootDirectory": "/cache",
		"moduleAliases": {
			"br": {"team": {"registry": "team.example", "modulePath": "shared/bicep"}, "bare": {"registry": "team.example"}},
			"ts": {"specs": {"subscription": "` + subscription + `", "resourceGroup": "Specs"}}
		},
		"moduleAliasesMock": {"br": {"local": {"mapToFilePath": "mocks"}}}
	}`}}).For("/repo/main.bicep")
	require.Nil(t, settings.Problem)
	settings.ModuleAliases.Registries["empty"] = config.RegistryAlias{}
	settings.ModuleAliases.TemplateSpecs["nosub"] = config.TemplateSpecAlias{ResourceGroup: "g"}
	settings.ModuleAliases.TemplateSpecs["nogroup"] = config.TemplateSpecAlias{Subscription: subscription}
	return settings
}

func TestReferencesLeadToTheirFiles(t *testing.T) {
	settings := testSettings(t)
	digest := strings.Repeat("ab", 32)
	for text, want := range map[string]string{
		"br/public:avm/res/web/site:0.1.0":          "/cache/br/mcr.microsoft.com/bicep$avm$res$web$site/0.1.0$/main.json",
		"br/team:net:v1":                            "/cache/br/team.example/shared$bicep$net/v1$/main.json",
		"br/bare:net:V1-RC":                         "/cache/br/team.example/net/V1-RC$19/main.json",
		"br:LocalHost:5000/a_b/c.d:1":               "/cache/br/localhost$5000/a_b$c.d/1$/main.json",
		"br:[::1]:5000/a:1":                         "/cache/br/[$$1]$5000/a/1$/main.json",
		"br:r.example/a@sha256:" + digest:           "/cache/br/r.example/a/sha256#" + digest + "/main.json",
		"ts/specs:Network:V2":                       "/cache/ts/" + strings.ToLower(subscription) + "/specs/network/v2/main.json",
		"br/local:storage/account:1.0":              "/repo/mocks/storage/account.bicep",
		"br:r/a:A" + strings.Repeat("a", 63) + "Bc": "/cache/br/r/a/A" + strings.Repeat("a", 63) + "Bc$10000000000000001/main.json",
	} {
		reference, failure := Parse(text, settings)
		require.Nil(t, failure, text)
		assert.Equal(t, filepath.FromSlash(want), reference.File(), text)
	}
}

func TestSpecKeepsTheCaseOfItsID(t *testing.T) {
	settings := testSettings(t)
	reference, failure := Parse("ts/specs:Network:V2", settings)
	require.Nil(t, failure)
	assert.Equal(t, "/subscriptions/"+subscription+"/resourceGroups/Specs/providers/Microsoft.Resources/templateSpecs/Network/versions/V2", reference.SpecID)
}

func TestBadReferences(t *testing.T) {
	settings := testSettings(t)
	long, spec := strings.Repeat("a", 256), "ts:"+subscription
	for text, code := range map[string]string{
		"oci:a/b:1": "BCP189", ":a": "BCP189", "C:/main.bicep": "BCP189",
		"br:": "BCP193", "br:host": "BCP193", "br:../a:1": "BCP193", "br:a b/c:1": "BCP193", "br:user@host/a:1": "BCP193", "br:host:port/a:1": "BCP193",
		"br:r/Upper:1": "BCP195", "br:r/../a:1": "BCP195", "br:r/a--b:1": "BCP195", "br:r/a//b:1": "BCP195", "br/local:../a:1": "BCP195",
		"br:r/a": "BCP196", "br:r/a:": "BCP196", "br:r/a:" + long: "BCP197", "br:r/a:..": "BCP198", `br:r/a:b\c`: "BCP198",
		"br:r/" + long + ":1": "BCP199", "br:" + long + "/a:1": "BCP200", "br:r/a@sha256:12": "BCP224",
		"br/a b:c:1": "BCP211", "ts/none:a:1": "BCP212", "br/none:a:1": "BCP213", "ts/nosub:a:1": "BCP214", "ts/nogroup:a:1": "BCP215", "br/empty:a:1": "BCP216",
		"ts:a/b": "BCP194", spec + "/g/name": "BCP194", "ts:prod/g/a:1": "BCP217",
		spec + "/" + long + "/a:1": "BCP218", spec + "/../a:1": "BCP219", spec + "/g/" + long + ":1": "BCP220",
		spec + "/g/a b:1": "BCP221", spec + "/g/a:" + long: "BCP222", spec + "/g/a:..": "BCP223",
	} {
		_, failure := Parse(text, settings)
		require.NotNil(t, failure, text)
		assert.Equal(t, code, failure.Message.Code, text)
		assert.NotContains(t, failure.Error(), "{", text)
	}
}
