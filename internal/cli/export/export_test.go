package export_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/export"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func write(t *testing.T, entry, folder string) error {
	program, err := driver.Load(t.Context(), entry, true, t.Output())
	require.NoError(t, err)
	return export.Write((*model.Program)(program), folder)
}

func contents(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, path))
		files[path] = string(data)
		return err
	}))
	return files
}

func TestTheExportHasAllThatItNeedsAndBuildsTheSame(t *testing.T) {
	sourcetest.WorkIn(t, `-- app/main.bicep --
import {prefix} from '../shared/names.bicep'
module near 'outside/near.bicep' = {name: trim(prefix)}
-- app/outside/near.bicep --
output text string = loadTextContent('../../shared/it\'s.txt')
-- app/unused.bicep --
-- shared/names.bicep --
@export()
var prefix = loadTextContent('it\'s.txt')
-- shared/it's.txt --
text
-- bicepconfig.json --
{"experimentalFeaturesEnabled": {"symbolicNameCodegen": true}}
`)
	out := t.TempDir()
	require.NoError(t, write(t, "app/main.bicep", out))
	var names []string
	for name := range contents(t, out) {
		names = append(names, name)
	}
	assert.ElementsMatch(t, []string{
		"main.bicep", "bicepconfig.json", "outside/near.bicep",
		"outside2/bicepconfig.json", "outside2/shared/names.bicep", "outside2/shared/it's.txt",
	}, names)
	resources := func(path string) string { return ojson.Marshal(evaltest.Compile(t, path, nil).Get("resources")) }
	assert.Equal(t, resources("app/main.bicep"), resources(filepath.Join(out, "main.bicep")))
}

func TestARefusedExportWritesNothing(t *testing.T) {
	for _, c := range []struct{ source, folder, want string }{
		{"", "app", "is one of the source files"},
		{"module m 'sub/main.bicep' = {}", "app/sub", "is one of the source files"},
		{"output files array = loadDirectoryFileInfo('../data')", "out", "depends on where it lies"},
	} {
		sourcetest.WorkIn(t, "-- app/main.bicep --\n"+c.source+"\n-- app/sub/main.bicep --\n// kept\n-- data/a.txt --\n")
		before := contents(t, ".")
		require.ErrorContains(t, write(t, "app/main.bicep", c.folder), c.want)
		assert.Equal(t, before, contents(t, "."))
	}
}

func TestAParametersFileLosesItsAdditionsToo(t *testing.T) {
	sourcetest.WorkIn(t, `-- main.bicep --
param odd array
-- main.bicepparam --
using 'main.bicep'
param odd = [for n in range(0, 4): if (n % 2 == 1) n]
`)
	out := t.TempDir()
	require.NoError(t, write(t, "main.bicepparam", out))
	assert.Contains(t, contents(t, out)["main.bicepparam"], "param odd = map(filter(range(0, 4), n => n % 2 == 1), n => n)")
}
