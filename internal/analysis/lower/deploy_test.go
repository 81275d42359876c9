package lower_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// computed is what Azure adds to the resources that the cases deploy.
const computed = `{
	"Microsoft.Storage/storageAccounts": {"properties": {"primaryEndpoints": {"blob": "https://{name}.blob.invalid/"}}},
	"Microsoft.ManagedIdentity/userAssignedIdentities": {"properties": {"principalId": "principal-{name}"}}}`

// deployCase is testdata/NAME.txtar: Bicep files, and runs.json. A run has "parameters" and what exists "before". It
// expects that the deployment "fails" with some words, perhaps "afterReading", or else the last "writes" of each resource, the "outputs", and
// perhaps an "order" for pairs of writes and what stays "unread".
type deployCase struct {
	name  string
	about string
	files map[string]string
	runs  ojson.Array
}

func deployCases(t *testing.T) (cases []deployCase) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	expand := strings.NewReplacer("$HOME", home+"/providers", "$HUB", hub+"/providers", "$SUB", "/subscriptions/"+evaltest.Subscription)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		archive := txtar.Parse([]byte(expand.Replace(string(data))))
		c := deployCase{strings.TrimSuffix(filepath.Base(path), ".txtar"), string(archive.Comment), map[string]string{}, nil}
		for _, file := range archive.Files {
			c.files[file.Name] = string(file.Data)
		}
		c.runs = ojson.ArrayAt(object(t, `{"runs": `+c.files["runs.json"]+"}"), "runs")
		cases = append(cases, c)
	}
	require.NotEmpty(t, cases)
	return cases
}

func TestCasesDeploy(t *testing.T) {
	// The evaluator fetches no secrets from vaults.
	cases := slices.DeleteFunc(deployCases(t), func(c deployCase) bool { return strings.Contains(c.files["main.bicep"], "getSecret") })
	checkCases(t, evaluator, cases, compileCase)
}

func compileCase(t *testing.T, c deployCase, symbolic bool) ojson.Object {
	return compile(t, c.files["main.bicep"], c.files, symbolic)
}

// checkCases deploys each run of each case, in both language versions.
func checkCases(t *testing.T, run engine, cases []deployCase, build func(*testing.T, deployCase, bool) ojson.Object) {
	var jobs []job
	var labels []string
	var runs ojson.Array
	for _, c := range cases {
		for _, symbolic := range []bool{false, true} {
			t.Run(fmt.Sprintf("build/%s/symbolic=%t", c.name, symbolic), func(t *testing.T) {
				template := build(t, c, symbolic)
				for i, run := range c.runs {
					jobs, runs = append(jobs, jobOf(t, template, run)), append(runs, run)
					labels = append(labels, fmt.Sprintf("deploy/%s/symbolic=%t/%d", c.name, symbolic, i+1))
				}
			})
		}
	}
	for i, got := range run(t, jobs) {
		t.Run(labels[i], func(t *testing.T) { judge(t, runs[i], got) })
	}
	t.Logf("%d cases, %d deployments", len(cases), len(jobs))
}

func jobOf(t *testing.T, template ojson.Object, run ojson.Value) job {
	before := ojson.Object{{Key: "$readOnly", Value: object(t, computed)}, {Key: hub, Value: ojson.Object{}}}
	for _, resource := range ojson.ObjectAt(run, "before") {
		before = before.With(resource.Key, resource.Value)
	}
	return job{template, ojson.ObjectAt(run, "parameters"), before}
}

func judge(t *testing.T, want ojson.Value, got outcome) {
	if words := ojson.StringAt(want, "fails"); words != "" {
		assert.Contains(t, got.failure, words)
		assert.Empty(t, got.writes)
		assert.Equal(t, ojson.At(want, "afterReading") != nil, len(got.reads) > 0)
		return
	}
	require.Empty(t, got.failure)
	assert.Equal(t, lastWrites(ojson.ObjectAt(want, "writes")), lastWrites(got.writes))
	assert.Equal(t, ojson.Plain(ojson.ObjectAt(want, "outputs")), ojson.Plain(got.outputs))
	for _, id := range ojson.ArrayAt(want, "unread") {
		assert.NotContains(t, got.reads, strings.ToLower(ojson.StringAt(id)))
	}
	position := func(id ojson.Value) int {
		return slices.IndexFunc(got.writes, func(write ojson.Member) bool { return strings.EqualFold(write.Key, ojson.StringAt(id)) })
	}
	for _, pair := range ojson.ArrayAt(want, "order") {
		assert.Less(t, position(pair.(ojson.Array)[0]), position(pair.(ojson.Array)[1]))
	}
}
