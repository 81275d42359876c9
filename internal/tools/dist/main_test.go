package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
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
