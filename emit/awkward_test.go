package emit_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
	"github.com/bicepx/bicepx/semantic"
)

// awkward is a value and its Bicep.
type awkward struct {
	value   ojson.Value
	written string
}

func textOf(text string) awkward { return awkward{ojson.String(text), spelling.Quote(text)} }

// Every place gets these, and then random ones.
var (
	awkwardTexts = []string{
		"", "[]", "[a]", "[[a]", "[[[a]]", "[[1],[2]]", `["a"]`, "[concat('a')]", "[resourceGroup().name]", "['']", "it's", "copy", "null", "{0}",
	}
	awkwardOthers = []awkward{
		{ojson.Null{}, "null"}, {ojson.Array{}, "[]"}, {ojson.Object{}, "{}"}, {ojson.Bool(false), "false"}, {ojson.Int(1 << 40), "1099511627776"},
		{ojson.Object{{Key: "[k]", Value: ojson.Null{}}}, "{ '[k]': null }"},
		{ojson.Object{{Key: "copy", Value: ojson.Array{ojson.String("[a]")}}}, "{ copy: ['[a]'] }"},
	}
)

func randomText(r *rand.Rand) awkward {
	if r.IntN(2) == 0 {
		return textOf(awkwardTexts[r.IntN(len(awkwardTexts))])
	}
	pieces := []string{"[", "]", "'", `"`, `\`, "{", "}", " ", "a", "é", "\n", "${"}
	var text strings.Builder
	for range r.IntN(5) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	if r.IntN(2) == 0 {
		return textOf("[" + text.String() + "]")
	}
	return textOf(text.String())
}

func randomValue(r *rand.Rand, depth int) awkward {
	switch kind := r.IntN(6); {
	case kind == 0:
		return awkwardOthers[r.IntN(len(awkwardOthers))]
	case kind == 1 && depth > 0:
		item := randomValue(r, depth-1)
		return awkward{ojson.Array{item.value}, "[" + item.written + "]"}
	case kind <= 3 && depth > 0:
		key, member := []string{"a", "copy", "[a]", "[[a]", "it's"}[r.IntN(5)], randomValue(r, depth-1)
		return awkward{ojson.Object{{Key: key, Value: member.value}}, "{ " + spelling.Quote(key) + ": " + member.written + " }"}
	}
	return randomText(r)
}

// Each of these modules gives back its parameter p as its output p.
var modules = map[string]string{
	"echo.bicep":     echo,
	"variable.bicep": "param p array\nvar v = [for item in p: { a: item }]\noutput p array = [v[0].a]",
	"output.bicep":   "param p array\noutput p array = [for item in p: item]",
	"property.bicep": "param p array\nresource r " + table + " = { name: 'inner', properties: { v: [for item in p: item] } }\noutput p array = any(r.properties).v",
	"relay.bicep":    "param p any[]\nmodule m 'output.bicep' = { name: 'inner', params: { p: [for item in p: item] } }\noutput p array = m.outputs.p",
	"output.json": `{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0",
		"parameters": {"P": {"type": "array"}}, "variables": {"Items": "[parameters('p')]"}, "resources": [],
		"outputs": {"p": {"type": "array", "copy": {"count": 1, "input": "[variables('items')[copyIndex()]]"}}}}`,
}

const (
	tables = "resource all TABLE = [for i in range(0, 1): { name: 'r${i}' }]\n"
	echoed = "\noutput got array = m.outputs.p"
	stored = "\noutput got array = any(r.properties).v"
)

// In each place, the output got must be [VALUE]. What follows --- is part.bicep, and value.json holds the same array.
var (
	placesOfValues = []string{
		"output got array = [VALUE]",
		"var v = VALUE\noutput got array = [v]",
		"param p array = [VALUE]\noutput got array = p",
		"param p any = VALUE\noutput got array = [p]",
		"func f() any => VALUE\noutput got array = [f()]",
		"func f(x array) array => x\noutput got array = [for item in f([VALUE]): item]",
		"func f() array => [VALUE]\nvar v = [for item in f(): item]\noutput got array = v",
		"resource r TABLE = { name: 'r', properties: { v: [VALUE] } }" + stored,
		"metadata v = [VALUE]\n@metadata({ v: VALUE })\nparam p int = 1\nmodule m 'part.bicep' = { name: 'm' }" + echoed +
			"\n---\nmetadata v = [VALUE]\n@metadata({ v: VALUE })\noutput p array = [VALUE]",

		// Loops.
		"output got array = [for i in range(0, 1): VALUE]",
		"output got array = [for item in [VALUE]: item]",
		"var v = [for i in range(0, 801): VALUE]\noutput got array = skip(v, 800)",
		"output got array = [for item in [VALUE]: if (true) item]",
		"output got array = first([for i in range(0, 1): [for item in [VALUE]: item]])!",
		"var v = [for i in range(0, 1): [for item in [VALUE]: item]]\noutput got array = v[0]",
		"var v = [for i in range(0, 1): VALUE]\noutput got array = v",
		"var v = [for i in range(0, 1): VALUE]\nvar w = [for item in v: item]\noutput got array = [for item in w: item]",
		"param p array = [VALUE]\nvar v = [for item in p: { a: item }]\noutput got array = [v[0].a]",
		"var w = { a: VALUE }\nvar v = [for i in range(0, 1): w.a]\noutput got array = v",
		"output got array = [for item in items({ a: VALUE }): item.value]",
		"output got array = [for item in map([{ a: VALUE }], x => x.a): item]",
		"output got array = [for item in [...[VALUE]]: { ...{ a: item } }.a]",
		"output got array = [for item in json(JSON): item]",
		"output got array = loadJsonContent('value.json')",
		"var v = loadJsonContent('value.json')\noutput got array = [for item in v: item]",
		"output got array = [for item in loadYamlContent('value.json'): item]",
		"resource r TABLE = { name: 'r', properties: { v: [for i in range(0, 1): VALUE] } }" + stored,
		"resource r TABLE = [for item in [VALUE]: { name: 'r', properties: { v: [item] } }]\noutput got array = any(r[0].properties).v",
		"resource r TABLE = [for n in ['r']: { name: n, properties: { v: [for i in range(0, 1): VALUE] } }]\noutput got array = any(r[0].properties).v",
		"param on bool = true\nresource r TABLE = if (on) { name: 'r', properties: { v: [for i in range(0, 1): VALUE] } } else existing { name: 'q' }" + stored,

		// Beside reads.
		tables + "output got array = [for i in range(0, 1): first([VALUE, all[i].properties])]",
		tables + "resource r TABLE = [for i in range(0, 1): { name: 'q', properties: { v: take([VALUE, all[i].properties], 1) } }]\noutput got array = any(r[0].properties).v",
		tables + "var w = VALUE\nresource r TABLE = { name: 'r', properties: { v: [for i in range(0, 1): { a: VALUE, b: w, c: all[i].properties }] } }\n" +
			"var first = any(r.properties).v[0]\noutput got array = first.a == first.b ? [first.a] : []",
		tables + "module m 'echo.bicep' = { name: 'm', params: { p: [for i in range(0, 1): [VALUE, all[i].properties]] } }\noutput got array = [m.outputs.p[0][0]]",
		tables + "param read bool = false\nmodule m 'echo.bicep' = { name: 'm', params: { p: [for i in range(0, 1): read ? all[i].properties : VALUE] } }" + echoed,
		tables + "param read bool = false\noutput got array = [for i in range(0, 1): first([VALUE, read ? all[i].properties : 1])]",
		tables + "param read bool = true\noutput got array = [for i in range(0, 1): first([VALUE, read ? all[i].properties : 1])]",
		tables + "param none array = []\noutput got array = [for i in range(0, 1): first([VALUE, map(none, x => all[i].properties)])]",

		// Modules.
		"module m 'part.bicep' = { name: 'm' }\noutput got array = [m.outputs.?v]\n---\noutput v any = VALUE",
		"module m 'part.bicep' = { name: 'm' }\nvar o = m.outputs\noutput got array = [o.v]\n---\noutput v any = VALUE",
		"module m 'part.bicep' = { name: 'm' }" + echoed + "\n---\nvar v = [for i in range(0, 1): VALUE]\noutput p array = v",
		"module m 'part.bicep' = { name: 'm', params: { v: VALUE } }" + echoed + "\n---\nparam v any?\noutput p array = [for i in range(0, 1): v]",
		"module m 'echo.bicep' = { name: 'm', params: { p: [VALUE] } }" + echoed,
		"module m 'echo.bicep' = { name: 'm', params: { p: [for i in range(0, 1): VALUE] } }" + echoed,
		"param k string = 'k'\nmodule m 'echo.bicep' = { name: 'm', params: { p: [{ '${k}': VALUE, loop: [for i in range(0, 1): i] }] } }\noutput got array = [m.outputs.p[0].k]",
		"module m 'part.bicep' = { name: 'm', params: { copy: [VALUE] } }" + echoed + "\n---\nparam copy array\noutput p array = copy",
		"module m 'variable.bicep' = { name: 'm', params: { p: [VALUE] } }" + echoed,
		"param on bool = true\nmodule m 'output.bicep' = { name: 'm', params: { p: on ? [VALUE] : [] } }" + echoed,
		"module m 'property.bicep' = [for item in [VALUE]: { name: 'm', params: { p: [item] } }]\noutput got array = m[0].outputs.p",
		"module m 'relay.bicep' = { name: 'm', params: { p: [for i in range(0, 1): VALUE] } }" + echoed,
		"module m 'output.json' = { name: 'm', params: { P: [VALUE] } }" + echoed,
		"module m 'output.bicep' = { name: 'm', params: { p: n.outputs.p } }\nmodule n 'part.bicep' = { name: 'n' }" + echoed + "\n---\noutput p array = [VALUE]",
		"module m 'output.bicep' = { name: 'm', params: { p: n.outputs.p } }\nmodule n 'echo.bicep' = { name: 'n', params: { p: [VALUE] } }" + echoed,
		"module n 'part.bicep' = { name: 'n' }\noutput got array = [for i in range(0, 1): n.outputs.p[i]]\n---\noutput p array = [VALUE]",

		// Imports.
		"import { v } from 'part.bicep'\noutput got array = [v]\n---\n@export()\nvar v = VALUE",
		"import * as all from 'part.bicep'\noutput got array = [for item in all.v: item]\n---\nvar w = [VALUE]\n@export()\nvar v = [for item in w: item]",
		"import { f } from 'part.bicep'\noutput got array = [for i in range(0, 1): f()]\n---\n@export()\nfunc f() any => VALUE",

		// Parameters files.
		"using 'part.bicep'\nparam p = [VALUE]\n---\nparam p array\noutput got array = p",
		"using 'part.bicep'\nvar v = [for item in [VALUE]: item]\nparam p = v\n---\nparam p array\noutput got array = [for item in p: item]",
		"using 'part.bicep'\nparam p = loadJsonContent('value.json')\n---\nparam p array\nmodule m 'relay.bicep' = { name: 'm', params: { p: p } }" + echoed,
	}
	placesOfText = []string{
		"@allowed([VALUE, 'other'])\nparam p string = VALUE\noutput got array = [p]",
		"@allowed([VALUE, 'other'])\nparam p array = [VALUE]\noutput got array = [for item in p: item]",
		"type T = { v: (VALUE | 'other')[] }\nparam p T = { v: [VALUE] }\noutput got array = p.v",
		"module m 'part.bicep' = { name: 'm', params: { p: VALUE } }" + echoed + "\n---\nparam p VALUE | 'other'\noutput p (VALUE)[] = [any(p)]",
		"import { T } from 'part.bicep'\nparam p T = VALUE\noutput got array = [p]\n---\n@export()\ntype T = VALUE | 'other'",
		"func f(x VALUE | 'other') string => x\noutput got array = [f(VALUE)]",
		"param p { 'copy': string, '[a]': string } = { 'copy': VALUE, '[a]': 'a' }\noutput got array = [p.copy]",
		"module m 'part.bicep' = { name: 'm' }" + echoed + "\n---\nmetadata description = VALUE\n@description(VALUE)\nparam v string = VALUE\n@description(VALUE)\noutput p array = [v]",
		"var v = VALUE\noutput got array = [for i in range(0, 1): '${v}']",
		"output got array = [for item in split(VALUE, '|'): item]",
		"var v = [for i in range(0, 1): string([VALUE])]\noutput got array = json(v[0])",
		"module m 'output.bicep' = { name: 'm', params: { p: [string([VALUE])] } }\noutput got array = json(m.outputs.p[0])",
	}
	placesOfKeys = []string{
		"var v = { VALUE: 1 }\noutput got array = objectKeys(v)",
		"output got array = [for key in objectKeys({ VALUE: 1 }): key]",
		"var k = VALUE\nvar v = [for i in range(0, 1): { '${k}': 1 }]\noutput got array = objectKeys(v[0])",
		"resource r TABLE = { name: 'r', properties: { v: [for i in range(0, 1): { VALUE: 1 }] } }\noutput got array = objectKeys(any(r.properties).v[0])",
	}
	// These must fail.
	placesThatRefuse = []string{
		"param x string = 'neither'\n@allowed([VALUE, 'other'])\nparam p string = any(x)",
		"param x string = 'neither'\nparam p { v: (VALUE | 'other')[] } = { v: [any(x)] }",
	}
)

// survival compiles a place with a value in it.
func survival(t *testing.T, folder, place string, v awkward) trial {
	t.Helper()
	c := trial{want: ojson.Array{v.value}}
	data := ojson.Marshal(c.want)
	c.source = strings.NewReplacer("TABLE", table, "VALUE", v.written, "JSON", spelling.Quote(data)).Replace(place)
	main, part, _ := strings.Cut(c.source, "\n---\n")
	path := filepath.Join(folder, "main.bicep")
	if strings.HasPrefix(main, "using") {
		path += "param"
	}
	overlay := map[string]string{path: main, filepath.Join(folder, "part.bicep"): part, filepath.Join(folder, "value.json"): data}
	for name, text := range modules {
		overlay[filepath.Join(folder, name)] = text
	}
	if filepath.Ext(path) == ".bicep" {
		c.template = evaltest.Compile(t, path, overlay)
		return c
	}
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: overlay})
	require.NoError(t, err)
	require.False(t, program.HasErrors(), program.Diagnostics())
	deployment, err := paramsfile.DeploymentOf(program)
	require.NoError(t, err)
	c.template, c.parameters = evaltest.Parse(t, deployment.Template), deployment.Parameters
	return c
}

// survivals sends the awkward values, and some random ones, through each place of a template.
func survivals(t *testing.T, random int) (trials []trial) {
	folder, r := t.TempDir(), rand.New(rand.NewPCG(16, 1))
	for _, place := range slices.Concat(placesOfValues, placesOfText, placesOfKeys, placesThatRefuse) {
		var values []awkward
		for _, text := range awkwardTexts {
			values = append(values, textOf(text))
		}
		next := randomText
		if slices.Contains(placesOfValues, place) {
			values, next = append(values, awkwardOthers...), func(r *rand.Rand) awkward { return randomValue(r, 2) }
		}
		for range random {
			values = append(values, next(r))
		}
		for _, v := range values {
			if v.value == ojson.String("") && slices.Contains(placesOfKeys, place) {
				continue // ARM has no empty key
			}
			c := survival(t, folder, place, v)
			if slices.Contains(placesThatRefuse, place) {
				c.want = nil
			}
			trials = append(trials, c)
		}
	}
	return trials
}

func TestValuesSurviveInEachPlace(t *testing.T) { evaluateAll(t, survivals(t, 8)) }
