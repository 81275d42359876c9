package lower_test

import (
	"flag"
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

var armPrograms = flag.Uint64("arms", 40, "how many programs with arms to deploy")

func TestArmsDeployAsTheirLiveArmsAlone(t *testing.T) {
	checkPrograms(t, evaluator, 0, *armPrograms)
	// In these, a dead arm indexes a loop that is empty, or that leads to other loops.
	for _, seed := range []uint64{1101, 1133, 1232, 1719, 2206, 3931} {
		checkPrograms(t, evaluator, seed, 1)
	}
}

func TestModulesAsArmsDeployAsTheirBodiesWould(t *testing.T) {
	checkPrograms(t, evaluator, moduleSeeds, *armPrograms/2)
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
	writes    []string        // the ids, through any generated deployment
	inner     dependencyGraph // of a deployment that several resources share
	names     []string        // by which a dependsOn can name it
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
			probe = probe.With("writes", ojson.Object{})
		} else if notes.Generated != nil {
			ids := slices.DeleteFunc(slices.Clone(ojson.ObjectAt(resource, "properties", "parameters")), func(m ojson.Member) bool { return !isID(m.Key) })
			probe = probe.With("writes", ids).With("position", ojson.Int(len(probes)))
		} else if id := ojson.At(resource, "properties", "parameters", "probe"); id != nil {
			probe = probe.With("writes", ojson.Object{{Key: annotations.IDParameter, Value: id}}).With("position", ojson.Int(len(probes)))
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
		e := &entry{live: ojson.At(probe, "condition") != ojson.Bool(false)}
		if ojson.At(probe, "writes") == nil {
			e.writes = []string{id}
		}
		for _, parameter := range ojson.ObjectAt(probe, "writes") {
			e.writes = append(e.writes, ojson.StringAt(parameter.Value, "value"))
		}
		if len(e.writes) > 1 && e.live {
			e.inner = sharedDependencies(t, ojson.ObjectAt(resources[ojson.At(probe, "position").(ojson.Int)].Value, "properties", "template"), ojson.ObjectAt(probe, "writes"), story)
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

func isID(parameter string) bool {
	name, _, _ := strings.Cut(parameter, "_")
	return name == annotations.IDParameter
}

// sharedDependencies returns the order within a generated deployment, as if that went to the home group.
func sharedDependencies(t *testing.T, template, ids ojson.Object, story string) dependencyGraph {
	var parameters ojson.Object
	for _, parameter := range ojson.ObjectAt(template, "parameters") {
		if parameters = parameters.With(parameter.Key, object(t, `{"location": "westus", "tags": {}}`)); isID(parameter.Key) {
			parameters = parameters.With(parameter.Key, ojson.At(ids, parameter.Key, "value"))
		}
	}
	if named := ojson.ObjectAt(template, "resources"); named != nil { // a host may have the id of what is written
		template = template.With("resources", slices.DeleteFunc(slices.Clone(named), func(m ojson.Member) bool { return ojson.At(m.Value, "existing") != nil }))
	}
	return dependencies(t, template, parameters, story)
}

func (e *entry) isFor(id string) bool {
	return slices.ContainsFunc(e.writes, func(written string) bool { return strings.EqualFold(written, id) })
}

// waits reports whether the write of one id comes after that of another.
func (g dependencyGraph) waits(later, earlier string) bool {
	at := slices.IndexFunc(g, func(e *entry) bool { return e.isFor(later) })
	if g[at].isFor(earlier) {
		return g[at].inner.waits(strings.Replace(later, hub, home, 1), strings.Replace(earlier, hub, home, 1))
	}
	for reached := []*entry{g[at]}; len(reached) > 0; reached = reached[1:] {
		for _, e := range g {
			if slices.ContainsFunc(e.names, func(name string) bool { return slices.Contains(reached[0].dependsOn, name) }) {
				if e.isFor(earlier) {
					return true
				}
				reached = append(reached, e)
			}
		}
	}
	return false
}
