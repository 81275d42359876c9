package decompile

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var update = flag.Bool("update", false, "rewrite the Bicep in the golden files")

// golden is a file of testdata. It has main.json; runs.json, a list of the parameters and state with which the template
// and its Bicep must deploy alike; and then the Bicep.
type golden struct {
	path    string
	archive *txtar.Archive
}

func goldens(t testing.TB) (all []golden) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		all = append(all, golden{path, archive})
	}
	return all
}

func (g golden) template() string { return string(g.archive.Files[0].Data) }

func (g golden) runs(t testing.TB) ojson.Array {
	runs, err := ojson.Parse(string(g.archive.Files[1].Data))
	require.NoError(t, err)
	return ojson.ArrayAt(runs)
}

// entry returns a path in an empty folder, and leaves the user's types out of the test.
func entry(t testing.TB) string {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	return filepath.Join(t.TempDir(), "main.bicep")
}

func rebuilt(t testing.TB, result *Result) ojson.Object {
	texts := map[string]string{}
	for _, file := range result.Files {
		texts[file.Path] = file.Text
	}
	return evaltest.Compile(t, result.Files[0].Path, texts)
}

type outcome struct {
	writes, outputs ojson.Object
	err             error
}

func deploy(template ojson.Object, run ojson.Value) outcome {
	cloud := evaltest.Cloud{State: ojson.ObjectAt(run, "state")}
	outputs, err := cloud.Deploy(template, ojson.ObjectAt(run, "parameters"))
	return outcome{cloud.LastWrites(), outputs, err}
}

func assertAlike(t testing.TB, want, got outcome, context string) {
	require.NoError(t, got.err, context)
	assert.JSONEq(t, ojson.Marshal(want.writes), ojson.Marshal(got.writes), context)
	assert.JSONEq(t, ojson.Marshal(want.outputs), ojson.Marshal(got.outputs), context)
}

func TestGolden(t *testing.T) {
	for _, g := range goldens(t) {
		t.Run(filepath.Base(g.path), func(t *testing.T) {
			path := entry(t)
			result, err := Template(t.Context(), g.template(), Options{Path: path})
			require.NoError(t, err)
			got := &txtar.Archive{Comment: g.archive.Comment, Files: slices.Clone(g.archive.Files[:2])}
			todos := 0
			for _, file := range result.Files {
				name, _ := filepath.Rel(filepath.Dir(path), file.Path)
				got.Files = append(got.Files, txtar.File{Name: filepath.ToSlash(name), Data: []byte(file.Text)})
				todos += strings.Count(file.Text, todo)
			}
			if *update {
				require.NoError(t, os.WriteFile(g.path, txtar.Format(got), 0o644))
			} else {
				assert.Equal(t, string(txtar.Format(g.archive)), string(txtar.Format(got)))
			}
			require.False(t, messages.HasError(result.Diagnostics), result.Diagnostics)
			assert.Len(t, result.Diagnostics, todos, "a warning for each TODO")

			plain, err := Template(t.Context(), g.template(), Options{Path: path, Plain: true})
			require.NoError(t, err)
			assert.NotContains(t, plain.Files[0].Text, "} else ")
			for _, run := range g.runs(t) {
				want := deploy(evaltest.Parse(t, g.template()), run)
				for _, again := range []*Result{result, plain} {
					if got := deploy(rebuilt(t, again), run); ojson.At(run, "fails") != nil {
						assert.Error(t, want.err, ojson.Marshal(run))
						assert.Error(t, got.err, ojson.Marshal(run))
					} else {
						require.NoError(t, want.err)
						assertAlike(t, want, got, ojson.Marshal(run))
					}
				}
			}
		})
	}
}

const (
	routeTable = `"type": "Microsoft.Network/routeTables", "apiVersion": "2023-04-01", "location": "westus"`
	nested     = `"type": "Microsoft.Resources/deployments", "apiVersion": "2022-09-01"`
)

func withOutput(value string) string {
	return `{"resources": [], "outputs": {"o": {"type": "string", "value": ` + value + `}}}`
}

