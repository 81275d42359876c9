package made_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/semantic"
)

var expand = strings.NewReplacer(
	"TABLE", "'Microsoft.Network/routeTables@2023-11-01'",
	"ROUTE", "'Microsoft.Network/routeTables/routes@2023-11-01'",
	"LOCK", "'Microsoft.Authorization/locks@2020-05-01'",
	"; ", "\n",
).Replace

const caller = `param text string = 'given'
param maybe string?
param on bool = true
param settings { name: string, suffix: string? } = { name: 'set' }
resource other TABLE = { name: 'other' }
`

var neighbours = map[string]string{
	"inner.bicep":  "param name string; resource t TABLE = { name: 'in-${name}-${resourceGroup().name}' }; output resourceId string = t.id; output name string = t.name",
	"naming.bicep": "@export(); var prefix = 'rt'; @export(); func named(kind string, name string) string => toLower('${prefix}-${kind}-${name}')",
}

// trial is a module, the body of the arm that calls it, and the end of the id or the code and some words of the error.
type trial struct{ kind, module, arm, want string }

var trials = map[string]trial{
	"a variable and a default":    {"TABLE", "param a string; param b string = '${a}-b'; var n = toUpper(b); resource t TABLE = { name: n }", "params: { a: text }", "/GIVEN-B"},
	"null leaves the default":     {"TABLE", "param n string = 'own'; resource t TABLE = { name: n }", "params: { n: maybe }", "/own"},
	"a null that is asserted":     {"TABLE", "param n string = 'own'; resource t TABLE = { name: n }", "params: { n: maybe! }", "/own"},
	"a nullable parameter":        {"TABLE", "param n string?; resource t TABLE = { name: empty(n) ? 'none' : split(n!, '-')[0] }", "", "/none"},
	"an object with a late part":  {"TABLE", "param o object; resource t TABLE = { name: o.name, tags: o.tags }", "params: { o: { Name: text, tags: other.properties } }", "/given"},
	"a property that is lacking":  {"TABLE", "param o object; resource t TABLE = { name: contains(o, 'short') ? o.short : '${o.name}${o.?suffix}' }", "params: { o: settings }", "/set"},
	"imports and functions":       {"TABLE", "import * as naming from 'naming.bicep'; param n string; func twice(s string) string => '${s}${s}'; resource t TABLE = { name: naming.named(twice(n), naming.prefix) }", "params: { n: 'A' }", "/rt-aa-rt"},
	"lambdas and loops":           {"TABLE", "param parts array; var all = [for (p, i) in parts: '${p}${i}']; resource t TABLE = { name: join(map(all, text => toUpper(text)), '-') }", "params: { parts: [text, 'b'] }", "/GIVEN0-B1"},
	"a hash of another group":     {"TABLE", "resource t TABLE = { name: uniqueString(resourceGroup().id, subscription().id) }", "scope: resourceGroup('hub')", "hub/providers/Microsoft.Network/routeTables/"},
	"a hash of an id":             {"LOCK", "resource t TABLE = { name: 't' }; resource l LOCK = { scope: t, name: guid(t.id), properties: { level: 'ReadOnly' } }", "scope: resourceGroup('hub')", "/t/providers/Microsoft.Authorization/locks/"},
	"a chosen scope":              {"TABLE", "resource t TABLE = { name: resourceGroup().name }", "scope: on ? resourceGroup('hub') : resourceGroup()", "hub/providers/Microsoft.Network/routeTables/hub"},
	"the scope of a resource":     {"TABLE", "resource t TABLE = { name: resourceGroup().name }", "scope: resourceGroup(other)", "/routeTables/rg"},
	"a resource in another group": {"TABLE", "param n string; resource t TABLE = { scope: resourceGroup('hub'), name: n }", "params: { n: text }", "hub/providers/Microsoft.Network/routeTables/given"},
	"a loop as an argument":       {"TABLE", "param n array; resource t TABLE = { name: n[1] }", "params: { n: [for i in range(0, 2): 'n${i}'] }", "/n1"},
	"the deployment's name":       {"TABLE", "resource t TABLE = { name: deployment().name }", "name: 'call-${text}'", "/call-given"},
	"the output picks":            {"TABLE", "resource a TABLE = { name: 'a' }; resource b TABLE = { name: 'b' }; output resourceId string = b.id", "", "/b"},
	"the output picks an item":    {"TABLE", "resource a TABLE = [for n in ['x', 'y']: { name: n }]; output resourceId string = a[1].id", "", "/y"},
	"the output chooses":          {"TABLE", "param c bool; resource a TABLE = if (c) { name: 'a' }; resource b TABLE = if (!c) { name: 'b' }; output resourceId string = c ? a.id : b.id", "params: { c: !on }", "/b"},
	"the output may be null":      {"TABLE", "param c bool; resource a TABLE = if (c) { name: 'a' }; resource b TABLE = if (!c) { name: 'b' }; output resourceId string = a.?id ?? b.id", "params: { c: !on }", "/b"},
	"a literal rules one out":     {"TABLE", "param k string = 'a'; resource a TABLE = if (k == 'a') { name: 'a' }; resource b TABLE = if (k != 'a') { name: 'b' }", "", "/a"},
	"two bodies of one resource":  {"TABLE", "param c bool; resource a TABLE = if (c) { name: 'a' }; resource b TABLE = if (!c) { name: 'a' }", "params: { c: on }", "/a"},
	"an existing one is not made": {"TABLE", "resource a TABLE existing = { name: 'a' }; resource b TABLE = { name: '${a.name}b' }", "", "/ab"},
	"a module with arms":          {"TABLE", "param id string; resource t TABLE = if (empty(id)) { name: 'new' } else existing { id: id }; output resourceId string = t.id", "params: { id: maybe ?? '' }", "/new"},
	"a module with a module arm":  {"TABLE", "resource t TABLE = module 'inner.bicep' { params: { name: 'x' } }; output resourceId string = t.id", "", "/in-x-rg"},
	"a nested module":             {"TABLE", "param g string; module m 'inner.bicep' = { name: 'm', scope: resourceGroup(g), params: { name: g } }", "params: { g: 'hub' }", "hub/providers/Microsoft.Network/routeTables/in-hub-hub"},
	"a nested module's output":    {"TABLE", "resource t TABLE = { name: 't' }; module m 'inner.bicep' = { name: 'm', params: { name: 'x' } }; output resourceId string = m.outputs.resourceId", "", "/in-x-rg"},
	"telemetry":                   {"TABLE", "resource t TABLE = { name: 't' }; resource d 'Microsoft.Resources/deployments@2022-09-01' = { name: 'd', properties: { mode: 'Incremental', template: { resources: [] } } }", "", "/t"},
	"a child":                     {"ROUTE", "param p string; resource t TABLE existing = { name: p }; resource r ROUTE = { parent: t, name: 'r' }; output resourceId string = r.id", "params: { p: other.name }", "/other/routes/r"},
	"a child with a full name":    {"ROUTE", "param n string; resource r ROUTE = { name: n }", "params: { n: '${other.name}/${text}' }", "/other/routes/given"},
	"resourceName picks a scope":  {"TABLE", "resource t TABLE = { name: 't' }; module m 'inner.bicep' = { scope: resourceGroup('hub'), params: { name: 'x' } }", "resourceName: 'in-x-hub'", "hub/providers/Microsoft.Network/routeTables/in-x-hub"},
	"resourceName of a child":     {"ROUTE", "resource r ROUTE = [for n in ['a', 'given']: { name: 'other/${n}' }]", "resourceName: text", "/other/routes/given"},
	"resourceName with parents":   {"ROUTE", "resource r ROUTE = [for n in ['a', 'b']: { name: '${n}/r' }]", "resourceName: 'b/r'", "/b/routes/r"},

	"no such type":         {"ROUTE", "resource t TABLE = { name: 't' }", "", "BCX184 routeTables/routes"},
	"switched off":         {"TABLE", "param c bool = false; resource t TABLE = if (c) { name: 't' }; output resourceId string = t.id", "", "BCX184"},
	"no such name":         {"TABLE", "resource t TABLE = { name: 't' }", "resourceName: 'u'", "BCX184 'u'"},
	"several":              {"TABLE", "resource a TABLE = { name: 'a' }; module m 'inner.bicep' = { params: { name: 'x' } }", "", "BCX185 several"},
	"a loop":               {"TABLE", "resource a TABLE = [for n in ['a']: { name: n }]", "", "BCX185 loop"},
	"newGuid":              {"TABLE", "param n string = newGuid(); resource t TABLE = { name: n }", "", "BCX185 newGuid()"},
	"utcNow":               {"TABLE", "param n string = utcNow(); resource t TABLE = { name: n }", "params: { n: maybe }", "BCX185 utcNow()"},
	"an unnamed call":      {"TABLE", "resource t TABLE = { name: deployment().name }", "", "BCX185 deployment().name"},
	"another's location":   {"TABLE", "resource t TABLE = { name: resourceGroup().location }", "scope: resourceGroup('hub')", "BCX185 resourceGroup().location"},
	"a late argument":      {"TABLE", "param n string; resource t TABLE = { name: n }", "params: { n: other.properties.resourceGuid }", "BCX185 start"},
	"an output of its own": {"TABLE", "param id string; resource t TABLE = if (empty(id)) { name: 't' }; output resourceId string = id", "params: { id: text }", "BCX185 condition"},
	"places that differ":   {"TABLE", "resource t TABLE = { name: 't' }; module m 'inner.bicep' = { scope: resourceGroup('hub'), params: { name: 'x' } }", "resourceName: text", "BCX186"},
	"unknown parents":      {"ROUTE", "resource r ROUTE = [for n in ['a', 'b']: { name: '${n}/r' }]", "resourceName: 'r'", "BCX187"},
	"variables that grow": {"TABLE", "param n string; func f(s string) string => '${s}${s}${s}${s}'; resource t TABLE = { name: take(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(n)))))))))))))))), 9) }",
		"params: { n: text }", "BCX185 steps"},
}

