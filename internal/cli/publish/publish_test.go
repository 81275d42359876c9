package publish

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const project = `-- app/main.bicep --
module near 'sub/near.json' = {}
module far 'sub/near.json' = module '../private/far.bicep' {}
-- app/sub/near.json --
{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1", "resources": []}
-- private/far.bicep --
// far
-- armed.bicep --
resource r 'Microsoft.Network/routeTables@2023-11-01' = module 'br/unknown:a:1' {}
-- values.bicepparam --
using none
-- mistyped.bicep --
output a int = 'a'
-- misnamed.bicep --
module m 'br/unknown:a:1' = {}
`

func TestSourcesAreIndexedAndNameNoFolderOutside(t *testing.T) {
	sourcetest.WorkIn(t, project)
	program, err := driver.Load(t.Context(), "app/main.bicep", true, io.Discard)
	require.NoError(t, err)
	packed, err := packSources((*model.Program)(program))
	require.NoError(t, err)

	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	files, archive := map[string][]byte{}, tar.NewReader(unpacked)
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		files[header.Name], _ = io.ReadAll(archive)
	}
	var index sourceIndex
	require.NoError(t, json.Unmarshal(files["__metadata.json"], &index))
	assert.Equal(t, "main.bicep", index.EntryPoint)
	assert.Equal(t, []sourceFile{
		{Path: "main.bicep", ArchivePath: "files/main.bicep", Kind: "bicep"},
		{Path: "sub/near.json", ArchivePath: "files/sub/near.json", Kind: "armTemplate"},
		{Path: "<root1>/far.bicep", ArchivePath: "files/_root1_/far.bicep", Kind: "bicep"},
	}, index.SourceFiles)
	assert.Len(t, files, 4)
	assert.Equal(t, "// far\n", string(files["files/_root1_/far.bicep"]))
}

func TestARefusalSendsNothing(t *testing.T) {
	sourcetest.WorkIn(t, project)
	registry := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Error("a request for", r.URL) }))
	defer registry.Close()
	repository := "br:" + registry.Listener.Addr().String() + "/app"
	for _, c := range []struct {
		path    string
		options Options
		want    string
	}{
		{"mistyped.bicep", Options{Target: repository + ":1"}, cli.Failed.Error()},
		{"values.bicepparam", Options{Target: repository + ":1"}, "a parameters file cannot be published"},
		{"app/sub/near.json", Options{Target: repository + ":1", WithSource: true}, "--with-source needs"},
		{"app/main.bicep", Options{Target: repository + ":1", DocumentationURI: "readme.md"}, "whole URL"},
		{"app/main.bicep", Options{Target: repository + "@sha256:" + strings.Repeat("0", 64)}, "must be a registry's tag"},
	} {
		assert.ErrorContains(t, Publish(t.Context(), c.path, c.options, io.Discard), c.want)
	}
}

func TestRestoreReportsOnlyWhatStandsInItsWay(t *testing.T) {
	sourcetest.WorkIn(t, project)
	for path, fails := range map[string]bool{"mistyped.bicep": false, "misnamed.bicep": true, "armed.bicep": true, "missing.bicep": true} {
		var out strings.Builder
		err := Restore(t.Context(), []string{path}, "", nil, false, &out)
		assert.Equal(t, fails, err != nil, path)
		assert.Equal(t, fails, out.Len() > 0, path)
	}
}
