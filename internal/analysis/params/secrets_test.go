package params_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/semantic"
)

func TestDiagnosticsQuoteNoSecret(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	t.Setenv("PASSWORD", "hunter2")
	const read = "readEnvironmentVariable('PASSWORD')"
	const variants = "@discriminator('kind')\nparam login ({\nkind: 'key'\n@secure()\nkey: string\n} | {kind: 'none'})?\n"
	printed := func(assignments string) string {
		root := t.TempDir()
		program, err := semantic.Load(t.Context(), filepath.Join(root, "main.bicepparam"), semantic.Options{NoRestore: true, Overlay: map[string]string{
			filepath.Join(root, "main.bicep"):      "@secure()\nparam secret object = {}\nparam size int = 1\n" + variants,
			filepath.Join(root, "base.bicepparam"): "using none\nparam secret = " + read + "\n",
			filepath.Join(root, "main.bicepparam"): "using 'main.bicep'\n" + assignments,
		}})
		require.NoError(t, err)
		require.True(t, program.HasErrors(), assignments)
		var all strings.Builder
		for _, d := range program.Diagnostics() {
			all.WriteString(strings.ToLower(d.String()))
		}
		return all.String()
	}
	for _, assignments := range []string{
		"param secret = " + read,
		"param secret = toUpper(" + read + ")",
		"var pin = int(" + read + ")\nparam secret = {pin: pin}",
		"var text = " + read + "\nvar sum = text + 1\nparam secret = {sum: sum}",
		"param login = {kind: 'key', key: [" + read + "]}",
		"extends 'base.bicepparam'",
	} {
		assert.NotContains(t, printed(assignments), "hunter2", assignments)
	}
	assert.Contains(t, printed("param size = "+read), "hunter2", "a value for an ordinary parameter is shown")
}
