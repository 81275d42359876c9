package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const moduleType = "<module>"

// Graph is the resources and modules of one file, sorted by name.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// Node is one declaration with all its arms. It is existing only if all of them are.
type Node struct {
	Range        Range  `json:"range"`
	Name         string `json:"name"` // as a::b where another node is named b too
	Type         string `json:"type"`
	IsExisting   bool   `json:"isExisting"`
	RelativePath string `json:"relativePath,omitempty"`
}

// Edge says that Source needs Target.
type Edge struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

// GraphOf returns the graph of a file that has a tree.
func GraphOf(file *model.File) Graph {
	symbols := slices.Concat(file.Resources, file.Modules)
	names := nodeNames(symbols)
	graph, places := Graph{[]Node{}, []Edge{}}, map[string]int{}
	needs := needs{facts.Of(file), map[*model.Symbol][]*model.Symbol{}}
	for _, symbol := range symbols {
		node := nodeOf(file, symbol, names[symbol])
		if twin, seen := places[node.Name]; seen {
			graph.Nodes[twin].IsExisting = graph.Nodes[twin].IsExisting && node.IsExisting
		} else {
			places[node.Name], graph.Nodes = len(graph.Nodes), append(graph.Nodes, node)
		}
		for _, needed := range needs.of(symbol) {
			if target := names[needed]; target != "" && target != node.Name {
				graph.Edges = append(graph.Edges, Edge{node.Name, target})
			}
		}
	}
	slices.SortFunc(graph.Nodes, func(a, b Node) int { return compareNames(a.Name, b.Name) })
	slices.SortFunc(graph.Edges, func(a, b Edge) int {
		return cmp.Or(compareNames(a.Source, b.Source), compareNames(a.Target, b.Target))
	})
	graph.Edges = slices.Compact(graph.Edges)
	return graph
}

func compareNames(a, b string) int {
	return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(b, a))
}

func nodeNames(symbols []*model.Symbol) map[*model.Symbol]string {
	first, shared := map[string]string{}, map[string]bool{}
	for _, symbol := range symbols {
		first[symbol.Name] = cmp.Or(first[symbol.Name], symbol.QualifiedName())
		shared[symbol.Name] = shared[symbol.Name] || first[symbol.Name] != symbol.QualifiedName()
	}
	names := make(map[*model.Symbol]string, len(symbols))
	for _, symbol := range symbols {
		if names[symbol] = symbol.Name; shared[symbol.Name] {
			names[symbol] = symbol.QualifiedName()
		}
	}
	return names
}

func nodeOf(file *model.File, symbol *model.Symbol, name string) Node {
	node := Node{Range: rangeOf(file, symbol.Decl), Name: name, Type: "<unknown>", IsExisting: IsExisting(symbol)}
	if module, ok := symbol.Decl.(*ast.Module); ok {
		node.Type = moduleType
		node.RelativePath, _ = ast.Literal(module.Path)
	} else if symbol.Block.Type != nil {
		node.Type = symbol.Block.Type.Name.Type
	}
	return node
}

// IsExisting reports whether every arm of a resource only reads it.
func IsExisting(symbol *model.Symbol) bool {
	return !slices.ContainsFunc(symbol.Block.Arms, func(arm *model.Arm) bool { return arm.Mode != ast.Existing })
}

// needs has the resources and modules that each declaration names, itself or through variables.
type needs struct {
	file  *facts.File
	known map[*model.Symbol][]*model.Symbol
}

func (n needs) of(symbol *model.Symbol) []*model.Symbol {
	found, known := n.known[symbol]
	if known {
		return found
	}
	n.known[symbol] = nil // ends a cycle of variables
	for _, mention := range n.file.Mentions(symbol) {
		if mention.To.Block != nil {
			found = append(found, mention.To)
		} else {
			found = append(found, n.of(mention.To)...)
		}
	}
	slices.SortFunc(found, func(a, b *model.Symbol) int { return a.Number - b.Number })
	n.known[symbol] = slices.Compact(found)
	return n.known[symbol]
}
