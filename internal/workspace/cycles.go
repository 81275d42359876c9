package workspace

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// cutCycles finds the cycles among the units that still wait, and ends all waiting for their members. It reports
// whether there were any. No worker may be running.
func (l *loader) cutCycles() (found bool) {
	finder := cycleFinder{numbers: map[*unit]int{}}
	for _, u := range l.units {
		if u.stage == parsed {
			finder.visit(u)
		}
	}
	for u := range finder.numbers {
		if u.cycle != nil {
			l.resume(u.users)
			u.users, u.kept, found = nil, true, true
		}
	}
	return found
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
		if l.target.stage == parsed {
			lowest = min(lowest, f.visit(l.target))
		}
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
