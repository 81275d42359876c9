//go:build integration

package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAzureCLIBuildsArms(t *testing.T) {
	w := newWorkspace(t, "terraform/stack")
	w.env = append(w.env, "AZURE_CORE_COLLECT_TELEMETRY=false")
	w.run("az", "config", "set", "bicep.use_binary_from_path=true")
	assert.Contains(t, w.run("az", "bicep", "version"), "Bicep CLI version 0.49.2 (bicepx-")

	want := w.run("bicep", "build", "main.bicep", "--stdout")
	assert.Contains(t, want, `"condition": `)
	assert.JSONEq(t, want, w.run("az", "bicep", "build", "--file", "main.bicep", "--stdout"))
	w.run("az", "bicep", "build", "--file", "main.bicep")
	assert.Equal(t, want, read(t, w.dir, "main.json"))

	w.write("wrong.bicep", "output x int = missing\n")
	_, stderr, err := w.try("az", "bicep", "build", "--file", "wrong.bicep")
	require.Error(t, err)
	assert.Contains(t, stderr, "wrong.bicep(1,16) : Error BCP057")

	w.write("old.json", `{"resources": [], "outputs": {"n": {"type": "int", "value": "[add(1, 2)]"}}}`)
	w.run("az", "bicep", "decompile", "--file", "old.json")
	assert.Equal(t, "output n int = 1 + 2\n", read(t, w.dir, "old.bicep"))
}
