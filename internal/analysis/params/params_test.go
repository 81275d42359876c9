package params_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/parser"
	"github.com/bicepx/bicepx/semantic"
)

var others = map[string]string{
	"lib.bicep": `
		var hidden = [for i in range(1, 2): i * 10]
		@export()
		var tens = hidden
		@export()
		func wrong() string => subscriptionResourceId('no guid', 'A.B/c', 'name')
		@export()
		func twice(n int) int => n * 2
		@export()
		func group(name string) string => resourceId('00000000-0000-0000-0000-000000000001', 'rg', 'A.B/c', name)`,
	"impure.bicep": `
		func where() string => resourceGroup().location
		@export()
		func label() string => toUpper(where())
		@export()
		var id = resourceId('A.B/c', 'name')`,
	"lib.json": `{
		"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0",
		"languageVersion": "2.0", "resources": {},
		"metadata": {"__bicep_exported_variables!": [{"name": "loud"}, {"name": "here"}]},
		"variables": {"quiet": "a", "loud": "[toUpper(variables('quiet'))]", "here": "[resourceGroup().name]"},
		"functions": [{"namespace": "__bicep", "members": {"next": {"metadata": {"__bicep_export!": true},
			"parameters": [{"name": "n", "type": "int"}], "output": {"type": "int", "value": "[add(parameters('n'), 1)]"}}}}]}`,
	"root.bicepparam": `using none
		var owner = 'root'
		param size = 1
		param double = size * 2
		param tags = {owner: owner}
		param input = externalInput('tool')
		param secret = getSecret('s', 'g', 'v', 'n')`,
	"middle.bicepparam": "using none\nextends 'root.bicepparam'\nparam tags = {...base.tags, middle: true}",
}

// entryOf builds a parameters file, and gives its errors' codes or else its entry for p.
func entryOf(t *testing.T, source string) string {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, "test.bicepparam")
	overlay := map[string]string{path: "using none\n" + source}
	for name, text := range others {
		overlay[filepath.Join(folder, name)] = text
	}
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: overlay})
	require.NoError(t, err)
	var codes []string
	for _, d := range program.Diagnostics() {
		if d.Severity == diag.Error {
			codes = append(codes, d.Code)
		}
	}
	if codes != nil {
		return strings.Join(codes, " ")
	}
	entry := ojson.ObjectAt((*model.Program)(program).Entry().Values, "parameters", "p")[0]
	if entry.Key == "expression" {
		return string(entry.Value.(ojson.String))
	}
	return ojson.Marshal(entry.Value)
}

// each runs the lines of a table, which are "source --> entry", with semicolons for the source's line ends.
func each(t *testing.T, header, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		source, want, _ := strings.Cut(strings.TrimSpace(line), " --> ")
		assert.Equal(t, want, entryOf(t, header+"\n"+strings.ReplaceAll(source, "; ", "\n")), source)
	}
}

func TestExpressions(t *testing.T) {
	t.Setenv("BICEPX_TEST_STAGE", "prod")
	each(t, "var data = any({list: [1, 2], none: null})", `
		param p = '{${1 + 2}} [it\'s]' --> "{3} [it's]"
		param p = '[not an expression]' --> "[not an expression]"
		param p = [-9223372036854775808, 5000000000, -(1 + 1), json('1.5')] --> [-9223372036854775808,5000000000,-2,1.5]
		param p = ['a' =~ 'A', 'a' != 'A', !true] --> [true,true,false]
		param p = [0, ...data.list, 3] --> [0,1,2,3]
		param p = {a: 1, ...{a: 2, b: 3}, '${'c'}': 4} --> {"a":2,"b":3,"c":4}
		param p = [for (item, i) in data.list: item * i] --> [0,2]
		param p = map(data.list, x => map(data.list, y => x * y)) --> [[1,2],[2,4]]
		param p = [data.?absent.a.b, data.?list[^1], data.list[?5], data.list[?^2]] --> [null,2,null,1]
		param p = data.?absent!.a --> null
		param p = any(data.?absent).a --> null
		param p = (data.?absent).a --> BCP338
		param p = [data.none ?? 1, 1 ?? fail('no'), false && fail('no'), true ? 2 : fail('no')] --> [1,1,false,2]
		param p = fail('stop') --> BCP338
		var unused = int('x'); param p = 1 --> 1
		var wrong = int('x'); param p = wrong --> BCP338
		param q = int('x'); param p = q --> BCP338
		param q = null; param p = [q] --> BCP369
		param p = q; param q = p --> BCP080 BCP080
		param p = readEnvironmentVariable('BICEPX_TEST_STAGE') --> "prod"
		param p = readEnvironmentVariable('BICEPX_TEST_UNSET', 'test') --> "test"
		param p = readEnvironmentVariable('BICEPX_TEST_UNSET') --> BCP427
		extensionConfig k8s with {} --> BCP337`)
}

