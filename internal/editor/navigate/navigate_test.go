package navigate_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/editor/editortest"
	"github.com/bicepx/bicepx/internal/editor/navigate"
)

const (
	storage = "'Microsoft.Storage/storageAccounts@2023-01-01'"
	config  = `
-- bicepconfig.json --
{"experimentalFeaturesEnabled": {"testFramework": true, "assertions": true}, "moduleAliasesMock": {"br": {"own": {"mapToFilePath": "."}}}}
`
	template = `
-- arm.json --
{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0",
 "parameters": {"title": {"type": "string"}}, "resources": []}
`
)

// In each archive, «» stand around every place that names one thing.
var renames = map[string]string{
	"a parameter": `param «title» string
output title string = '${«title»} title' // title
-- caller.bicep --
param title string
module a 'main.bicep' = { name: 'title', params: { «title»: title } }
module b './main.bicep' = [for i in range(0, 2): if (i > 0) { params: { '«title»': 'x' } }]
module c 'other.bicep' = { params: { title: a.outputs.title } }
module d 'br/own:main:1.0' = { params: { «title»: 'x' } }
module e 'other.bicep' = if (empty(title)) { params: { title: 'x' } } else module 'main.bicep' { params: { «title»: 'y' } }
-- .tests/main.test.bicep --
test t '../main.bicep' = { params: { «title»: 'x' } }
-- other.bicep --
param title string
-- main.bicepparam --
using 'main.bicep'
param «title» = 'a'
var copy = «title»
-- other.bicepparam --
using 'other.bicep'
param title = 'a'`,

	"an inherited parameter": `param «title» string
param other string
-- main.bicepparam --
using 'main.bicep'
extends 'shared.bicepparam'
param other = '${base.«title»}${«title»}'
-- silent.bicepparam --
using 'main.bicep'
extends 'shared.bicepparam'
-- shared.bicepparam --
using none
param «title» = 'a'
param other = 'b'`,

	"an output": `param address string = 'a'
output «address» string = address
-- caller.bicep --
module one 'main.bicep' = {}
module many 'main.bicep' = [for i in range(0, 2): {}]
module maybe 'main.bicep' = if (bool('true')) {}
module other 'other.bicep' = {}
var all = one.outputs
output a array = [one.outputs.«address», one['outputs']['«address»'], many[0].outputs.«address», maybe.?outputs.?«address», maybe!.outputs.«address»]
output b array = [all.«address», other.outputs.address, (bool('true') ? one : many[1]).outputs.«address», { address: 1 }.address]
module grid 'main.bicep' = [for i in range(0, 2): [for j in range(0, 2): {}]]
output d string = grid[0][1].outputs.«address»
output c array = map(many, m => m.outputs.«address»)
-- other.bicep --
output address string = 'a'`,

	"a module as an arm": `param «title» string
resource logs ` + storage + ` = { name: «title», location: 'a', kind: 'StorageV2', sku: { name: 'Standard_LRS' } }
-- caller.bicep --
param id string
resource logs ` + storage + ` = if (empty(id)) module 'main.bicep' { params: { «title»: 'logs' } } else existing { id: id }`,

	"the output of an arm": `resource logs ` + storage + ` = { name: 'logs', location: 'a', kind: 'StorageV2', sku: { name: 'Standard_LRS' } }
output «size» int = 1
-- caller.bicep --
param id string
resource logs ` + storage + ` = if (empty(id)) module 'main.bicep' {} else existing { id: id }
output size int? = logs.?outputs.«size»`,

	"an exported type": `@export()
type «Tier» = { next: «Tier»? }
-- named.bicep --
import { «Tier» } from 'main.bicep'
param a «Tier»[]
param b «Tier».next
-- aliased.bicep --
import { «Tier» as Level } from 'main.bicep'
type Tier = Level
-- all.bicep --
import * as lib from 'main.bicep'
param a lib.«Tier»
param b lib['«Tier»']`,

	"an exported function": `@export()
func «twice»(twice int) int => 2 * twice
-- all.bicep --
import * as lib from 'main.bicep'
output a int = lib.«twice»(1)
-- some.bicepparam --
using none
import { «twice» } from 'main.bicep'
var a = «twice»(1)`,

	"an exported variable": "@export()\nvar «limit» = 1\n-- all.bicep --\nimport * as lib from 'main.bicep'\nvar all object = lib\noutput a int = all.«limit» + lib.«limit»",
	"an alias":             "import { limit as «most» } from 'lib.bicep'\noutput a int = «most»\n-- lib.bicep --\n@export()\nvar limit = 1",
	"a wildcard":           "import * as «lib» from 'lib.bicep'\noutput a int = «lib».limit\n-- lib.bicep --\n@export()\nvar limit = 1",
	"a loop's variable":    "var item = 1\noutput a array = [for «item» in [item]: { item: «item» }]\noutput b array = map([1], item => item)",
	"twins": `param c bool
resource logs ` + storage + ` = if (c) existing {
  name: 'a'
  resource «blobs» 'blobServices' existing = { name: 'default' }
} else existing {
  name: 'b'
  resource «blobs» 'blobServices' existing = { name: 'default' }
}
output id string = logs::«blobs».id`,
}

