package plan_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/deploy/plan"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func take(t *testing.T, source, group string) *snapshot.Snapshot {
	sourcetest.WorkIn(t, "-- main.bicep --\n"+source)
	s, err := snapshot.Take(evaltest.Compile(t, "main.bicep", nil), nil, snapshot.Scope{SubscriptionID: evaltest.Subscription, ResourceGroup: group})
	require.NoError(t, err)
	return s
}

// saved returns a snapshot as it comes back from its file.
func saved(t *testing.T, source string) *snapshot.Snapshot {
	var text strings.Builder
	require.NoError(t, take(t, source, "rg").Write(&text))
	s, err := snapshot.Parse(text.String())
	require.NoError(t, err)
	return s
}

func brief(p *plan.Plan) string {
	var parts []string
	for _, c := range p.Changes {
		parts = append(parts, fmt.Sprint(c.Action, " ", path.Base(c.Either().ID())))
	}
	for _, w := range p.Warnings {
		parts = append(parts, w.Code)
	}
	return strings.Join(parts, ", ")
}

func site(name, mode, body string) string {
	return fmt.Sprintf("resource %s 'Microsoft.Web/sites@2023-12-01' %s = {\nname: '%[1]s'\n%[3]s\n}\n", name, mode, body)
}

func TestMake(t *testing.T) {
	a, edited := site("a", "", "location: 'West US'"), site("a", "", "location: 'West US', kind: 'api'")
	reader := func(name, value string) string { return site(name, "", "properties: {serverFarmId: "+value+"}") }
	chain := reader("b", "a.properties.state") + reader("c", "b.properties.state") + reader("d", "a.properties.defaultHostName")
	stable := "@stable(['properties.state'])\n"
	principal := reader("b", "a.identity.principalId")
	patch := "@onDestroy('remove')\n" + site("a", "update", "tags: {x: 'y'}")
	for _, c := range []struct {
		name, old, now string
		onUnmanage     plan.Action
		want           string
	}{
		{"nothing changes", a + chain, a + chain, plan.Delete, ""},
		{"ids ignore case", a, strings.Replace(a, "'a'", "'A'", 1), plan.Delete, ""},
		{"a new resource", "", a, "", "create a"},
		{"an update creates nothing", "", patch, "", "update a"},
		{"what leaves stays", a, "", "", "detach a"},
		{"or a stack deletes it", a, "", plan.Delete, "delete a, BCX082"},
		{"though it is in use", a, site("a", "existing", "") + reader("b", "a.id"), "", "create b, detach a, BCX083"},
		{"but not if it detaches", a, site("a", "existing", "") + reader("b", "a.id"), plan.Detach, "create b, detach a"},
		{"or was only updated", patch, "", plan.Delete, "delete a, BCX083, BCX081"},
		{"readers of what may change, and theirs", a + chain, edited + chain, "", "update a, maybe b, maybe c"},
		{"unless it is declared stable", stable + a + chain, stable + edited + chain, "", "update a"},
		{"an identity stays", a + principal, edited + principal, "", "update a"},
		{"until it is switched", a + principal, site("a", "", "location: 'West US', identity: {type: 'None'}") + principal, "", "update a, maybe b"},
		{"a region cannot change", a, site("a", "", "location: 'eastus'"), "", "update a, BCX080"},
		{"but its spelling can", a, site("a", "", "location: 'westus'"), "", "update a"},
	} {
		p := plan.Make(saved(t, c.old), take(t, c.now, "rg"), c.onUnmanage)
		assert.Equal(t, c.want, brief(p), c.name)
		assert.Equal(t, c.want == "", p.Empty(), c.name)
	}
	assert.Equal(t, "create a, detach a, BCX085", brief(plan.Make(saved(t, a), take(t, a, "other"), "")))
}

func TestEachFormatKeepsTextAsText(t *testing.T) {
	p := plan.Make(saved(t, site("a", "", "tags: {kept: 'x'}")), take(t, site("a", "", "tags: {kept: 'x', '````\\n\\u{1B}': 'y'}"), "rg"), "")
	const id = evaltest.Group + "/providers/Microsoft.Web/sites/a"
	const change = "update " + id + "\n+   tags['````\\n\\u{1B}']: \"y\"\n"
	assert.Equal(t, "Plan: 1 to update.\n\n~ "+change, plan.Text(false, p))
	assert.Equal(t, "### Plan: 1 to update\n\n`````diff\n! "+change+"`````\n", plan.Markdown(p))
	const at = `"tags['` + "````" + `\n\u001b']"`
	assert.JSONEq(t, `{"warnings": [], "changes": [{"id": "`+id+`", "action": "update", "paths": [`+at+`],
		"values": [{"path": `+at+`, "before": null, "after": "y"}]}]}`, plan.JSON(p))
}
