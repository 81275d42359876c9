// Package editortest lays out a project for a test, with a cursor in it.
package editortest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
	"github.com/bicepx/bicepx/semantic"
)

// Mark stands for the cursor.
const Mark = "‸"

// Scene is a project in the working directory, with one file open.
type Scene struct {
	*project.Project
	Folder string
	File   *model.File
	Offset int32
}

// Open lays out an archive in txtar form, whose comment is main.bicep. It opens the file with the Mark, or else that one.
func Open(t testing.TB, archive string) Scene {
	t.Helper()
	if !strings.HasPrefix(archive, "-- ") {
		archive = "-- main.bicep --\n" + archive
	}
	sourcetest.WorkIn(t, strings.Replace(archive, Mark, "", 1))
	folder, err := filepath.Abs(".")
	require.NoError(t, err)
	scene := Scene{Project: project.New(semantic.Options{NoRestore: true}), Folder: folder}
	scene.ChangeFolders([]string{folder}, nil)
	name := "main.bicep"
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if before, after, marked := strings.Cut(string(file.Data), Mark); marked {
			name, scene.Offset = file.Name, int32(len(before))
			scene.SetText(filepath.Join(folder, name), before+after)
		}
	}
	scene.File = scene.Checked(t, name)
	return scene
}

// Checked returns one of the scene's files.
func (s Scene) Checked(t testing.TB, name string) *model.File {
	t.Helper()
	file, err := s.Load(t.Context(), filepath.Join(s.Folder, name))
	require.NoError(t, err)
	return file
}