func TestRenameAndReferencesFromEveryPlace(t *testing.T) {
	marked := regexp.MustCompile(`«(\w+)»`)
	for name, archive := range renames {
		archive = "-- main.bicep --\n" + archive + config
		var want []string
		for _, file := range txtar.Parse([]byte(archive)).Files {
			for i, at := range marked.FindAllIndex(file.Data, -1) {
				want = append(want, fmt.Sprint(file.Name, " ", at[0]-i*len("«»")))
			}
		}
		for _, at := range marked.FindAllStringIndex(archive, -1) {
			t.Run(name, func(t *testing.T) {
				scene := editortest.Open(t, marked.ReplaceAllString(archive[:at[0]]+editortest.Mark+archive[at[0]:], "$1"))
				_, target := navigate.At(scene.File, scene.Offset)
				require.NotNil(t, target, archive[at[0]:])
				if filepath.Base(scene.File.Path) == "shared.bicepparam" {
					require.ErrorContains(t, navigate.Renamable(target), "rename it in the template")
					return
				}
				references, err := navigate.References(t.Context(), scene.Snapshot(), target)
				require.NoError(t, err)
				assert.ElementsMatch(t, want, spots(scene, references))
				renamed, err := navigate.Rename(t.Context(), scene.Snapshot(), target, "fresh")
				require.NoError(t, err)
				assert.ElementsMatch(t, want, spots(scene, renamed))
			})
		}
	}
}

func spots(scene editortest.Scene, places []navigate.Place) (all []string) {
	for _, place := range places {
		name, _ := filepath.Rel(scene.Folder, place.Path)
		all = append(all, fmt.Sprint(filepath.ToSlash(name), " ", place.Span.Start))
	}
	return all
}

func TestRenameRefuses(t *testing.T) {
	const caller = "\n-- caller.bicep --\nmodule m 'main.bicep' = "
	const shared = "param ‸a int\n-- main.bicepparam --\nusing 'main.bicep'\nextends 'base.bicepparam'\n"
	for _, c := range [][3]string{
		{"param ‸a int", "1b", "is not a name"},
		{"param ‸a int", "null", "is not a name"},
		{"param ‸a int", "sys", "would get"},
		{"param ‸a int\nvar b = 1", "b", "would get BCP028"},
		{"param ‸a int\nparam bee int", "BEE", "would get"},
		{"output ‸a int = 1\noutput b int = 1", "b", "would get"},
		{"param ‸a int\noutput o array = [for b in range(0, 2): a + b]", "b", "main.bicep:2 would then mean another"},
		{"param b int\noutput o array = map([1], ‸a => a + b)", "b", "would then mean another"},
		{"func ‸a(s string) string => s\noutput o string = toUpper('x')", "toUpper", "would then mean another"},
		{"type ‸a = 'x'\nparam p string", "string", "would then mean another"},
		{"param ‸a int\noutput o array = [a]", "for", "read as a keyword"},
		{"param ‸a int\noutput o int = nowhere", "nowhere", "would then mean another"},
		{"@export()\nvar ‸a = 1\n-- user.bicep --\nimport { a } from 'main.bicep'\nvar b = a", "b", "user.bicep:1 would get"},
		{"param ‸a int\nvr b = a", "b", "syntax error"},
		{"param ‸a int = 1" + caller + "{ params: { ...json('{}') } }", "b", "not written out"},
		{"output ‸a int = 1" + caller + "{}\noutput all object = m.outputs", "b", "whole object"},
		{"output ‸a int = 1" + caller + "{}\nvar all = m.outputs\noutput b int = any(all).a", "b", "whole object"},
		{"output ‸a int = 1" + caller + "{}\nvar all object = m.outputs\noutput b int = all[toLower('A')]", "b", "whole object"},
		{"output ‸a int = 1" + caller + "if (bool('true')) {} else module 'other.bicep' {}\noutput b int = m.outputs.a\n-- other.bicep --\noutput a int = 2", "b", "several modules"},
		{"@export()\nvar ‸a = 1\n-- user.bicep --\nimport * as lib from 'main.bicep'\noutput o object = lib", "b", "whole object"},
		{"@export()\nvar ‸a = 1\n-- user.bicep --\nimport * as lib from 'main.bicep'\noutput o int = (bool('true') ? lib : json('{}')).a", "b", "whole object"},
		{"output ‸a int = 1" + caller + "{}\noutput b int = any(m).outputs.a", "b", "type any"},
		{shared + "-- base.bicepparam --\nusing none\nparam a = 1\nparam b = 2", "b", "already sets"},
		{shared + "-- base.bicepparam --\nusing none\nparam a = 1\n-- other.bicep --\nparam a int = 0\n-- other.bicepparam --\nusing 'other.bicep'\nextends 'base.bicepparam'", "b", "also holds parameters for"},
		{"module m 'arm.json' = { params: { ‸title: 'a' } }" + template, "b", "ARM template"},
		{"var a = ‸sys.string(1)", "b", "built-in name"},
		{"var a = ‸string(1)", "b", "only a name"},
	} {
		t.Run("", func(t *testing.T) {
			scene := editortest.Open(t, c[0])
			_, target := navigate.At(scene.File, scene.Offset)
			places, err := navigate.Rename(t.Context(), scene.Snapshot(), target, c[1])
			require.ErrorContains(t, err, c[2], c[0])
			assert.Empty(t, places)
		})
	}
}