func pathOf(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("unsaved", name))
	require.NoError(t, err)
	return path
}

func TestBicepAndItsJSONMakeTheSame(t *testing.T) {
	for name, c := range trials {
		t.Run(name, func(t *testing.T) {
			overlay := map[string]string{pathOf(t, "module.bicep"): expand(c.module)}
			for name, text := range neighbours {
				overlay[pathOf(t, name)] = expand(text)
			}
			overlay[pathOf(t, "module.json")] = ojson.Marshal(evaltest.Compile(t, pathOf(t, "module.bicep"), overlay))
			c.check(t, "module.bicep", overlay)
			c.check(t, "module.json", overlay)
		})
	}
}

func TestTemplatesWrittenByHand(t *testing.T) {
	const table = `"type": "Microsoft.Network/routeTables", "apiVersion": "2023-11-01"`
	const deployment = `"type": "Microsoft.Resources/deployments", "apiVersion": "2022-09-01", "name": "d"`
	for name, c := range map[string]trial{
		"any letter case": {"TABLE", `"parameters": {"Name": {"type": "string"}}, "variables": {"N": "[CONCAT('rt-', tolower(Parameters('name')))]"},
			"resources": [{` + table + `, "name": "[variables('n')]"}]`, "params: { Name: 'X' }", "/rt-x"},
		"a child within": {"ROUTE", `"resources": [{` + table + `, "name": "t",
			"resources": [{"type": "routes", "apiVersion": "2023-11-01", "name": "r", "dependsOn": ["t"]}]}]`, "", "/t/routes/r"},
		"a short scope": {"LOCK", `"resources": [{"type": "Microsoft.Authorization/locks", "apiVersion": "2020-05-01", "name": "l",
			"scope": "[concat('Microsoft.Network/routeTables/', 'other')]"}]`, "", "/other/providers/Microsoft.Authorization/locks/l"},
		"an id made of text": {"TABLE", `"resources": [{` + table + `, "name": "a"}, {` + table + `, "name": "b"}],
			"outputs": {"resourceId": {"type": "string", "value": "[concat(resourceGroup().id, '/providers/Microsoft.Network/routeTables/b')]"}}`, "", "/b"},
		"a linked template":  {"TABLE", `"resources": [{` + deployment + `, "properties": {"templateLink": {"uri": "https://example.invalid/t.json"}}}]`, "", "BCX185 follow"},
		"a cycle":            {"TABLE", `"variables": {"a": "[variables('a')]"}, "resources": [{` + table + `, "name": "[variables('a')]"}]`, "", "BCX185 steps"},
		"a broken name":      {"TABLE", `"resources": [{` + table + `, "name": "[concat(]"}]`, "", "BCX185 valid"},
		"a name of no type":  {"TABLE", `"resources": [{` + table + `, "name": "[toLower(1, 2)]"}]`, "", "BCX185 error"},
		"an id without type": {"TABLE", `"resources": [{` + table + `, "name": "[guid(extensionResourceId(), resourceId())]"}]`, "", "BCX185 computed"},
	} {
		t.Run(name, func(t *testing.T) {
			c.check(t, "module.json", map[string]string{pathOf(t, "module.json"): `{"contentVersion": "1.0.0.0",
				"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", ` + c.module + "}"})
		})
	}
}

