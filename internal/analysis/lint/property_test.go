package lint_test

import (
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// mended is a template before and after lint --fix.
type mended struct {
	source, fixed string
	before, after ojson.Object
}

// mend applies the safe fixes to a file until none is left. It reports false if the file has errors, or no fix.
func mend(t *testing.T, path string, overlay map[string]string) (m mended, changed bool) {
	for {
		program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: overlay})
		require.NoError(t, err)
		var text strings.Builder
		if emit.Template(&text, program) != nil {
			return m, m.after != nil && m.fixed != m.source // the command saves only what compiles
		}
		file := (*model.Program)(program).Entry()
		if m.fixed, m.after = file.Tree.Source, evaltest.Parse(t, text.String()); m.before == nil {
			m.source, m.before = m.fixed, m.after
		}
		if overlay[path] = lint.Mend(file, false); overlay[path] == m.fixed {
			return m, m.fixed != m.source
		}
	}
}

// order returns what decides when and how resources are deployed: the language version, and how many each waits for.
func order(template ojson.Object) []string {
	found := []string{ojson.StringAt(template, "languageVersion")}
	resources := ojson.ArrayAt(template, "resources")
	for _, m := range ojson.ObjectAt(template, "resources") {
		resources = append(resources, m.Value)
	}
	for _, resource := range resources {
		waits := map[ojson.Value]bool{}
		for _, entry := range ojson.ArrayAt(resource, "dependsOn") {
			waits[entry] = true
		}
		found = append(found, strconv.Itoa(len(waits)))
	}
	return found
}

const declarations = `param text string
param maybe string?
param number int
param loose object
param list string[]
param shaped { name: string, nick: string? }
param other array = []
var literal = 'a{0}'
var picked = loose.value
func echo(value string) string => value
func perhaps(value string?) string? => value
resource found 'Microsoft.Network/routeTables@2023-11-01' existing = { name: 'found' }
module made 'made.bicep' = { name: 'made' }
`

// generator writes expressions that invite fixes, over values that are not always what their types say.
type generator struct{ *rand.Rand }

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) text(depth int) string {
	if depth == 0 {
		return g.oneOf("text", "maybe!", "literal", "picked", "shaped.name", "shaped['name']", "shaped[?'nick']!", "shaped.nick!", "loose['value']",
			"list[0]", "first(list)!", "last(other)", "'[x]'", "'['", "''", "'{'", "'$'", `'\${'`, `'it\'s'`, "any(number)", "string(number)", "json('null')",
			"made.outputs['name']", "made['name']", "found['name']", "found.properties['state']", "json('\"a\"')", "json(string(other))[?0]", "perhaps(maybe)!")
	}
	form := g.oneOf("'${_}'", "concat(_, _)", "concat(_, _, _)", "concat(_, number)", "concat('a', _)", "'${_}-${_}'", "echo(_)", "toLower(_)", "any(_)",
		"coalesce(_, _)", "(_ ?? _)", "(number > 0 ? _ : _)", "{ 'key': _ }['key']", "[_][0]", "map([_], item => '${item}')[0]", "string(_)",
		"take(_, 1)", "skip(_, 1)", "reduce(list, _, (a, b) => concat(a, b))", "union({ a: _ }, {}).a", "shallowMerge([{ a: _ }]).a", "trim(_)")
	for strings.Contains(form, "_") {
		form = strings.Replace(form, "_", g.text(g.IntN(depth)), 1)
	}
	return form
}

