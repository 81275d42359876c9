//go:build integration

package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// TestScenariosAgreeWithArmsim evaluates each run twice: with a cloud to read from, and as snapshot does. $SCENARIOS is
// a folder of folders, each with main.bicep and runs.json.
func TestScenariosAgreeWithArmsim(t *testing.T) {
	scenarios := os.Getenv("SCENARIOS")
	if _, err := os.Stat(scenarios); err != nil {
		t.Skip("SCENARIOS names no folder")
	}
	files, err := filepath.Glob(filepath.Join(scenarios, "*", "runs.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var jobs []ojson.Object
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		folder, err := filepath.Abs(filepath.Dir(file))
		require.NoError(t, err)
		runs := ojson.ArrayAt(evaltest.Parse(t, `{"runs": `+string(text)+"}"), "runs")
		for _, config := range []string{"{}", `{"experimentalFeaturesEnabled": {"symbolicNameCodegen": true}}`} {
			template := evaltest.Compile(t, filepath.Join(folder, "main.bicep"), map[string]string{filepath.Join(folder, "bicepconfig.json"): config})
			for _, run := range runs {
				jobs = append(jobs, job(file, template, ojson.ObjectAt(run, "parameters"), ojson.ObjectAt(run, "before")))
			}
		}
	}
	writes, values := 0, 0
	for i, result := range evaltest.Armsim(t, jobs...) {
		t.Run(filepath.Base(filepath.Dir(ojson.StringAt(jobs[i], "id"))), func(t *testing.T) {
			sent := assertSameDeployment(t, jobs[i], result)
			writes += len(sent)
			if ojson.StringAt(result, "status") == "Succeeded" {
				values += assertPredicts(t, jobs[i], sent)
			}
		})
	}
	t.Logf("%d runs with %d writes agree; offline, %d values of those writes are known, and agree", len(jobs), writes, values)
}

func job(name string, template, values, state ojson.Object) ojson.Object {
	return ojson.Object{
		{Key: "id", Value: ojson.String(name)},
		{Key: "template", Value: template},
		{Key: "parameters", Value: ojson.Object{{Key: "parameters", Value: evaltest.Parameters(values)}}},
		{Key: "state", Value: state},
	}
}

// assertSameDeployment returns the last body that armsim was sent for each id.
func assertSameDeployment(t *testing.T, job ojson.Object, result ojson.Value) ojson.Object {
	var values ojson.Object
	for _, m := range ojson.ObjectAt(job, "parameters", "parameters") {
		values = values.With(m.Key, ojson.At(m.Value, "value"))
	}
	cloud := evaltest.Cloud{State: ojson.ObjectAt(job, "state")}
	outputs, err := cloud.Deploy(ojson.ObjectAt(job, "template"), values)
	if ojson.StringAt(result, "status") != "Succeeded" {
		require.Error(t, err, ojson.Marshal(ojson.At(result, "error")))
		return nil
	}
	require.NoError(t, err)
	want := evaltest.ArmsimWrites(result)
	assert.JSONEq(t, ojson.Marshal(want), ojson.Marshal(cloud.LastWrites()))
	assert.JSONEq(t, ojson.Marshal(ojson.At(result, "outputs")), ojson.Marshal(outputs))
	return want
}

// assertPredicts returns how many values of the snapshot it could compare.
func assertPredicts(t *testing.T, job, sent ojson.Object) int {
	template := ojson.ObjectAt(job, "template")
	o := evaltest.Options(template)
	s, err := snapshot.Take(template, ojson.ObjectAt(job, "parameters", "parameters"), snapshot.Scope{
		TenantID: o.TenantID, SubscriptionID: o.SubscriptionID, ResourceGroup: o.ResourceGroup, Location: o.Location, DeploymentName: o.DeploymentName,
	})
	require.NoError(t, err)
	assert.Empty(t, s.Diagnostics)
	pairs, values := s.Compare(&snapshot.Snapshot{}), 0
	assert.Len(t, pairs, len(sent))
	for _, pair := range pairs {
		body := sent.GetFold(pair.New.ID())
		require.NotNil(t, body, pair.New.ID())
		values += assertKnownParts(t, pair.New.JSON.Without("id", "type", "name", "apiVersion"), body)
	}
	return values
}

func assertKnownParts(t *testing.T, predicted, sent ojson.Value) int {
	values := 0
	switch predicted := predicted.(type) {
	case ojson.Object:
		for _, m := range predicted {
			values += assertKnownParts(t, m.Value, ojson.At(sent, m.Key))
		}
	case ojson.Array:
		require.Len(t, sent, len(predicted))
		for i, item := range predicted {
			values += assertKnownParts(t, item, sent.(ojson.Array)[i])
		}
	default:
		if !strings.HasPrefix(ojson.StringAt(predicted), "[") {
			assert.Equal(t, ojson.Marshal(sent), ojson.Marshal(predicted))
			values++
		}
	}
	return values
}

func TestTemplateCasesAgreeWithArmsim(t *testing.T) {
	cases := templateCases(t)
	var jobs []ojson.Object
	for _, c := range cases {
		jobs = append(jobs, job(c.name, c.template, c.values, c.state))
	}
	for i, result := range evaltest.Armsim(t, jobs...) {
		t.Run(cases[i].name, func(t *testing.T) { assertSameDeployment(t, jobs[i], result) })
	}
}
