package driver_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
	"github.com/bicepx/bicepx/semantic"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// build returns what a build prints, and how it ends.
func build(t *testing.T, batch driver.Batch, to inputs.Destination, check bool) (string, error) {
	var out strings.Builder
	batch.Stdout, batch.Stderr, batch.NoRestore = &out, &out, true
	err := driver.Build(t.Context(), batch, to, check)
	return out.String(), err
}

func TestABatchReportsInOrderAndOutlastsFailures(t *testing.T) {
	var archive strings.Builder
	var want []string
	for i := range 30 {
		fmt.Fprintf(&archive, "-- f%02d.bicep --\n%s\n", i, [...]string{"param unused int", "output a int = 'a'", "", ""}[i%4])
		want = append(want, fmt.Sprintf("f%02d", i))
	}
	sourcetest.WorkIn(t, archive.String())
	files, err := inputs.Select([]string{"."}, "", ".bicep")
	require.NoError(t, err)
	var out strings.Builder
	acted := make([]bool, len(files))
	err = driver.Batch{Stderr: &out}.Run(t.Context(), files, &out, "", func(i int, _ *semantic.Program) error {
		switch acted[i] = true; i % 4 {
		case 2:
			return errors.New(files[i].Relative)
		case 3:
			panic("boom")
		}
		return nil
	})
	require.ErrorIs(t, err, cli.Failed)
	var got []string
	for line := range strings.Lines(out.String()) {
		got = append(got, regexp.MustCompile(`f\d\d`).FindString(line))
	}
	assert.Equal(t, want, got)
	for i := range acted {
		assert.Equal(t, i%4 != 1, acted[i], "only a file with an error is passed over")
	}
}

func TestAFailedBuildKeepsTheOldTemplate(t *testing.T) {
	sourcetest.WorkIn(t, "-- main.bicep --\nparam unused int\n-- main.json --\nold\n")
	out, err := build(t, driver.Batch{Args: []string{"main.bicep"}, WarningsAsErrors: true}, inputs.Destination{}, false)
	require.ErrorIs(t, err, cli.Failed)
	assert.Contains(t, out, "Error no-unused-params")
	assert.Equal(t, "old\n", read(t, "main.json"))
}

func TestBuildReplacesNothingThatItReads(t *testing.T) {
	const data = `{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1", "resources": []}` + "\n"
	for source, output := range map[string]string{
		"module m 'main.json' = {}":                                            "main.json",
		"output a object = loadJsonContent('main.json')":                       "main.json",
		"output a string = sys.loadFileAsBase64('./main.json')":                "main.json",
		"var name = 'main'\noutput a string = loadTextContent('${name}.json')": "main.json",
		"module m 'sub/loads.bicep' = {}":                                      "main.json",
		"":                                                                     "bicepconfig.json",
	} {
		sourcetest.WorkIn(t, "-- main.bicep --\n"+source+"\n-- sub/loads.bicep --\noutput a object = loadYamlContent('../main.json')\n-- "+output+" --\n"+data)
		outputs := []string{output}
		if os.Symlink(output, "link") == nil {
			outputs = append(outputs, "link")
		}
		for _, to := range outputs {
			out, err := build(t, driver.Batch{Args: []string{"main.bicep"}}, inputs.Destination{OutFile: to}, false)
			require.ErrorIs(t, err, cli.Failed, source)
			assert.Contains(t, out, "would be replaced", source)
			assert.Equal(t, data, read(t, output), source) //nolint:testifylint // the bytes must stay
		}
		_, err := build(t, driver.Batch{Args: []string{"main.bicep"}}, inputs.Destination{OutDir: "out"}, false)
		require.NoError(t, err, source)
		assert.FileExists(t, filepath.Join("out", "main.json"))
	}
}

func TestCheckSeesOnlyDifferencesOfMeaning(t *testing.T) {
	sourcetest.WorkIn(t, "-- main.bicep --\nresource table 'Microsoft.Network/routeTables@2023-11-01' = {name: 'egress'}\n")
	batch := driver.Batch{Args: []string{"main.bicep"}}
	_, err := build(t, batch, inputs.Destination{}, false)
	require.NoError(t, err)
	fresh := read(t, "main.json")
	for _, c := range []struct {
		old, edited string
		stale       bool
	}{
		{`"bicepx"`, `"bicep"`, false},
		{"\n", "\r\n", false},
		{"routeTables", "ROUTETABLES", false},
		{"egress", "EGRESS", true},
		{`"name": "egress"`, `"name": "egress", "kind": null`, true},
	} {
		require.Contains(t, fresh, c.old)
		edited := strings.ReplaceAll(fresh, c.old, c.edited)
		require.NoError(t, os.WriteFile("main.json", []byte(edited), 0o666))
		out, err := build(t, batch, inputs.Destination{}, true)
		assert.Equal(t, c.stale, err != nil, "%s: %s", c.edited, out)
		assert.Equal(t, edited, read(t, "main.json"))
	}
}

func TestFormatMendsWhatItCanAndFlagsBeatSettings(t *testing.T) {
	const broken, loose = "var = {\n", "var  a = {\nb:1}\n"
	sourcetest.WorkIn(t, "-- a.bicep --\n"+broken+"-- b.bicep --\n"+loose+`-- bicepconfig.json --
{"formatting": {"indentSize": 4, "newlineKind": "CRLF"}}`)
	var out strings.Builder
	require.ErrorIs(t, driver.Format{Args: []string{"b.bicep"}, Check: true}.Run(t.Context(), &out, &out), cli.Failed)
	assert.Contains(t, out.String(), "-b:1}\n")
	assert.Equal(t, loose, read(t, "b.bicep"))

	require.ErrorIs(t, driver.Format{Args: []string{"."}, IndentSize: new(1)}.Run(t.Context(), &out, &out), cli.Failed)
	assert.Equal(t, broken, read(t, "a.bicep"))
	assert.Equal(t, "var a = {\r\n b: 1\r\n}\r\n", read(t, "b.bicep"))
}

func TestBuildReplacesNothingThatAnotherFileOfTheRunReads(t *testing.T) {
	for _, reader := range []string{"output a object = loadJsonContent('data.json')", "output a int = loadJsonContent('data.json')"} {
		for _, name := range []string{"a.bicep", "z.bicep"} {
			sourcetest.WorkIn(t, "-- data.bicep --\n-- data.json --\n{}\n-- other.bicep --\n-- other.json --\nold\n-- "+name+" --\n"+reader)
			out, err := build(t, driver.Batch{Args: []string{"."}}, inputs.Destination{}, false)
			require.ErrorIs(t, err, cli.Failed)
			assert.Contains(t, out, name+" reads it")
			assert.Equal(t, "{}\n", read(t, "data.json"))
			assert.Contains(t, read(t, "other.json"), "$schema")
			left, err := filepath.Glob(".*")
			require.NoError(t, err)
			assert.Empty(t, left)
		}
	}
}
