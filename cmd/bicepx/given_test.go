package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	givenVault  = "/subscriptions/s/resourceGroups/hub/providers/Microsoft.KeyVault/vaults/keys"
	givenScope  = " --subscription-id s --resource-group rg"
	givenSource = `@maxValue(90)
param days int = 1
param on bool = false
param note string = ''
@secure()
param password string = ''
resource vault 'Microsoft.KeyVault/vaults@2023-07-01' existing = { name: 'keys', scope: resourceGroup('hub') }
resource zone 'Microsoft.Network/privateDnsZones@2020-06-01' = {
  name: 'blob.${environment().suffixes.storage}'
  location: 'global'
  tags: { days: string(days), on: string(on), note: note, password: password }
}
output uri string = vault.properties.vaultUri
`
)

func startGiven(t *testing.T) {
	workIn(t, map[string]string{
		"main.bicep":         givenSource,
		"prod.json":          "\ufeff{ // as saved\r\n\"Parameters\": {\"DAYS\": {\"Value\": 30}, \"password\": {\"value\": \"hunter2\"}}}",
		"typo.json":          "{\"parameters\": {\n\"dayz\": {\"value\": 1}}}",
		"bare.json":          "{\"parameters\": {\n\n\"password\": \"hunter2\"}}",
		"high.json":          "{\"parameters\": {\n\"days\": {\"value\": 91}}}",
		"cut.json":           "{\"parameters\": {\n",
		"known.json":         "\ufeff/* saved */ {\"ID\": \"" + strings.ToUpper(givenVault) + "\", \"Properties\": {\"VaultURI\": \"https://keys.invalid/\"}}",
		"no-id.json":         "[\n{\"id\": \"keys\"}]",
		"envs/a.bicepparam":  "using '../main.bicep'\nparam days = 2\nparam note = 'for ${days}'",
		"envs/b.bicepparam":  "using '../main.bicep'",
		"envs/no.bicepparam": "using none",
	})
}

// given runs a command line, and returns all that it prints.
func given(t *testing.T, wantStatus int, line string) string {
	t.Helper()
	stdout, stderr, status := invoke(t, "", strings.Fields("bicepx "+line)...)
	require.Equal(t, wantStatus, status, "%s: %s%s", line, stdout, stderr)
	return stdout + stderr
}

func TestGivenValuesSettleASnapshot(t *testing.T) {
	startGiven(t)
	const with = " main.bicep --parameters @prod.json --parameters on=True --parameters note=7"
	given(t, 0, "snapshot"+with+" --known known.json --cloud azurechinacloud"+givenScope)
	text, err := os.ReadFile("prod.snapshot.json")
	require.NoError(t, err)
	for _, want := range []string{`"days": "30"`, `"on": "True"`, `"note": "7"`, "https://keys.invalid/", "blob.core.chinacloudapi.cn", `"cloud": "AzureChinaCloud"`} {
		assert.Contains(t, string(text), want)
	}
	assert.NotContains(t, string(text), "hunter2")
	given(t, 0, "plan"+with+" --known known.json --detailed-exitcode")
	given(t, 0, "snapshot"+with+" --known known.json --mode validate"+givenScope)
	assert.Contains(t, given(t, 2, "plan"+with+" --known known.json --parameters days=31 --detailed-exitcode"), "31")
	assert.Contains(t, given(t, 1, "plan"+with), "give them with --known")
}

func TestKnowingMoreThanTheSnapshotIsNoChange(t *testing.T) {
	startGiven(t)
	given(t, 0, "snapshot main.bicep"+givenScope)
	given(t, 0, "plan main.bicep --known known.json --cloud AzureCloud --detailed-exitcode")

	require.NoError(t, os.WriteFile("arms.bicep", []byte(`param make bool = true
resource zone 'Microsoft.Network/privateDnsZones@2020-06-01' = if (make) {
  name: 'blob.${environment().suffixes.storage}'
  location: 'global'
} else existing { name: 'theirs' }
@onDestroy('remove')
resource site 'Microsoft.Web/sites@2023-12-01' update = { name: 'app-${environment().name}', tags: { cloud: environment().name } }
`), 0o666))
	given(t, 0, "snapshot arms.bicep"+givenScope)
	given(t, 0, "snapshot arms.bicep --cloud AzureCloud --mode validate"+givenScope)
	assert.NotContains(t, given(t, 0, "plan arms.bicep --cloud AzureCloud --detailed-exitcode"), "BCX081")
	assert.Contains(t, given(t, 0, "undo arms.bicep --cloud AzureCloud"), "Nothing to undo")
}

