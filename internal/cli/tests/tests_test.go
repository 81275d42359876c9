package tests_test

import (
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/tests"
	"github.com/bicepx/bicepx/internal/deploy/test"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	module = flag.String("module", "", "a module that needs only a name, for the benchmark")
)

func run(t *testing.T, options tests.Options) string {
	var out strings.Builder
	if err := tests.Run(t.Context(), driver.Batch{NoRestore: true, Stdout: &out, Stderr: &out}, options); err != nil {
		fmt.Fprintln(&out, "error:", err)
	}
	cwd, err := os.Getwd()
	require.NoError(t, err)
	return filepath.ToSlash(strings.ReplaceAll(out.String(), cwd+string(filepath.Separator), ""))
}

// Each file named "want FORMAT [PATTERN]" is what a run with coverage prints.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			path, err := filepath.Abs(path)
			require.NoError(t, err)
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			sourcetest.WorkIn(t, string(txtar.Format(archive)))
			t.Setenv("GITHUB_WORKSPACE", "")
			for i, file := range archive.Files {
				words := append(strings.Fields(file.Name), "")
				if words[0] != "want" {
					continue
				}
				got := run(t, tests.Options{Format: words[1], Run: words[2], Coverage: true})
				assert.NotContains(t, got, "hunter", "a secret is shown")
				if archive.Files[i].Data = []byte(got); !*update {
					assert.Equal(t, string(file.Data), got, file.Name)
				}
			}
			if *update {
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o666))
			}
		})
	}
}

func TestAnyTextLeavesTheXMLWellFormed(t *testing.T) {
	sourcetest.WorkIn(t, "-- a.test.bicep --\nassert odd = toLower('<&]]>\\u{1}') == '\"'\n")
	var out strings.Builder
	require.Error(t, tests.Run(t.Context(), driver.Batch{Stdout: &out, Stderr: io.Discard}, tests.Options{Format: "junit"}))
	var report struct {
		Failure string `xml:"testsuite>testcase>failure"`
	}
	require.NoError(t, xml.Unmarshal([]byte(out.String()), &report))
	assert.Contains(t, report.Failure, "<&]]>")
}

func TestTooManyTestsAreRefused(t *testing.T) {
	var source strings.Builder
	for i := range test.MaxTests + 1 {
		fmt.Fprintf(&source, "test t%d 'main.bicep' = {}\n", i)
	}
	sourcetest.WorkIn(t, "-- main.bicep --\n-- main.test.bicep --\n"+source.String())
	assert.Contains(t, run(t, tests.Options{Format: "text"}), "the limit for one file is 10000")
}

func TestAVariableIsWorkedOutOnceForAllAssertions(t *testing.T) {
	allocations := func(count int) float64 {
		var table, asserts strings.Builder
		for i := range count {
			fmt.Fprintf(&table, "toLower('N%d')\n", i)
			fmt.Fprintf(&asserts, "assert a%d = names[%[1]d] == 'n%[1]d'\n", i)
		}
		sourcetest.WorkIn(t, "-- a.test.bicep --\nvar names = [\n"+table.String()+"]\n"+asserts.String())
		return testing.AllocsPerRun(1, func() {
			assert.Equal(t, fmt.Sprintf("%d passed, 0 failed.\n", count), run(t, tests.Options{Format: "text"}))
		})
	}
	assert.Less(t, allocations(1000), 12*allocations(100))
}

func TestAConditionThatIsReadTwiceIsExplainedOnce(t *testing.T) {
	source := "-- a.test.bicep --\nvar v0 = length('a') == 2\nassert all = v60\n"
	for i := range 60 {
		source += fmt.Sprintf("var v%d = v%d || v%[2]d\n", i+1, i)
	}
	sourcetest.WorkIn(t, source)
	assert.Equal(t, 1, strings.Count(run(t, tests.Options{Format: "text"}), "left:"))
}

func TestAnAssertionPastTheLimitFailsAlone(t *testing.T) {
	sourcetest.WorkIn(t, `-- a.test.bicep --
var long = reduce(range(0, 22), 'x', (text, _) => '${text}${text}')
var endless = map(range(0, 9000), i => empty(long))
assert first = !empty(endless)
assert second = !empty(long)
assert third = !empty(endless)
`)
	report := run(t, tests.Options{Format: "text"})
	assert.Equal(t, 2, strings.Count(report, "the limit of 20 million steps"), report)
	assert.Contains(t, report, "1 passed, 2 failed.")
}

// largeModule has about as many parameters, resources and modules as a verified module for a storage account.
func largeModule() string {
	var source strings.Builder
	source.WriteString("-- main.bicep --\nparam name string\n")
	for i := range 70 {
		fmt.Fprintf(&source, "param setting%d { enabled: bool, text: string? }?\n", i)
	}
	for i := range 15 {
		fmt.Fprintf(&source, "module part%d 'part.bicep' = if (setting%[1]d.?enabled ?? %t) { params: { name: '${name}-%[1]d' } }\n", i, i < 3)
	}
	source.WriteString("resource account 'Microsoft.Storage/storageAccounts@2023-01-01' = {\nname: name\nlocation: resourceGroup().location\n" +
		"kind: 'StorageV2'\nsku: { name: 'Standard_LRS' }\ntags: {\n")
	for i := range 70 {
		fmt.Fprintf(&source, "tag%d: setting%[1]d.?text ?? toLower(name)\n", i)
	}
	return source.String() + "}\n}\noutput name string = account.name\n-- part.bicep --\nparam name string\n" +
		"resource table 'Microsoft.Network/routeTables@2023-11-01' = { name: name, location: resourceGroup().location }\n"
}

func BenchmarkThousandTests(b *testing.B) {
	sourcetest.WorkIn(b, largeModule())
	target := "main.bicep"
	if *module != "" {
		cwd, err := os.Getwd()
		require.NoError(b, err)
		target, err = filepath.Rel(cwd, *module)
		require.NoError(b, err)
	}
	var source strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&source, "test t%d '%s' = { params: { name: 'account%[1]d' } }\nassert a%[1]d = t%[1]d.outputs.name == 'account%[1]d'\n", i, filepath.ToSlash(target))
	}
	require.NoError(b, os.WriteFile("main.test.bicep", []byte(source.String()), 0o666))
	for b.Loop() {
		var out strings.Builder
		err := tests.Run(b.Context(), driver.Batch{NoRestore: true, Stdout: &out, Stderr: &out}, tests.Options{Format: "text"})
		require.Equal(b, "2000 passed, 0 failed.\n", out.String(), err)
	}
}
