package workspace_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// choices is a file as a list of parts, each with its variants. The first variant of each gives no error.
type choices [][]string

// moduleChoices gives a module that uses those with higher numbers, or at times itself or a lower one.
func moduleChoices(number, count int) choices {
	parts := choices{
		{"", "\n\n", "// moved\n", "targetScope = 'resourceGroup'\n"},
		{
			"import {shape, word} from '../shared.bicep'\n",
			"import {shape} from '../shared.bicep'\nimport {word} from '../again.bicep'\n",
			"import {shape, word} from '../again.bicep'\n",
		},
		{"param p string = 'w'\n", "param p string = 'x'\n", "@secure()\nparam p string = ''\n", "@maxLength(1)\nparam p string = 'x'\n"},
		{"param s shape?\n", "param s {size: int}?\n", "param s {size: int, below: shape[]?}?\n", "@sealed()\nparam s {size: 1 | 2}?\n"},
		{"param where string = 'west'\n", "param where string = resourceGroup().location\n"},
		{
			"resource r 'Microsoft.Network/routeTables@2023-11-01' = {name: 'r'}\n",
			"resource r 'Microsoft.Network/routeTables@2023-11-01' = {name: p, location: where}\n",
			"resource r 'Microsoft.Network/routeTables@2023-11-01' = if (s == null) {name: p} else existing {name: 'r'}\n",
			"resource r 'Microsoft.Network/routeTables@2023-11-01' update = {name: 'r', tags: {a: p}}\n",
		},
		{"output o string = r.id\n", "output o string = loadTextContent('../note.txt')\n", "@secure()\noutput o string = p\n", "output o string = '${word}!'\n"},
		{"", "", "output t shape? = null\n", "output d array = loadDirectoryFileInfo('../data')\n"},
		{"module j '../arm.json' = {}\noutput j string = j.outputs.o\n", ""},
	}
	uses := []string{""}
	for other := number + 1; other < count; other++ {
		uses = append(uses,
			fmt.Sprintf("module m '../%d/m.bicep' = {params: {p: 'ab', s: {size: 3}}}\noutput m string = m.outputs.o\n", other),
			fmt.Sprintf("module m '../%d/m.bicep' = {params: {p: p}}\n", other),
			fmt.Sprintf("module m '../%d/m.bicep' = {params: {p: reference('x').name}}\n", other))
	}
	slices.Reverse(uses)
	return append(parts, uses, append(make([]string, 6), "var\n", "module back '../1/m.bicep' = {}\n", "param required int\n"))
}

func projectChoices() map[string]choices {
	const modules = 4
	deepRules := `{"analyzers": {"core": {"rules": {"what-if-short-circuiting": {"level": "warning"}, "explicit-values-for-loc-params": {"level": "warning"}}}}}`
	all := map[string]choices{
		"shared.bicep":       {{"@export()\ntype shape = {size: int}\n", "@export()\ntype shape = {size: int, next: shape?}\n"}, {"@export()\nvar word = 'a'\n", "@export()\nvar word = loadTextContent('note.txt')\n"}, {"module m 'arm.json' = {}\n", ""}},
		"again.bicep":        {{"import * as shared from 'shared.bicep'\n@export()\ntype shape = shared.shape\n@export()\nvar word = shared.word\n"}, {"", "module m 'arm.json' = {}\n"}},
		"arm.json":           {{armTemplate("a"), armTemplate("b"), armTemplate("c"), armTemplate("d"), strings.Replace(armTemplate("a"), `"string"`, `"securestring"`, 1), "{"}},
		"note.txt":           {{"a", "b"}},
		"data/kept":          {{""}},
		"data/other":         {{""}},
		"bicepconfig.json":   {{"{}", `{"extends": "base.json"}`}},
		"base.json":          {{"{}", `{"experimentalFeaturesEnabled": {"symbolicNameCodegen": true}}`}},
		"0/bicepconfig.json": {{deepRules, "{}"}},
		"base.bicepparam":    {{"using none\n"}, {"param where = 'east'\n", "param where = 'north'\n"}},
		"main.bicepparam":    {{"using '0/m.bicep'\n", "using '1/m.bicep'\n"}, {"extends 'base.bicepparam'\n", ""}, {"param p = readEnvironmentVariable('P', 'a')\n", ""}},
	}
	for number := range modules {
		all[fmt.Sprintf("%d/m.bicep", number)] = moduleChoices(number, modules)
	}
	return all
}

func (c choices) text(picked []int) string {
	var text strings.Builder
	for part, variant := range picked {
		text.WriteString(c[part][variant])
	}
	return text.String()
}

func TestAfterAnyEditsALoadEqualsAFreshOne(t *testing.T) {
	all := projectChoices()
	names := slices.Sorted(maps.Keys(all))
	entries := []string{"main.bicepparam", "0/m.bicep", "0/m.bicep", "1/m.bicep", "2/m.bicep"}
	var loads, templates int
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 13))
		files, picked, unsaved := map[string]string{}, map[string][]int{}, map[string]string{}
		for name, parts := range all {
			picked[name] = make([]int, len(parts))
			files[name] = parts.text(picked[name])
		}
		f := newFixture(t, files)
		for step := range 40 {
			name := names[random.IntN(len(names))]
			if random.IntN(2) == 0 {
				name = fmt.Sprintf("%d/m.bicep", random.IntN(4))
			}
			part := random.IntN(len(all[name]))
			picked[name][part] = random.IntN(len(all[name][part]))
			switch text, action := all[name].text(picked[name]), random.IntN(40); {
			case action == 0:
				delete(f.host.Files, at(name))
				f.Refresh()
			case action < 3:
				f.host.Env["P"] = fmt.Sprint(step % 10)
			case action < 7:
				delete(unsaved, at(name))
				f.Close(at(name))
			case action < 20:
				f.save(name, text)
			default:
				unsaved[at(name)] = text
				f.SetText(at(name), text)
			}

			entry, fresh := entries[random.IntN(len(entries))], realSetup()
			fresh.Host = host.Overlay{Host: f.host, Texts: unsaved}
			var want *model.Program
			require.NoError(t, fresh.LoadAll(t.Context(), []string{at(entry)}, func(_ int, program *model.Program) { want = program }))
			got := f.outcome(entry)
			require.Equal(t, outcome(t, want), got, "seed %d, step %d, %s", seed, step, name)
			if loads++; strings.Contains(got, "$schema") {
				templates++
			}
		}
	}
	assert.Greater(t, templates, loads/2, "most programs should compile, or little is compared")
}
