package export_test

import (
	"fmt"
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
	"github.com/bicepx/bicepx/semantic"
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
resource table 'Microsoft.Network/routeTables@2023-11-01' = {scope: resourceGroup('hub'), name: 'egress'}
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
		"main.bicep", "main.generated.table.bicep", "bicepconfig.json", "outside/near.bicep",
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

func TestTheSettingsComeAlongAsOneFile(t *testing.T) {
	const want = `{"experimentalFeaturesEnabled": {"symbolicNameCodegen": true}, "formatting": {"indentSize": 4, "width": 80}}`
	for _, chosen := range []string{"", "settings/ci.json"} {
		sourcetest.WorkIn(t, `-- app/main.bicep --
module far '../far.bicep' = {}
-- far.bicep --
-- app/bicepconfig.json --
{"extends": "../settings/ci.json"}
-- settings/ci.json --
{"extends": "base.json", "formatting": {"indentSize": 4}}
-- settings/base.json --
{"experimentalFeaturesEnabled": {"symbolicNameCodegen": true}, "formatting": {"indentSize": 3, "width": 80}}
`)
		program, err := semantic.Load(t.Context(), "app/main.bicep", semantic.Options{Config: chosen})
		require.NoError(t, err)
		out := t.TempDir()
		require.NoError(t, export.Write((*model.Program)(program), out))
		written := contents(t, out)
		assert.JSONEq(t, want, written["bicepconfig.json"])
		if chosen == "" {
			assert.JSONEq(t, "{}", written["outside/bicepconfig.json"])
		} else {
			assert.NotContains(t, written, "outside/bicepconfig.json")
		}
	}
}

func TestAResourceThatIsOnlyNamedLosesItsParenthesesAndMarks(t *testing.T) {
	const program = `param maybe { id: string }?

var alias = tables[0]

resource tables 'Microsoft.Network/routeTables@2023-11-01' = [for n in range(0, 2): if (n > 0) { name: 'table${n}' }]

resource route 'Microsoft.Network/routeTables/routes@2023-11-01' = {
  // kept
  parent: %s
  name: uniqueString(%s.id, maybe!.id)
  properties: { nextHopType: 'None', addressPrefix: %s.name }
}

output guid string = %s!.properties.resourceGuid
`
	sourcetest.WorkIn(t, "-- main.bicep --\n"+fmt.Sprintf(program, "((tables)[1]!)", "tables![1]!", "(alias)", "(tables)[1]"))
	out := t.TempDir()
	require.NoError(t, write(t, "main.bicep", out))
	assert.Equal(t, fmt.Sprintf(program, "tables[1]", "tables[1]", "alias", "tables[1]"), contents(t, out)["main.bicep"])
}
