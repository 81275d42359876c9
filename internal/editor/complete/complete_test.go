package complete_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/editor/complete"
	"github.com/bicepx/bicepx/internal/editor/editortest"
)

const (
	storage = "'Microsoft.Storage/storageAccounts@2023-01-01'"
	account = "resource logs " + storage
	vault   = "resource vault 'Microsoft.KeyVault/vaults@2023-07-01'"
	newArm  = "param fresh bool\n" + account + " = if (fresh) {\n  name: 'logs'\n  kind: 'StorageV2'\n}"
	others  = `
-- parts/site.bicep --
param title string
param tier 'free' | 'paid' = 'free'
param shape { width: int, 'max-depth': int? }
resource logs ` + storage + ` = {
  name: title
  location: tier
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
}
output address string = title
output size int = shape.width
-- lib.bicep --
@export()
type Tier = 'free' | 'paid'
@export()
var limit = 3
@export()
func twice(n int) int => 2 * n
-- notes.txt --
-- bicepconfig.json --
{"cacheRootDirectory": "cache", "experimentalFeaturesEnabled": {"testFramework": true, "assertions": true},
 "moduleAliases": {"br": {"own": {"registry": "registry.invalid", "modulePath": "bicep"}}}}
-- cache/br/registry.invalid/bicep$net$hub/0.9.0$/main.json --
-- cache/br/registry.invalid/bicep$net$hub/0.10.0$/main.json --
-- cache/br/registry.invalid/other/v1$/main.json --
`
	site   = "module site 'parts/site.bicep' = "
	params = "-- main.bicepparam --\nusing 'parts/site.bicep'\n"
	pets   = "@discriminator('kind')\ntype Pet = { kind: 'cat', name: string, lives: int } | { kind: 'dog', name: string, tricks: string[] }\n"
)

func offered(t *testing.T, source string) (editortest.Scene, []complete.Item) {
	scene := editortest.Open(t, source+others)
	items, err := complete.At(scene.File, scene.Offset, scene.Azure)
	require.NoError(t, err)
	return scene, items
}

