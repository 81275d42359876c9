package emit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

type files map[string]string

const identity = "resource id 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {\n  name: 'id'\n  location: 'x'\n}\n"

// load checks main.bicep among the files, which must have no errors.
func load(t testing.TB, sources files) *semantic.Program {
	t.Helper()
	folder := t.TempDir()
	overlay := map[string]string{}
	for name, text := range sources {
		overlay[filepath.Join(folder, name)] = text
	}
	program, err := semantic.Load(t.Context(), filepath.Join(folder, "main.bicep"), semantic.Options{NoRestore: true, Overlay: overlay})
	require.NoError(t, err)
	require.False(t, program.HasErrors(), program.Diagnostics())
	return program
}

func written(t *testing.T, sources files) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Template(&out, load(t, sources)))
	return out.String()
}

// chain returns a first line, and n more in which %[1]d counts from 1 and %[2]d is one less.
func chain(first, link string, n int) string {
	var text strings.Builder
	text.WriteString(first + "\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, link+"\n", i, i-1)
	}
	return text.String()
}

// levels returns modules n deep, each of which uses the next once for each symbol.
func levels(n int, symbols ...string) files {
	sources := files{fmt.Sprintf("%d.bicep", n): "output text string = 'a\\nb'"}
	for i := range n {
		name := fmt.Sprintf("%d.bicep", i)
		if i == 0 {
			name = "main.bicep"
		}
		for _, symbol := range symbols {
			sources[name] += fmt.Sprintf("module %[1]s '%[2]d.bicep' = { name: '%[1]s' }\n", symbol, i+1)
		}
	}
	return sources
}

func TestNestedTemplatesAreIndentedAndMeasured(t *testing.T) {
	program := load(t, levels(4, "a", "b"))
	var out bytes.Buffer
	require.NoError(t, Template(&out, program))

	var compact, indented bytes.Buffer
	require.NoError(t, json.Compact(&compact, out.Bytes()))
	require.NoError(t, json.Indent(&indented, compact.Bytes(), "", "  "))
	assert.Equal(t, indented.String(), out.String())

	built := templateOf((*model.Program)(program).Entry())
	assert.EqualValues(t, out.Len(), built.size)
	assert.EqualValues(t, compact.Len(), built.compactSize())
}

func TestHashFollowsTheContent(t *testing.T) {
	hashes := func(sources files) []string {
		return regexp.MustCompile(`"templateHash": "[1-9]\d{18}"`).FindAllString(written(t, sources), -1)
	}
	sources := levels(2, "a")
	first := hashes(sources)
	require.Len(t, first, 3)

	sources["main.bicep"] += "// a comment"
	assert.Equal(t, first, hashes(sources))

	sources["1.bicep"] += "output more int = 1"
	changed := hashes(sources)
	assert.NotEqual(t, first[0], changed[0])
	assert.NotEqual(t, first[1], changed[1])
	assert.Equal(t, first[2], changed[2])
}

func TestOutputPastTheLimitIsRefused(t *testing.T) {
	const table = "'Microsoft.Network/routeTables@2023-11-01'"
	for name, sources := range map[string]files{
		"variables": {"main.bicep": identity + chain("var v0 = id.properties.clientId", "var v%[1]d = '${v%[2]d}${v%[2]d}'", 60) + "output o string = v60"},
		"arrays":    {"main.bicep": identity + chain("var v0 = any(id.properties)", "var v%[1]d = any([v%[2]d, v%[2]d])", 60) + "output o array = v60"},
		"modules":   levels(40, "a", "b"),
		"names": {"main.bicep": chain("resource r0 "+table+" = { name: 'r' }",
			"resource r%[1]d "+table+" = { name: '${r%[2]d.name}${r%[2]d.name}' }", 60)},
		"names at new indexes": {"main.bicep": chain("resource r0 "+table+" existing = [for i in range(0, 2): { name: '${i}' }]",
			"resource r%[1]d "+table+" existing = [for i in range(0, 2): { name: '${r%[2]d[i + 1].name}${r%[2]d[i - 1].name}' }]", 60) +
			"output o string = r60[0].name"},
	} {
		t.Run(name, func(t *testing.T) {
			program := load(t, sources)
			found := Check(program)
			require.Len(t, found, 1)
			assert.Equal(t, "BCX060", found[0].Code)
			assert.Equal(t, diag.Error, found[0].Severity)

			var out bytes.Buffer
			require.ErrorContains(t, Template(&out, program), "BCX060")
			assert.Zero(t, out.Len())
		})
	}
}

