package emit_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// A trial is a file whose output "got" must be want, or that must fail if want is nil.
type trial struct {
	source   string
	template ojson.Object
	want     ojson.Value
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
	return trial{source, evaltest.Compile(t, path, map[string]string{
		path: main, filepath.Join(folder, "part.bicep"): part, filepath.Join(folder, "echo.bicep"): echo,
	}), want}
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
		outputs, err := new(evaltest.Cloud).Deploy(c.template, nil)
		failure := ""
		if err != nil {
			failure = err.Error()
		}
		c.check(t, outputs, failure)
	}
}

func awkwardText(r *rand.Rand) string {
	whole := []string{"", "[]", "[a]", "[[a]", "[[[a]]", "[concat('a')]", "[resourceGroup().name]", "copy", "null", "{0}", "['']"}
	if r.IntN(3) > 0 {
		return whole[r.IntN(len(whole))]
	}
	pieces := []string{"[", "]", "'", `"`, `\`, "{", "}", " ", "a", "é", "\n", "${"}
	var text strings.Builder
	for range r.IntN(5) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

// awkwardValue returns a value and its Bicep.
func awkwardValue(r *rand.Rand, depth int) (ojson.Value, string) {
	switch kind := r.IntN(10); {
	case kind == 0:
		return ojson.Null{}, "null"
	case kind == 1:
		return ojson.Array{}, "[]"
	case kind == 2 && depth > 0:
		item, written := awkwardValue(r, depth-1)
		return ojson.Array{item}, "[" + written + "]"
	case kind <= 4 && depth > 0:
		key := []string{"a", "copy", "[a]", "[[a]", "it's"}[r.IntN(5)]
		member, written := awkwardValue(r, depth-1)
		return ojson.Object{{Key: key, Value: member}}, "{ " + spelling.Quote(key) + ": " + written + " }"
	}
	text := awkwardText(r)
	return ojson.String(text), spelling.Quote(text)
}

// survivals sends awkward values through each place of a template.
func survivals(t *testing.T, rounds int) (trials []trial) {
	const tables = "resource all TABLE = [for i in range(0, 1): { name: 'r${i}' }]\n"
	const echoed = "\noutput got array = m.outputs.p"
	anyValue := []string{
		"output got array = [VALUE]",
		"var v = VALUE\noutput got array = [v]",
		"param p array = [VALUE]\noutput got array = p",
		"module m 'part.bicep' = { name: 'm' }\noutput got array = [m.outputs.?v]\n---\noutput v any = VALUE",
		tables + "output got array = [for i in range(0, 1): first([VALUE, all[i].properties])]",
		"func f() any => VALUE\noutput got array = [f()]",
		"output got array = [for i in range(0, 1): VALUE]",
		"output got array = [for item in [VALUE]: item]",
		"var v = [for i in range(0, 1): VALUE]\noutput got array = v",
		"param p array = [VALUE]\nvar v = [for item in p: { a: item }]\noutput got array = [v[0].a]",
		"var w = { a: VALUE }\nvar v = [for i in range(0, 1): w.a]\noutput got array = v",
		"module m 'echo.bicep' = { name: 'm', params: { p: [VALUE] } }" + echoed,
		"module m 'echo.bicep' = { name: 'm', params: { p: [for i in range(0, 1): VALUE] } }" + echoed,
		"module m 'part.bicep' = { name: 'm' }" + echoed + "\n---\nvar v = [for i in range(0, 1): VALUE]\noutput p array = v",
		"module m 'part.bicep' = { name: 'm' }\nvar o = m.outputs\noutput got array = [o.v]\n---\noutput v any = VALUE",
		"resource r TABLE = { name: 'r', properties: { v: [for i in range(0, 1): VALUE] } }\noutput got array = any(r.properties).v",
		"resource r TABLE = [for n in ['r']: { name: n, properties: { v: [for i in range(0, 1): VALUE] } }]\noutput got array = any(r[0].properties).v",
		tables + "var w = VALUE\nresource r TABLE = { name: 'r', properties: { v: [for i in range(0, 1): { a: VALUE, b: w, c: all[i].properties }] } }\n" +
			"var first = any(r.properties).v[0]\noutput got array = first.a == first.b ? [first.a] : []",
		tables + "module m 'echo.bicep' = { name: 'm', params: { p: [for i in range(0, 1): [VALUE, all[i].properties]] } }\noutput got array = [m.outputs.p[0][0]]",
		tables + "param read bool = false\nmodule m 'echo.bicep' = { name: 'm', params: { p: [for i in range(0, 1): read ? all[i].properties : VALUE] } }" + echoed,
	}
	anyText := []string{
		"@allowed([VALUE, 'other'])\nparam p string = VALUE\noutput got array = [p]",
		"type T = { v: (VALUE | 'other')[] }\nparam p T = { v: [VALUE] }\noutput got array = p.v",
		"module m 'part.bicep' = { name: 'm', params: { p: VALUE } }" + echoed + "\n---\nparam p VALUE | 'other'\noutput p (VALUE)[] = [any(p)]",
		"func f(x VALUE | 'other') string => x\noutput got array = [f(VALUE)]",
		"param p { 'copy': string, '[a]': string } = { 'copy': VALUE, '[a]': 'a' }\noutput got array = [p.copy]",
	}
	refusing := []string{
		"param x string = 'neither'\n@allowed([VALUE, 'other'])\nparam p string = any(x)",
		"param x string = 'neither'\nparam p { v: (VALUE | 'other')[] } = { v: [any(x)] }",
	}
	r := rand.New(rand.NewPCG(16, 1))
	for range rounds {
		for _, place := range slices.Concat(anyValue, anyText, refusing) {
			v, written := awkwardValue(r, 2)
			if !slices.Contains(anyValue, place) {
				text := awkwardText(r)
				v, written = ojson.String(text), spelling.Quote(text)
			}
			var want ojson.Value
			if !slices.Contains(refusing, place) {
				want = ojson.Array{v}
			}
			trials = append(trials, newTrial(t, strings.ReplaceAll(place, "VALUE", written), want))
		}
	}
	return trials
}

func TestValuesSurviveInEachPlace(t *testing.T) { evaluateAll(t, survivals(t, 8)) }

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
