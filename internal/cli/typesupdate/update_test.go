package typesupdate

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var repository = fstest.MapFS{
	"repo/generated/rp/2031-01-01/types.json": {Data: []byte(`[{"$type": "ObjectType", "name": "w"},
		{"$type": "ResourceType", "name": "Test.Rp/widgets@2031-01-01", "body": {"$ref": "#/0"}, "readableScopes": 8, "writableScopes": 8}]`)},
	"repo/generated/index.json": {Data: []byte("ignored")},
	"repo/src/test/types.json":  {Data: []byte("ignored")},
}

// sources returns a folder with the repository in each form, and with some that are broken.
func sources(t *testing.T) string {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	var tarred, zipped bytes.Buffer
	compressed := gzip.NewWriter(&tarred)
	tarWriter, zipWriter := tar.NewWriter(compressed), zip.NewWriter(&zipped)
	require.NoError(t, tarWriter.AddFS(repository))
	require.NoError(t, zipWriter.AddFS(repository))
	for _, closer := range []io.Closer{tarWriter, compressed, zipWriter} {
		require.NoError(t, closer.Close())
	}
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, repository))
	require.NoError(t, os.CopyFS(folder, fstest.MapFS{
		"types.tar.gz": {Data: tarred.Bytes()}, "types.zip": {Data: zipped.Bytes()}, "cut.tar.gz": {Data: tarred.Bytes()[:tarred.Len()-3]},
		"types.tar.xz": {}, "broken/a/types.json": {Data: []byte("[{")}, "empty/README.md": {},
	}))
	return folder
}

func describe(t *testing.T) string {
	var out strings.Builder
	require.NoError(t, Describe(&out))
	return out.String()
}

func TestEachKindOfSource(t *testing.T) {
	folder := sources(t)
	assert.Contains(t, describe(t), "Catalog: built in")
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	for _, from := range []string{
		filepath.Join(folder, "repo"), filepath.Join(folder, "types.tar.gz"), filepath.Join(folder, "types.zip"),
		server.URL + "/types.tar.gz", server.URL + "/types.zip?signature=secret",
	} {
		require.NoError(t, Update(t.Context(), from, io.Discard), from)
		assert.Contains(t, describe(t), "Source:  "+strings.TrimSuffix(from, "?signature=secret")+"\nTypes:   1, in 1 API versions\nNewest:  2031-01-01\n")
	}
}

func TestAFailureKeepsTheCatalog(t *testing.T) {
	folder := sources(t)
	require.NoError(t, Update(t.Context(), filepath.Join(folder, "repo"), io.Discard))
	before := describe(t)
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	for from, want := range map[string]string{
		filepath.Join(folder, "absent"):       "it does not exist",
		filepath.Join(folder, "empty"):        "it defines no resource types",
		filepath.Join(folder, "broken"):       "a/types.json: ",
		filepath.Join(folder, "types.tar.xz"): "unpack it",
		server.URL + "/cut.tar.gz":            "unexpected EOF",
		server.URL + "/absent.zip":            "404",
	} {
		require.ErrorContains(t, Update(t.Context(), from, io.Discard), want)
		assert.Equal(t, before, describe(t))
	}
}

func TestBar(t *testing.T) {
	var out strings.Builder
	b := &bar{out: &out, total: 4}
	_, err := b.Write([]byte("ab"))
	require.NoError(t, err)
	assert.Equal(t, "\rReading types [===============               ]  50%", out.String())
}