// A word with - before it must not be offered, and - alone means that nothing else may be.
func TestLabels(t *testing.T) {
	for _, c := range [][2]string{
		{"‸", "param resource module -using"},
		{"@description('x')\npa‸", "param"},
		{account + " = module 'parts/site.bicep' {\n  params: { title: 'a', shape: { width: 1 } }\n}\nvar a = logs.‸", "outputs id properties"},
		{newArm + "\nvar a = logs.‸", "id -outputs"},
		{"param a string ‸", "-"},
		{"param ‸", "-"},
		{"// a ‸", "-"},
		{"var a = 'te‸xt'", "-"},
		{"var a = 1‸", "-"},
		{"targetScope = ‸", "'tenant' 'managementGroup' 'subscription' 'resourceGroup' -"},

		{"param a string\nvar b = 1\nvar c = ‸\noutput d int = 1", "a b toUpper resourceGroup sys -c -d -utcNow -this"},
		{"param a string = ‸", "utcNow newGuid"},
		{"param a string\nvar c = 'x${‸}'", "a"},
		{"param a string\nvar c = concat(a, ‸", "a"},
		{"param a bool\nvar c = a ? ‸", "a"},
		{"param a bool\nvar c = !‸", "a"},
		{"var c = [for (item, i) in ‸", "range -item"},
		{"var c = [for (item, i) in range(0, 2): ‸]", "item i"},
		{"var c = [for item ‸", "in -"},
		{"var c = [for x in [[1]]: [for y in x: ‸]]", "x y"},
		{"var c = map([{ a: 1 }], item => item.‸)", "a -"},
		{"param p int\nvar v = 1\nfunc f(n int) int => ‸", "n v -p"},
		{"var length = 1\nvar c = ‸", "length sys.length"},
		{"var c = az.‸", "resourceGroup -toUpper"},
		{"var c = resourceGroup().‸", "location -toUpper"},
		{"param size 'S' | 'M'\nvar c = size == ‸", "'S' 'M'"},
		{"func f(size 'S' | 'M') string => size\nvar c = f('‸')", "'S' 'M' -"},
		{"var c = loadTextContent('notes.txt', '‸')", "'utf-8'"},
		{"var c = loadTextContent('‸')", "notes.txt parts/"},
		{"param o { a: int }?\nvar c = o.?‸", "a -"},
		{"param o { a: int }\nvar c = o[‸]", "'a' o"},
		{pets + "param p Pet = {\n  ‸\n}", "kind -name"},
		{pets + "param p Pet = {\n  kind: ‸\n}", "'cat' 'dog'"},
		{pets + "param p Pet = {\n  kind: 'cat'\n  ‸\n}", "name lives required-properties -"},
		{pets + "param p Pet[] = [\n  ‸\n]", "required-properties-cat required-properties-dog"},
		{pets + "param p Pet\nvar c = p.‸", "kind name lives tricks -"},

		{account + " = {\n  name: 'logs'\n  ‸\n", "location kind sku properties dependsOn resource -name -apiVersion -id"},
		{account + " = {\n  properties: {\n    acc‸\n", "accessTier -primaryEndpoints -location -resource"},
		{account + " = {\n  sku: { name: 'Standard_LRS', ‸ }\n}", "-"},
		{account + " = {\n  sku: { ‸ }\n}", "name -"},
		{account + " = {\n  tags: ‸\n}", "this {} -logs"},
		{account + " ‸", "existing update -"},
		{account + " = ‸", "required-properties {} if for"},
		{account + " = [for i in range(0, 2): ‸]", "required-properties if -for"},
		{account + " = [for i in range(0, 2): {\n  ‸\n}]", "name kind"},
		{account + " = [for i in range(0, 2): [for j in range(0, 2): {\n  name: ‸\n}]]", "i j"},
		{account + " existing = [for i in range(0, 2): [for j in range(0, 2): { name: '${i}${j}' }]]\nvar c = logs[0][1].‸", "id properties"},
		{"param sizes ('S' | 'M')[] = [for i in range(0, 2): if (i > 0) ‸]", "i 'S'"},
		{"param sizes int[] = [for i in range(0, 2): if (‸) 1]", "i"},
		{account + " = if (‸", "empty"},
		{newArm + " ‸", "else -"},
		{newArm + " el‸", "else -"},
		{newArm + "\n‸", "else param"},
		{newArm + " else ‸", "if existing update module required-properties"},
		{newArm + " else ex‸", "existing"},
		{newArm + " else existing ‸", "{} -existing"},
		{newArm + " else existing {\n  ‸\n}", "name id scope -kind -sku -location"},
		{newArm + " else existing {\n  id: 'x'\n  ‸\n}", "-name -scope -id"},
		{newArm + " else update {\n  name: 'x'\n  ‸\n}", "properties tags -id -required-properties"},
		{newArm + " else {\n  location: 'x'\n  ‸\n}", "name kind sku -location -id"},
		{newArm + " else existing {\n  name: 'old'\n} ‸", "-"},
		{newArm + " else existing {\n  name: 'old'\n}\nvar c = logs.properties.‸", "primaryEndpoints"},
		{newArm + " else module ‸", "lib.bicep parts/"},
		{newArm + " else module 'parts/‸'", "site.bicep"},
		{newArm + " else module 'parts/site.bicep' ‸", "required-properties"},
		{newArm + " else module 'parts/site.bicep' {\n  ‸\n}", "params name -kind -resource"},
		{newArm + " else module 'parts/site.bicep' {\n  params: {\n    ‸\n  }\n}", "title tier"},
		{newArm + " else module 'parts/site.bicep' {\n  params: { title: 'a', shape: { width: 1 } }\n}\nvar c = logs.?outputs.‸", "address size -"},
		{vault + " existing = { name: 'v' }\nvar c = vault.‸", "getSecret id properties -dependsOn"},
		{vault + " existing = {\n  name: 'v'\n  resource key 'keys' existing = { name: 'k' }\n}\nvar c = vault::‸", "key -"},
		{vault + " existing = {\n  name: 'v'\n  resource key 'keys' existing = { name: 'k' }\n}\nvar c = ‸", "vault::key -key"},
		{vault + " existing = {\n  name: 'v'\n  resource key '‸'\n}", "keys secrets -Microsoft.KeyVault/vaults"},
		{vault + " existing = {\n  name: 'v'\n  resource key 'keys@‸'\n}", "2023-07-01"},
		{"resource a ‸", "Microsoft.KeyVault/vaults"},
		{"resource a 'Microsoft.Storage/storageAccounts@‸'", "2019-06-01 -2019-07-01"},
		{"extension kubernetes with { namespace: 'a', kubeConfig: 'b' }\nresource a '‸'", "apps/Deployment"},
		{"param a resourceInput<'‸'>", "Microsoft.KeyVault/vaults"},
		{"param a resourceInput<" + storage + ">.‸", "sku properties"},

		{"module m '‸'", "lib.bicep parts/ ../ br: br/own: br/public: -notes.txt -main.bicep -bicepconfig.json"},
		{"module m 'parts/‸", "site.bicep ../ -"},
		{"module m 'br/own:‸'", "net/hub -"},
		{"module m 'br:‸'", "registry.invalid/bicep/net/hub registry.invalid/other -"},
		{site + "{\n  params: {\n    tier: 'paid'\n    ‸\n  }\n}", "title shape required-properties -"},
		{site + "{\n  params: {\n    tier: ‸\n  }\n}", "'free' 'paid'"},
		{site + "{}\nvar c = site.outputs.‸", "address size -"},
		{"test t 'parts/site.bicep' = {\n  params: {\n    ‸\n  }\n}", "title tier shape"},
		{"param a bool\nassert ok = ‸", "a true"},
		{"import { limit, ‸ } from 'lib.bicep'", "Tier twice -"},
		{"import { limit } ‸", "from -"},
		{"import { limit } from ‸", "lib.bicep"},
		{"import * as lib from 'lib.bicep'\nvar c = lib.‸", "limit twice -"},
		{"import * as lib from 'lib.bicep'\nparam c lib.‸", "Tier -"},
		{"import { Tier } from 'lib.bicep'\ntype T = {\n  a: ‸\n}", "Tier string -toUpper"},
		{"type T = 'a' | ‸", "string"},
		{"func f(a ‸", "string"},
		{"func f(a int) ‸", "string -a"},

		{"@‸\nparam a int", "minValue allowed -secure -batchSize -export"},
		{"type T = {\n  @‸\n  a: string\n}", "minLength secure -allowed"},
		{"@‸\n" + account + " update = { name: 'a' }", "onDestroy stable -secure"},
		{"param description string\n@‸\nvar a = 1", "sys.description -description"},
		{"#dis‸", "#disable-next-line"},
		{"#disable-next-line ‸\nparam idle string", "no-unused-params -"},

		{params + "‸", "param required-parameters -resource"},
		{params + "param title = 'a'\nparam ‸", "tier shape -"},
		{params + "param tier = ‸", "'free' 'paid' readEnvironmentVariable -resourceGroup"},
		{params + "param shape = {\n  ‸\n}", "width max-depth"},
		{"-- main.bicepparam --\nusing ‸", "none lib.bicep"},
		{params + "extends '‸'\n-- base.bicepparam --\nusing none", "base.bicepparam -lib.bicep"},
		{params + "extends 'base.bicepparam'\nparam title = base.‸\n-- base.bicepparam --\nusing none\nparam tier = 'free'", "tier -"},
	} {
		t.Run("", func(t *testing.T) {
			_, items := offered(t, c[0])
			var labels, wanted []string
			for _, item := range items {
				labels = append(labels, item.Label)
			}
			for word := range strings.FieldsSeq(c[1]) {
				switch unwanted, negated := strings.CutPrefix(word, "-"); {
				case word == "-":
					assert.ElementsMatch(t, wanted, labels, c[0])
				case negated:
					assert.False(t, slices.Contains(labels, unwanted), "%s is offered in\n%s", unwanted, c[0])
				default:
					wanted = append(wanted, word)
					assert.True(t, slices.Contains(labels, word), "%s is not among %d in\n%s", word, len(labels), c[0])
				}
			}
		})
	}
}

