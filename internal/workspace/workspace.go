package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
)

// Workspace loads programs again and again while their files change, and repeats only the work that a change can
// affect. It is safe for concurrent use: no call waits for a load, a load sees the unsaved text as it was at its start,
// and the programs that it returns never change. Paths are absolute and clean.
//
// A semantic.Workspace converts to one.
type Workspace struct {
	setup Setup

	mutex      sync.Mutex
	unsaved    *unsavedTexts
	generation int64 // of the saved files; see Refresh
	azure      *catalog.Catalog
	azureAt    int64
	entries    map[string]bool
	records    map[string]*record
	survivors  int // how many records the last sweep left

	notRestored map[string]*registry.Problem
}

// unsavedTexts are the texts by path. While loads read them, a change goes to a copy.
type unsavedTexts struct {
	byPath map[string]string
	loads  int
}

// New returns a workspace that has read nothing yet.
func New(setup Setup) *Workspace {
	w := &Workspace{
		setup: setup, generation: 1, unsaved: &unsavedTexts{byPath: map[string]string{}}, entries: map[string]bool{},
		records: map[string]*record{}, notRestored: map[string]*registry.Problem{},
	}
	if overlay, ok := setup.Host.(host.Overlay); ok {
		w.setup.Host = overlay.Host
		maps.Copy(w.unsaved.byPath, overlay.Texts)
	}
	return w
}

// Setup returns what the workspace was made with, but for unsaved text: the start for another one, say on another host.
func (w *Workspace) Setup() Setup { return w.setup }

// SetText gives a file of any kind unsaved text.
func (w *Workspace) SetText(path, text string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.textsToChange()[path] = text
}

func (w *Workspace) textsToChange() map[string]string {
	if w.unsaved.loads > 0 {
		w.unsaved = &unsavedTexts{byPath: maps.Clone(w.unsaved.byPath)}
	}
	return w.unsaved.byPath
}

// Close drops a file's unsaved text, and in time what was kept only because the file had been loaded.
func (w *Workspace) Close(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.textsToChange(), path)
	delete(w.entries, path)
	w.generation++ // it may have been saved meanwhile
}

// Refresh says that saved files may have changed, appeared or gone. It takes no paths, since links and renamed folders
// would make any list incomplete: the next load reads what it needs again, and keeps every result whose inputs are
// the same. Configurations, the environment and the date need no Refresh.
func (w *Workspace) Refresh() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.generation++
}

// Load returns the program that starts at a file. It never restores.
func (w *Workspace) Load(ctx context.Context, path string) (loaded *model.Program, err error) {
	err = w.LoadAll(ctx, []string{path}, func(_ int, program *model.Program) { loaded = program })
	return loaded, err
}

// LoadAll is Load for many files, and calls ready as Setup.LoadAll does. What it finished before ctx was done is kept.
func (w *Workspace) LoadAll(ctx context.Context, paths []string, ready func(int, *model.Program)) error {
	l, end := w.begin(paths)
	defer end()
	defer w.sweep()
	var err error
	if l.azure, err = w.catalog(l.generation); err != nil {
		return err
	}
	maps.DeleteFunc(l.notRestored, func(path string, problem *registry.Problem) bool {
		return problem == nil || !l.ForceRestore && l.exists(path)
	})
	l.Restore = nil
	return l.load(ctx, paths, ready)
}

// Restore downloads the modules that the files need and the cache lacks, and reports whether it tried any. Later loads
// have them, or the reason why not. Loads and edits go on meanwhile, so it can run in the background.
func (w *Workspace) Restore(ctx context.Context, paths ...string) (bool, error) {
	if w.setup.Restore == nil {
		return false, nil
	}
	l, end := w.begin(paths)
	defer end()
	clear(l.notRestored)
	l.start(paths)
	if l.drain(ctx); ctx.Err() == nil {
		l.restoreWanted(ctx)
	}
	tried := l.notRestored
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(tried) > 0 {
		w.generation++
	}
	if ctx.Err() == nil { // giving up says nothing about a module
		maps.Copy(w.notRestored, tried)
	}
	return len(tried) > 0, ctx.Err()
}

// Users returns, in order, the Bicep and parameters files that a change to a path can affect, directly or through
// others, as of their last load. The path may be a missing file, a loaded one or a configuration.
func (w *Workspace) Users(path string) []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	direct := map[string][]string{}
	for user, r := range w.reachable() {
		for _, used := range r.uses {
			direct[used] = append(direct[used], user)
		}
		if r.reads(user, path) {
			direct[path] = append(direct[path], user)
		}
	}
	users := map[string]bool{}
	for pending := direct[path]; len(pending) > 0; pending = pending[1:] {
		if user := pending[0]; !users[user] && user != path {
			users[user], pending = true, append(pending, direct[user]...)
		}
	}
	return slices.Sorted(maps.Keys(users))
}

// reads reports whether the file at own depends on a path that none of its declarations names.
func (r *record) reads(own, path string) bool {
	last := r.checked.Load()
	return last != nil && last.value.file.Tree != nil && (last.value.file.Config.DependsOn(own, path) ||
		slices.ContainsFunc(last.inputs, func(in *input) bool { return in.file == path || in.folder == filepath.Dir(path) }))
}

// begin returns a loader that sees the unsaved text as it is now, until end is called.
func (w *Workspace) begin(paths []string) (l *loader, end func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, path := range paths {
		w.entries[w.setup.Host.Abs(path)] = true
	}
	setup, texts := w.setup, w.unsaved
	texts.loads++
	setup.Host = host.Overlay{Host: setup.Host, Texts: texts.byPath}
	l = newLoader(setup)
	l.workspace, l.generation, l.notRestored = w, w.generation, maps.Clone(w.notRestored)
	return l, func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		texts.loads--
	}
}

// catalog returns Azure's types, which "bicepx types update" may replace at any time.
func (w *Workspace) catalog(generation int64) (*catalog.Catalog, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.azureAt < generation {
		azure, err := catalog.Reopen(w.setup.Host, w.azure)
		if err != nil {
			return nil, err
		}
		w.azure, w.azureAt = azure, generation
	}
	return w.azure, nil
}

// reachable returns the records that the entries lead to.
func (w *Workspace) reachable() map[string]*record {
	found := map[string]*record{}
	for pending := slices.Collect(maps.Keys(w.entries)); len(pending) > 0; pending = pending[1:] {
		if r := w.records[pending[0]]; r != nil && found[pending[0]] == nil {
			found[pending[0]], pending = r, append(pending, r.uses...)
		}
	}
	return found
}

// sweep forgets the files that nothing uses any more. It waits until there may be many, so that an edit costs the
// same in a workspace of any size.
func (w *Workspace) sweep() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.records) > w.survivors+w.survivors/4 {
		w.records = w.reachable()
		w.survivors = len(w.records)
		maps.DeleteFunc(w.notRestored, func(path string, _ *registry.Problem) bool { return w.records[path] == nil })
	}
}
