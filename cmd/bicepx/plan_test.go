package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

const (
	tagged = "resource table 'Microsoft.Network/routeTables@2023-11-01' = {\nname: 't'\nlocation: 'westus'\ntags: {note: note}\n}\n"
	login  = "@secure()\nparam key string\nparam note string\noutput key int = length(key)\n" + tagged
)

func machine(profile string) string {
	return "resource vm 'Microsoft.Compute/virtualMachines@2024-03-01' = {\nname: 'vm'\nlocation: 'westus'\nproperties: {osProfile: " + profile + "}\n}\n"
}

// snapshotOf lays out a template and its parameters, and returns their snapshot.
func snapshotOf(t *testing.T, template, assignments string) string {
	workIn(t, map[string]string{
		"main.bicep": template, "main.bicepparam": "using 'main.bicep'\n" + assignments,
		"keys.json": `{"key": "hunter2", "owner": "visible"}`, "key.txt": "hunter2", "login.bicep": "@secure()\nparam key string\n",
	})
	t.Setenv("KEY", "hunter2")
	t.Setenv("OWNER", "visible")
	_, stderr, status := invoke(t, "", "bicepx", "snapshot", "main.bicepparam")
	require.Zero(t, status, stderr)
	text, err := os.ReadFile("main.snapshot.json")
	require.NoError(t, err)
	return string(text)
}

func TestNoSecretReachesASnapshot(t *testing.T) {
	const key, owner = "readEnvironmentVariable('KEY')", "readEnvironmentVariable('OWNER')"
	const network = "resource network 'Microsoft.Network/virtualNetworks@2023-11-01' existing = {name: 'n'}\n"
	for _, c := range [][2]string{
		// The type calls it a secret.
		{machine("{adminUsername: 'visible', adminPassword: 'hunter2'}"), ""},
		{machine("{adminUsername: 'visible', adminPassword: 'hunter2${resourceGroup().name}'}"), ""},
		{machine("environment().name == 'visible' ? {adminPassword: 'hunter2'} : {}"), ""},
		{machine("union(resourceGroup().tags, {adminUsername: 'visible', adminPassword: 'hunter2'})"), ""},
		{machine("{'${environment().name}': 'visible', adminPassword: 'hunter2'}"), ""},
		{strings.Replace(machine("{adminUsername: 'visible', adminPassword: 'hunter2'}"), "2024-03-01", "2019-07-01", 1), ""},
		{"extension kubernetes with {namespace: 'visible', kubeConfig: 'hunter2'}\nresource map 'core/ConfigMap@v1' = {metadata: {name: 'm'}}", ""},
		{"resource vms 'Microsoft.Compute/virtualMachines@2024-03-01' = [for tag in items(resourceGroup().tags): {\n" +
			"name: tag.key, location: 'visible', properties: {osProfile: {adminPassword: 'hunter2'}}\n}]", ""},
		{network + "resource set 'Microsoft.Compute/virtualMachineScaleSets@2024-03-01' = {\nname: 'visible', location: 'westus'\n" +
			"properties: union(network.properties, {virtualMachineProfile: {osProfile: {adminPassword: 'hunter2'}}})\n}", ""},
		{"param key string\n@onDestroy({properties: {osProfile: {adminPassword: 'hunter2'}}})\nresource vm 'Microsoft.Compute/virtualMachines@2024-03-01' update = {\n" +
			"name: 'visible', tags: {copy: key}, properties: {osProfile: {adminPassword: key}}\n}", "param key = 'hunter2!'"},
		// It shares its source with one.
		{login, "param key = " + key + "\nparam note = '${" + owner + "} ${base64(" + key + ")} ${" + key + "}'"},
		{login, "param key = 'Password=${" + key + "}'\nparam note = '${" + owner + "} ${toUpper(" + key + ")}'"},
		{login, "param key = " + owner + " == 'x' ? 'y' : " + key + "\nparam note = '${" + owner + "} ${" + key + "}'"},
		{login, "param key = 'hunter2'\nparam note = 'visible ${key}'"},
		{login, "var shared = 'hunter2'\nparam note = 'visible ${shared}'\nparam key = shared"},
		{login, "var keys = loadJsonContent('keys.json')\nparam key = keys.key\nparam note = '${keys.owner} ${keys.key}'"},
		{login, "param key = trim(loadTextContent('key.txt'))\nparam note = 'visible ${loadTextContent('key.txt')}'"},
		{"param key string\nvar note = 'visible ${base64(key)}'\noutput key string = key\n" + tagged + machine("{adminPassword: key}"), "param key = 'hunter2'"},
		{"param key string\nparam note string\n" + tagged + machine("{adminPassword: key}"), "param key = " + key + "\nparam note = 'visible ${toUpper(" + key + ")}'"},
		{"var key = loadTextContent('key.txt')\nvar note = 'visible ${key}'\nmodule m 'login.bicep' = {params: {key: key}}\n" + tagged, ""},
		// What only has the same text, or names a resource, is none.
		{"param key string\nparam note string\n" + tagged + machine("{adminPassword: key}"), "param key = 'visible'\nparam note = 'visible'"},
		{"param note string\nresource s 'Microsoft.KeyVault/vaults/secrets@2023-07-01' = {name: '${note}/s', properties: {value: note}}", "param note = 'visible'"},
	} {
		text := snapshotOf(t, c[0], c[1])
		assert.NotContains(t, strings.ToLower(text), "hunter2", c)
		assert.NotContains(t, text, "aHVudGVyMg", c)
		assert.Contains(t, text, "visible", c)
		stdout, stderr, status := invoke(t, "", "bicepx", "plan", "main.bicepparam", "--detailed-exitcode")
		assert.Zero(t, status, stdout+stderr)
	}
}

