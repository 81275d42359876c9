package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// An entry's dependsOn comes from a search of the mentions that facts has found. It ends at what is deployed, and at
// an existing resource that has an entry and is read.

// shortcut skips variables that only pass one mention on, so that each entry need not walk a long chain again.
func (u *unit) shortcut(m *facts.Mention) *facts.Mention {
	if m.To.Kind != model.Variable || m.To.Loop() != nil || len(u.facts.Mentions(m.To)) != 1 {
		return m
	}
	if u.shortcuts[m.To] == nil {
		u.shortcuts[m.To] = u.shortcut(&u.facts.Mentions(m.To)[0])
	}
	return u.shortcuts[m.To]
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
	if len(u.facts.Mentions(self.symbol)) == 0 {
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
	mentions := s.facts.Mentions(reader.symbol)
	for i := range mentions {
		m := s.shortcut(&mentions[i])
		target := pick{symbol: m.To}
		key := visit{symbol: m.To, ends: m.Waits && (!m.To.StartsExisting() || s.hasEntry(m.To))}
		// ARM evaluates dependsOn whatever guards the index, so one that may not fit gives way to the whole loop.
		if m.Item != nil && f.canHoist(m.Item.Key) && !s.facts.MayBeMissing(m.Item, m.To, s.symbolic) {
			s.spend()
			target.index = f.itemIndex(m.To, m.Item)
			key.index = string(s.bracketed(target.index))
			if key.ends {
				// Microsoft's compiler lists an item once for each time that it is written.
				key.syntax = m.Item
			}
		}
		if s.seen[key] {
			continue
		}
		s.seen[key] = true
		if key.ends {
			s.found = append(s.found, dependency{target, m.To.QualifiedName()})
		} else {
			s.from(target)
		}
	}
}

// canHoist reports whether an expression means the same in this frame as where it is written.
func (f frame) canHoist(x ast.Expr) bool {
	return f.file.FreeLocal(x, func(local *model.Symbol) bool { return local.Kind == model.LambdaParam || f.bindingOf(local) == nil }) == nil
}
