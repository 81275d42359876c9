package lower_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestArmsDeployAsTheirLiveArmsAlone(t *testing.T) {
	checkPrograms(t, evaluator, 0, 40)
	// In these, a dead arm indexes a loop that is empty, or that leads to other loops.
	for _, seed := range []uint64{1101, 1133, 1232, 1719, 2206, 3931} {
		checkPrograms(t, evaluator, seed, 1)
	}
}

// checkPrograms deploys two choices of arms for each generated program, and the same program with only those arms.
// The language version alternates.
func checkPrograms(t *testing.T, run engine, firstSeed, count uint64) {
	type trial struct {
		*choice
		story string
	}
	var trials []trial
	var jobs []job
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		p, symbolic := generate(seed), seed%2 == 1
		template := compile(t, p.String(), agentModule, symbolic)
		for wanted := len(trials) + 2; len(trials) < wanted; {
			c, possible := p.choose()
			if !possible {
				continue
			}
			story := fmt.Sprintf("seed %d\n%s\nparameters %s", seed, p, ojson.Marshal(c.parameters))
			checkEdges(t, template, c, story)
			trials = append(trials, trial{c, story})
			jobs = append(jobs, job{template, c.parameters, c.before}, job{compile(t, c.liveOnly(p), agentModule, symbolic), nil, c.before})
		}
	}
	outcomes := run(t, jobs)
	for i, c := range trials {
		got, want := outcomes[2*i], outcomes[2*i+1]
		require.Empty(t, got.failure, c.story)
		require.Empty(t, want.failure, c.story)
		require.ElementsMatch(t, c.written(), slices.Collect(maps.Keys(lastWrites(got.writes))), c.story)
		require.Len(t, got.writes, len(want.writes), c.story)
		require.Equal(t, lastWrites(want.writes), lastWrites(got.writes), c.story)
		require.Equal(t, ojson.Plain(want.outputs), ojson.Plain(got.outputs), c.story)
		for _, id := range got.reads {
			require.True(t, slices.ContainsFunc(c.live, func(in *instance) bool { return strings.EqualFold(in.id, id) }), "%s is read\n%s", id, c.story)
		}
	}
	t.Logf("%d programs, %d choices of arms, %d deployments", count, len(trials), len(jobs))
}

// checkEdges asserts that dependsOn alone puts each write after those that it needs, whatever order an engine picks.
func checkEdges(t *testing.T, template ojson.Object, c *choice, story string) {
	graph := dependencies(t, template, c.parameters, story)
	for _, in := range c.live {
		for _, first := range in.prerequisites() {
			if in.arm.mode != ast.Existing {
				require.True(t, graph.waits(in.id, first.id), "%s does not wait for %s\n%s", in.id, first.id, story)
			}
		}
	}
}

// entry is a resource of a template.
type entry struct {
	live      bool
	writes    string   // the id, through any generated deployment, in lower case
	names     []string // by which a dependsOn can name it
	dependsOn []string
}

type dependencyGraph []*entry

// dependencies evaluates the dependsOn of a template's own resources, by making it the body of each. As ARM does, it
// also evaluates the dead ones, and requires that what they depend on is in the template.
func dependencies(t *testing.T, template, parameters ojson.Object, story string) (graph dependencyGraph) {
	const deployments, stand = "Microsoft.Resources/deployments", "Probe.Resources/deployments"
	resources := ojson.ObjectAt(template, "resources")
	for _, resource := range ojson.ArrayAt(template, "resources") {
		resources = append(resources, ojson.Member{Value: resource})
	}
	var probes ojson.Array
	var names []string
	for _, member := range resources {
		resource := member.Value.(ojson.Object)
		probe := ojson.Object{{Key: "symbol", Value: ojson.String(member.Key)}, {Key: "dependsOn", Value: ojson.ArrayAt(resource, "dependsOn")}}
		notes, err := annotations.Read(ojson.ObjectAt(resource, "properties", "template"))
		require.NoError(t, err)
		if resource.Get("existing") != nil || notes.Generated != nil && notes.Generated.Mode == annotations.Existing {
			probe = probe.With("writes", ojson.String("nothing"))
		} else if notes.Generated != nil {
			probe = probe.With("writes", ojson.At(resource, "properties", "parameters", annotations.IDParameter, "value"))
		}
		if loop := ojson.At(resource, "copy", "name"); loop != nil {
			names = append(names, ojson.StringAt(loop))
			probe = probe.With("loop", loop).With("item", ojson.String("[string(copyIndex())]"))
		}
		if ojson.StringAt(resource, "type") == deployments {
			resource = resource.With("type", ojson.String(stand))
		}
		if condition := resource.Get("condition"); condition != nil {
			probe = probe.With("condition", condition)
		}
		probes = append(probes, resource.Without("dependsOn", "existing", "condition").With("properties", probe))
	}
	probed, err := eval.Deploy(template.Without("outputs", "languageVersion").With("resources", probes), evaltest.Parameters(parameters), evaltest.Options(template))
	require.NoError(t, err, story)
	for _, resource := range probed.Resources {
		id, probe := strings.Replace(string(resource.ID.(ojson.String)), stand, deployments, 1), resource.Body.Get("properties")
		e := &entry{live: ojson.At(probe, "condition") != ojson.Bool(false), writes: ojson.StringAt(probe, "writes")}
		if e.writes == "" {
			e.writes = id
		}
		e.names = []string{id, ojson.StringAt(probe, "loop"), ojson.StringAt(probe, "symbol"), ojson.StringAt(probe, "symbol") + "[" + ojson.StringAt(probe, "item") + "]"}
		for _, name := range ojson.ArrayAt(probe, "dependsOn") {
			assert.IsType(t, ojson.String(""), name)
			e.dependsOn = append(e.dependsOn, ojson.StringAt(name))
		}
		graph, names = append(graph, e), append(names, e.names...)
	}
	for _, e := range graph {
		require.Subset(t, names, e.dependsOn, story)
	}
	return slices.DeleteFunc(graph, func(e *entry) bool { return !e.live })
}

// waits reports whether the write of one id comes after that of another.
func (g dependencyGraph) waits(later, earlier string) bool {
	at := slices.IndexFunc(g, func(e *entry) bool { return strings.EqualFold(e.writes, later) })
	for reached := []*entry{g[at]}; len(reached) > 0; reached = reached[1:] {
		for _, e := range g {
			if slices.ContainsFunc(e.names, func(name string) bool { return slices.Contains(reached[0].dependsOn, name) }) {
				if strings.EqualFold(e.writes, earlier) {
					return true
				}
				reached = append(reached, e)
			}
		}
	}
	return false
}
