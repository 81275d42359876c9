package semantic_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/semantic"
)

var expectation = regexp.MustCompile(`(ERROR|WARNING|INFO) (BC[PX]\d+)`)

// TestCheck loads the first file of each archive in testdata/check. A comment such as // ERROR BCP057 names each
// compiler diagnostic on its line, and there may be no others.
func TestCheck(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	archives, err := filepath.Glob("testdata/check/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, archives)
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			root, overlay := t.TempDir(), map[string]string{}
			want := []string{}
			for _, file := range archive.Files {
				overlay[filepath.Join(root, file.Name)] = string(file.Data)
				for i, line := range strings.Split(string(file.Data), "\n") {
					for _, match := range expectation.FindAllStringSubmatch(line, -1) {
						want = append(want, fmt.Sprintf("%s:%d %s %s", file.Name, i+1, match[1], match[2]))
					}
				}
			}
			options := semantic.Options{NoRestore: true, Overlay: overlay}
			program, err := semantic.Load(t.Context(), filepath.Join(root, archive.Files[0].Name), options)
			require.NoError(t, err)
			got := []string{}
			for _, d := range program.Diagnostics() {
				if strings.HasPrefix(d.Code, "BC") {
					got = append(got, fmt.Sprintf("%s:%d %s %s", filepath.Base(d.Path), d.Start.Line, strings.ToUpper(d.Severity.String()), d.Code))
				}
			}
			assert.ElementsMatch(t, want, got)
		})
	}
}

func checkText(t testing.TB, text string) []diag.Diagnostic {
	path := filepath.Join(string(filepath.Separator), "no such folder", "main.bicep")
	path, err := filepath.Abs(path)
	require.NoError(t, err)
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: map[string]string{path: text}})
	require.NoError(t, err)
	return program.Diagnostics()
}

func TestHints(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	for text, hint := range map[string]string{
		"param location string\noutput o string = locaton":                             `Did you mean "location"?`,
		"type colour = 'red'\nparam p color":                                           `Did you mean "colour"?`,
		"output o string = 'a' + 'b'":                                                  "interpolation",
		"resource r 'Microsoft.Network/routeTables@2001-01-01' existing = {name: 'r'}": "newest known API version",
		"resource r 'Contoso.Widgets/widgets@2024-01-01' existing = {name: 'r'}":       "types update",
		"type t = {tier: ('Basic' | 'Premium')?}\noutput o t = {tier: 'Premum'}":       "Did you mean 'Premium'?",
		"param c bool\nresource r 'A.B/c@2020-01-01' = if (c) {name: 'r'} else {\n}\n": "existing before an arm",
	} {
		var hints []string
		for _, d := range checkText(t, text) {
			hints = append(hints, d.Message+" "+d.Hint)
		}
		assert.Contains(t, strings.Join(hints, "\n"), hint, text)
	}
}

// Each of these doubles a type forty times, which only ends if the parts are shared and compared once.
func TestSharedTypesStaySmall(t *testing.T) {
	for name, step := range map[string]string{
		"array":         "var v%[1]d = [v%[2]d, v%[2]d]\n",
		"object":        "var v%[1]d = {a: v%[2]d, b: v%[2]d}\n",
		"spread":        "var v%[1]d = [...[v%[2]d], ...[v%[2]d]]\n",
		"ternary":       "var v%[1]d = c ? {a: v%[2]d, b: v%[2]d} : {a: v%[2]d}\n",
		"interpolation": "var v%[1]d = '${v%[2]d}${v%[2]d}'\n",
	} {
		t.Run(name, func(t *testing.T) {
			var text strings.Builder
			text.WriteString("param c bool\ntype tree = {a: tree?, b: tree?}\ntype list = (list?)[]\nvar v0 = null\n")
			for i := 1; i <= 40; i++ {
				fmt.Fprintf(&text, step, i, i-1)
			}
			declared := map[string]string{"array": "list", "spread": "list", "object": "tree", "ternary": "tree", "interpolation": "string"}
			fmt.Fprintf(&text, "output o %s = v40\noutput same bool = v40 == v39\n", declared[name])
			for _, d := range checkText(t, text.String()) {
				assert.NotEqual(t, diag.Error, d.Severity, d.String())
			}
		})
	}
}