func TestLongChainsOfInlinedVariables(t *testing.T) {
	const links = 5000
	out := written(t, files{"bicepconfig.json": `{"analyzers": {"core": {"enabled": false}}}`, "main.bicep": identity +
		chain("var v0 = id.properties.clientId", "var v%[1]d = toLower(v%[2]d)", links) +
		fmt.Sprintf("resource last 'Microsoft.Network/routeTables@2023-11-01' = { name: 'last', properties: { routes: [{ name: v%d }] } }", links)})
	assert.Equal(t, links, strings.Count(out, "toLower("))
	assert.Contains(t, out, `"dependsOn"`)
}

func TestWarningNearARMsLimit(t *testing.T) {
	sized := func(kilobytes int) string { return "output text string = '" + strings.Repeat("x", kilobytes<<10) + "'" }
	sources := files{"small.bicep": sized(100), "large.bicep": sized(900), "tiny.bicep": sized(1)}
	for _, module := range []string{"tiny", "small", "large", "large", "large"} {
		sources["main.bicep"] += fmt.Sprintf("module %[1]s%[2]d '%[1]s.bicep' = {}\n", module, strings.Count(sources["main.bicep"], "\n"))
	}
	assert.Empty(t, Check(load(t, sources)))

	sources["small.bicep"] = sized(1000)
	found := Check(load(t, sources))
	require.Len(t, found, 1)
	assert.Equal(t, diag.Warning, found[0].Severity)
	assert.Equal(t, 2, found[0].Start.Line)
	assert.Equal(t, "The template is 3.62 MB without its layout, close to ARM's limit of 4 MB. "+
		"Its heaviest modules: small1 (0.98 MB), large2 (0.88 MB), large3 (0.88 MB).", found[0].Message)

	sources["tiny.bicep"] = sized(500)
	found = Check(load(t, sources))
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Message, "ARM refuses")

	sources["bicepconfig.json"] = `{"analyzers": {"core": {"rules": {"BCX064": {"level": "off"}}}}}`
	assert.Empty(t, Check(load(t, sources)))
}

func TestConcurrentWritesAgree(t *testing.T) {
	sources := levels(5, "a", "b")
	program := load(t, sources)
	outputs := make([]strings.Builder, 8)
	var group sync.WaitGroup
	for i := range outputs {
		group.Go(func() { assert.NoError(t, Template(&outputs[i], program)) })
	}
	group.Wait()
	want := written(t, sources)
	for i := range outputs {
		assert.Equal(t, want, outputs[i].String())
	}
}

type fullDisk struct{}

var errFull = errors.New("full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsAreReturned(t *testing.T) {
	for _, sources := range []files{{"main.bicep": ""}, levels(2, "a")} {
		assert.ErrorIs(t, Template(fullDisk{}, load(t, sources)), errFull)
	}
}

func TestProgramWithErrorsWritesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "main.bicep")
	program, err := semantic.Load(t.Context(), path, semantic.Options{Overlay: map[string]string{path: "var a = missing"}})
	require.NoError(t, err)
	assert.Empty(t, Check(program))
	assert.ErrorContains(t, Template(io.Discard, program), "has errors")
}

func TestCollate(t *testing.T) {
	want := []string{"_1.b", "_10.a", "_2.a", "a", "A", "a_b", "a::b", "a1", "ab", "aB", "Ab", "b"}
	got := slices.Sorted(slices.Values(want))
	slices.SortFunc(got, collate)
	assert.Equal(t, want, got)
}
