package workspace_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/workspace"
)

const leaf = "type tree = {size: 1 | 2, below: tree[]?}\nparam p tree?\noutput o string = 'first${p.?size}'\n"

func armTemplate(output string) string {
	return `{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0",
		"resources": [], "outputs": {"o": {"type": "string", "value": "` + output + `"}}}`
}

func project() map[string]string {
	return map[string]string{
		"main.bicepparam": "using 'main.bicep'\n",
		"main.bicep":      "import {size} from 'middle.bicep'\nparam p size?\nmodule a 'middle.bicep' = {}\nmodule b 'sub/other.bicep' = {}\noutput o string = a.outputs.o\n",
		"middle.bicep":    "import {word} from 'shared.bicep'\n@export()\ntype size = int\nmodule m 'leaf.bicep' = {}\noutput o string = '${word}${m.outputs.o}'\n",
		"leaf.bicep":      leaf,
		"shared.bicep":    "@export()\nvar word = 'word'\n",
		"sub/other.bicep": "module j '../arm.json' = {}\noutput o array = [loadTextContent('../note.txt'), loadDirectoryFileInfo('../data')]\n",
		"arm.json":        armTemplate("json"),
		"note.txt":        "note",
		"data/one":        "",
	}
}

func TestAChangeChecksOnlyWhatItCanAffect(t *testing.T) {
	const all = "leaf.bicep main.bicep main.bicepparam middle.bicep other.bicep shared.bicep"
	for name, c := range map[string]struct{ file, text, checked, shows string }{
		"the same text":      {"leaf.bicep", leaf, "", "first"},
		"a file nobody uses": {"idle.bicep", "var", "", "first"},
		"a module's body":    {"leaf.bicep", "\n" + strings.Replace(leaf, "first", "second", 1), "leaf.bicep", "second"},
		"a module's type":    {"leaf.bicep", strings.Replace(leaf, "| 2", "| 3", 1), "leaf.bicep main.bicep middle.bicep", "3"},
		"a mistake":          {"leaf.bicep", leaf + "var", "leaf.bicep main.bicep main.bicepparam middle.bicep", "BCP104"},
		"an export":          {"shared.bicep", "@export()\nvar word = 'changed'\n", "main.bicep middle.bicep shared.bicep", "changed"},
		"a template's body":  {"arm.json", armTemplate("changed"), "", "changed"},
		"a template's type":  {"arm.json", strings.Replace(armTemplate("x"), `"o"`, `"renamed"`, 1), "other.bicep", "renamed"},
		"a loaded file":      {"note.txt", "changed", "other.bicep", "changed"},
		"a near setting":     {"sub/bicepconfig.json", `{"experimentalFeaturesEnabled": {"symbolicNameCodegen": true}}`, "other.bicep", "first"},
		"a far setting":      {"bicepconfig.json", "{", all, "BCP271"},
	} {
		for how, change := range map[string]func(*fixture){
			"saved":   func(f *fixture) { f.save(c.file, c.text) },
			"unsaved": func(f *fixture) { f.SetText(at(c.file), c.text) },
		} {
			t.Run(name+" "+how, func(t *testing.T) {
				f := newFixture(t, project())
				require.Equal(t, all, f.checks("main.bicepparam"))
				earlier := f.load("main.bicep")
				before := outcome(t, earlier)
				change(f)
				assert.Equal(t, c.checked, f.checks("main.bicepparam"))
				assert.Empty(t, f.checks("main.bicepparam"))
				assert.Contains(t, f.outcome("main.bicep"), c.shows)
				assert.Equal(t, before, outcome(t, earlier))
			})
		}
	}
}

func TestARuleThatReadsModulesSeesTheirNewBodies(t *testing.T) {
	const named = "param p string\nresource r 'Microsoft.Network/routeTables@2023-11-01' = {name: 'r'}\n"
	f := newFixture(t, map[string]string{
		"top/bicepconfig.json": `{"analyzers": {"core": {"rules": {"what-if-short-circuiting": {"level": "warning"}}}}}`,
		"top/main.bicep":       "module m '../middle.bicep' = {params: {p: reference('x').name}}\n",
		"middle.bicep":         "param p string\nmodule m 'leaf.bicep' = {params: {p: p}}\n",
		"leaf.bicep":           named,
	})
	assert.NotContains(t, f.outcome("top/main.bicep"), "what-if")
	f.SetText(at("leaf.bicep"), strings.Replace(named, "'r'", "p", 1))
	assert.Equal(t, "leaf.bicep main.bicep", f.checks("top/main.bicep"))
	assert.Contains(t, f.outcome("top/main.bicep"), "what-if")
}

