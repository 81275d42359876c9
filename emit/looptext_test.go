package emit

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/semantic"
)

const (
	looping = "param p array\noutput p array = [for item in p: item.a]"
	passing = "module m 'loop.bicep' = { name: 'm', params: { p: %s } }"
)

func warnings(program *semantic.Program) (found []string) {
	for _, d := range Check(program) {
		found = append(found, fmt.Sprintf("%s:%d %s", filepath.Base(d.Path), d.Start.Line, d.Code))
	}
	return found
}

func TestLoopsThatARMGetsRightKeepTheirJSON(t *testing.T) {
	for _, source := range []string{
		// Expressions that are escaped for the second round, wherever they come from.
		"output o array = [for i in range(0, 1): '[[parameters(\\'effect\\')]']",
		"var library = [loadJsonContent('rule.json'), { a: '[[own()]' }]\noutput o array = [for rule in library: rule.a]",
		fmt.Sprintf(passing, "[loadJsonContent('rule.json')]"),
		"var twice = [for i in range(0, 1): { a: '[[[field(\\'name\\')]' }]\n" + fmt.Sprintf(passing, "twice"),
		// Text that passes the loop by.
		"var v = [{ a: 1, b: '[b]' }]\noutput o array = [for item in v: item.a]",
		"var v = [{ a: 1, b: '[b]' }]\noutput o array = [for item in map(v, x => x.a): item]",
		"param p array\noutput o array = [for item in concat(p, [1]): [item, concat([1], p)]]",
		"output o array = [for item in ['[b]']: 'in ${item}']",
		fmt.Sprintf(passing, "[{ a: 1, b: '[b]' }]"),
	} {
		sources := files{"main.bicep": source, "loop.bicep": looping, "rule.json": `{"a": "[[parameters('effect')]"}`}
		text := written(t, sources)
		assert.NotContains(t, text, "$index", source)
		assert.NotContains(t, text, "[format('[", source)
		assert.Empty(t, warnings(load(t, sources)), source)
	}
}

func TestAnEscapeServesForOneLoop(t *testing.T) {
	text := written(t, files{"main.bicep": "var once = [for i in range(0, 1): '[[field(1)]']\noutput o array = [for item in once: item]"})
	assert.Equal(t, 1, strings.Count(text, `"copy"`))
	assert.Contains(t, text, `"value": "[map(`)
}

func TestADoubledBracketThatStaysIsNeverSilent(t *testing.T) {
	for source, want := range map[string][]string{
		"var v = '[[a]'\noutput o array = [for i in range(0, 1): v]":                            {"main.bicep:1 BCX170"},
		"#disable-next-line BCX170\nvar v = '[[a]'\noutput o array = [for i in range(0, 1): v]": nil,
		"var v = ['[[f()]', '[a]']\noutput o array = [for item in v: item]":                     {"main.bicep:1 BCX170"},
		"var v = ['[[1], [2]]', '[a]']\noutput o array = [for item in v: item]":                 nil,
		"var v = loadJsonContent('text.json')\noutput o array = [for item in v: item]":          {"main.bicep:2 BCX170"},
		"var v = '[[a]'\n" + fmt.Sprintf(passing, "[{ a: v }]"):                                 {"main.bicep:1 BCX170"},
		"module m 'own.bicep' = { name: 'm' }\nmodule n 'own.bicep' = { name: 'n' }":            {"own.bicep:1 BCX170"},
	} {
		sources := files{"main.bicep": source, "loop.bicep": looping, "text.json": `["[[a]"]`, "own.bicep": "output o array = [for i in range(0, 1): '[[a]']"}
		assert.Equal(t, want, warnings(load(t, sources)), source)
	}

	folder := t.TempDir()
	path := filepath.Join(folder, "main.bicepparam")
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: map[string]string{
		path: "using 'loop.bicep'\nparam p = [{ a: '[[a]' }]", filepath.Join(folder, "loop.bicep"): looping,
	}})
	require.NoError(t, err)
	assert.Equal(t, []string{"main.bicepparam:2 BCX170"}, warnings(program))
}

func TestOnlyTheModuleThatIsPassedTextIsMended(t *testing.T) {
	source := fmt.Sprintf(passing, "[{ a: '[a]' }]") + "\nmodule n 'loop.bicep' = { name: 'n', params: { p: [{ a: 'a' }] } }"
	text := written(t, files{"main.bicep": source, "loop.bicep": looping})
	assert.Equal(t, 1, strings.Count(text, `"input": "[parameters('p')[copyIndex()].a]"`))
	assert.Equal(t, 1, strings.Count(text, `"input": "[format('[parameters(''p'')[{0}].a]', copyIndex())]"`))
}
