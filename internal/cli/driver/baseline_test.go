package driver

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestBaseline(t *testing.T) {
	sourcetest.WorkIn(t, `
-- bicepconfig.json --
{"analyzers": {"core": {"rules": {"no-unused-vars": {"level": "error"}}}}}
-- main.bicep --
module part 'part.bicep' = {}
-- part.bicep --
var idle = 1
output a array = ['${'x'}']
`)
	lint := func(baselines Baselines) (string, error) {
		var out strings.Builder
		err := Lint(t.Context(), Batch{Args: []string{"."}, WarningsAsErrors: true, Stderr: &out}, Fixes{}, baselines)
		return out.String(), err
	}
	edit := func(text string) { require.NoError(t, os.WriteFile("part.bicep", []byte(text), 0o600)) }
	out, err := lint(Baselines{Write: "ci/known.json"})
	require.NoError(t, err, out)

	saved, err := os.ReadFile("ci/known.json")
	require.NoError(t, err)
	byHand := "\ufeff// to mend\r\n" + strings.Replace(string(saved), "\n  ]", ",\n  ]", 1)
	require.NoError(t, os.WriteFile("ci/known.json", []byte(byHand), 0o600))
	edit("// moved\r\noutput a array = [ '${'x'}' ]\r\n\r\nvar idle = 2\r\n")
	out, err = lint(Baselines{Read: "ci/known.json"})
	require.NoError(t, err, out)
	assert.Empty(t, out)

	edit("var fresh = 1\nvar idle = 1\n")
	out, err = lint(Baselines{Read: "ci/known.json"})
	require.Error(t, err)
	assert.Contains(t, out, "fresh")
	assert.NotContains(t, out, "idle")

	edit("var idle = nope\n")
	out, err = lint(Baselines{Read: "ci/known.json"})
	require.Error(t, err)
	assert.Contains(t, out, "BCP057")
	_, err = lint(Baselines{Write: "ci/known.json"})
	require.ErrorContains(t, err, "is not written")
	_, err = lint(Baselines{Write: "bicepconfig.json"})
	require.ErrorContains(t, err, "is not replaced")
	_, err = lint(Baselines{Read: "gone.json"})
	require.ErrorContains(t, err, "cannot read the baseline")
}

func TestCheckNamesLineEndsOnlyWhenTheyAreTheCause(t *testing.T) {
	sourcetest.WorkIn(t, "-- run.sh --\necho\n-- main.bicep --\noutput a array = [loadTextContent('run.sh'), loadFileAsBase64('run.sh')]\n")
	require.NoError(t, Build(t.Context(), Batch{Args: []string{"."}, Stderr: &strings.Builder{}}, inputs.Destination{}, false))
	for text, named := range map[string]bool{"echo\r\n": true, "exit\r\n": false} {
		var out strings.Builder
		require.NoError(t, os.WriteFile("run.sh", []byte(text), 0o600))
		require.Error(t, Build(t.Context(), Batch{Args: []string{"."}, Stderr: &out}, inputs.Destination{}, true))
		assert.Equal(t, named, strings.Contains(out.String(), "CRLF"), out.String())
	}
}