// Each case is a source, a label, and the cursor's line once that is taken, with _ for each stop.
func TestEdits(t *testing.T) {
	for _, c := range [][3]string{
		{"var c = toU‸p", "toUpper", "var c = toUpper(_)"},
		{"var c = toU‸('a')", "toUpper", "var c = toUpper('a')"},
		{"var c = ‸", "resourceGroup", "var c = resourceGroup()"},
		{"param o { 'a-b': int }\nvar c = o.‸", "a-b", "var c = o['a-b']"},
		{"param o { 'a-b': int }?\nvar c = o.?a‸", "a-b", "var c = o[?'a-b']"},
		{account + " = {\n  kind: ‸\n}", "'StorageV2'", "  kind: 'StorageV2'"},
		{account + " = {\n  kind: 'St‸o'\n}", "'StorageV2'", "  kind: 'StorageV2'"},
		{account + " = {\n  kind: 'St‸\n}", "'StorageV2'", "  kind: 'StorageV2'"},
		{account + " = {\n  ki‸: 'StorageV2'\n}", "kind", "  kind: 'StorageV2'"},
		{account + " = ‸", "required-properties", account + " = {\n\tname: _\n\tsku: {\n\t\tname: _\n\t}\n\tkind: _\n\tlocation: _\n}"},
		{site + "‸", "required-properties", site + "{\n\tparams: {\n\t\ttitle: _\n\t\tshape: {\n\t\t\twidth: _\n\t\t}\n\t}\n}"},
		{"type T = { next: T?, pair: [int], self: U }\ntype U = { back: T? }\nparam p T = ‸", "required-properties", "param p T = {\n\tpair: _\n\tself: _\n}"},
		{"resource a 'Microsoft.Storage/storageAccounts@20‸' = {}", "2023-01-01", "resource a " + storage + " = {}"},
		{"module m 'par‸' = {}", "parts/", "module m 'parts/_' = {}"},
		{"module m 'br/own:ne‸'", "net/hub", "module m 'br/own:net/hub:0.10.0'"},
		{"module m 'br/own:net/hub:‸'", "0.9.0", "module m 'br/own:net/hub:0.9.0'"},
		{params + "param ‸", "tier", "param tier = "},
		{params + "param shape = {\n  ‸\n}", "max-depth", "  'max-depth': "},
	} {
		t.Run("", func(t *testing.T) {
			scene, items := offered(t, c[0])
			at := slices.IndexFunc(items, func(item complete.Item) bool { return item.Label == c[1] })
			require.GreaterOrEqual(t, at, 0, c[0])
			tree, span := scene.File.Tree, items[at].Span
			rest, _, _ := strings.Cut(tree.Source[span.End:], "\n")
			head := tree.Source[tree.Lines[tree.Line(span.Start)-1]:span.Start]
			assert.Equal(t, c[2], head+strings.ReplaceAll(items[at].Text, complete.Stop, "_")+rest)
		})
	}
}

func TestATypeComesWithItsNewestStableVersion(t *testing.T) {
	_, items := offered(t, "resource a 'Microsoft.KeyV‸'")
	at := slices.IndexFunc(items, func(item complete.Item) bool { return item.Label == "Microsoft.KeyVault/vaults" })
	assert.Regexp(t, `^'Microsoft.KeyVault/vaults@202[4-9]-\d\d-\d\d'$`, items[at].Text)
}

func TestValuesFromTheEnvironmentAreNotOffered(t *testing.T) {
	t.Setenv("SECRET", "hunter2")
	for _, line := range []string{"var c = ‸", "var c = either == ‸", "var c = all.‸"} {
		_, items := offered(t, params+`var secret = readEnvironmentVariable('SECRET')
var either = bool('true') ? secret : 'other'
var all = { secret: secret, list: [secret] }
`+line)
		require.NotEmpty(t, items)
		for _, item := range items {
			assert.NotContains(t, item.Label+item.Text+item.Doc.String(), "hunter2")
		}
	}
}