func TestRenameRefusesACallerThatComesThroughALink(t *testing.T) {
	scene := editortest.Open(t, "-- real/main.bicep --\nparam ‸a int\n-- caller.bicep --\nmodule m 'alias/main.bicep' = { params: { a: 1 } }")
	require.NoError(t, os.Symlink("real", "alias"))
	_, target := navigate.At(scene.File, scene.Offset)
	_, err := navigate.Rename(t.Context(), scene.Snapshot(), target, "b")
	require.ErrorContains(t, err, "caller.bicep reaches its file through a link")
}

func TestASearchReadsUnsavedTextAndCanBeCancelled(t *testing.T) {
	scene := editortest.Open(t, "param ‸a int\n-- caller.bicep --\nvar none = 1")
	scene.SetText(filepath.Join(scene.Folder, "caller.bicep"), "module m 'main.bicep' = { params: { a: 1 } }")
	_, target := navigate.At(scene.File, scene.Offset)
	places, err := navigate.References(t.Context(), scene.Snapshot(), target)
	require.NoError(t, err)
	assert.Equal(t, []string{"caller.bicep 36", "main.bicep 6"}, spots(scene, places))
	assert.Equal(t, []bool{false, true}, []bool{places[0].Declares, places[1].Declares})

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = navigate.References(cancelled, scene.Snapshot(), target)
	require.ErrorIs(t, err, context.Canceled)
}

func TestDefinition(t *testing.T) {
	const others = `
-- site.bicep --
import { Shape } from 'lib.bicep'
param shape Shape
output made Shape = shape
-- lib.bicep --
@export()
@sealed()
type Shape = { width: int }
-- notes.txt --` + template
	const site = "module site 'site.bicep' = { params: { shape: { width: 1 } } }\n"
	for source, want := range map[string]string{
		"var a = 1\nvar b = ‸a":                                     "main.bicep: a = 1",
		"var a = { key: 1 }\nvar b = a.‸key":                        "main.bicep: key: 1 }",
		strings.Replace(site, "shape", "‸shape", 1):                 "site.bicep: shape Shape",
		strings.Replace(site, "width", "‸width", 1):                 "lib.bicep: width: int }",
		strings.Replace(site, "site.b", "si‸te.b", 1):               "site.bicep: import { Shape } from 'lib.bicep'",
		site + "var b = site.outputs.‸made":                         "site.bicep: made Shape = shape",
		site + "var b = site.outputs.made.‸width":                   "lib.bicep: width: int }",
		"import { Shape as S } from 'lib.bicep'\nparam p ‸S":        "lib.bicep: Shape = { width: int }",
		"import * as lib from 'lib.bicep'\nparam p lib.‸Shape":      "lib.bicep: Shape = { width: int }",
		"-- p.bicepparam --\nusing 'site.bicep'\nparam ‸shape = {}": "site.bicep: shape Shape",
		"module m 'arm.json' = { params: { ‸title: 'a' } }":         "arm.json",
		"var a = loadTextContent('‸notes.txt')":                     "notes.txt",
		"var a = loadTextContent('‸absent.txt')":                    "",
		"var a = ‸sys.string(1)":                                    "",
	} {
		t.Run("", func(t *testing.T) {
			scene, got := editortest.Open(t, source+others), ""
			if place := navigate.Definition(scene.File, scene.Offset); place != nil {
				if got = filepath.Base(place.Path); place.Tree != nil {
					line, _, _ := strings.Cut(place.Tree.Source[place.Span.Start:], "\n")
					got += ": " + line
				}
			}
			assert.Equal(t, want, got, source)
		})
	}
}
