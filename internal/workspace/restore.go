package workspace

import (
	"context"
	"maps"
	"slices"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/registry"
)

// download is something that the module cache lacks, and the units that wait for it.
type download struct {
	request registry.Request
	waiters []*unit
}

// want has a unit wait for something from the module cache, if that is still to be restored.
func (l *loader) want(request registry.Request, waiter *unit) {
	if l.Restore == nil || request.Reference.Kind == registry.Mock {
		return
	}
	path := request.File()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	d, known := l.wanted[path]
	if !known && !l.isUnsaved(path) && (l.ForceRestore || !l.exists(path)) {
		d = &download{request: request}
	}
	if l.wanted[path] = d; d == nil {
		return
	}
	// Where configurations differ, which one signs in must not depend on which file was parsed first.
	if request.Config.Path < d.request.Config.Path {
		d.request = request
	}
	d.waiters, waiter.waiting = append(d.waiters, waiter), waiter.waiting+1
}

// restoreWanted downloads all that is waited for, notes the problem, or nil, of each path, and reports whether there
// was any. No worker may be running.
func (l *loader) restoreWanted(ctx context.Context) bool {
	var missing []registry.Request
	for _, path := range slices.Sorted(maps.Keys(l.wanted)) {
		if d := l.wanted[path]; d != nil {
			missing, l.wanted[path] = append(missing, d.request), nil
			l.resume(d.waiters)
		}
	}
	if len(missing) == 0 {
		return false
	}
	for i, problem := range l.Restore(ctx, missing) {
		l.notRestored[missing[i].File()] = problem
	}
	return true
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
