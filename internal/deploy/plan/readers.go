package plan

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// markReaders turns the unchanged resources that read a changing value into Maybe, and their readers in turn.
func markReaders(all []Change, declared []snapshot.Stable) {
	stable := map[string][]string{}
	for _, s := range declared {
		stable[snapshot.Key(s.ID)] = append(stable[snapshot.Key(s.ID)], s.Paths...)
	}
	type reader struct {
		change *Change
		read   snapshot.Read
	}
	readers := map[string][]reader{}
	var changing []*Change
	for i := range all {
		c := &all[i]
		if c.Action == "" {
			for _, read := range c.New.Reads() {
				readers[snapshot.Key(read.ID)] = append(readers[snapshot.Key(read.ID)], reader{c, read})
			}
		} else if c.Action != Detach {
			changing = append(changing, c)
		}
	}
	for ; len(changing) > 0; changing = changing[1:] {
		target := changing[0]
		key := snapshot.Key(target.Either().ID())
		readers[key] = slices.DeleteFunc(readers[key], func(r reader) bool {
			if target.keeps(r.read.Path, stable[key]) {
				return false
			}
			if r.change.Action == "" {
				r.change.Action = Maybe
				changing = append(changing, r.change)
			}
			r.change.Reads = append(r.change.Reads, r.read)
			return true
		})
	}
}

// keeps reports whether the value at a path outlasts the change.
func (c *Change) keeps(path, declared []string) bool {
	covers := func(stable string) bool {
		keys := strings.Split(stable, ".")
		return len(keys) <= len(path) && slices.EqualFunc(keys, path[:len(keys)], strings.EqualFold)
	}
	wellKnown := pathsOf(c.Either().Type(), stableProperties, "id", "name", "type", "location", "identity.principalId", "identity.tenantId")
	if c.Action == Delete || !slices.ContainsFunc(declared, covers) && !slices.ContainsFunc(wellKnown, covers) {
		return false
	}
	// What the source itself changes is not stable. An identity that is switched off and on gets a new principal.
	return !slices.ContainsFunc(c.Deltas, func(d snapshot.Delta) bool {
		return d.Path.Overlaps(path) || covers("identity") && d.Path.Overlaps([]string{"identity", "type"})
	})
}
