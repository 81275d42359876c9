package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// An entry depends on every resource and module that it names. Variables are not deployed, nor are existing resources,
// so the search goes on through them to whatever they name. An existing resource that has an entry does end the search
// when it is read, rather than only named.

// edge is one mention of a resource, module or variable.
type edge struct {
	to    *model.Symbol
	index *ast.Index // where it picks one item of a loop, and not one that may be missing
	// weak is set where only the identity of a resource is needed.
	weak bool
}

// dependencyGraph has the mentions in each resource, module and variable that may lead to an entry.
type dependencyGraph map[*model.Symbol][]edge

func newDependencyGraph(file *model.File) dependencyGraph {
	graph := dependencyGraph{}
	pending := slices.Concat(file.Resources, file.Modules)
	for _, resource := range file.Resources {
		if container := resource.Block.Container; container != nil {
			graph[resource] = []edge{{to: container.Owner, weak: true}}
		}
	}
	// Working back from the entries leaves out the variables that name none.
	for len(pending) > 0 {
		symbol := pending[0]
		pending = pending[1:]
		for _, use := range symbol.Uses {
			if outer, isNested := file.Parent(use).(*ast.Nested); isNested && ast.Node(outer.X) == use {
				continue
			}
			reader, property := readerOf(file, use)
			if reader == nil {
				continue
			}
			if reader.Kind == model.Variable && graph[reader] == nil {
				pending = append(pending, reader)
			}
			mention := edge{to: symbol, weak: isWeak(file, symbol, use, property)}
			if index, ok := file.Parent(use).(*ast.Index); ok && ast.Node(index.X) == use && loopOf(symbol) != nil && !index.Safe {
				mention.index = index
			}
			graph[reader] = append(graph[reader], mention)
		}
	}
	return graph
}

// readerOf returns the resource, module or variable whose declaration holds a node, or nil. For the first two it also
// returns the property of the body that holds it, if one does.
func readerOf(file *model.File, n ast.Node) (*model.Symbol, *ast.Property) {
	var property *ast.Property
	for ; n != nil; n = file.Parent(n) {
		switch n := n.(type) {
		case *ast.Property:
			property = n
		case *ast.Var:
			return file.SymbolOf(n), nil
		case *ast.Resource, *ast.Module:
			reader := file.SymbolOf(n)
			if property != nil && file.Parent(property) != ast.Node(armOf(reader).Body) {
				property = nil
			}
			return reader, property
		}
	}
	return nil, nil
}

// isWeak reports whether a mention needs only the identity of an Azure resource.
func isWeak(file *model.File, symbol *model.Symbol, use ast.Node, within *ast.Property) bool {
	isPlace := within != nil && (keyOf(within) == "parent" || keyOf(within) == "scope")
	return symbol.IsAzure() && (isPlace || file.NeedsOnlyIdentity(symbol, use))
}

// shortcut skips variables that only pass one mention on, so that each entry need not walk a long chain again.
func (g dependencyGraph) shortcut(e edge) edge {
	if e.to.Kind != model.Variable || loopOf(e.to) != nil || len(g[e.to]) != 1 {
		return e
	}
	g[e.to][0] = g.shortcut(g[e.to][0])
	return g[e.to][0]
}

// dependency is one result of a search.
type dependency struct {
	pick
	name string
}

// visit tells apart the places where a search has been.
type visit struct {
	symbol *model.Symbol
	ends   bool
	syntax *ast.Index
	index  string
}

type search struct {
	*unit
	seen  map[visit]bool
	found []dependency
}

func (u *unit) dependsOn(self pick) *value {
	entries := u.Array(0)
	if len(u.graph[self.symbol]) == 0 {
		return entries
	}
	s := search{unit: u, seen: map[visit]bool{}}
	s.from(self)
	slices.SortStableFunc(s.found, func(a, b dependency) int { return collate(a.name, b.name) })
	for _, d := range s.found {
		// Waiting for a whole loop covers its items.
		if d.index == nil || !s.seen[visit{symbol: d.symbol, ends: true}] {
			u.Push(entries, u.address(d.pick))
		}
	}
	return entries
}

func (s *search) from(reader pick) {
	f := s.inside(reader)
	for _, e := range s.graph[reader.symbol] {
		e = s.graph.shortcut(e)
		target := pick{symbol: e.to}
		key := visit{symbol: e.to, ends: s.endsAt(e)}
		if e.index != nil && f.canHoist(e.index.Key) {
			s.spend()
			target.index = f.itemIndex(e.to, e.index)
			key.index = string(s.bracketed(target.index))
			if key.ends {
				// Microsoft's compiler lists an item once for each time that it is written.
				key.syntax = e.index
			}
		}
		if s.seen[key] {
			continue
		}
		s.seen[key] = true
		if key.ends {
			s.found = append(s.found, dependency{target, e.to.QualifiedName()})
		} else {
			s.from(target)
		}
	}
}

func (s *search) endsAt(e edge) bool {
	return e.to.Kind != model.Variable && (!isExisting(e.to) || s.hasEntry(e.to) && !e.weak)
}

// canHoist reports whether an expression means the same in this frame as where it is written.
func (f frame) canHoist(x ast.Expr) bool {
	can := true
	ast.Inspect(x, func(n ast.Node) bool {
		if local := f.file.SymbolOf(n); local != nil {
			switch local.Kind {
			case model.LoopItem, model.LoopIndex:
				can = can && f.bindingOf(local) != nil
			case model.LambdaParam:
				can = can && x.Span().Contains(local.At)
			}
		}
		return can
	})
	return can
}
