package snapshot_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// The file is frozen: release 0.1.0 built it from an update with tags: { note: note, old: null }, where note is null.
func TestEveryNullRemovesInAnUpdateOfFormat1(t *testing.T) {
	text, err := os.ReadFile("testdata/update-format1.json")
	require.NoError(t, err)
	taken, err := snapshot.Take(evaltest.Parse(t, string(text)), nil, snapshot.Scope{SubscriptionID: evaltest.Subscription, ResourceGroup: "rg"})
	require.NoError(t, err)
	updates := taken.Extra().Updates
	require.Len(t, updates, 1)
	assert.JSONEq(t, `{"tags": {"note": null, "old": null}}`, ojson.Marshal(updates[0].Patch))
	assert.JSONEq(t, `{"tags": {"note": null}}`, ojson.Marshal(updates[0].Restore))
}
