package workspace

import (
	"context"
	"maps"
	"slices"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/registry"
)

// want notes that a file needs something from the module cache.
func (l *loader) want(request registry.Request) {
	if request.Reference.Kind == registry.Mock {
		return
	}
	path := request.File()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	// Where configurations differ, which one signs in must not depend on which file was parsed first.
	if other, found := l.wanted[path]; !found || request.Config.Path < other.Config.Path {
		l.wanted[path] = request
	}
}

// restore downloads what is wanted and not yet in the cache. It returns the problem, or nil, of each path that it tried.
func (l *loader) restore(ctx context.Context) map[string]*registry.Problem {
	if l.Restore == nil || ctx.Err() != nil {
		return nil
	}
	var missing []registry.Request
	for _, path := range slices.Sorted(maps.Keys(l.wanted)) {
		if !l.isUnsaved(path) && (l.ForceRestore || !l.exists(path)) {
			missing = append(missing, l.wanted[path])
		}
	}
	if len(missing) == 0 {
		return nil
	}
	problems := map[string]*registry.Problem{}
	for i, problem := range l.Restore(ctx, missing) {
		problems[missing[i].File()] = problem
	}
	return problems
}

func (l *loader) isUnsaved(path string) bool {
	overlay, _ := l.Host.(host.Overlay)
	_, unsaved := overlay.Texts[path]
	return unsaved
}

func (l *loader) exists(path string) bool {
	_, err := l.Host.ReadFile(path, 0)
	return err == nil
}
