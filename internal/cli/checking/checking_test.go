package checking_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/checking"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const (
	caller = `-- main.bicep --
param zonal bool
param note string = ''
module first 'first.bicep' = if (note == 'it\'s \${x}') { params: { zones: zonal ? ['1'] : [] } }
`
	first = `-- first.bicep --
param zones array
param unused int = 0
output zone string = zones[0]
`
)

func run(t *testing.T, format string, args ...string) (stdout, stderr string, err error) {
	var out, errs strings.Builder
	err = checking.Run(t.Context(), driver.Batch{Args: args, NoRestore: true, Stdout: &out, Stderr: &errs}, format)
	return out.String(), errs.String(), err
}

func TestFormats(t *testing.T) {
	sourcetest.WorkIn(t, caller+first)
	text, stderr, err := run(t, "text", "main.bicep")
	require.ErrorIs(t, err, cli.Failed)
	assert.Empty(t, stderr, "warnings are lint's")
	assert.Equal(t, `first.bicep(3,22) : Warning BCX232: This reads what is not there: an array of length 0 has no index 0.
  through the module first at main.bicep(3,8)
  main.bicep fails here with these parameters:
    param zonal = false
    param note = 'it\'s \${x}'
  Test for it first, use .? or [?] with ??, or refuse those parameters with fail().

1 finding; 0 of 1 place undecided.
`, text)

	text, _, err = run(t, "json", ".")
	require.ErrorIs(t, err, cli.Failed)
	findings := ojson.ArrayAt(evaltest.Parse(t, text), "findings")
	require.Len(t, findings, 1)
	assert.Equal(t, "first.bicep", filepath.Base(ojson.StringAt(findings[0], "file")))
	assert.JSONEq(t, `{"code": "BCX232", "line": 3, "column": 22, "witness": {"zonal": false, "note": "it's ${x}"}, "also": [], "masked": false}`,
		ojson.Marshal(ojson.ObjectAt(findings[0]).Without("file", "entry", "message", "modules")))

	text, _, _ = run(t, "github", "main.bicep")
	assert.Contains(t, text, "::warning file=first.bicep,line=3,endLine=3,col=22,endColumn=30,title=BCX232::")
	assert.Contains(t, text, `Deploy main.bicep > first with {"zonal":false,`)

	text, _, _ = run(t, "sarif", "main.bicep")
	assert.Equal(t, "BCX232", ojson.StringAt(ojson.Follow(evaltest.Parse(t, text), []string{"runs", "0", "results", "0", "ruleId"})))

	_, _, err = run(t, "xml", "main.bicep")
	assert.ErrorContains(t, err, "--format is text, json, sarif or github")
}

func TestSilencing(t *testing.T) {
	const directive = "#disable-next-line BCX232\n"
	for name, archive := range map[string]string{
		"at the place":  caller + strings.Replace(first, "output", directive+"output", 1),
		"at the module": strings.Replace(caller, "module", directive+"module", 1) + first,
		"configured":    caller + first + "-- bicepconfig.json --\n" + `{"analyzers": {"core": {"rules": {"BCX232": {"level": "off"}}}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			sourcetest.WorkIn(t, archive)
			text, _, err := run(t, "text", "main.bicep")
			require.NoError(t, err)
			assert.Equal(t, "0 findings; 0 of 1 place undecided.\n", text)
		})
	}
}

func TestAFaultThatAnotherHides(t *testing.T) {
	const source = "-- main.bicep --\nparam zones array = []\n%output a string = zones[0]\noutput b string = zones[0]\n"
	sourcetest.WorkIn(t, strings.Replace(source, "%", "", 1))
	text, _, _ := run(t, "text", "main.bicep")
	assert.Contains(t, text, "main.bicep(2,19) : Warning BCX232")
	assert.Contains(t, text, "  and then also at main.bicep(3,19)\n")
	assert.Contains(t, text, "1 finding;")

	sourcetest.WorkIn(t, strings.Replace(source, "%", "#disable-next-line BCX232\n", 1))
	text, _, _ = run(t, "text", "main.bicep")
	assert.Contains(t, text, "main.bicep(4,19) : Warning BCX232")
	assert.Contains(t, text, "1 finding;")
}

func TestAFaultInAnARMTemplate(t *testing.T) {
	sourcetest.WorkIn(t, strings.Replace(caller, "first.bicep", "first.json", 1)+`-- first.json --
{
  "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
  "contentVersion": "1.0.0.0",
  "parameters": { "zones": { "type": "array" } },
  "resources": [],
  "outputs": {
    "zone": { "type": "string", "value": "[parameters('zones')[0]]" }
  }
}
`)
	text, _, err := run(t, "text", "main.bicep")
	require.ErrorIs(t, err, cli.Failed)
	assert.Contains(t, text, "first.json(7,42) : Warning BCX232")
}

func TestAFileWithErrorsStopsOnlyItself(t *testing.T) {
	sourcetest.WorkIn(t, caller+first+"-- wrong.bicep --\noutput o int = 'text'\n")
	text, stderr, err := run(t, "text", "wrong.bicep", "main.bicep")
	require.ErrorIs(t, err, cli.Failed)
	assert.Contains(t, stderr, "wrong.bicep(1,16) : Error BCP033")
	assert.Contains(t, text, "1 finding;")

	text, _, err = run(t, "text", "wrong.bicep")
	require.ErrorIs(t, err, cli.Failed)
	assert.Empty(t, text, "nothing was checked, so there is no verdict")
}
