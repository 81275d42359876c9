package lint_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const table = "'Microsoft.Network/routeTables@2023-11-01'"

func defaultLevels() map[string]diag.Severity {
	levels := map[string]diag.Severity{}
	for _, message := range messages.All() {
		if !strings.HasPrefix(message.Code, "BC") {
			levels[message.Code] = message.Severity
		}
	}
	return levels
}

func findings(file *model.File, rule string) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(file.Diagnostics), func(d diag.Diagnostic) bool { return d.Code != rule })
}

func withConfig(source, settings string) *txtar.Archive {
	return &txtar.Archive{Files: []txtar.File{{Name: "main.bicep", Data: []byte(source)}, {Name: "bicepconfig.json", Data: []byte(settings)}}}
}

// Each rule has a file in testdata, with one FOUND in a line's comment for each finding on that line.
func TestRules(t *testing.T) {
	for _, rule := range slices.Sorted(maps.Keys(defaultLevels())) {
		if strings.HasPrefix(rule, "max-") {
			continue
		}
		t.Run(rule, func(t *testing.T) {
			archive, err := txtar.ParseFile("testdata/" + rule + ".txtar")
			require.NoError(t, err)
			if archive.Files[0].Name != "bicepconfig.json" {
				settings := `{"analyzers": {"core": {"rules": {"` + rule + `": {"level": "warning"}}}}}`
				archive.Files = append(archive.Files, txtar.File{Name: "bicepconfig.json", Data: []byte(settings)})
			}
			for _, file := range sourcetest.Load(t, archive) {
				got := map[int][]string{}
				for _, d := range findings(file, rule) {
					got[d.Start.Line] = append(got[d.Start.Line], "FOUND")
					assert.NotRegexp(t, `[^$]\{[a-z]+\}`, d.Message+d.Hint)
				}
				assert.Equal(t, sourcetest.Marks(file, "FOUND"), got, "%s: %v", file.Path, file.Diagnostics)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	for rule, c := range map[string]struct {
		line  string
		limit int
	}{
		"max-asserts":   {"assert a%d = true", 32},
		"max-outputs":   {"output a%d int = 1", 64},
		"max-params":    {"param a%d int", 256},
		"max-variables": {"var a%d = 1", 512},
		"max-resources": {"resource a%[1]d " + table + " = if (true) { name: 'a%[1]d' } else { name: 'b%[1]d' }", 400},
	} {
		var source strings.Builder
		for i := range c.limit {
			fmt.Fprintf(&source, c.line+"\n", i)
		}
		assert.Empty(t, findings(sourcetest.Check(t, source.String()), rule), rule)
		assert.Len(t, findings(sourcetest.Check(t, source.String()+fmt.Sprintf(c.line, c.limit)), rule), 1, rule)
	}
}

func TestLevels(t *testing.T) {
	const source = "var idle = 1\n"
	for settings, want := range map[string][]diag.Severity{
		`{}`: {diag.Warning},
		`{"analyzers": {"core": {"enabled": false}}}`:                                     nil,
		`{"analyzers": {"core": {"rules": {"no-unused-vars": {"level": "off"}}}}}`:        nil,
		`{"analyzers": {"core": {"rules": {"no-unused-vars": {"level": "error"}}}}}`:      {diag.Error},
		`{"analyzers": {"core": {"rules": {"use-description-vars": {"level": "info"}}}}}`: {diag.Info, diag.Warning},
	} {
		var got []diag.Severity
		for _, d := range sourcetest.Load(t, withConfig(source, settings))[0].Diagnostics {
			got = append(got, d.Severity)
		}
		assert.ElementsMatch(t, want, got, settings)
	}
}

func TestDocsListEveryRule(t *testing.T) {
	page, err := os.ReadFile("../../../docs/linting.md")
	require.NoError(t, err)
	for rule, level := range defaultLevels() {
		name := strings.ToLower(level.String())
		if level == config.Off {
			name = "off"
		}
		assert.Contains(t, string(page), "| `"+rule+"` | "+name+" |")
	}
}

func fixed(t *testing.T, source string) string {
	t.Helper()
	for {
		file := sourcetest.Check(t, source)
		require.False(t, messages.HasError(file.Diagnostics), "%s\n%v", source, file.Diagnostics)
		mended := lint.Mend(file, true)
		if mended == source {
			return source
		}
		source = mended
	}
}

func TestFixes(t *testing.T) {
	const (
		params = "param s string\nparam o { a: int?, b: { c: int }? }\n"
		first  = "resource a " + table + " = { name: 'a' }\nresource b " + table + " = { name: 'b' }\n"
		last   = first + "resource c " + table + " = "
	)
	for before, after := range map[string]string{
		"output x string = concat('a\\'', s, '-${s}')":             "output x string = 'a\\'${s}-${s}'",
		"output x string = concat(concat(s, 'a'), 'b')":            "output x string = '${s}ab'",
		"output x string = concat('$', '{s}')":                     "",
		"output x string = concat('a', /* why */ s)":               "",
		"output x string = '${s}'":                                 "output x string = s",
		"output x object = { 'a': json('null') }":                  "output x object = { a: null }",
		"output x int? = o[?'a']":                                  "output x int? = o.?a",
		"output x int? = o['a']":                                   "output x int? = o.?a",
		"output x int = o.b.c":                                     "",
		"output x int? = contains(o, 'a') ? o.?a : 1":              "",
		"var a = 1\nvar b = a\noutput x int = 1":                   "output x int = 1",
		"\r\n\r\nvar a = 1\r\n\r\noutput x int = 1":                "\r\n\r\noutput x int = 1",
		"// Kept for later.\nvar a = 1":                            "",
		"var a = 1 // Kept for later.":                             "",
		"#disable-next-line no-unused-vars\nvar a = 1":             "",
		"var check = empty(s) ? fail('Empty.') : s":                "",
		"type idle = int":                                          "",
		"type idle = int\ntype used = int\nparam p used":           "type used = int\nparam p used",
		last + "{ name: '${a.name}c', dependsOn: [a] }":            last + "{ name: '${a.name}c' }",
		last + "{ name: '${a.name}c', dependsOn: [a, b] }":         last + "{ name: '${a.name}c', dependsOn: [b] }",
		last + "{ name: '${b.name}c', dependsOn: [\n  a\n  b\n] }": last + "{ name: '${b.name}c', dependsOn: [\n  a\n] }",
	} {
		if after == "" {
			after = before
		}
		assert.Equal(t, params+after, fixed(t, params+before))
	}
}

func TestNoFixesInAFileWithErrors(t *testing.T) {
	const source = "var idle = 1\noutput x int = idel\n"
	assert.Equal(t, source, lint.Mend(sourcetest.Check(t, source), true))
}

func TestTheCompilersFixesAreNotApplied(t *testing.T) {
	const source = "resource a " + table + " = { name: 'a', propertes: {} }\n"
	assert.Equal(t, source, lint.Mend(sourcetest.Check(t, source), true))
}

func TestWhichFixesAreSafe(t *testing.T) {
	const head = "param s string\nparam n string?\nparam o { a: int?, t: string }\nresource a " + table + " = { name: 'a' }\n"
	for source, safe := range map[string]bool{
		"output x string = concat('a', s, uniqueString(s))":  true,
		"output x string = concat('a', concat(s, o.t))":      false,
		"output x string = '${s}'":                           true,
		"output x string = '${n!}'":                          false,
		"output x object = { 'a': 1 }":                       true,
		"output x string = o['t']":                           true,
		"output x string = a['name']":                        false,
		"var p = a.properties\noutput x array = p['routes']": false,
		"output x object = { a: json('null') }":              true,
		"output x int? = o.a":                                false,
		"var idle = { a: ['${s}-b'] }":                       true,
		"var idle = int(s)":                                  false,
		"type idle = int":                                    true,

		"resource b " + table + " = { name: '${a.name}b', dependsOn: [a] }":          true,
		"resource b " + table + " existing = { name: '${a.name}b', dependsOn: [a] }": false,
	} {
		file := sourcetest.Check(t, head+source)
		require.NotEqual(t, head+source, lint.Mend(file, true), source)
		assert.Equal(t, safe, lint.Mend(file, false) != head+source, source)
	}
}

func BenchmarkFile(b *testing.B) {
	file, azure := sourcetest.Check(b, sourcetest.Chain(200)), catalog.Embedded()
	b.ReportAllocs()
	for b.Loop() {
		file.Diagnostics = nil
		lint.File(file, azure, time.Now)
	}
}
