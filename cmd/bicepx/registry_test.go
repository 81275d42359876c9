package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/registry/remote/remotetest"
)

// moduleWithArms is published, and consumer uses it through the alias team.
const (
	moduleWithArms = `metadata description = 'An identity'
param create bool
resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = if (create) {
  name: 'app'
  location: 'westeurope'
} else existing {
  name: 'shared'
}
output id string = identity.id
`
	consumer = `module identity 'br/team:identity:V1' = {
  name: 'identity'
  params: { create: true }
}
output id string = identity.outputs.id
`
)

// workWithRegistry makes a working folder whose alias team is the registry at host, and whose module cache is cache/.
func workWithRegistry(t *testing.T, host string, files map[string]string) string {
	work := workIn(t, files)
	t.Setenv("BICEP_TRUSTED_REGISTRIES", "127.0.0.1")
	t.Setenv("DOCKER_CONFIG", work)
	settings := `{"cacheRootDirectory": ` + ojson.Marshal(ojson.String(filepath.Join(work, "cache"))) +
		`, "moduleAliases": {"br": {"team": {"registry": "` + host + `", "modulePath": "bicep"}}}}`
	require.NoError(t, os.WriteFile("bicepconfig.json", []byte(settings), 0o600))
	return work
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := invoke(t, "", append([]string{"bicepx"}, args...)...)
	require.Zero(t, status, stderr)
	return stdout
}

func failWith(t *testing.T, want string, args ...string) {
	t.Helper()
	_, stderr, status := invoke(t, "", append([]string{"bicepx"}, args...)...)
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, want)
}

func tgz(t *testing.T, files map[string]string) []byte {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	require.NoError(t, entries.AddFS(tree))
	require.NoError(t, entries.Close())
	require.NoError(t, zipped.Close())
	return archive.Bytes()
}

func TestPublishAndUseAModule(t *testing.T) {
	server := httptest.NewServer(&remotetest.Registry{})
	defer server.Close()
	workWithRegistry(t, server.Listener.Addr().String(), map[string]string{
		"module/main.bicep":  moduleWithArms + "module shared '../shared/empty.bicep' = { name: 'shared' }\n",
		"shared/empty.bicep": "", "main.bicep": consumer, "wrong.bicep": consumer + "var a = b\n",
	})
	failWith(t, "BCP192", "build", "main.bicep")
	failWith(t, "BCP192", "restore", "main.bicep")
	failWith(t, "must be a registry's tag", "publish", "module/main.bicep", "--target", "br/team:identity@sha256:"+strings.Repeat("0", 64))
	succeed(t, "publish", "module/main.bicep", "--target", "br/team:identity:V1", "--with-source")
	failWith(t, "BCP190", "build", "main.bicep", "--no-restore")
	assert.Contains(t, succeed(t, "build", "main.bicep", "--stdout"), "userAssignedIdentities")

	sources, err := filepath.Glob("cache/br/*/bicep$identity/V1$1/source.tgz")
	require.NoError(t, err)
	require.Len(t, sources, 1)
	packed, err := os.ReadFile(sources[0])
	require.NoError(t, err)
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	archive, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	assert.Contains(t, string(archive), moduleWithArms)
	assert.Contains(t, string(archive), "files/_root1_/empty.bicep")

	require.NoError(t, os.WriteFile("module/main.bicep", []byte("param create bool\noutput id string = 'second ${create}'\n"), 0o600))
	succeed(t, "publish", "module/main.bicep", "--target", "br/team:identity:V1", "--force")
	succeed(t, "restore", "wrong.bicep")
	assert.NotContains(t, succeed(t, "build", "main.bicep", "--stdout"), "second")
	succeed(t, "restore", "--force", ".")
	server.Close()
	assert.Contains(t, succeed(t, "build", "main.bicep", "--stdout"), "second")
}

func TestExtensionsFromEachSource(t *testing.T) {
	types := tgz(t, map[string]string{
		"index.json": `{"resources": {"Notes/note@v1": {"$ref": "types.json#/2"}}, "settings": {"name": "Notes", "version": "1.2.3", "isSingleton": true}}`,
		"types.json": `[{"$type": "StringType"},
			{"$type": "ObjectType", "name": "note", "properties": {"title": {"type": {"$ref": "#/0"}, "flags": 17}, "text": {"type": {"$ref": "#/0"}, "flags": 1}}},
			{"$type": "ResourceType", "name": "Notes/note@v1", "body": {"$ref": "#/1"}, "scopeType": 0}]`,
	})
	store := &remotetest.Registry{}
	store.Add("bicep/notes", "1", "application/vnd.ms.bicep.provider.artifact", "application/vnd.ms.bicep.provider.layer.v1.tar+gzip", types)
	server := httptest.NewServer(store)
	defer server.Close()
	const notes = "\nresource old 'Notes/note@v1' existing = { title: 'old' }\nresource note 'Notes/note@v1' = { title: 'new', text: old.text }\n"
	workWithRegistry(t, server.Listener.Addr().String(), map[string]string{
		"notes.tgz":                 string(tgz(t, map[string]string{"types.tgz": string(types), "linux-x64.bin": "program"})),
		"cut.tgz":                   string(types[:len(types)-5]),
		"bare.tgz":                  string(tgz(t, map[string]string{"types.json": "[]"})),
		"registry.bicep":            "extension 'br/team:notes:1'" + notes,
		"local.bicep":               "extension 'notes.tgz' as mine" + notes,
		"cut.bicep":                 "extension 'cut.tgz'" + notes,
		"bare.bicep":                "extension 'bare.tgz'" + notes,
		"named/bicepconfig.json":    `{"extensions": {"notes": "../notes.tgz"}}`,
		"named/main.bicep":          "extension notes" + notes,
		"implicit/bicepconfig.json": `{"extensions": {"notes": "../notes.tgz"}, "implicitExtensions": ["az", "notes"]}`,
		"implicit/main.bicep":       notes,
	})
	failWith(t, "BCP190", "build", "registry.bicep", "--no-restore")
	failWith(t, "BCP396", "build", "cut.bicep")
	failWith(t, "it has no index.json", "build", "bare.bicep")
	for file, alias := range map[string]string{"registry.bicep": "Notes", "local.bicep": "mine", "named/main.bicep": "notes", "implicit/main.bicep": "notes"} {
		template, err := ojson.Parse(succeed(t, "build", file, "--stdout"))
		require.NoError(t, err)
		assert.JSONEq(t, `{"`+alias+`": {"provider": "Notes", "version": "1.2.3"}}`, ojson.Marshal(ojson.At(template, "imports")), file)
		assert.JSONEq(t, `{"import": "`+alias+`", "type": "Notes/note@v1", "properties": {"title": "new", "text": "[reference('old').text]"}, "dependsOn": ["old"]}`,
			ojson.Marshal(ojson.At(template, "resources", "note")), file)
	}
}
