package project_test

import (
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/editor/editortest"
)

func TestASnapshotHasTheFilesOfItsFoldersAndThoseBesideOpenOnes(t *testing.T) {
	scene := editortest.Open(t, `-- in/main.bicep --
‸saved
-- in/.tests/a.BICEPPARAM --
-- in/.git/b.bicep --
-- in/node_modules/c.bicep --
-- in/notes.txt --
-- out/beside.bicep --
-- out/below/d.bicep --
`)
	scene.ChangeFolders([]string{filepath.Join(scene.Folder, "in"), filepath.Join(scene.Folder, "gone")}, []string{scene.Folder})
	scene.SetText(filepath.Join(scene.Folder, "out", "new.bicep"), "typed")
	snapshot := scene.Snapshot()
	scene.SetText(scene.File.Path, "later")

	var mutex sync.Mutex
	texts := map[string]string{}
	require.NoError(t, snapshot.Each(t.Context(), func(path, text string) {
		mutex.Lock()
		defer mutex.Unlock()
		texts[filepath.Base(path)] = text
	}))
	assert.Equal(t, map[string]string{"main.bicep": "saved\n", "a.BICEPPARAM": "", "new.bicep": "typed", "beside.bicep": ""}, texts)
	require.ErrorContains(t, snapshot.Each(t.Context(), func(string, string) { panic("broken") }), "internal fault in")
}