// The property test of the package plan has the changes that an engine can show.
func TestAPlanSeesWhatNoBodyShows(t *testing.T) {
	const cluster = "@secure()\nparam config string = ''\nextension kubernetes with {namespace: 'OLD', kubeConfig: config}\n"
	for _, c := range [][3]string{
		{"param note string\n" + tagged, "param note = externalInput('env', 'OLD')", "external input env"},
		{"param note string\n" + tagged, "param note = toUpper(externalInput('OLD.kind'))", "external input"},
		{"@secure()\nparam note string\n" + tagged, "param note = externalInput('env', {name: 'OLD'})", "external input env"},
		{"@secure()\nparam note string\n" + tagged, "param note = readEnvironmentVariable('OLD', 'x')", "readEnvironmentVariable('NEW')"},
		{"@secure()\nparam note string\n" + tagged, "param note = getSecret('s', 'g', 'v', 'n', 'OLD')", "/secrets/n/NEW"},
		{cluster + "resource map 'core/ConfigMap@v1' = {metadata: {name: 'm'}}", "", "@extension.config.namespace"},
		{cluster + "resource map 'core/ConfigMap@v1' existing = {metadata: {name: 'm'}}\n" + machine("{adminUsername: map.data.x}"), "", "existing map"},
		{"resource d 'Microsoft.Resources/deployments@2022-09-01' = {\nname: 'd'\nproperties: {mode: 'OLD' == 'NEW' ? 'Complete' : 'Incremental', template: {}}\n}", "", "BCX120"},
		{"var note = 'x'\n@retryOn(['OLD'], 2)\n" + tagged, "", "@options.retryOn"},
	} {
		snapshotOf(t, c[0], c[1])
		require.NoError(t, os.WriteFile("main.bicep", []byte(strings.ReplaceAll(c[0], "OLD", "NEW")), 0o666))
		require.NoError(t, os.WriteFile("main.bicepparam", []byte("using 'main.bicep'\n"+strings.ReplaceAll(c[1], "OLD", "NEW")), 0o666))
		stdout, stderr, status := invoke(t, "", "bicepx", "plan", "main.bicepparam", "--detailed-exitcode")
		assert.Equal(t, 2, status, stderr)
		assert.Contains(t, stdout, c[2])
	}
}

// The transcript of these files can be recorded again. That they show no change cannot.
func TestSnapshotsOfTheFirstReleaseShowNoChange(t *testing.T) {
	archive, err := txtar.ParseFile("../../testdata/offline/released.txtar")
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	workIn(t, files)
	for _, file := range []string{"known.bicepparam", "unknown.bicepparam"} {
		stdout, stderr, status := invoke(t, "", "bicepx", "plan", file, "--detailed-exitcode")
		assert.Zero(t, status, stdout+stderr)
		_, stderr, _ = invoke(t, "", "bicepx", "undo", file)
		assert.Contains(t, stderr, "Nothing to undo")
	}
}
