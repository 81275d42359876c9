package check_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/analysis/check"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
	"github.com/bicepx/bicepx/semantic"
)

func templateOf(t *testing.T, entry *model.File) ojson.Object {
	t.Helper()
	var text strings.Builder
	require.NoError(t, emit.Template(&text, (*semantic.Program)(model.NewProgram(entry))), "%v",
		slices.DeleteFunc(slices.Clone(entry.Diagnostics), func(d diag.Diagnostic) bool { return d.Severity != diag.Error }))
	return evaltest.Parse(t, text.String())
}

// eachExample runs a test for each entry of the archives in testdata.
func eachExample(t *testing.T, test func(t *testing.T, entry *model.File)) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, entry := range sourcetest.Load(t, archive) {
			t.Run(filepath.Base(path)+"/"+filepath.Base(entry.Path), func(t *testing.T) { test(t, entry) })
		}
	}
}

// A comment "finds CODE WITNESS" marks each line with a finding. It may leave out the witness.
func TestExamples(t *testing.T) {
	eachExample(t, func(t *testing.T, entry *model.File) {
		want, got := map[string]string{}, map[string]string{}
		for file := range model.NewProgram(entry).Files() {
			for line, words := range sourcetest.Marks(file, "finds") {
				want[fmt.Sprint(filepath.Base(file.Path), ":", line)] = strings.Join(words[1:], " ")
			}
		}
		template := templateOf(t, entry)
		before := ojson.Marshal(template)
		result := check.File(entry, template, never)
		for _, f := range result.Findings {
			at := fmt.Sprint(filepath.Base(f.File.Path), ":", f.File.Tree.Line(f.Span.Start))
			if got[at] += f.Diagnostic.Code; want[at] != f.Diagnostic.Code {
				got[at] += " " + ojson.Marshal(f.Witness)
			}
		}
		assert.Equal(t, want, got)
		assert.Empty(t, result.Undecided)
		assert.Equal(t, before, ojson.Marshal(template), "the template is left as it was")
	})
}

func TestAFindingInARegistryModuleIsShownAtItsCall(t *testing.T) {
	sourcetest.WorkIn(t, `
-- bicepconfig.json --
{"cacheRootDirectory": "cache"}
-- main.bicep --
param spread bool = true
module zoned 'br:registry.invalid/zoned:1' = { name: 'zoned', params: { zones: spread ? ['1'] : [] } }
module safe 'br:registry.invalid/zoned:1' = { name: 'safe', params: { zones: ['1'] } }
-- cache/br/registry.invalid/zoned/1$/main.json --
{
  "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
  "contentVersion": "1.0.0.0",
  "parameters": {"zones": {"type": "array"}},
  "resources": [],
  "outputs": {"first": {"type": "string", "value": "[parameters('zones')[0]]"}}
}
`)
	program, err := semantic.Load(t.Context(), "main.bicep", semantic.Options{NoRestore: true})
	require.NoError(t, err)
	entry := (*model.Program)(program).Entry()
	findings := check.File(entry, templateOf(t, entry), never).Findings
	require.Len(t, findings, 1)
	require.Same(t, entry, findings[0].File)
	assert.Equal(t, 2, entry.Tree.Line(findings[0].Span.Start))
	assert.Equal(t, "BCX232", findings[0].Diagnostic.Code)
	assert.Equal(t, ojson.Object{{Key: "spread", Value: ojson.Bool(false)}}, findings[0].Witness)
	assert.Contains(t, findings[0].Diagnostic.Message, `That is in the output "first" of a published module.`)
}

func never(check.Finding) bool { return false }

func TestOneOfSixtyFlagsCombinations(t *testing.T) {
	var source strings.Builder
	var wanted []string
	var witness ojson.Object
	for n := range 60 {
		fmt.Fprintf(&source, "param f%d bool\n", n)
		wanted = append(wanted, fmt.Sprintf("f%d == %t", n, n%3 != 0))
		witness = append(witness, ojson.Member{Key: fmt.Sprint("f", n), Value: ojson.Bool(n%3 != 0)})
	}
	fmt.Fprintf(&source, "resource r '%s' = if (!(%s)) { name: 'r', location: 'x' }\noutput o string = r!.properties.principalId\n", agentType, strings.Join(wanted, " && "))
	entry := sourcetest.Check(t, source.String())
	findings := check.File(entry, templateOf(t, entry), never).Findings
	require.Len(t, findings, 1)
	assert.Equal(t, witness, findings[0].Witness)
}

func TestASecretThatIsComparedIsNeverShown(t *testing.T) {
	entry := sourcetest.Check(t, "@secure()\nparam key string\nparam list array = []\noutput o int = key == 'hunter2' ? list[0] : 0\n")
	result := check.File(entry, templateOf(t, entry), never)
	assert.Empty(t, result.Findings)
	assert.Len(t, result.Undecided, 1)
}
