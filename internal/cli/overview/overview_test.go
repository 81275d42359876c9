package overview

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestGraphHasOneNodeForArmsAndTellsNamesakesApart(t *testing.T) {
	graph := GraphOf(sourcetest.Check(t, `
param make bool
resource a 'Microsoft.Network/routeTables@2023-04-01' = if (make) {
  name: 'new'
  resource route 'routes' = { name: 'r' }
} else existing {
  name: 'old'
  resource route 'routes' existing = { name: 'r' }
}
var id = a::route.id
var tags = { id: id }
resource B 'Microsoft.Network/routeTables@2023-04-01' = {
  name: 'b'
  tags: tags
  resource route 'routes' existing = { name: 'r' }
}
`))
	existing := map[string]bool{}
	for _, node := range graph.Nodes {
		existing[node.Name] = node.IsExisting
	}
	assert.Len(t, graph.Nodes, 4)
	assert.Equal(t, map[string]bool{"a": false, "a::route": false, "B": false, "B::route": true}, existing)
	assert.Subset(t, graph.Edges, []Edge{{"a::route", "a"}, {"B", "a::route"}, {"B::route", "B"}})
}

func TestLabelsStayText(t *testing.T) {
	graph := Graph{Nodes: []Node{{Name: "end", Type: moduleType, RelativePath: `"]<b>\.bicep`}}}
	assert.Equal(t, "flowchart LR\n  n0[[\"end<br>#34;]#60;b#62;#92;.bicep\"]]\n", graph.mermaid())
	assert.Contains(t, graph.dot(), `"end" [label="end\n\"]<b>\\.bicep", shape=component]`)
}

func TestUnionsAreNamedInOrder(t *testing.T) {
	var names []string
	for _, parameter := range InterfaceOf(sourcetest.Check(t, "param a string?\nparam b ('y' | 'x')?\n")).Parameters {
		names = append(names, parameter.Type.Name)
	}
	assert.Equal(t, []string{"null | string", "'x' | 'y' | null"}, names)
}
