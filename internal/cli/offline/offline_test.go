package offline_test

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/offline"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const project = `-- main.bicep --
param tagged bool
param divisor int = 1

@onDestroy('remove')
resource site 'Microsoft.Web/sites@2023-12-01' update = if (tagged) {name: 'app', tags: {team: 'a'}}

output share int = 1 / divisor
-- on.bicepparam --
using 'main.bicep'
param tagged = true
-- off.bicepparam --
using 'main.bicep'
param tagged = false
-- fails.bicepparam --
using 'main.bicep'
param tagged = true
param divisor = 0
`

// command returns a command on the snapshot "saved", and all that it prints.
func command(t *testing.T, name string, args ...string) (*offline.Command, *strings.Builder) {
	var out strings.Builder
	c := &offline.Command{Args: []string{name + ".bicepparam"}, Against: "saved", Stdout: &out, Stderr: &out}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	c.AddFlags(flags)
	require.NoError(t, flags.Parse(args))
	return c, &out
}

func start(t *testing.T) (saved []byte) {
	sourcetest.WorkIn(t, project)
	c, _ := command(t, "on", "--resource-group", "rg")
	require.NoError(t, c.Snapshot(t.Context(), "overwrite"))
	saved, err := os.ReadFile("saved")
	require.NoError(t, err)
	return saved
}

func TestOnlyAGoodSnapshotReplacesTheOldOne(t *testing.T) {
	saved := start(t)
	for _, c := range [][3]string{{"fails", "overwrite", "cannot evaluate"}, {"off", "validate", "differs"}, {"off", "overwrit", "--mode is"}} {
		run, _ := command(t, c[0], "--resource-group", "rg")
		require.ErrorContains(t, run.Snapshot(t.Context(), c[1]), c[2])
		now, err := os.ReadFile("saved")
		require.NoError(t, err)
		assert.Equal(t, saved, now)
	}
	run, out := command(t, "off", "--resource-group", "rg")
	require.ErrorContains(t, run.Snapshot(t.Context(), "overwrite"), "would forget the @onDestroy of the update site")
	assert.Empty(t, out.String())
	run.Undone = true
	require.NoError(t, run.Snapshot(t.Context(), "overwrite"))
	now, err := os.ReadFile("saved")
	require.NoError(t, err)
	assert.NotEqual(t, saved, now)
}

func TestPlanUsesTheRecordedScopeAndTellsChangesByItsStatus(t *testing.T) {
	start(t)
	for _, c := range []struct {
		name     string
		detailed bool
		want     error
	}{{"on", true, nil}, {"off", false, nil}, {"off", true, cli.Exit(2)}} {
		run, out := command(t, c.name)
		assert.Equal(t, c.want, run.Plan(t.Context(), offline.PlanOptions{Format: "text", DetailedExitCode: c.detailed}), c)
		assert.Equal(t, c.name == "on", strings.Contains(out.String(), "No changes"), c)
	}
}

func TestUndoTakesBackOnlyWhatHasLeft(t *testing.T) {
	start(t)
	for _, c := range []struct {
		name        string
		all, undoes bool
	}{{"on", false, false}, {"on", true, true}, {"off", false, true}} {
		run, out := command(t, c.name)
		require.NoError(t, run.Undo(t.Context(), c.all, nil), c)
		assert.Equal(t, c.undoes, strings.Contains(out.String(), "team"), c)
	}
	// In another scope every update would seem to have left.
	run, out := command(t, "on", "--resource-group", "other")
	require.ErrorContains(t, run.Undo(t.Context(), false, nil), "scope flags differ")
	assert.Empty(t, out.String())
}

func TestAMissingOrDamagedSnapshotIsNoEmptyOne(t *testing.T) {
	saved := start(t)
	run, _ := command(t, "on")
	require.NoError(t, os.WriteFile("saved", saved[:len(saved)/2], 0o666))
	require.ErrorContains(t, run.Plan(t.Context(), offline.PlanOptions{Format: "json"}), "cannot use saved as a snapshot")
	require.NoError(t, os.Remove("saved"))
	require.ErrorContains(t, run.Undo(t.Context(), true, nil), "there is no snapshot")
}
