package semantic

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/registry/remote"
)

// want notes that a file needs something from the module cache.
func (l *loader) want(request remote.Request) {
	if l.options.NoRestore || request.Reference.Kind == registry.Mock {
		return
	}
	path := request.File()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.wanted == nil {
		l.wanted = make(map[string]remote.Request)
	}
	// Where configurations differ, which one signs in must not depend on which file was parsed first.
	if other, found := l.wanted[path]; !found || request.Config.Path < other.Config.Path {
		l.wanted[path] = request
	}
}

// restore downloads what is wanted and not yet in the cache.
func (l *loader) restore(ctx context.Context) {
	var missing []remote.Request
	for _, path := range slices.Sorted(maps.Keys(l.wanted)) {
		_, unsaved := l.options.Overlay[path]
		if _, err := os.Stat(path); !unsaved && (err != nil || l.options.ForceRestore) {
			missing = append(missing, l.wanted[path])
		}
	}
	if len(missing) == 0 {
		return
	}
	l.notRestored = make(map[string]*registry.Problem)
	for i, problem := range remote.NewClient().Restore(ctx, missing) {
		path := missing[i].File()
		l.notRestored[path] = problem
		if u := l.units[unitKey{path, true}]; u != nil && problem != nil {
			u.failure = func(at ast.Span, _ string) diag.Diagnostic { return problem.At(at) }
		}
	}
}
