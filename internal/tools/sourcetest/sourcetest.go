// Package sourcetest checks source files for tests, and reads what their comments expect.
package sourcetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// WorkIn makes a folder with the files of an archive in txtar form the working directory.
func WorkIn(t testing.TB, archive string) { t.Chdir(layOut(t, txtar.Parse([]byte(archive)))) }

// layOut returns a new folder with the files of an archive, and leaves the user's cache out of the test.
func layOut(t testing.TB, archive *txtar.Archive) string {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	folder := t.TempDir()
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(folder, files))
	return folder
}

// Load lays out an archive, and returns its checked entry points: the files whose names start with "main".
func Load(t testing.TB, archive *txtar.Archive) (entries []*model.File) {
	t.Helper()
	folder := layOut(t, archive)
	for _, file := range archive.Files {
		if strings.HasPrefix(filepath.Base(file.Name), "main") {
			program, err := semantic.Load(t.Context(), filepath.Join(folder, file.Name), semantic.Options{NoRestore: true})
			require.NoError(t, err)
			entries = append(entries, (*model.Program)(program).Entry())
		}
	}
	require.NotEmpty(t, entries)
	return entries
}

// Check returns a source text as a checked file.
func Check(t testing.TB, source string) *model.File {
	t.Helper()
	return Load(t, &txtar.Archive{Files: []txtar.File{{Name: "main.bicep", Data: []byte(source)}}})[0]
}

// Marks returns, by line, the words of each comment whose first word is marker.
func Marks(file *model.File, marker string) map[int][]string {
	marks := map[int][]string{}
	for _, comment := range file.Tree.Comments {
		if words := strings.Fields(file.Tree.Text(comment.Range)); len(words) > 1 && words[1] == marker {
			marks[file.Tree.Line(comment.Range.Start)] = words[1:]
		}
	}
	return marks
}

// Chain returns a source of count resources, each with a variable that reads the one before.
func Chain(count int) string {
	var source strings.Builder
	source.WriteString("param location string\nvar tags0 = {}\n")
	for i := range count {
		fmt.Fprintf(&source, `
resource table%[1]d 'Microsoft.Network/routeTables@2023-11-01' = {
  name: 'table%[1]d-${location}'
  location: location
  tags: tags%[1]d
  properties: { routes: [for n in range(0, 2): { name: 'drop${n}', properties: { nextHopType: 'None' } }] }
}
var tags%[2]d = { after: table%[1]d.id }
`, i, i+1)
	}
	return source.String()
}
