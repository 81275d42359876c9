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

func TestOwnerAndModeStay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "main.bicep")
	require.NoError(t, os.WriteFile(path, []byte("older"), 0o600))
	_ = os.Chown(path, 1234, 4321) // only root can
	require.NoError(t, os.Chmod(path, 0o770|fs.ModeSetgid))
	describe := func() [3]uint32 {
		info, err := os.Stat(path)
		require.NoError(t, err)
		return [3]uint32{info.Sys().(*syscall.Stat_t).Uid, info.Sys().(*syscall.Stat_t).Gid, uint32(info.Mode())}
	}
	want := describe()
	for text, mayChown := range map[string]bool{"new": true, "a": false} {
		staged, err := Stage(path, func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
		require.NoError(t, err)
		staged.inPlace = !mayChown
		require.NoError(t, staged.Commit())
		assertOnly(t, path, text)
		assert.Equal(t, want, describe())
	}
}

func TestALinkCannotLeadOutOfItsRepository(t *testing.T) {
	outside, clone := filepath.Join(t.TempDir(), "settings.json"), t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(clone, "infra"), 0o777))
	for target, allowed := range map[string]bool{outside: false, filepath.Join(clone, ".git", "config"): false, filepath.Join(clone, "out", "main.json"): true} {
		require.NoError(t, WriteFile(filepath.Join(clone, ".git", "config"), []byte("old")))
		require.NoError(t, WriteFile(target, []byte("old")))
		link := filepath.Join(clone, "infra", filepath.Base(target))
		require.NoError(t, os.Symlink(target, link))
		if err := WriteFile(link, []byte("new")); allowed {
			require.NoError(t, err)
			assertOnly(t, target, "new")
		} else {
			require.ErrorIs(t, err, errLinkLeaves)
			assertOnly(t, target, "old")
		}
	}
}
