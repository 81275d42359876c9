package checking_test

import (
	"fmt"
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

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestTheSearchStopsAtTheLimitOfFindings(t *testing.T) {
	const fault = "param on%[1]d bool = false\n%%s\nvar v%[1]d = on%[1]d ? none[%[1]d] : 0"
	faults := repeated(120, fault)
	sourcetest.WorkIn(t, "-- loud.bicep --\nparam none array = []\n"+strings.ReplaceAll(faults, "%s", "")+
		"-- silenced.bicep --\nparam none array = []\n"+strings.ReplaceAll(faults, "%s", "#disable-next-line BCX232")+
		"param last bool = false\noutput o int = last ? none[0] : 0\n")
	text, stderr, err := run(t, "text", "loud.bicep")
	require.ErrorIs(t, err, cli.Failed)
	assert.Contains(t, text, "100 findings; 20 of 120 places undecided.")
	assert.Contains(t, stderr, "stopped at the limit of 100 findings")

	text, stderr, _ = run(t, "text", "silenced.bicep")
	assert.Contains(t, text, "1 finding; 0 of 121 places undecided.")
	assert.Empty(t, stderr)
}

func TestAFaultThatComesWithHundredsOfOthersIsFound(t *testing.T) {
	sourcetest.WorkIn(t, "-- same.bicep --\nparam settings object = {}\n"+repeated(300, "var v%[1]d = '${settings.a}%[1]d'")+
		"-- each.bicep --\nvar settings = json(text)\nparam text string = '{}'\n"+repeated(300, "var v%[1]d = settings.a%[1]d"))
	for _, name := range []string{"same.bicep", "each.bicep"} {
		text, _, err := run(t, "text", name)
		require.ErrorIs(t, err, cli.Failed, name)
		assert.Contains(t, text, "1 finding;", name)
	}
}

// A pair that is compared is a place, so the count of those shows that the work does not grow with the square.
func TestNamesThatCannotBeEqualAreNotCompared(t *testing.T) {
	const resource = "resource %s 'Microsoft.Network/routeTables@2023-04-01' = { name: %s, location: 'x' }"
	many := "param prefix string = 'app'\n" + repeated(200, fmt.Sprintf(resource, "a%[1]d", "'${prefix}-%[1]d-a'")) +
		repeated(200, fmt.Sprintf(resource, "b%[1]d", "'fixed%[1]d-b'"))
	sourcetest.WorkIn(t, "-- clean.bicep --\n"+many+"-- twice.bicep --\n"+many+fmt.Sprintf(resource, "last", "'APP-77-a'"))
	text, _, err := run(t, "json", "clean.bicep")
	require.NoError(t, err)
	assert.Less(t, ojson.At(evaltest.Parse(t, text), "places"), ojson.Int(400))
	text, _, _ = run(t, "text", "twice.bicep")
	assert.Regexp(t, `BCX233: "last".*"a77"`, text)
}

func TestNamesFromParametersAreComparedOnlyWhereTheyMeet(t *testing.T) {
	const resource = "resource r%[1]d 'Microsoft.Network/routeTables@2023-04-01' = { name: name%[1]d, location: 'x' }"
	resources := repeated(100, resource)
	defaults := "param name0 string\n" + strings.SplitN(repeated(100, "param name%[1]d string = 'n%[1]d'"), "\n", 2)[1]
	for source, want := range map[string]string{
		defaults: `^0 findings; 0 of \d{1,2} places`,
		strings.Replace(defaults, "'n70'", "'N7'", 1):                                          `"r70".*"r7"(?s).*\n1 finding;`,
		defaults + "output same bool = name0 == name9":                                         `"r9".*"r0"(?s).*\n1 finding;`,
		defaults + "output usual bool = name0 == 'n5'":                                         `"r5".*"r0"(?s).*param name0 = 'n5'.*\n1 finding;`,
		repeated(100, "param name%d string") + "param none array = []\noutput o int = none[0]": `BCX232(?s).*\n1 finding; 0 of`,
	} {
		sourcetest.WorkIn(t, "-- main.bicep --\n"+resources+source)
		text, _, _ := run(t, "text", "main.bicep")
		assert.Regexp(t, want, text)
	}
}

func TestAUnionIsComparedWithItselfWithinTheLimit(t *testing.T) {
	sourcetest.WorkIn(t, "-- main.bicep --\ntype sku =\n"+repeated(5000, "| 'v%d'")+"param choice sku\noutput same sku = choice\n")
	_, stderr, err := run(t, "text", "main.bicep")
	require.NoError(t, err, stderr)
}
