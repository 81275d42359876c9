package decompile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/semantic"
)

func TestParametersBuildToTheSameValues(t *testing.T) {
	const values = `{
		"text": {"value": "[not evaluated] it's ${x} \\ \u0001\r\n"},
		"escaped": {"value": "[[kept]"},
		"mixed": {"value": [1, -9223372036854775808, 0.25, true, null, {"a-b": {"if": []}, "copy": [1]}]},
		"secret": {"reference": {"keyVault": {"id": "` + evaltest.Group + `/providers/Microsoft.KeyVault/vaults/kv"}, "secretName": "s", "secretVersion": "v"}}
	}`
	for _, text := range []string{values, `{"contentVersion": "1.0.0.0", "parameters": ` + values + `}`} {
		path := entry(t) + "param"
		result, err := Parameters(text, path, nil)
		require.NoError(t, err)
		assert.Empty(t, result.Diagnostics)
		program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: map[string]string{path: result.Files[0].Text}})
		require.NoError(t, err)
		var built strings.Builder
		require.NoError(t, emit.Parameters(&built, program), program.Diagnostics())
		assert.JSONEq(t, values, ojson.Marshal(ojson.At(evaltest.Parse(t, built.String()), "parameters")))
	}
}

func TestParametersRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`{"resources": []}`:                      "use decompile",
		`{"parameters": {"a": 1}}`:               "must be an object",
		`{"parameters": {"a": {}}}`:              "parameter a: it needs either a value",
		`{"a": {"value": 1}, "A": {"value": 2}}`: "declared twice",
		`{"a": {"reference": {"keyVault": {"id": "kv"}, "secretName": "s"}}}`: "the full id of a key vault",
	} {
		_, err := Parameters(text, entry(t)+"param", nil)
		assert.ErrorContains(t, err, want)
	}
}
