package builtins_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/semantic"
)

const prelude = `
param s string
param n int
param o object
param a array
@minLength(2)
@maxLength(5)
param short string
@minValue(1)
@maxValue(3)
param few int
@minLength(1)
@maxLength(4)
param names string[]
param maybe string?
param variant {kind: 'a'}
param counts {*: int}
var loose = any(1)
resource vault 'Microsoft.KeyVault/vaults@2023-07-01' existing = {name: 'vault'}
resource store 'Microsoft.Storage/storageAccounts@2023-01-01' existing = {name: 'store'}
`

// outcome checks one expression beside some files. It gives the compiler's codes, and then the value or else the type.
func outcome(t *testing.T, header, expression string, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	path := filepath.Join(folder, "main.bicep")
	overlay := map[string]string{path: header + "\nvar result = " + expression}
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: overlay})
	require.NoError(t, err)

	var parts []string
	for _, d := range program.Diagnostics() {
		if strings.HasPrefix(d.Code, "BC") {
			parts = append(parts, d.Code)
		}
	}
	file := (*model.Program)(program).Entry()
	x := file.Tree.Decls[len(file.Tree.Decls)-1].(*ast.Var).Value
	if call, ok := x.(*ast.Call); ok && file.Calls[call].Value != nil {
		parts = append(parts, ojson.Marshal(file.Calls[call].Value))
	} else if !program.HasErrors() {
		parts = append(parts, describe(file.TypeOf(x)))
	}
	return strings.Join(parts, " ")
}

func describe(t types.Type) string {
	low, high := types.Length(t)
	switch t.(type) {
	case *types.Int:
		low, high = types.Range(t)
	case *types.String, *types.Array:
	default:
		return types.Name(t)
	}
	if !low.Set && !high.Set {
		return types.Name(t)
	}
	spell := func(b types.Bound) string {
		if b.Set {
			return fmt.Sprint(b.Value)
		}
		return ""
	}
	return types.Name(t) + " " + spell(low) + ".." + spell(high)
}

// each runs the lines of a table, which are "expression --> outcome".
func each(t *testing.T, header, table string, files map[string]string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		expression, want, _ := strings.Cut(strings.TrimSpace(line), " --> ")
		assert.Equal(t, want, outcome(t, header, expression, files), expression)
	}
}

func TestLiteralsFold(t *testing.T) {
	each(t, prelude, `
		toUpper('ab') --> 'AB'
		split('a,b', ',') --> ['a', 'b']
		union([1], [2, 1]) --> [1, 2]
		union({a: 1}, {b: 2}).b --> 2
		max([1, 5]) --> 5
		empty('') --> true
		length('😀') --> 2
		contains(variant, 'more') --> bool
		format('{1}', 1) --> BCP234 string
		json('{"a": [1, 2]}').a --> (1 | 2)[]
		json('1.5') --> any
		json('{') --> BCP186
		nameof(store.properties) --> "properties"
		nameof(o['a b']) --> "a b"
		nameof(1) --> BCP408`, nil)
}

func TestLengthsAndRangesCarryOver(t *testing.T) {
	each(t, prelude, `
		uniqueString(s) --> string 13..13
		toLower(short) --> string 2..5
		trim(short) --> string ..5
		take(short, few) --> string 1..3
		take(s, 0) --> ''
		skip(short, few) --> string ..4
		skip(short, n) --> string ..5
		first(short) --> string 1..1
		substring(short, 1) --> string 1..4
		substring(s, 0, 4) --> string 4..4
		substring(short, 1, 9) --> BCP327
		padLeft(few, 3) --> string 3..3
		padLeft(short, n) --> string 2..
		join([short, few], '--') --> string 5..8
		length(short) --> int 2..5
		length(a) --> int 0..
		length([s, s]) --> 2
		concat(names, names) --> string[] 2..8
		concat([s], [n]) --> [string, int]
		take([1, s, 3], 2) --> [1, string]
		skip(names, 9) --> []
		range(few, 4)[0] --> int 1..6
		range(9223372036854775807, 9223372036854775807)[0] --> 9223372036854775807
		min(few, n) --> int ..3
		max(few, 7) --> 7
		min([]) --> BCP234 int`, nil)
}

func TestItemsAndLambdas(t *testing.T) {
	each(t, prelude, `
		first(names) --> string
		first([]) --> null
		last([s, 1]) --> 1
		flatten([[1], [2]]) --> [1, 2]
		flatten([names, names]) --> string[]
		flatten([1]) --> BCP033 BCP309
		items({a: 1, b: 2})[0].key --> 'a' | 'b'
		items(counts)[0].value --> int
		objectKeys({a: s}) --> 'a'[]
		map(names, (x, i) => i) --> int[]
		map(names, () => 1) --> BCP070
		filter(names, x => x != '') --> string[] ..4
		filter(names, x => x) --> BCP070
		sort([2, 1], (x, y) => x < y) --> (1 | 2)[] 2..2
		reduce(names, 0, (total, x) => total + length(x)) --> int
		toObject(names, x => x, x => 1).key --> 1
		groupBy(names, x => x).key --> string[]
		mapValues(counts, v => string(v)).key --> string`, nil)
}

func TestOverloads(t *testing.T) {
	each(t, prelude, `
		concat(loose, loose) --> any
		concat(loose, a) --> array
		concat(a, s) --> BCP070
		length(1) --> BCP048
		length(maybe) --> BCP321 int 0..
		length(null) --> BCP048
		toUpper() --> BCP071
		union(o) --> BCP071
		add(1, 2) --> BCP069
		variables('s') --> BCP060
		providers('a', 'b').apiVersions --> BCP241 string[]
		listAnything('id', 'v') --> any
		list2('id', 'v') --> BCP057
		store.listKeys().keys[0].value --> string
		store.listKeys('2020-01-01') --> any
		store.getSecret('a') --> BCP109
		readEnvironmentVariable('HOME') --> BCP057`, nil)
}

func TestScopeFunctionsFollowTheTargetScope(t *testing.T) {
	each(t, "", `
		resourceGroup().tags.owner --> string
		resourceGroup('other').id --> BCP052
		managementGroup() --> BCP071
		deployment().location --> BCP053`, nil)
	each(t, "targetScope = 'subscription'\nmetadata owner = 'me'", `
		resourceGroup() --> BCP071
		deployment().location --> string
		deployment().properties.template.metadata.owner --> 'me'`, nil)
	each(t, "targetScope = 'managementGroup'", `
		managementGroup().properties.details.parent.id --> string
		resourceGroup('other') --> BCP071
		subscription() --> BCP071`, nil)
}