func TestWrongValuesAreNamedWithTheirPlace(t *testing.T) {
	startGiven(t)
	for flags, want := range map[string]string{
		"--parameters typo.json":              `typo.json(2): main.bicep has no parameter "dayz"; did you mean "days"?`,
		"--parameters bare.json":              `bare.json(3): the parameter "password" must be an object`,
		"--parameters high.json":              `high.json(2): parameter "days": the value must be at most 90`,
		"--parameters cut.json":               "cut.json is not valid JSON: line 2",
		"--parameters gone.json":              "cannot read gone.json",
		"--parameters days=hunter2":           `--parameters days: the parameter "days" takes an integer`,
		"password=hunter2":                    "put --parameters before",
		"--parameters prod.json days=hunter2": "takes an integer",
		"--parameters hunter2":                "NAME=VALUE",
		"--known no-id.json":                  `no-id.json(2): "keys" is not the id of a resource`,
		"--known prod.json":                   `prod.json: resource 1 has no "id"`,
		"--cloud Mars":                        "AzureUSGovernment",
	} {
		printed := given(t, 1, "snapshot main.bicep "+flags)
		assert.Contains(t, printed, want)
		assert.NotContains(t, printed, "hunter2")
	}
	assert.NoFileExists(t, "main.snapshot.json")
}

func TestAFolderIsOneReport(t *testing.T) {
	startGiven(t)
	given(t, 0, "snapshot envs"+givenScope)
	given(t, 0, "snapshot envs --mode validate"+givenScope)
	printed := given(t, 1, "snapshot envs --mode validate --parameters days=2"+givenScope)
	assert.Contains(t, printed, "b.snapshot.json differs")
	assert.NotContains(t, printed, "a.snapshot.json")
	printed = given(t, 2, "plan envs --parameters days=5 --detailed-exitcode")
	for _, want := range []string{"a.bicepparam", "b.bicepparam", "for 5"} {
		assert.Contains(t, printed, want)
	}
	assert.Contains(t, given(t, 1, "plan envs --against x.json"), "would share")
	assert.Contains(t, given(t, 1, "undo envs"), "one file")
}

func TestEachFileOfAFolderKeepsItsScope(t *testing.T) {
	startGiven(t)
	given(t, 0, "snapshot envs/a.bicepparam --subscription-id s --resource-group dev")
	given(t, 0, "snapshot envs/b.bicepparam --subscription-id s --resource-group prod")
	given(t, 0, "snapshot envs --mode validate")
	given(t, 0, "snapshot envs --parameters days=3")
	given(t, 0, "snapshot envs/b.bicepparam --mode validate --parameters days=3 --subscription-id s --resource-group prod")
	assert.NotContains(t, given(t, 1, "snapshot envs --mode validate --parameters days=3 --resource-group dev"), "a.snapshot.json")
}

func TestRequestsTakeValues(t *testing.T) {
	startGiven(t)
	assert.Contains(t, given(t, 0, "request main.bicep --name n --parameters prod.json --parameters days=44 --resource-group rg "+
		"--subscription-id 00000000-0000-0000-0000-000000000001"), `"value": 44`)
	stdout, stderr, _ := invoke(t, `{"file": "envs/a.bicepparam", "parameters": "{\"days\": 9}"}`, "bicepx", "terraform")
	assert.Contains(t, stdout, `for 9`, stderr)
	stdout, stderr, status := invoke(t, `{"file": "main.bicep", "parameters": "{\"password\": \"hunter2\"}"}`, "bicepx", "terraform")
	assert.Equal(t, 1, status)
	assert.NotContains(t, stdout+stderr, "hunter2")
}

func TestATerraformQueryChoosesTheConfiguration(t *testing.T) {
	workIn(t, map[string]string{"main.bicep": "", "ci.json": `{"experimentalFeaturesEnabled": {"symbolicNameCodegen": true}}`})
	stdout, stderr, _ := invoke(t, `{"file": "main.bicep", "config": "ci.json"}`, "bicepx", "terraform")
	assert.Contains(t, stdout, "languageVersion", stderr)
}

func TestAFalseAssertionFailsASnapshot(t *testing.T) {
	workIn(t, map[string]string{
		"bicepconfig.json": `{"experimentalFeaturesEnabled": {"assertions": true}}`,
		"main.bicep":       "param size int\nassert small = size < 5",
	})
	given(t, 0, "snapshot main.bicep --parameters size=4")
	assert.Contains(t, given(t, 1, "snapshot main.bicep --parameters size=5"), `the assertion "small" is false`)
}

func TestWhatReadsATestStaysOutOfTheTemplate(t *testing.T) {
	workIn(t, map[string]string{"main.bicep": "", "main.test.bicep": "test t 'main.bicep' = {}\nvar made = t.resources\nassert none = empty(made)"})
	printed := given(t, 0, "build main.test.bicep --stdout")
	assert.NotContains(t, printed, "asserts")
	assert.NotContains(t, printed, "variables")
}