func TestRefusals(t *testing.T) {
	deepTemplate := `{"resources": []}`
	for range maxNesting + 1 {
		deepTemplate = `{"resources": [{` + nested + `, "name": "d", "properties": {"expressionEvaluationOptions": {"scope": "inner"}, "template": ` + deepTemplate + `}}]}`
	}
	copied := `{` + nested + `, "name": "d", "properties": {"template": ` + withOutput(`"[variables('big')]"`) + `}},`
	for text, want := range map[string]string{
		``:                      "not valid JSON: line 1, column 1",
		`{"resources": [`:       "not valid JSON",
		"{\"a\": \"\xe9\"}":     "save it as UTF-8",
		`[]`:                    "not an object",
		`{"name": "a package"}`: "not an ARM template",
		`{"resources": 1}`:      "resources must be an array",
		`{"resources": [1]}`:    "each resource must be an object",
		`{"$schema": "x/deploymentParameters.json#"}`:                                          "use decompile-params",
		`{"resources": [{` + routeTable + `}]}`:                                                "it has no name",
		`{"resources": [{` + routeTable + `, "name": "t", "existing": "[true()]"}]}`:           "existing must be true or false",
		`{"resources": [{` + routeTable + `, "name": "t", "scope": "[deployment().name]"}]}`:   `resource "t": its scope, deployment().name, does not show a resource type`,
		`{"resources": [{"type": "A.B/c", "name": "t", "apiVersion": "[utcNow()]"}]}`:          "its apiVersion is computed",
		`{"resources": [], "variables": {"a": 1, "A": 2}}`:                                     "A is declared twice",
		`{"resources": [], "parameters": {"p": {"type": "float"}}}`:                            `parameter p: "float" is not a type`,
		withOutput(`"[concat('a']"`):                                                           "output o: \"[concat('a']\": the expression is not valid",
		withOutput(`"[parameters('gone')]"`):                                                   "is not declared",
		withOutput(`"[variables(deployment().name)]"`):                                         "is computed",
		withOutput(`{"[first(createArray('k'))]": 1}`):                                         "no array or object in a key",
		withOutput(`"[copyIndex()]"`):                                                          "is in no loop",
		withOutput(`"[loadTextContent('secret.txt')]"`):                                        "Bicep has no form of",
		withOutput(`"[resourceGroup('other').id]"`):                                            "Bicep has no form of",
		withOutput(strings.Repeat("[", 300) + strings.Repeat("]", 300)):                        "deeper than the limit of 250",
		withOutput(`"[` + strings.Repeat("not(", 300) + "1" + strings.Repeat(")", 300) + `]"`): "deeper than the limit of 250",
		withOutput(strings.Repeat("[", 100000)):                                                "nest more than 1000 deep",
		deepTemplate:                                                                           "templates nest deeper than the limit of 32",
		`{"variables": {"big": "` + strings.Repeat("x", 200000) + `"}, "resources": [` + strings.Repeat(copied, 100) + `]}`: "far larger than the template",
		`{"resources": [{` + nested + `, "name": "a", "properties": {"mode": "Complete", "expressionEvaluationOptions": {"scope": "inner"},
			"template": ` + withOutput(`"[deployment().name]"`) + `}}]}`: "only as modules, and a module's mode is always Incremental",
		withOutput(`"` + strings.Repeat("x", maxSize) + `"`):     "larger than the limit of 8 MB",
		strings.Repeat("x", maxSize+1):                           "larger than the limit of 8 MB", // before it is read
		withOutput("[" + strings.Repeat("1,", maxValues) + "1]"): "the limit of 1 million values",
	} {
		_, err := Template(t.Context(), text, Options{Path: entry(t)})
		assert.ErrorContains(t, err, want)
	}
}

func TestCopyIsDataWhereARMTakesNoLoop(t *testing.T) {
	const loop = `{"copy": [{"name": "a", "count": 1, "input": "x"}]}`
	for _, section := range []string{`"variables": {"v": [` + loop + `]}`, `"outputs": {"o": {"type": "object", "value": ` + loop + `}}`} {
		result, err := Template(t.Context(), `{"resources": [], `+section+`}`, Options{Path: entry(t)})
		require.NoError(t, err)
		assert.Contains(t, result.Files[0].Text, "input: 'x'")
	}
}

func TestErrorsOfTheBicepAreReported(t *testing.T) {
	result, err := Template(t.Context(), `{"resources": [], "variables": {"a": "[variables('b')]", "b": "[concat('x', variables('a'))]"}}`, Options{Path: entry(t)})
	require.NoError(t, err)
	require.NotEmpty(t, result.Diagnostics)
	assert.Equal(t, "BCP080", result.Diagnostics[0].Code)
}

func TestModulesStayInTheirFolder(t *testing.T) {
	var resources []string
	for i, name := range []string{"../../up", "/etc/passwd", `C:\\x`, "..", "nul", "CON", "", "a\\u0000b", "main", "Up", strings.Repeat("long", 200)} {
		resources = append(resources, `{`+nested+`, "name": "d`+strings.Repeat("x", i)+`", "properties": {"expressionEvaluationOptions": {"scope": "inner"},
			"template": {"metadata": {"name": "`+name+`"}, "resources": []}}}`)
	}
	path := filepath.Join(filepath.Dir(entry(t)), "net.bicep")
	result, err := Template(t.Context(), `{"resources": [`+strings.Join(resources, ",")+`]}`, Options{Path: path})
	require.NoError(t, err)
	assert.Empty(t, result.Diagnostics)
	var names []string
	for _, file := range result.Files[1:] {
		assert.Equal(t, filepath.Join(filepath.Dir(path), "modules", "net"), filepath.Dir(file.Path))
		names = append(names, strings.TrimSuffix(filepath.Base(file.Path), ".bicep"))
	}
	assert.Equal(t, []string{"up", "etc-passwd", "c-x", "dxxx", "nul-module", "con-module", "dxxxxxx", "a-b", "main", "up-2", strings.Repeat("long", 15)}, names)
}

// FuzzTemplate also checks the meaning of whatever comes out with neither an error nor a warning.
func FuzzTemplate(f *testing.F) {
	for _, g := range goldens(f) {
		f.Add(g.template())
	}
	for seed := range uint64(5) {
		f.Add(ojson.Marshal(generate(seed)))
	}
	path := entry(f)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Parameters(text, path+"param", nil)
		result, err := Template(t.Context(), text, Options{Path: path})
		if err != nil || len(result.Diagnostics) > 0 {
			return
		}
		original := evaltest.Parse(t, text)
		if want := deploy(original, nil); want.err == nil && evaltest.Options(original).Scope == evaltest.Options(rebuilt(t, result)).Scope {
			got := deploy(rebuilt(t, result), nil)
			require.NoError(t, got.err, result.Files[0].Text)
			assert.Len(t, got.writes, len(want.writes), result.Files[0].Text)
			assert.JSONEq(t, ojson.Marshal(want.outputs), ojson.Marshal(got.outputs), result.Files[0].Text)
		}
	})
}
