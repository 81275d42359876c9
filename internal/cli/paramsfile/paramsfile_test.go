package paramsfile_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const template = `-- main.bicep --
type node = {name: string, size: int, next: node?}
param tier 'b' | 'a'
param list node
param note string = 'it\'s \${text}'
param location string = resourceGroup().location
`

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func generate(t *testing.T, format, include string) error {
	return paramsfile.GenerateOptions{File: "main.bicep", Format: format, Include: include}.Run(t.Context(), io.Discard, io.Discard)
}

func values(t *testing.T) string {
	d, err := new(paramsfile.Given).Build(t.Context(), "main.bicepparam", true, io.Discard)
	require.NoError(t, err)
	assert.Contains(t, d.Template, `"tier"`)
	return ojson.Marshal(d.Parameters.Get("parameters"))
}

func TestAGeneratedFileBuildsAndIsNotAddedToTwice(t *testing.T) {
	sourcetest.WorkIn(t, template)
	require.NoError(t, generate(t, "bicepparam", "all"))
	assert.JSONEq(t, `{"tier": {"value": "a"}, "list": {"value": {"name": "", "size": 0}}, "note": {"value": "it's ${text}"}}`, values(t))
	first := read(t, "main.bicepparam")
	require.NoError(t, generate(t, "bicepparam", "all"))
	assert.Equal(t, first, read(t, "main.bicepparam"))
}

func TestGeneratingKeepsWhatPeopleWrote(t *testing.T) {
	sourcetest.WorkIn(t, template+`-- main.parameters.json --
{"contentVersion": "2", "parameters": {"TIER": {"value": "b"}, "note": {"reference": {}}, "gone": {"value": 1}}}`)
	require.NoError(t, generate(t, "json", "requiredonly"))
	kept, err := ojson.Parse(read(t, "main.parameters.json"))
	require.NoError(t, err)
	assert.Equal(t, "2", ojson.StringAt(kept, "contentVersion"))
	assert.JSONEq(t, `{"tier": {"value": "b"}, "list": {"value": {"name": "", "size": 0}}, "note": {"reference": {}}, "gone": {"value": 1}}`, ojson.Marshal(ojson.At(kept, "parameters")))

	const written = "using 'main.bicep'\r\nparam list = {name: 'n', size: 1} // mine"
	require.NoError(t, os.WriteFile("main.bicepparam", []byte(written), 0o666))
	require.NoError(t, generate(t, "bicepparam", "requiredonly"))
	assert.Equal(t, written+"\r\nparam tier = 'a'\r\n", read(t, "main.bicepparam"))

	for format, path := range map[string]string{"json": "main.parameters.json", "bicepparam": "main.bicepparam"} {
		require.NoError(t, os.WriteFile(path, []byte("{ half"), 0o666))
		require.ErrorContains(t, generate(t, format, "all"), "cannot update")
		assert.Equal(t, "{ half", read(t, path))
	}
}

func TestOverridesReplaceAndAddValuesThatAreThenChecked(t *testing.T) {
	sourcetest.WorkIn(t, template+"-- main.bicepparam --\nusing 'main.bicep'\nparam tier = 'a'\nparam list = {name: tier, size: 1}")
	t.Setenv("BICEP_PARAMETERS_OVERRIDES", `{"tier": "b", "note": "'${x}"}`)
	assert.JSONEq(t, `{"tier": {"value": "b"}, "list": {"value": {"name": "b", "size": 1}}, "note": {"value": "'${x}"}}`, values(t))
	t.Setenv("BICEP_PARAMETERS_OVERRIDES", `{"tier": "c"}`)
	_, err := new(paramsfile.Given).Build(t.Context(), "main.bicepparam", true, io.Discard)
	assert.ErrorIs(t, err, cli.Failed)
}

func TestBuildAllReplacesNothingThatItLoads(t *testing.T) {
	sourcetest.WorkIn(t, "-- main.bicepparam --\nusing none\nparam a = loadJsonContent('main.json')\n-- main.json --\n1\n")
	var out strings.Builder
	err := paramsfile.BuildAll(t.Context(), driver.Batch{Args: []string{"."}, Stderr: &out}, inputs.Destination{}, "")
	require.ErrorIs(t, err, cli.Failed)
	assert.Contains(t, out.String(), "would be replaced")
	assert.Equal(t, "1\n", read(t, "main.json"))
}
