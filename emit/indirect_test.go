package emit_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// indirections reach outputs and resources in other ways than by their names.
func indirections(t *testing.T) (trials []trial) {
	const modules = `param no bool = false
param key string = 'Host'
module a 'part.bicep' = { name: 'a' }
module b 'part.bicep' = if (no) { name: 'b' }
module many 'part.bicep' = [for i in range(0, 1): { name: 'many${i}' }]
module other 'echo.bicep' = { name: 'other', params: { p: [] } }
var held = a.outputs
output got array = %s
---
output Host string = 'h'
output none string? = null`
	const quoted = `module m 'part.bicep' = { name: 'm' }
output got array = %s
---
output size object = { value: 3 }
output pair { value: int } = { value: 4 }`
	const resources = `param no bool = false
param one int = 1
resource a ACCOUNT = { name: 'aaa' }
resource b ACCOUNT = { name: 'bbb' }
resource off ACCOUNT = if (no) { name: 'off' }
resource t TABLE = { name: 't' }
resource route 'Microsoft.Network/routeTables/routes@2023-11-01' = { name: 't/full', dependsOn: [t] }
resource child 'Microsoft.Network/routeTables/routes@2023-11-01' = { parent: t, name: 'short' }
var both = [a, b]
output got array = %s`
	const values = `param no bool = false
param key string = 'second'
param none array = []
resource a ACCOUNT = { name: 'aaa' }
resource older 'Microsoft.Storage/storageAccounts@2022-09-01' = { name: 'older' }
resource off ACCOUNT = if (no) { name: 'off' }
resource some ACCOUNT = [for (n, i) in ['s00', 's11', 's22']: if (i != 1) { name: n }]
resource few ACCOUNT = [for n in none: { name: n }]
resource armed ACCOUNT = if (no) { name: 'new' } else existing { id: a.id }
module gone 'part.bicep' = if (no) { name: 'gone' }
module parts 'part.bicep' = [for i in range(0, 3): if (i != 1) { name: 'part${i}' }]
var keyed = { first: a, second: some[2] }
var alias = parts
var byKey = { first: { outputs: { v: 'own' } }, second: parts[2] }
func outputOf(m any) string => m.outputs.v
func nameOf(r any) string => r.name
output got array = %s
---
output v string = 'v'`
	const secrets = `param no bool = false
module m 'part.bicep' = if (no) { name: 'm' }
output got array = %s
---
@secure()
output hidden string = 'h'
output plain string = 'p'`
	const late = `param no bool = false
module m 'part.bicep' = { name: 'm' }
module gone 'part.bicep' = if (no) { name: 'gone' }
resource placed ACCOUNT existing = {
  name: 'made0'
  scope: resourceGroup(m.outputs.group)
  resource blobs 'blobServices' existing = { name: 'default' }
}
resource unread ACCOUNT existing = { name: 'made0', scope: resourceGroup(gone!.outputs.group) }
resource on ACCOUNT existing = if (!no) { name: '${m.outputs.stem}1' }
resource off ACCOUNT existing = if (no) { name: gone!.outputs.stem }
resource each ACCOUNT existing = [for i in range(0, 2): { name: '${m.outputs.stem}${i}' }]
var alias = placed
output got array = %s
---
resource made ACCOUNT = [for i in range(0, 2): { name: 'made${i}', tags: { n: string(i) } }]
resource blobs 'Microsoft.Storage/storageAccounts/blobServices@2023-01-01' = { parent: made[0], name: 'default', properties: { isVersioningEnabled: true } }
output group string = resourceGroup().name
output stem string = 'made'`
	const loops = `param none array = []
resource few TABLE = [for n in none: { name: n }]
resource all TABLE = [for n in ['x', 'y']: { name: n }]
resource routes 'Microsoft.Network/routeTables/routes@2023-11-01' = [for n in ['x']: { name: '${n}/r', dependsOn: [all] }]
var firstState = few[0].properties.provisioningState
resource next TABLE = [for (n, i) in ['p', 'q']: { name: n, properties: { v: [i > 0 ? all[i - 1].name : 'none', empty(none) ? 'none' : firstState] } }]
output got array = %s`
	for _, c := range [][3]string{
		{modules, "[a.outputs, held.Host, a.outputs[key], a['outputs'].Host, (a.outputs).none]", `[{"Host":"h","none":null},"h","h","h",null]`},
		{modules, "[b.?outputs, b.?outputs[key], b.?outputs.?Host, contains(held, key), held == null]", `[null,null,null,true,false]`},
		{modules, "[map(many, m => m.outputs), map([a], m => m.outputs[key]), (no ? a : other).outputs]", `[[{"Host":"h","none":null}],["h"],{"p":[]}]`},
		{modules, "[map(items(held), o => o.value), (no ? other : a).name, any(a).outputs.Host.value]", `[["h",null],"a","h"]`},
		{modules, "[a.outputs.none, a.outputs.none ?? 'd', empty(a.outputs.none), no ? null : many[0].outputs.none, map(many, m => m.outputs.none)]", `[null,"d",true,null,[null]]`},
		{quoted, "[m.outputs['size'].value, m.outputs.size.value, m.outputs['size'], m.outputs['pair'].value]", `[{"value":3},3,{"value":3},4]`},
		{resources, "[(no ? a : b).name, both[one].name, { k: a }.k.type, (no ? off : null).?name]", `["bbb","bbb","Microsoft.Storage/storageAccounts",null]`},
		{resources, "[[off, a][one]!.id == a.id, (off ?? b).name, first(filter(both, r => r.name == 'bbb'))!.name]", `[true,"bbb","bbb"]`},
		{resources, "[map(both, r => r.name), map([route, child], r => r.name), map([t, child], r => r.type)]",
			`[["aaa","bbb"],["t/full","short"],["Microsoft.Network/routeTables","Microsoft.Network/routeTables/routes"]]`},
		{resources, "[(no ? a : b).listKeys() == b.listKeys(), both[one].listKeys() == b.listKeys(), a.listKeys() == b.listKeys()]", `[true,true,false]`},
		{resources, "[map(both, r => r.listKeys()) == [a.listKeys(), b.listKeys()], (no ? off! : a).listKeys() == a.listKeys()]", `[true,true]`},
		{resources, "[for r in both: r.listKeys() == b.listKeys() ? r.name : '']", `["","bbb"]`},
		{values, "[map([off, a], r => r.?name), (no ? a : off).?id, off == null, nameOf(a), keyed[key].name, array(a)[0].name]", `[[null,"aaa"],null,true,"aaa","s22","aaa"]`},
		{values, "[map(some, r => r.name), map(some, r => [r.name, r.properties != null]), [a, armed][1].name]", `[["s00","s22"],[["s00",true],["s22",true]],"aaa"]`},
		{values, "[map(parts, m => [m.name, m.outputs.v]), alias[2].outputs.v, (gone ?? parts[0])!.outputs.v]", `[[["part0","v"],["part2","v"]],"v","v"]`},
		{values, "[map(some, r => r.listKeys()) == [some[0]!.listKeys(), some[2]!.listKeys()], map(few, r => r.listKeys()), last(some)!.listKeys() == some[2]!.listKeys()]", `[true,[],true]`},
		{values, "[keyed[key].listKeys() == some[2]!.listKeys(), (no ? a : older).listKeys() == older.listKeys(), (no ? off! : armed).listKeys() == a.listKeys()]", `[true,true,true]`},
		{values, "[map(items(keyed), e => e.value.listKeys() == a.listKeys()), map(filter([off, a], r => r != null), r => r!.listKeys() == a.listKeys())]", `[[true,false],[true]]`},
		{values, "[byKey[key].outputs.v, byKey[?'no${key}'].outputs.v, map(items(byKey), e => e.value.outputs), outputOf(parts[0])]", `["v",null,[{"v":"own"},{"v":"v"}],"v"]`},
		{secrets, "[m.?outputs, m.?outputs['plain'], m.?outputs.hidden]", `[null,null,null]`},
		{late, "[placed.tags.n, alias.tags.n, placed::blobs.properties.isVersioningEnabled, placed.name, no ? unread.tags.n : 'unread']", `["0","0",true,"made0","unread"]`},
		{late, "[on!.tags.n, on.?tags.n, off.?tags.n, each[1].tags.n, map(each, r => [r.name, r.tags.n]), (no ? on! : placed).tags.n]", `["1","1",null,"1",[["made0","0"],["made1","1"]],"0"]`},
		{late, "[placed.listKeys() == each[0].listKeys(), listKeys(placed.id, '2023-01-01') == on!.listKeys(), [on, placed][1]!.listKeys() == placed.listKeys()]", `[true,false,true]`},
		{loops, "[any(next[0].properties).v, any(next[1].properties).v]", `[["none","none"],["x","none"]]`},
		{loops, "[map(all, r => r.name), map(routes, r => r.name)]", `[["x","y"],["x/r"]]`},
	} {
		want, err := ojson.Parse(c[2])
		require.NoError(t, err)
		trials = append(trials, newTrial(t, fmt.Sprintf(c[0], c[1]), want))
	}
	return trials
}

func TestOutputsAndResourcesStayThemselves(t *testing.T) { evaluateAll(t, indirections(t)) }

func TestAResourceParameterStaysItself(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "main.bicep")
	const main = "resource a " + account + " = { name: 'aaa' }\nmodule m 'part.bicep' = { name: 'm', params: { p: a } }\noutput got array = m.outputs.got"
	template := evaltest.Compile(t, path, map[string]string{
		path: main,
		filepath.Join(folder, "bicepconfig.json"): `{"experimentalFeaturesEnabled": {"resourceTypedParamsAndOutputs": true}}`,
		filepath.Join(folder, "part.bicep"): "param p resource " + account + "\nresource b " + account + " = { name: 'bbb' }\n" +
			"output got array = [map([p, b], r => r.name), [p, b][0].listKeys() == p.listKeys()]",
	})
	evaluateAll(t, []trial{{source: main, template: template, want: ojson.Array{ojson.Array{ojson.String("aaa"), ojson.String("bbb")}, ojson.Bool(true)}}})
}
