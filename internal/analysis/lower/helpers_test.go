package lower_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/semantic"
)

const (
	home = evaltest.Group
	hub  = "/subscriptions/" + evaltest.Subscription + "/resourceGroups/hub"
)

// load checks main.bicep, in either language version, beside some other files.
func load(t testing.TB, main string, others map[string]string, symbolic bool) *semantic.Program {
	t.Helper()
	folder, err := filepath.Abs("unsaved")
	require.NoError(t, err)
	overlay := map[string]string{filepath.Join(folder, "bicepconfig.json"): settings(symbolic)}
	for name, text := range others {
		overlay[filepath.Join(folder, name)] = text
	}
	overlay[filepath.Join(folder, "main.bicep")] = main
	program, err := semantic.Load(t.Context(), filepath.Join(folder, "main.bicep"), semantic.Options{NoRestore: true, Overlay: overlay})
	require.NoError(t, err)
	return program
}

func settings(symbolic bool) string {
	return ojson.Marshal(ojson.Object{{Key: "experimentalFeaturesEnabled", Value: ojson.Object{{Key: "symbolicNameCodegen", Value: ojson.Bool(symbolic)}}}})
}

func compile(t testing.TB, main string, others map[string]string, symbolic bool) ojson.Object {
	t.Helper()
	program := load(t, main, others, symbolic)
	for _, d := range program.Diagnostics() {
		require.NotEqual(t, diag.Error, d.Severity, "%s\n%s", d, main)
	}
	var out bytes.Buffer
	require.NoError(t, emit.Template(&out, program), main)
	return object(t, out.String())
}

func object(t testing.TB, text string) ojson.Object {
	t.Helper()
	value, err := ojson.Parse(text)
	require.NoError(t, err, text)
	return value.(ojson.Object)
}

// job is one deployment.
type job struct{ template, parameters, before ojson.Object }

// outcome is what a deployment did.
type outcome struct {
	failure string
	writes  ojson.Object // bodies by id, in order; nested deployments aside
	outputs ojson.Object
	reads   []string // the ids that were fetched or asked for keys, in lower case
}

// engine runs deployments.
type engine func(t *testing.T, jobs []job) []outcome

// recorder notes the reads of a cloud.
type recorder struct {
	evaltest.Cloud
	reads []string
}

func (r *recorder) Get(id string) (ojson.Object, error) {
	if strings.Contains(id, "/providers/") { // the evaluator also asks for the group that it deploys to
		r.reads = append(r.reads, strings.ToLower(id))
	}
	return r.Cloud.Get(id)
}

func (r *recorder) Post(id, action string) (ojson.Value, error) {
	r.reads = append(r.reads, strings.ToLower(id))
	return r.Cloud.Post(id, action)
}

// lastWrites returns what each resource was last sent, by its id in lower case.
func lastWrites(writes ojson.Object) map[string]any {
	last := map[string]any{}
	for _, write := range writes {
		last[strings.ToLower(write.Key)] = ojson.Plain(write.Value)
	}
	return last
}

// evaluator is the engine of the project's own evaluator.
func evaluator(_ *testing.T, jobs []job) []outcome {
	outcomes := make([]outcome, len(jobs))
	for i, j := range jobs {
		cloud := &recorder{Cloud: evaltest.Cloud{State: j.before}}
		options := evaltest.Options(j.template)
		options.Cloud, options.Transparent = cloud, func(ojson.Object) bool { return true }
		if deployed, err := eval.Deploy(j.template, evaltest.Parameters(j.parameters), options); err != nil {
			outcomes[i].failure = err.Error()
		} else {
			outcomes[i].outputs = deployed.Outputs
		}
		outcomes[i].writes, outcomes[i].reads = cloud.Writes, cloud.reads
	}
	return outcomes
}
