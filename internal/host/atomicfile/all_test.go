package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteAllReplacesAllOrNone(t *testing.T) {
	folder := t.TempDir()
	first, second := filepath.Join(folder, "first"), filepath.Join(folder, "below", "second")
	require.NoError(t, WriteAll([]File{{first, "old"}, {second, "old"}}))

	require.ErrorContains(t, WriteAll([]File{{first, "new"}, {second, "new"}, {filepath.Dir(second), "new"}}), "it is a folder")
	for _, path := range []string{first, second} {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, "old", string(data))
	}
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, left, 2, "no temporary file stays")
}
