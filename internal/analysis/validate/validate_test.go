package validate_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/validate"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const table = "'Microsoft.Network/routeTables@2023-11-01'"

// Each line of testdata has the errors that its ERROR comment lists, and no others. So do the three warnings.
func TestDiagnostics(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			for _, file := range sourcetest.Load(t, archive) {
				got := map[int][]string{}
				for _, d := range file.Diagnostics {
					if line := d.Start.Line; d.Severity == diag.Error || slices.Contains([]string{"BCP179", "BCX065", "BCX066"}, d.Code) {
						if got[line] == nil {
							got[line] = []string{"ERROR"}
						}
						got[line] = append(got[line], d.Code)
					}
				}
				assert.Equal(t, sourcetest.Marks(file, "ERROR"), got, file.Path)
			}
		})
	}
}

func symbolNamed(t *testing.T, file *model.File, name string) *model.Symbol {
	t.Helper()
	symbols := slices.Concat(file.Symbols, file.Resources)
	i := slices.IndexFunc(symbols, func(symbol *model.Symbol) bool { return symbol.Name == name })
	require.GreaterOrEqual(t, i, 0, name)
	return symbols[i]
}

func TestInline(t *testing.T) {
	file := sourcetest.Check(t, `
param make bool
resource table `+table+` = { name: 'a' }
resource tables `+table+` = [for n in range(0, 2): { name: 'b${n}' }]
resource lateNamed `+table+` existing = { name: table.etag }
resource switched `+table+` existing = if (make) { name: table.etag }
resource placed `+table+` existing = { name: 'c', scope: resourceGroup(table.etag) }
var fixed = [table.id, table.name, tables[0].type, nameof(table.properties), lateNamed.apiVersion, placed.name]
var fromFixed = fixed
var loop = [for n in range(0, 2): tables[n]['id']]
var fromLoop = loop
var lateBracket = table['id']
var lateWrapped = (table).id
var lateProperty = table.location
var lateCall = reference('id', '2023-11-01')
var lateWhole = [table.id, table]
var lateThrough = [fromFixed, lateProperty]
var lateIndex = tables[length(lateProperty)].id
var lateId = lateNamed.id
var lateSwitchedId = switched.id
var latePlacedId = placed.id
`)
	for _, symbol := range file.Symbols {
		assert.Equal(t, strings.HasPrefix(symbol.Name, "late"), symbol.Inline, symbol.Name)
	}
}

func TestPlacement(t *testing.T) {
	file := sourcetest.Check(t, `
var hub = resourceGroup('sub', 'hub')
resource own `+table+` existing = { name: 'a', scope: resourceGroup() }
resource far `+table+` existing = {
  name: 'b'
  scope: hub
  resource child 'routes' existing = { name: 'c' }
}
resource groups 'Microsoft.Resources/resourceGroups@2022-09-01' existing = [for n in range(0, 2): { name: 'g${n}', scope: subscription('other') }]
resource inGroup `+table+` existing = { name: 'd', scope: groups[1] }
resource lock 'Microsoft.Authorization/locks@2020-05-01' existing = { name: 'e', scope: (far) }
`)
	text := func(x ast.Expr) string {
		if x == nil {
			return ""
		}
		return file.Tree.Text(x.Span())
	}
	type place struct {
		level               types.Scope
		subscription, group string
		resource            *model.Symbol
	}
	for name, want := range map[string]place{
		"own":     {},
		"far":     {types.ResourceGroupScope, "'sub'", "'hub'", nil},
		"child":   {types.ResourceGroupScope, "'sub'", "'hub'", nil},
		"inGroup": {types.ResourceGroupScope, "'other'", "'g${n}'", symbolNamed(t, file, "groups")},
		"lock":    {types.ResourceScope, "", "", symbolNamed(t, file, "far")},
	} {
		got := symbolNamed(t, file, name).Block.Arms[0].Scope
		assert.Equal(t, want, place{got.Level, text(got.Subscription), text(got.Group), got.Resource}, name)
	}
}

// Without memory of each variable, this would take 2^60 steps.
func TestDiamondsOfVariables(t *testing.T) {
	source := "resource first " + table + " = { name: 'a' }\nvar v0 = first.id\n"
	for i := range 60 {
		source += fmt.Sprintf("var v%d = guid(v%d, v%d)\n", i+1, i, i)
	}
	file := sourcetest.Check(t, source+"resource last "+table+" = { name: v60, dependsOn: [first] }\n")
	require.Len(t, file.Diagnostics, 1)
	assert.Equal(t, "no-unnecessary-dependson", file.Diagnostics[0].Code)
}

func TestChosenScopeSuggestsArms(t *testing.T) {
	file := sourcetest.Check(t, "param a bool\nresource t "+table+" existing = { name: 'a', scope: a ? resourceGroup('b') : resourceGroup('c') }\noutput id string = t.id\n")
	require.Len(t, file.Diagnostics, 1)
	assert.Equal(t, "BCP420", file.Diagnostics[0].Code)
	assert.Contains(t, file.Diagnostics[0].Hint, "arms")
}

func BenchmarkFile(b *testing.B) {
	file := sourcetest.Check(b, sourcetest.Chain(200))
	b.ReportAllocs()
	for b.Loop() {
		validate.File(file)
	}
}