func TestImports(t *testing.T) {
	each(t, "", `
		import {tens, twice as double} from 'lib.bicep'; param p = map(tens, n => double(n)) --> [20,40]
		import * as lib from 'lib.bicep'; param p = [lib.tens[0], lib['tens'][1], lib.twice(2)] --> [10,20,4]
		import {group} from 'lib.bicep'; param p = group('x') --> "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/A.B/c/x"
		import {wrong} from 'lib.bicep'; param p = wrong() --> BCP338
		import {label, id} from 'impure.bicep'; param p = label() --> BCP452 BCP452
		import * as all from 'impure.bicep' --> BCP452
		import {loud, next} from 'lib.json'; param p = '${loud}${next(1)}' --> "A2"
		import {here} from 'lib.json'; param p = here --> BCP338`)
}

func TestExtends(t *testing.T) {
	each(t, "extends 'middle.bicepparam'", `
		var owner = 'leaf'; param p = {...base.tags, leaf: owner} --> {"owner":"root","middle":true,"leaf":"leaf"}
		param size = 5; param p = [size, base.size, double] --> [5,1,2]
		param p = base.?size --> 1
		param p = base['input'] --> [externalInputs('tool_0')]
		param p = base.secret --> {"keyVault":{"id":"/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v"},"secretName":"n"}
		param p = secret --> BCP368
		param p = [base.secret] --> BCP338`)
}

func TestSecretsAndExternalInputs(t *testing.T) {
	each(t, "import {twice} from 'lib.bicep'\nvar in = externalInput('a.b', {n: -1})", `
		param p = az.getSecret('s', 'g', toLower('V'), 'n', '2') --> {"keyVault":{"id":"/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v"},"secretName":"n","secretVersion":"2"}
		param p = getSecret('s', 'g', 'v', in) --> {"keyVault":{"id":"/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v"},"secretName":"[externalInputs('a_b_0')]"}
		param p = [getSecret('s', 'g', 'v', 'n')] --> BCP351
		var text = 'it\'s'; param p = '${text}${in}${twice(2)}' --> [format('{0}{1}{2}', 'it''s', externalInputs('a_b_0'), 4)]
		param p = [externalInput('c'), in.x[0], externalInput('c')] --> [createArray(externalInputs('c_0'), externalInputs('a_b_1').x[0], externalInputs('c_0'))]
		param p = [for item in in: item] --> [map(externalInputs('a_b_0'), lambda('item', lambdaVariables('item')))]
		param p = twice(in) --> BCP338
		var kind = 'c'; param p = externalInput(kind) --> BCP032`)
}

func TestLimits(t *testing.T) {
	for _, first := range []string{"'x'", "externalInput('x')"} {
		source := "var v0 = " + first
		for i := 1; i <= 60; i++ {
			source += fmt.Sprintf("\nvar v%d = [v%d, v%d]", i, i-1, i-1)
		}
		assert.Equal(t, "BCP338", entryOf(t, source+"\nparam p = v60\nparam q = v60"), first)
	}
	assert.Equal(t, "BCP338", entryOf(t, "param p = map(range(0, 9000), a => length(range(a, 9000)))"))
	assert.Equal(t, "BCP338", entryOf(t, "param p = reduce(range(0, 10000), any([]), (inner, _) => [inner])"))
	assert.Equal(t, "98890", entryOf(t, "param p = length(reduce(range(0, 10000), '', (all, i) => '${all},item-${i}'))"))
	assert.Equal(t, "9000", entryOf(t, "var o = any({list: range(0, 9000)})\nparam p = length(map(range(0, 9000), i => o.?list[i] + (o.?list ?? [])[i]))"))
}

func TestOverrideKeepsLinesAndText(t *testing.T) {
	tree, _ := parser.Parse("a.bicepparam", "using none\nparam a = {\n  x: 1\n}\nparam b = a // note")
	text, err := params.Override(tree, `{"a": {"it's": "${x}\n", "n": [-1, 1.5, null]}, "c": true}`)
	require.NoError(t, err)
	assert.Equal(t, "using none\nparam a =  { 'it\\'s': '\\${x}\\n', n: [-1, sys.json('1.5'), null] }\n\n\nparam b = a // note\nparam c = true", text)

	for _, wrong := range []string{`[1]`, `{`, `{"a = 1\nparam b": 1}`} {
		_, err := params.Override(tree, wrong)
		assert.Error(t, err, wrong)
	}
}
