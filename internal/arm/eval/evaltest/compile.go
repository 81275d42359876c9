package evaltest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/semantic"
)

// Parse reads a JSON object.
func Parse(t testing.TB, text string) ojson.Object {
	t.Helper()
	v, err := ojson.Parse(text)
	require.NoError(t, err)
	return ojson.ObjectAt(v)
}

// Compile returns the template of a Bicep file. overlay has text, by absolute path, that stands in for the disk's.
func Compile(t testing.TB, path string, overlay map[string]string) ojson.Object {
	t.Helper()
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: overlay})
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, emit.Template(&text, program), program.Diagnostics())
	return Parse(t, text.String())
}
