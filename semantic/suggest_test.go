package semantic_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestFixes(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	const head = `type colour = 'red' | 'green'
@sealed()
type paint = { shade: colour, 'dry-time': int }
type pot = { @discriminator('kind')
  lid: { kind: 'flat' } | { kind: 'domed' } }
param p paint
param maybe paint?
resource r 'Microsoft.KeyVault/vaults@2023-07-01' existing = { name: 'store' }
`
	for before, after := range map[string]string{
		"output o paint? = maybee":                            "output o paint? = maybe",
		"output o color = 'red'":                              "output o colour = 'red'",
		"output o string = toLowr('A')":                       "output o string = toLower('A')",
		"output o string = sys.toLowr('A')":                   "output o string = sys.toLower('A')",
		"output o object = r.getSecrt('a')":                   "output o object = r.getSecret('a')",
		"@descrxption('a')\noutput o int = 1":                 "@description('a')\noutput o int = 1",
		"output o string = p.shad":                            "output o string = p.shade",
		"output o int = p['dry-tim']":                         "output o int = p['dry-time']",
		"output o colour = 'gren'":                            "output o colour = 'green'",
		"output o colour[] = ['gren']":                        "output o colour[] = ['green']",
		"output o paint = { shade: 'gren', 'dry-time': 1 }":   "output o paint = { shade: 'green', 'dry-time': 1 }",
		"@sealed()\noutput o { shade: int? } = { shad: 1 }":   "@sealed()\noutput o { shade: int? } = { shade: 1 }",
		"output o pot = { lid: { kin: 'flat' } }":             "output o pot = { lid: { kind: 'flat' } }",
		"output o string = maybe.shade":                       "output o string = maybe!.shade",
		"output o paint = maybe":                              "output o paint = maybe!",
		"output o paint = {}":                                 "output o paint = {\n  'dry-time': \n  shade: \n}",
		"output o paint[] = [\n  {\n    shade: 'red'\n  }\n]": "output o paint[] = [\n  {\n    shade: 'red'\n    'dry-time': \n  }\n]",
		"output o array = [\n  1,\n  2\n]":                    "output o array = [\n  1\n  2\n]",

		// The mistake is not written where it is reported, or the suggestion cannot stand there.
		"var v = { shade: 'gren' }\noutput o paint = v": "",
		"var key = 'shad'\noutput o string = p[key]":    "",
		"output o int = p.dry_time":                     "",
		"output o string = strng":                       "",
	} {
		if after == "" {
			after = before
		}
		for _, lineEnd := range []string{"\n", "\r\n"} {
			source := strings.ReplaceAll(head+before, "\n", lineEnd)
			var fixes []diag.Fix
			for _, d := range checkText(t, source) {
				if messages.IsCompilerCode(d.Code) {
					fixes = append(fixes, d.Fixes()...)
				}
			}
			assert.Equal(t, strings.ReplaceAll(head+after, "\n", lineEnd), messages.Apply(source, fixes))
			for _, fix := range fixes {
				assert.False(t, fix.Safe, before)
			}
		}
	}
}

func TestFixesInAParametersFile(t *testing.T) {
	const using = "using 'other.bicep'\n"
	for before, after := range map[string]string{
		"param size = 1\nparam name = 'a'\nparam colr = 'b'\n": "param size = 1\nparam name = 'a'\nparam color = 'b'\n",
		"param color = 'b' // why\n":                           "param color = 'b' // why\nparam size = \nparam name = \n",
	} {
		file := sourcetest.Load(t, &txtar.Archive{Files: []txtar.File{
			{Name: "main.bicepparam", Data: []byte(using + before)},
			{Name: "other.bicep", Data: []byte("param size int\nparam name string\nparam color string = ''\n")},
		}})[0]
		require.Len(t, file.Diagnostics, 1)
		assert.Equal(t, using+after, messages.Apply(using+before, file.Diagnostics[0].Fixes()))
	}
}

func TestAnUnclosedBodyHasItsTypes(t *testing.T) {
	file := sourcetest.Check(t, "param p { a: int }\nresource r 'Microsoft.Network/routeTables@2023-11-01' = {\n  name: p.\n  properties: {\n")
	body := file.Resources[0].Block.Arms[0].Body
	assert.Equal(t, "{ a: int }", types.Name(file.TypeOf(body.Value("name").(*ast.Select).X)))
	assert.NotNil(t, file.Expected(body.Value("properties")).(*types.Object).Property("routes"))
}