func TestOutputsAreFollowedThroughNewBodies(t *testing.T) {
	f := newFixture(t, map[string]string{
		"passes.bicep": "module a 'leaf.bicep' = {}\nmodule b 'takes.bicep' = {params: {all: a.outputs}}\n",
		"reads.bicep":  "module m 'gives.bicep' = {}\noutput o string = m.outputs.all.name.value\n",
		"takes.bicep":  "param all object\noutput o string = all.name\n",
		"gives.bicep":  "output all object = {}\n",
		"leaf.bicep":   "output name string = 'a'\n",
	})
	assert.NotContains(t, f.outcome("passes.bicep")+f.outcome("reads.bicep"), "BCX16")
	f.SetText(at("takes.bicep"), "param all object\noutput o string = all.name.value\n")
	f.SetText(at("gives.bicep"), "module a 'leaf.bicep' = {}\noutput all object = a.outputs\n")
	assert.Contains(t, f.outcome("passes.bicep"), "BCX166")
	assert.Contains(t, f.outcome("reads.bicep"), "BCX161")
}

func TestAnArmFollowsTheNameInItsModule(t *testing.T) {
	const table = "'Microsoft.Network/routeTables@2023-11-01'"
	named := func(name string) string { return "resource r " + table + " = {name: " + name + "}\n" }
	f := newFixture(t, map[string]string{
		"main.bicep":   "resource r " + table + " = module 'middle.bicep' {}\n",
		"middle.bicep": "module m 'leaf.bicep' = {}\n",
		"leaf.bicep":   named("'first'"),
	})
	assert.NotContains(t, f.outcome("main.bicep"), "BCX185")
	f.SetText(at("leaf.bicep"), named("deployment().name"))
	assert.Equal(t, "leaf.bicep main.bicep", f.checks("main.bicep"))
	assert.Contains(t, f.outcome("main.bicep"), "BCX185")
}

func TestFilesThatAppearAndGo(t *testing.T) {
	f := newFixture(t, project())
	whole := f.outcome("main.bicep")
	for _, name := range []string{"leaf.bicep", "arm.json", "note.txt", "data/one"} {
		delete(f.host.Files, at(name))
		f.Refresh()
		assert.Contains(t, f.outcome("main.bicep"), "Error", name)
		f.save(name, project()[name])
		assert.Equal(t, whole, f.outcome("main.bicep"), name)
	}
	f.save("data/two", "")
	assert.Equal(t, "other.bicep", f.checks("main.bicep"))
	assert.Contains(t, f.outcome("main.bicep"), "data/two")
}

func TestClosingAFileReturnsToWhatIsSaved(t *testing.T) {
	f := newFixture(t, project())
	f.load("main.bicep")
	f.SetText(at("leaf.bicep"), leaf)
	f.host.Files[at("leaf.bicep")] = strings.Replace(leaf, "first", "saved", 1)
	assert.Contains(t, f.outcome("main.bicep"), "first")
	f.Close(at("leaf.bicep"))
	assert.Contains(t, f.outcome("main.bicep"), "saved")
}

func TestResultsFollowTheEnvironmentAndTheDate(t *testing.T) {
	f := newFixture(t, map[string]string{
		"bicepconfig.json": `{"analyzers": {"core": {"rules": {"use-recent-api-versions": {"level": "warning"}}}}}`,
		"main.bicepparam":  "using 'main.bicep'\nparam p = readEnvironmentVariable('STAGE')\n",
		"main.bicep":       "param p string\nresource r 'Microsoft.Network/routeTables@2023-11-01' = {name: p}\n",
	})
	assert.NotContains(t, f.outcome("main.bicepparam"), "STAGES")
	f.host.Env["STAGES"] = ""
	assert.Contains(t, f.outcome("main.bicepparam"), "STAGES")
	f.host.Env["STAGE"] = "prod"
	assert.Equal(t, "main.bicepparam", f.checks("main.bicepparam"))
	assert.Contains(t, f.outcome("main.bicepparam"), "prod")
	assert.NotContains(t, f.outcome("main.bicep"), "days old")
	f.host.Time = f.host.Time.AddDate(5, 0, 0)
	assert.Contains(t, f.outcome("main.bicep"), "days old")
}

func TestUsers(t *testing.T) {
	files := project()
	files["leaf.bicep"] += "module gone 'missing.bicep' = {}\n"
	files["sub/bicepconfig.json"] = `{"extends": "../base.json"}`
	f := newFixture(t, files)
	f.load("main.bicepparam")
	const viaOther = "main.bicep main.bicepparam sub/other.bicep"
	for name, want := range map[string]string{
		"main.bicepparam":       "",
		"shared.bicep":          "main.bicep main.bicepparam middle.bicep",
		"missing.bicep":         "leaf.bicep main.bicep main.bicepparam middle.bicep",
		"arm.json":              viaOther,
		"note.txt":              viaOther,
		"data/new":              viaOther,
		"base.json":             viaOther,
		"sub/bicepconfig.json":  viaOther,
		"data/bicepconfig.json": viaOther, // as a file of that folder
		"else/bicepconfig.json": "",
		"bicepconfig.json":      "leaf.bicep main.bicep main.bicepparam middle.bicep shared.bicep",
	} {
		var paths []string
		for user := range strings.FieldsSeq(want) {
			paths = append(paths, at(user))
		}
		assert.Equal(t, paths, f.Users(at(name)), name)
	}
	f.Close(at("main.bicepparam"))
	assert.Empty(t, f.Users(at("shared.bicep")))
}

func TestACancelledLoadKeepsWhatItFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := newFixture(t, map[string]string{"main.bicep": "module m 'leaf.bicep' = {}", "leaf.bicep": leaf})
	err := f.LoadAll(ctx, []string{at("leaf.bicep")}, func(int, *model.Program) { cancel() })
	require.ErrorIs(t, err, context.Canceled)
	program, err := f.Load(ctx, at("main.bicep"))
	require.ErrorIs(t, err, context.Canceled)
	assert.Nil(t, program)
	assert.Equal(t, "main.bicep", f.checks("main.bicep"))
}

func TestRestoringHoldsUpNoLoad(t *testing.T) {
	started, answer := make(chan registry.Request), make(chan *registry.Problem)
	f := newFixture(t, map[string]string{"main.bicep": "module m 'br:team.invalid/m:1' = {}\n"}, func(setup *workspace.Setup) {
		setup.Restore = func(_ context.Context, requests []registry.Request) []*registry.Problem {
			started <- requests[0]
			return []*registry.Problem{<-answer}
		}
	})
	restore := func(meanwhile func(registry.Request) *registry.Problem) {
		var restoring sync.WaitGroup
		restoring.Go(func() {
			tried, err := f.Restore(t.Context(), at("main.bicep"))
			assert.True(t, tried && err == nil, err)
		})
		answer <- meanwhile(<-started)
		restoring.Wait()
	}
	restore(func(registry.Request) *registry.Problem {
		assert.Contains(t, f.outcome("main.bicep"), messages.NotRestored.Code)
		return &registry.Problem{Message: messages.RestoreFailed, Args: []string{"m", "no answer"}}
	})
	assert.Contains(t, f.outcome("main.bicep"), "no answer")
	restore(func(request registry.Request) *registry.Problem {
		f.host.Files[request.File()] = armTemplate("restored")
		return nil
	})
	assert.Contains(t, f.outcome("main.bicep"), `"restored"`)
	tried, err := f.Restore(t.Context(), at("main.bicep"))
	require.NoError(t, err)
	assert.False(t, tried)
}

func TestEachOfManyReadersSeesOneVersion(t *testing.T) {
	f := newFixture(t, map[string]string{
		"main.bicep": "module a 'a.bicep' = {}\nmodule b 'b.bicep' = {}\n",
		"a.bicep":    "module m 'leaf.bicep' = {}\n", "b.bicep": "module n 'leaf.bicep' = {}\n", "leaf.bicep": leaf,
	})
	var readers sync.WaitGroup
	for reader := range 4 {
		readers.Go(func() {
			for i := range 50 {
				f.SetText(at("leaf.bicep"), fmt.Sprintf("output o string = '<%d-%d>'", reader, i))
				f.Refresh()
				parts := strings.FieldsFunc(f.outcome("main.bicep"), func(r rune) bool { return r == '<' || r == '>' })
				if assert.Len(t, parts, 5) {
					assert.Equal(t, parts[1], parts[3])
				}
				assert.Len(t, f.Users(at("leaf.bicep")), 3)
			}
		})
	}
	readers.Wait()
}

func TestMemoryStaysLevel(t *testing.T) {
	f := newFixture(t, project())
	edit := func(from, to int) uint64 {
		for i := from; i < to; i++ {
			text := fmt.Sprintf("%sresource r 'A.B/c%d@2020-01-01' = {name: 'r'}\n", leaf, i)
			if i%4 == 0 {
				text += fmt.Sprintf("module m 'typing%d.bicep' = {}\nvar v = loadTextContent('%[1]d')\n", i)
			}
			f.SetText(at("leaf.bicep"), text)
			f.checks("main.bicepparam")
			f.outcome("main.bicep")
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools empty in two
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	warm := edit(0, 100)
	assert.Less(t, edit(100, 2100), warm+64<<10)
	runtime.KeepAlive(f)
}

// faultyHost fails as a fault in the compiler would, while a file is being checked.
type faultyHost struct{ host.Host }

func (h faultyHost) ReadFile(path string, limit int) ([]byte, error) {
	if strings.HasSuffix(path, ".txt") {
		panic("broken")
	}
	return h.Host.ReadFile(path, limit)
}

func TestAFaultStopsOnlyItsOwnFileAndItsUsers(t *testing.T) {
	f := newFixture(t, project(), func(setup *workspace.Setup) { setup.Host = faultyHost{setup.Host} })
	for _, name := range []string{"sub/other.bicep", "main.bicep"} {
		assert.Regexp(t, `BCX090: bicepx failed on \S+other.bicep: broken \(at workspace/workspace_test.go`, f.outcome(name))
	}
	assert.NotContains(t, f.outcome("middle.bicep"), "BCX090")
	f.SetText(at("sub/other.bicep"), "")
	assert.NotContains(t, f.outcome("main.bicep"), "BCX090")
}

func BenchmarkEditOfAModule(b *testing.B) {
	f := newFixture(b, project())
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		f.SetText(at("leaf.bicep"), fmt.Sprint(leaf, "// ", i))
		f.checks("main.bicepparam")
	}
}
