package overview

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
)

// Drawer returns what prints a graph in a format: mermaid, dot or json.
func Drawer(format string) (func(Graph) string, error) {
	switch strings.ToLower(format) {
	case "mermaid":
		return Graph.mermaid, nil
	case "dot":
		return Graph.dot, nil
	case "json":
		return Graph.json, nil
	}
	return nil, fmt.Errorf("--format is mermaid, dot or json, not %q", format)
}

// detail is the second line of a node's label.
func (n Node) detail() string {
	switch {
	case n.Type == moduleType:
		return cli.Line(n.RelativePath)
	case n.IsExisting:
		return cli.Line(n.Type) + ", existing"
	}
	return cli.Line(n.Type)
}

// mermaid numbers the nodes, since a name such as end is a keyword there.
func (g Graph) mermaid() string {
	escape := strings.NewReplacer(`"`, "#34;", "#", "#35;", "%", "#37;", "&", "#38;", "*", "#42;", "<", "#60;", ">", "#62;", `\`, "#92;", "`", "#96;")
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	ids := make(map[string]int, len(g.Nodes))
	for i, node := range g.Nodes {
		shape := "  n%d[\"%s<br>%s\"]\n"
		if node.Type == moduleType {
			shape = "  n%d[[\"%s<br>%s\"]]\n"
		} else if node.IsExisting {
			shape = "  n%d([\"%s<br>%s\"])\n"
		}
		ids[node.Name] = i
		fmt.Fprintf(&out, shape, i, node.Name, escape.Replace(node.detail()))
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(&out, "  n%d --> n%d\n", ids[edge.Source], ids[edge.Target])
	}
	return out.String()
}

func (g Graph) dot() string {
	escape := strings.NewReplacer(`"`, `\"`, `\`, `\\`, "&", "&amp;")
	var out strings.Builder
	out.WriteString("digraph {\n  rankdir=LR\n")
	for _, node := range g.Nodes {
		look := "shape=box"
		if node.Type == moduleType {
			look = "shape=component"
		} else if node.IsExisting {
			look += ", style=dashed"
		}
		fmt.Fprintf(&out, "  \"%s\" [label=\"%[1]s\\n%s\", %s]\n", node.Name, escape.Replace(node.detail()), look)
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(&out, "  \"%s\" -> \"%s\"\n", edge.Source, edge.Target)
	}
	return out.String() + "}\n"
}

func (g Graph) json() string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(g) // neither these types nor a Builder can fail
	return out.String()
}
