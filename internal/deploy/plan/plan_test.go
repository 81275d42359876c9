package plan_test

import (
	"fmt"
	"path"
	"slices"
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

func written(t *testing.T, s *snapshot.Snapshot) string {
	var text strings.Builder
	require.NoError(t, s.Write(&text))
	return text.String()
}

// reopened returns a snapshot as it comes back from its file.
func reopened(t *testing.T, s *snapshot.Snapshot) *snapshot.Snapshot {
	s, err := snapshot.Parse(written(t, s))
	require.NoError(t, err)
	return s
}

func saved(t *testing.T, source string) *snapshot.Snapshot { return reopened(t, take(t, source, "rg")) }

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
		{"an update becomes a whole write", site("a", "update", "location: 'West US'"), a, "", "update a, BCX121"},
		{"and so does a write of what is missing", "@onlyIfNotExists()\n" + a, a, "", "update a, BCX121"},
		{"or the reverse", a, "@onlyIfNotExists()\n" + a, "", "update a"},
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

func TestLongValuesAreShort(t *testing.T) {
	const account = "resource account 'Microsoft.Storage/storageAccounts@2023-01-01' existing = {name: 'data'}\n"
	source := func(key, end string) string {
		return account + site("a", "", "properties: {serverFarmId: '${account.listKeys().keys["+key+"].value}@${environment().name}', "+
			"clientCertExclusionPaths: '"+strings.Repeat("x", 500)+end+"'}")
	}
	created := plan.Text(false, plan.Make(saved(t, ""), take(t, source("0", "a"), "rg"), ""))
	assert.Contains(t, created, "serverFarmId: (known after deployment: listKeys().keys of Microsoft.Storage/storageAccounts/data, environment().name)\n")
	assert.Contains(t, created, `x"... (501 characters)`)
	changed := plan.Text(false, plan.Make(saved(t, source("0", "a")), take(t, source("1", "b"), "rg"), ""))
	assert.Regexp(t, `keys\[0\].* => .*keys\[1\]`, changed)
	assert.Regexp(t, `\.\.\."x+a" \(501 characters\) => \.\.\."x+b"`, changed)
}

func TestMarkdownAlwaysFitsAComment(t *testing.T) {
	tables := func(name string, count int, note string) string {
		return fmt.Sprintf("resource %s 'A.B/c@2020-01-01' = [for n in range(0, %d): {name: '%[1]s${n}', tags: {note: '%[3]s'}}]\n", name, count, strings.Repeat(note, 150))
	}
	old := saved(t, tables("kept", 700, "a")+tables("zulu", 100, "a"))
	p := plan.Make(old, take(t, tables("kept", 700, "é"), "rg"), plan.Delete)
	text := plan.Markdown(p)
	assert.Less(t, len(text), 65_536)
	assert.True(t, strings.HasPrefix(text, "### Plan: 700 to update, 100 to delete\n"))
	assert.Equal(t, 100, strings.Count(text, "\n- DELETE "))
	assert.Contains(t, text, "tags.note: ")
	assert.Contains(t, text, fmt.Sprintf("Left out, to fit a comment: %d other changes", 700-strings.Count(text, "! update ")))
	assert.Zero(t, strings.Count(text, "\n```")%2, "each block is closed")

	p.Name = "prod.bicepparam"
	text = plan.Markdown(slices.Repeat([]*plan.Plan{p}, 20)...)
	assert.Less(t, len(text), 65_536)
	assert.Contains(t, text, fmt.Sprintf("Left out, to fit a comment: %d resources that are no longer written", 2000-strings.Count(text, "\n- DELETE ")))
}

func TestSeveralPlansMakeOneReport(t *testing.T) {
	a := site("a", "", "")
	test, prod := plan.Make(saved(t, a), take(t, a, "rg"), ""), plan.Make(saved(t, ""), take(t, a, "rg"), "")
	test.Name, prod.Name = "test", "pr`od"
	assert.Contains(t, plan.Text(false, test, prod), "Plan: 1 to create, in 2 deployments.\n\ntest: No changes since the snapshot.\n\npr`od: Plan: 1 to create.\n")
	assert.Contains(t, plan.Markdown(test, prod), "\n#### `test`: No changes since the snapshot\n\n#### `` pr`od ``: Plan: 1 to create\n")
	report := evaltest.Parse(t, plan.JSON(test, prod))
	assert.Len(t, report.Get("changes"), 1)
	assert.Len(t, report.Get("plans"), 2)
}
