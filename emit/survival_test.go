package emit_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// A trial is a file whose output "got" must be want, or that must fail if want is nil.
type trial struct {
	source     string
	template   ojson.Object
	want       ojson.Value
	parameters ojson.Object // a parameters file, or nil
}

const (
	table   = "'Microsoft.Network/routeTables@2023-11-01'"
	account = "'Microsoft.Storage/storageAccounts@2023-01-01'"
	echo    = "param p array\noutput p array = p\n"
)

// newTrial compiles a file. What follows --- in it is part.bicep.
func newTrial(t *testing.T, source string, want ojson.Value) trial {
	t.Helper()
	folder := t.TempDir()
	main, part, _ := strings.Cut(strings.NewReplacer("TABLE", table, "ACCOUNT", account).Replace(source), "\n---\n")
	path := filepath.Join(folder, "main.bicep")
	return trial{source: source, want: want, template: evaltest.Compile(t, path, map[string]string{
		path: main, filepath.Join(folder, "part.bicep"): part, filepath.Join(folder, "echo.bicep"): echo,
	})}
}

func (c trial) check(t *testing.T, outputs ojson.Value, failure string) {
	t.Helper()
	if c.want == nil {
		assert.NotEmpty(t, failure, c.source)
	} else if assert.Empty(t, failure, c.source) {
		assert.Equal(t, ojson.Marshal(c.want), ojson.Marshal(ojson.At(outputs, "got")), c.source)
	}
}

func evaluateAll(t *testing.T, trials []trial) {
	for _, c := range trials {
		var values ojson.Object
		for _, parameter := range ojson.ObjectAt(c.parameters, "parameters") {
			values = values.With(parameter.Key, ojson.At(parameter.Value, "value"))
		}
		outputs, err := new(evaltest.Cloud).Deploy(c.template, values)
		failure := ""
		if err != nil {
			failure = err.Error()
		}
		c.check(t, outputs, failure)
	}
}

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
