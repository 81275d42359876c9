//go:build unix

package atomicfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func assertOnly(t *testing.T, path, want string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
}

func TestAFailureLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "main.json")
	require.NoError(t, WriteFile(path, []byte("old")))

	err := Write(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return &fs.PathError{Op: "write", Path: "temporary", Err: syscall.ENOSPC}
	})
	require.EqualError(t, err, "cannot write "+path+": no space left on device")
	assertOnly(t, path, "old")

	assert.Panics(t, func() { _ = Write(path, func(io.Writer) error { panic("fault") }) })
	assertOnly(t, path, "old")
}

func TestLinksAndPermissionsStay(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "main.json"), filepath.Join(t.TempDir(), "link.json")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	require.NoError(t, os.Symlink(path, link))
	require.NoError(t, WriteFile(link, []byte("new")))
	assertOnly(t, path, "new")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}

func TestWhatIsNoFileIsNotReplaced(t *testing.T) {
	folder := t.TempDir()
	require.ErrorContains(t, WriteFile(folder, nil), "it is a folder")

	pipe := filepath.Join(folder, "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o666))
	require.Error(t, WriteFile(pipe, []byte("nobody reads this")))
	info, err := os.Stat(pipe)
	require.NoError(t, err)
	assert.Equal(t, fs.ModeNamedPipe, info.Mode().Type())
}

func TestContentThatAgreesInPart(t *testing.T) {
	long := strings.Repeat("0123456789", 20_000)
	texts := []string{"", "0", long, long + "more", long[:150_000] + "changed" + long[150_007:], "changed" + long}
	for _, old := range texts {
		for _, text := range texts {
			path := filepath.Join(t.TempDir(), "main.json")
			require.NoError(t, os.WriteFile(path, []byte(old), 0o666))
			require.NoError(t, os.Chtimes(path, time.Time{}, time.Unix(0, 0)))
			before, err := os.Stat(path)
			require.NoError(t, err)
			require.NoError(t, Write(path, func(w io.Writer) error {
				for chunk := range slices.Chunk([]byte(text), 70_000) {
					if _, err := w.Write(chunk); err != nil {
						return err
					}
				}
				return nil
			}))
			assertOnly(t, path, text)
			after, err := os.Stat(path)
			require.NoError(t, err)
			assert.Equal(t, old == text, os.SameFile(before, after))
			assert.True(t, after.ModTime().After(before.ModTime()))
		}
	}
}
