package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestTheTestingExamplePasses(t *testing.T) {
	t.Chdir("../../examples/testing")
	stdout, stderr, status := invoke(t, "", "bicepx", "test", "--coverage")
	assert.Equal(t, "Coverage: 2 of 2 arms and outcomes of conditions.\n8 passed, 0 failed.\n", stdout+stderr)
	assert.Zero(t, status)
	stdout, stderr, status = invoke(t, "", "bicepx", "snapshot", ".", "--mode", "validate")
	assert.Zero(t, status, stdout+stderr)
}

func TestTheExamplesPassWhatTheManualRecommendsForCI(t *testing.T) {
	t.Chdir("../../examples")
	for _, line := range []string{"lint . --warnings-as-errors", "check .", "format . --check"} {
		given(t, 0, line)
	}
}

func TestASnapshotSavedOnWindowsStaysValid(t *testing.T) {
	workIn(t, map[string]string{"main.bicep": "param p string\noutput o string = p", "main.bicepparam": "using 'main.bicep'\nparam p = '[Zoë]'"})
	_, stderr, status := invoke(t, "", "bicepx", "snapshot", "main.bicepparam")
	require.Zero(t, status, stderr)
	text, err := os.ReadFile("main.snapshot.json")
	require.NoError(t, err)
	assert.Contains(t, string(text), `"o": "[[Zoë]"`)
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(text), "\n", "\r\n"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("main.snapshot.json", []byte(saved), 0o666))
	_, stderr, status = invoke(t, "", "bicepx", "snapshot", "main.bicepparam", "--mode", "validate")
	assert.Zero(t, status, stderr)
}
