// Package project is the files that an editor works on: its folders, and the unsaved text in front of them.
package project

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/workspace"
	"github.com/bicepx/bicepx/semantic"
)

// trustedFor is how long the disk counts as unchanged. No editor reports every change, such as one outside its folders.
const trustedFor = time.Second

// Project is safe for concurrent use. Paths are absolute and clean.
type Project struct {
	workspace *workspace.Workspace

	mutex     sync.Mutex
	folders   []string
	texts     map[string]string
	edits     int                    // counts the changes to texts
	loading   map[load]chan struct{} // each is closed at its end
	refreshed time.Time
	azure     *catalog.Catalog
}

// load is that of a file after so many edits.
type load struct {
	path  string
	edits int
}

// New returns a project with no folders and no open files.
func New(options semantic.Options) *Project {
	return &Project{workspace: (*workspace.Workspace)(semantic.NewWorkspace(options)), texts: map[string]string{}, loading: map[load]chan struct{}{}}
}

// ChangeFolders adds and removes folders in which references are sought.
func (p *Project) ChangeFolders(added, removed []string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.folders = append(slices.DeleteFunc(p.folders, func(folder string) bool { return slices.Contains(removed, folder) }), added...)
}

// SetText opens or changes a file.
func (p *Project) SetText(path, text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.texts[path] = text
	p.edits++
	p.workspace.SetText(path, text)
}

// Close goes back to a file's saved text.
func (p *Project) Close(path string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	delete(p.texts, path)
	p.edits++
	p.workspace.Close(path)
}

// Texts returns the text of each open file.
func (p *Project) Texts() map[string]string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return maps.Clone(p.texts)
}

// Refresh says that saved files may have changed.
func (p *Project) Refresh() { p.workspace.Refresh() }

// Load returns a checked file. It has no Tree if it is no Bicep, or cannot be read.
func (p *Project) Load(ctx context.Context, path string) (*model.File, error) {
	p.mutex.Lock()
	if time.Since(p.refreshed) > trustedFor {
		p.refreshed = time.Now()
		p.Refresh()
	}
	key := load{path, p.edits}
	other := p.loading[key]
	if other == nil {
		p.loading[key] = make(chan struct{})
		defer p.finish(key)
	}
	p.mutex.Unlock()
	if other != nil { // a request mostly arrives while the diagnostics of its edit are made, and can use that work
		select {
		case <-other:
		case <-ctx.Done():
		}
	}
	program, err := p.workspace.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	return program.Entry(), nil
}

func (p *Project) finish(key load) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	close(p.loading[key])
	delete(p.loading, key)
}

// Users returns the loaded files that a change to a path can affect.
func (p *Project) Users(path string) []string { return p.workspace.Users(path) }

// AwaitsRestore reports whether a file needs a module that is not in the cache, and that no restore has failed to get.
func AwaitsRestore(entry *model.File) bool {
	for file := range model.NewProgram(entry).Files() {
		for _, d := range file.Diagnostics {
			if d.Code == messages.NotRestored.Code {
				return true
			}
		}
	}
	return false
}

// Restore downloads what the files need and the cache lacks, and reports whether it tried anything.
func (p *Project) Restore(ctx context.Context, paths ...string) (bool, error) {
	return p.workspace.Restore(ctx, paths...)
}

// Azure returns Azure's resource types.
func (p *Project) Azure() (*catalog.Catalog, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	azure, err := catalog.Reopen(host.OS{}, p.azure)
	if err == nil {
		p.azure = azure
	}
	return azure, err
}