func (g generator) program() string {
	form := g.oneOf(
		"output o object = { 'value': '${_}' }",
		"output o object = { value: _ }",
		"output o string = '${_}'",
		"var unused = _",
		"var unused = { a: [_], b: '${_}' }",
		"var used = '${_}'\noutput o array = [used]",
		"type unusedType = string\noutput o array = [_]",
		"resource r 'A.B/c@2020-01-01' = {\n  name: 'r'\n  tags: json('null')\n  properties: { 'copy': '${_}', id: made.name }\n  dependsOn: [made, found]\n}",
		"resource r 'A.B/c@2020-01-01' = {\n  name: 'r'\n  properties: { a: _, b: made.outputs.name }\n  dependsOn: [made]\n}",
		"module m 'made.bicep' = {\n  name: 'm'\n  params: { name: '${_}' }\n  dependsOn: [made]\n}",
		"module m 'made.bicep' = {\n  name: 'm'\n  params: { name: json('null') }\n}",
	)
	for strings.Contains(form, "_") {
		form = strings.Replace(form, "_", g.text(g.IntN(3)), 1)
	}
	return declarations + form + "\n"
}

// run is a template and the values of its parameters.
type run struct{ template, values ojson.Object }

const foundTable = `{"` + evaltest.Group + `/providers/Microsoft.Network/routeTables/found": {"properties": {"state": null}}}`

// inMemory returns the writes and outputs of each run, or "" for one that fails.
func inMemory(t *testing.T, runs []run) []string {
	outcomes := make([]string, len(runs))
	for i, r := range runs {
		cloud := evaltest.Cloud{State: evaltest.Parse(t, foundTable)}
		if outputs, err := cloud.Deploy(r.template, r.values); err == nil {
			outcomes[i] = ojson.Marshal(ojson.Array{cloud.LastWrites().Sorted(), outputs})
		}
	}
	return outcomes
}

func TestASafeFixKeepsWhatIsDeployed(t *testing.T) { checkFixes(t, inMemory, 0, 300) }

func checkFixes(t *testing.T, deploy func(*testing.T, []run) []string, firstSeed, seeds uint64) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	folder := t.TempDir()
	inputs := []ojson.Object{
		evaltest.Parse(t, `{"text": "[a]b", "maybe": "M", "number": 1, "loose": {"value": "v"}, "list": ["l"], "shaped": {"name": "n", "nick": "k"}, "other": [true]}`),
		evaltest.Parse(t, `{"text": "", "number": 0, "loose": {"value": null}, "list": [], "shaped": {"name": "{0}"}}`),
		evaltest.Parse(t, `{"text": "t", "number": -2, "loose": {"value": ["x"]}, "list": ["a", "b"], "shaped": {"name": "", "nick": null}, "other": [{}]}`),
	}
	var all []mended
	var runs []run
	for seed := firstSeed; seed < firstSeed+seeds; seed++ {
		path := filepath.Join(folder, "main.bicep")
		source := generator{rand.New(rand.NewPCG(seed, 0))}.program()
		m, changed := mend(t, path, map[string]string{
			path:                                "#disable-diagnostics no-unused-vars\n" + strings.Replace(source, "func echo", "#restore-diagnostics no-unused-vars\nfunc echo", 1),
			filepath.Join(folder, "made.bicep"): "param name string = 'default'\noutput name string = name\nresource r 'A.B/c@2020-01-01' = {name: deployment().name, tags: {name: name}}\n",
		})
		if !changed {
			continue
		}
		assert.Equal(t, order(m.before), order(m.after), m.source)
		for _, values := range inputs {
			all, runs = append(all, m), append(runs, run{m.before, values}, run{m.after, values})
		}
	}
	outcomes, deployed := deploy(t, runs), 0
	for i, m := range all {
		last := func(source string) string { _, own, _ := strings.Cut(source, "{ name: 'made' }"); return own }
		assert.Equal(t, outcomes[2*i], outcomes[2*i+1], "%s\nbecame\n%s\nwith %s", last(m.source), last(m.fixed), ojson.Marshal(runs[2*i].values))
		if outcomes[2*i] != "" {
			deployed++
		}
	}
	t.Logf("%d of %d programs were mended, and %d of their %d runs deploy", len(all)/len(inputs), seeds, deployed, len(all))
	assert.Greater(t, deployed, int(seeds)/3)
}
