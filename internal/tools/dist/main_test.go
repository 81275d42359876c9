package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/version"
)

func packed(t *testing.T, system, extension string) *bytes.Reader {
	once := func() []byte {
		files := fstest.MapFS{"docs": file(nil, fs.ModeDir|0o755), "docs/a.md": file([]byte("text"), 0o644)}
		name, archive, err := pack(system, "arm64", file([]byte("program"), 0o755), files)
		require.NoError(t, err)
		assert.Equal(t, "bicepx_"+version.Bicepx+"_"+system+"_arm64"+extension, name)
		return archive
	}
	archive := once()
	assert.Equal(t, archive, once(), "the same files give the same bytes")
	return bytes.NewReader(archive)
}

func TestATarballHasAProgramThatRuns(t *testing.T) {
	unpacked, err := gzip.NewReader(packed(t, "linux", ".tar.gz"))
	require.NoError(t, err)
	var entries []string
	archive := tar.NewReader(unpacked)
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		entries = append(entries, fmt.Sprintf("%s %o %d", header.Name, header.Mode, header.ModTime.UTC().Year()))
	}
	assert.Equal(t, []string{"bicepx 755 2000", "docs/ 755 2000", "docs/a.md 644 2000"}, entries)
}

func TestWindowsGetsAZipWithAnExe(t *testing.T) {
	data := packed(t, "windows", ".zip")
	archive, err := zip.NewReader(data, data.Size())
	require.NoError(t, err)
	program, err := fs.ReadFile(archive, "bicepx.exe")
	require.NoError(t, err)
	assert.Equal(t, "program", string(program))
}

func TestEveryAssetIsInTheChecksums(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "dist")
	require.NoError(t, write(folder, map[string][]byte{"b.zip": nil, "a.vsix": []byte("abc")}))
	checksums, err := os.ReadFile(filepath.Join(folder, "checksums.txt"))
	require.NoError(t, err)
	assert.Equal(t, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.vsix\n"+
		"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855  b.zip\n", string(checksums))
	assert.FileExists(t, filepath.Join(folder, "a.vsix"))
}

func TestTheExtensionHasTheProgramsVersion(t *testing.T) {
	for _, name := range []string{"package.json", "package-lock.json"} {
		data, err := os.ReadFile("../../../editors/vscode/" + name)
		require.NoError(t, err)
		var manifest struct{ Version string }
		require.NoError(t, json.Unmarshal(data, &manifest))
		assert.Equal(t, version.Bicepx, manifest.Version, "run npm version %s in editors/vscode", version.Bicepx)
	}
}

func TestTheChangelogStartsWithThisVersion(t *testing.T) {
	changelog, err := os.ReadFile("../../../CHANGELOG.md")
	require.NoError(t, err)
	assert.True(t, bytes.HasPrefix(changelog, []byte("# Changelog\n\n## "+version.Bicepx+"\n")))
}

func TestEveryLinkedModuleBringsItsLicence(t *testing.T) {
	text, err := licences(nil, "../../../cmd/bicepx")
	require.NoError(t, err)
	assert.Equal(t, 1, bytes.Count(text, []byte("==== github.com/spf13/cobra: LICENSE.txt\n")))
	assert.False(t, bytes.Contains(text, []byte("==== github.com/stretchr/testify")), "only tests use it")
}
