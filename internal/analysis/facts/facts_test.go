package facts_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const (
	table = "'Microsoft.Network/routeTables@2023-11-01'"
	route = "'Microsoft.Network/routeTables/routes@2023-11-01'"
	lock  = "'Microsoft.Authorization/locks@2020-05-01'"
)

const declarations = `
param make bool
resource table ` + table + ` = { name: 'a' }
resource tables ` + table + ` = [for n in range(0, 2): { name: 'b${n}' }]
resource found ` + table + ` existing = { name: 'c' }
resource lateNamed ` + table + ` existing = { name: table.etag }
resource placed ` + table + ` existing = { name: 'd', scope: resourceGroup(string(table)) }
resource either ` + table + ` = if (make) {
  name: 'e'
  resource child 'routes' = { name: 'f' }
} else existing {
  name: 'g'
  resource child 'routes' existing = { name: 'h' }
}
var alias = table
var eitherAlias = either
var id = table.id
var unrelated = 1
`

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
		assert.Equal(t, strings.HasPrefix(symbol.Name, "late"), facts.Of(file).IsInline(symbol), symbol.Name)
	}
}

func TestScope(t *testing.T) {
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
		got := facts.Of(file).Scope(symbolNamed(t, file, name).Block.Arms[0])
		assert.Equal(t, want, place{got.Level, text(got.Subscription), text(got.Group), got.Resource}, name)
	}
}

func TestTiming(t *testing.T) {
	type answers struct{ late, inline, allowedAtStart bool }
	known, late := answers{false, false, true}, answers{true, true, false}
	for value, want := range map[string]answers{
		"tables[1].name":             known,
		"nameof(table.etag)":         known,
		"either::child.id":           known,
		"eitherAlias.id":             known,
		"placed.name":                known,
		"lateNamed.type":             known,
		"table.etag":                 late,
		"[table]":                    late,
		"lateNamed.name":             late,
		"eitherAlias.etag":           late,
		"tables[int(table.etag)].id": late,
		// Where Microsoft's compiler goes by spelling.
		"table['id']": {false, true, true},
		"alias.id":    {false, true, false},
		"placed.id":   {true, true, true},
	} {
		file := facts.Of(sourcetest.Check(t, declarations+"var value = "+value))
		symbol := symbolNamed(t, file.File, "value")
		assert.Equal(t, want, answers{file.IsLate(symbol.Value()), file.IsInline(symbol), file.KnownAtStart(symbol.Value())}, value)
	}
}

func TestUseAt(t *testing.T) {
	for body, want := range map[string]facts.UseKind{
		"tags: any([table])":          facts.WholeUse,
		"properties: any(tables)":     facts.LoopUse,
		"tags: { a: (alias)!.id }":    facts.IdentityUse,
		"tags: { a: tables[0].etag }": facts.ReadUse,
		"tags: found.listKeys()":      facts.ActionUse,
		"parent: tables[0]":           facts.AnchorUse,
		"dependsOn: [either::child]":  facts.OrderUse,
	} {
		file := facts.Of(sourcetest.Check(t, declarations+"resource reader "+route+" = { name: 'r', "+body+" }"))
		reader := symbolNamed(t, file.File, "reader")
		part, _, _ := strings.Cut(body, ":")
		var kinds []facts.UseKind
		ast.Inspect(reader.Block.Arms[0].Body, func(n ast.Node) bool {
			use, ok := facts.Use{}, false
			switch n.(type) {
			case *ast.Ident, *ast.Nested:
				if use, ok = file.UseAt(n.(ast.Expr)); ok {
					kinds = append(kinds, use.Kind)
					assert.Equal(t, facts.Location{Reader: reader, Arm: reader.Block.Arms[0], Part: part}, use.Location)
				}
			}
			return !ok
		})
		assert.Equal(t, []facts.UseKind{want}, kinds, body)
	}
}

func TestMentions(t *testing.T) {
	for value, want := range map[string]string{
		"unrelated":          "",
		"id":                 "id",
		"table.id":           "table waits",
		"found.id":           "found",
		"(found).id":         "found waits",
		"found.etag":         "found waits",
		"tables[1].id":       "tables[1] waits",
		"tables[?1].id":      "tables waits",
		"nameof(table)":      "table waits unevaluated",
		"either.id":          "either",
		"either::child.etag": "either::child waits, either::child waits",
	} {
		file := facts.Of(sourcetest.Check(t, declarations+"var value = "+value))
		var got []string
		for _, m := range file.Mentions(symbolNamed(t, file.File, "value")) {
			text := m.To.Name
			if m.Item != nil {
				text = file.Tree.Text(m.Item.Span())
			} else if m.To.Block != nil {
				text = m.To.QualifiedName()
			}
			got = append(got, text+map[bool]string{true: " waits"}[m.Waits]+map[bool]string{true: " unevaluated"}[m.Unevaluated])
		}
		assert.Equal(t, want, strings.Join(got, ", "), value)
	}
}

func TestSite(t *testing.T) {
	file := facts.Of(sourcetest.Check(t, declarations+`
resource far `+route+` existing = { parent: placed, name: 'r' }
resource farLock `+lock+` existing = { scope: far, name: 'l' }
resource routedLock `+lock+` existing = { scope: either, name: 'l' }
`))
	named := func(name string) *model.Symbol { return symbolNamed(t, file.File, name) }
	hosts := func(name string) []types.ResourceName { return []types.ResourceName{named(name).Block.Type.Name} }
	for name, want := range map[string]facts.Site{
		"table":      {Root: named("table")},
		"far":        {Root: named("placed"), Foreign: true},
		"farLock":    {Root: named("farLock"), Foreign: true, Hosts: hosts("far")},
		"child":      {Root: named("either"), Routed: true},
		"routedLock": {Root: named("routedLock"), Routed: true, Hosts: hosts("either")},
	} {
		want.Level = types.ResourceGroupScope
		assert.Equal(t, want, file.Site(named(name).Block.Arms[0]), name)
	}
}

func TestNeedsVersion2(t *testing.T) {
	const (
		one  = "resource one " + table + " = {name: 'one'}\n"
		many = "resource many " + table + " = [for n in ['a']: {name: n}]\n"
	)
	for source, want := range map[string]bool{
		"param a array\n" + one:            false,
		"param a string[]":                 true,
		"param a string?":                  true,
		"var a int = 1":                    true,
		"func f() int => 1":                true,
		"@secure()\noutput a string = 'a'": true,
		"@onlyIfNotExists()\n" + one:       true,
		many + "var a = (many)[0].id":      false,
		many + "var a = map(many, r => 1)": true,
		many + "resource b " + table + " = {name: 'b', dependsOn: [many]}":        false,
		one + "resource b " + table + " existing = {name: 'b', dependsOn: [one]}": true,
	} {
		assert.Equal(t, want, facts.Of(sourcetest.Check(t, source)).NeedsVersion2(), source)
	}
}

// The race detector fails this if a question writes anything.
func TestGoroutinesShareAFile(t *testing.T) {
	file := sourcetest.Check(t, declarations)
	answers := make([]string, 4)
	var readers sync.WaitGroup
	for i := range answers {
		readers.Go(func() {
			f := facts.Of(file)
			for _, symbol := range slices.Concat(f.Symbols, f.Resources) {
				answers[i] += fmt.Sprint(f.IsInline(symbol), f.IsLate(symbol.Decl), len(f.Mentions(symbol)))
			}
		})
	}
	readers.Wait()
	assert.Len(t, slices.Compact(answers), 1)
}