// check deploys the caller, whose id for the resource must be one that the module writes.
func (c trial) check(t *testing.T, module string, overlay map[string]string) {
	main := pathOf(t, "main.bicep")
	overlay[main] = expand(caller + "resource it " + c.kind + " = module '" + module + "' { " + c.arm + " }; output id string = it.id")
	if code, words, _ := strings.Cut(c.want, " "); strings.HasPrefix(code, "BCX") {
		program, err := semantic.Load(t.Context(), main, semantic.Options{NoRestore: true, Overlay: overlay})
		require.NoError(t, err)
		var errors []string
		for _, d := range program.Diagnostics() {
			if d.Severity == diag.Error {
				errors = append(errors, d.Code)
				assert.Contains(t, d.Message, words, module)
			}
		}
		assert.Equal(t, []string{code}, errors, module)
		return
	}
	template := evaltest.Compile(t, main, overlay)
	cloud, options := &evaltest.Cloud{State: ojson.Object{{Key: strings.TrimSuffix(evaltest.Group, "rg") + "hub", Value: ojson.Object{}}}}, evaltest.Options(template)
	options.Cloud = cloud
	deployed, err := eval.Deploy(template, nil, options)
	require.NoError(t, err, module)
	id := ojson.StringAt(deployed.Outputs, "id")
	assert.Contains(t, id, c.want, module)
	assert.NotNil(t, cloud.Writes.Get(id), "%s writes no %s", module, id)
}
