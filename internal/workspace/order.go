package workspace

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// order reports and drops the links that cannot be followed, and returns the units that the entries still reach. Each
// comes after those that it uses, and one entry's come before the next one's, so that few are alive at a time.
func order(entries []*unit) []*unit {
	finder := cycleFinder{numbers: map[*unit]int{}}
	var ordered []*unit
	var visit func(*unit)
	visit = func(u *unit) {
		if u.rank != 0 {
			return
		}
		if u.file == nil {
			u.links = nil
		}
		u.links = slices.DeleteFunc(u.links, func(l link) bool {
			problem, bad := l.problem(u)
			if bad {
				u.file.Diagnostics = append(u.file.Diagnostics, problem)
			}
			return bad
		})
		for _, l := range u.links {
			visit(l.target)
			l.target.users = append(l.target.users, u)
			l.target.needed++
		}
		ordered = append(ordered, u)
		u.rank, u.waiting = len(ordered), len(u.links)
	}
	for _, entry := range entries {
		finder.visit(entry)
		visit(entry)
	}
	return ordered
}

// problem says why a link leads to a cycle, or to the wrong kind of file.
func (l link) problem(from *unit) (diag.Diagnostic, bool) {
	_, extends := l.decl.(*ast.Extends)
	_, uses := l.decl.(*ast.Using)
	toParams := l.target.kind == model.ParamsFile
	switch {
	case l.target.failure != nil:
		return l.target.failure(l.at, l.written), true
	case len(l.target.cycle) > 1 && l.target != from:
		return messages.FilesInCycle.At(l.at, describeCycle(l.target.cycle, filepath.Dir(from.path))), true
	case l.target.cycle != nil && toParams:
		return messages.ParamsUseItself.At(l.at, l.written), true
	case l.target.cycle != nil:
		return messages.FileUsesItself.At(l.at, l.written), true
	case extends == toParams:
		return diag.Diagnostic{}, false
	case extends:
		return messages.ExtendsNeedsParams.At(l.at), true
	case uses:
		return messages.UsingNeedsTemplate.At(l.at), true
	}
	return messages.TargetIsParams.At(l.at), true
}

func describeCycle(cycle []*unit, folder string) string {
	const shown = 10
	var names []string
	for _, u := range cycle[:min(len(cycle), shown)] {
		relative, _ := filepath.Rel(folder, u.path)
		names = append(names, `"`+filepath.ToSlash(cmp.Or(relative, u.path))+`"`)
	}
	if len(cycle) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(cycle)-shown)
	}
	return strings.Join(names, ", ")
}

// cycleFinder fills unit.cycle, by Tarjan's algorithm for strongly connected components.
type cycleFinder struct {
	numbers map[*unit]int // the place on the stack, or settled
	stack   []*unit
}

// visit returns the lowest place on the stack that u reaches.
func (f *cycleFinder) visit(u *unit) int {
	const settled = math.MaxInt
	if number, seen := f.numbers[u]; seen {
		return number
	}
	place, lowest := len(f.stack), settled
	f.numbers[u], f.stack = place, append(f.stack, u)
	for _, l := range u.links {
		lowest = min(lowest, f.visit(l.target))
	}
	if lowest < place {
		return lowest
	}
	var cycle []*unit
	if lowest == place {
		cycle = slices.SortedFunc(slices.Values(f.stack[place:]), func(a, b *unit) int { return cmp.Compare(a.path, b.path) })
	}
	for _, member := range f.stack[place:] {
		f.numbers[member], member.cycle = settled, cycle
	}
	f.stack = f.stack[:place]
	return settled
}
