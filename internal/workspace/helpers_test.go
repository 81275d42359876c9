package workspace_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/workspace"
	"github.com/bicepx/bicepx/semantic"
)

// fixture is a workspace on a host in memory, which notes what is checked.
type fixture struct {
	*workspace.Workspace
	t    testing.TB
	host *memory

	mutex   sync.Mutex
	checked []string
}

func realSetup() workspace.Setup {
	return (*workspace.Workspace)(semantic.NewWorkspace(semantic.Options{NoRestore: true})).Setup()
}

func newFixture(t testing.TB, files map[string]string, changes ...func(*workspace.Setup)) *fixture {
	f := &fixture{t: t, host: &memory{
		Files: map[string]string{}, Env: map[string]string{"HOME": at("home")}, Time: time.Date(2024, 6, 1, 12, 0, 0, 0, time.UTC),
	}}
	for name, text := range files {
		f.host.Files[at(name)] = text
	}
	setup := realSetup()
	check := setup.Check
	setup.Host, setup.Check = f.host, func(file *model.File, env workspace.Env) {
		f.mutex.Lock()
		f.checked = append(f.checked, filepath.Base(file.Path))
		f.mutex.Unlock()
		check(file, env)
	}
	for _, change := range changes {
		change(&setup)
	}
	f.Workspace = workspace.New(setup)
	return f
}

func at(name string) string { return filepath.Join(string(filepath.Separator), "repo", name) }

func (f *fixture) save(name, text string) {
	f.host.Files[at(name)] = text
	f.Refresh()
}

func (f *fixture) load(name string) *model.Program {
	program, err := f.Load(f.t.Context(), at(name))
	require.NoError(f.t, err)
	return program
}

// checks loads a file, and returns the names of those that were checked for it.
func (f *fixture) checks(name string) string {
	f.checked = nil
	f.load(name)
	slices.Sort(f.checked)
	return strings.Join(slices.Compact(f.checked), " ") // a file with arms is checked in its plain form too
}

// outcome returns all that a build prints and writes.
func outcome(t testing.TB, loaded *model.Program) string {
	var text strings.Builder
	program := (*semantic.Program)(loaded)
	for _, d := range append(program.Diagnostics(), emit.Check(program)...) {
		text.WriteString(d.String() + "\n")
	}
	switch {
	case program.HasErrors():
	case loaded.Entry().Kind == model.ParamsFile:
		require.NoError(t, emit.Parameters(&text, program))
	default:
		require.NoError(t, emit.Template(&text, program))
	}
	return text.String()
}

func (f *fixture) outcome(name string) string { return outcome(f.t, f.load(name)) }
