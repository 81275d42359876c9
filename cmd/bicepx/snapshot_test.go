package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestTheTestingExamplePasses(t *testing.T) {
	t.Chdir("../../examples/testing")
	script, err := os.ReadFile("test.sh")
	require.NoError(t, err)
	scope := strings.Fields(regexp.MustCompile(`--subscription-id [^|]*`).FindString(string(script)))
	files, err := filepath.Glob("*.bicepparam")
	require.NoError(t, err)
	require.Len(t, files, 2)
	for _, file := range files {
		stdout, stderr, status := invoke(t, "", append([]string{"bicepx", "snapshot", file, "--mode", "validate"}, scope...)...)
		assert.Empty(t, stdout+stderr)
		assert.Zero(t, status)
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
