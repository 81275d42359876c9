//go:build unix

package semantic

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLoadNeverWaitsForAPipe(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"main.bicep": "module a 'pipe.bicep' = {}\nmodule b 'pipe.json' = {}\noutput c string = loadTextContent('pipe.txt')\n",
	})
	for _, name := range []string{"pipe.bicep", "pipe.json", "pipe.txt", "bicepconfig.json"} {
		require.NoError(t, syscall.Mkfifo(filepath.Join(folder, name), 0o666))
	}
	assert.Equal(t, []string{"BCP272", "BCP091", "BCP091", "BCP091"}, loadedCodes(t, filepath.Join(folder, "main.bicep"), nil))
}

func TestLoadEndsOnACycleOfLinks(t *testing.T) {
	folder := writeFiles(t, map[string]string{"main.bicep": "module a 'left/main.bicep' = {}\nmodule b 'right/main.bicep' = {}\n"})
	require.NoError(t, os.Symlink(".", filepath.Join(folder, "left")))
	require.NoError(t, os.Symlink(".", filepath.Join(folder, "right")))
	codes := loadedCodes(t, filepath.Join(folder, "main.bicep"), nil)
	assert.Contains(t, codes, "BCX092")
	assert.Less(t, len(codes), 20)
}
