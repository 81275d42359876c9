package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/workspace"
)

// mostFiles is how many Bicep files a search may find.
const mostFiles = 100_000

// Snapshot is a project with the unsaved text of one moment, for work on all its files. Later edits do not reach it,
// and the memory that it takes goes with it.
type Snapshot struct {
	Host      host.Overlay
	folders   []string
	workspace *workspace.Workspace
}

// Snapshot returns the project as it is now.
func (p *Project) Snapshot() *Snapshot {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	setup := p.workspace.Setup()
	overlay := host.Overlay{Host: setup.Host, Texts: maps.Clone(p.texts)}
	setup.Host = overlay
	return &Snapshot{Host: overlay, folders: slices.Clone(p.folders), workspace: workspace.New(setup)}
}

// IsBicep reports whether a path is that of a .bicep or .bicepparam file.
func IsBicep(path string) bool {
	extension := filepath.Ext(path)
	return strings.EqualFold(extension, ".bicep") || strings.EqualFold(extension, ".bicepparam")
}

// Each calls visit, from several goroutines at a time, for every Bicep file that is open or lies below the project's
// folders. Beside an open file that lies in none of them, it takes the files of that one folder.
func (s *Snapshot) Each(ctx context.Context, visit func(path, text string)) error {
	paths, err := s.paths(ctx)
	if err != nil {
		return err
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		workers.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("internal fault in %s; please report it: %s", path, messages.DescribePanic(cause))
				}
			}()
			if ctx.Err() == nil {
				if text, err := source.ReadText(s.Host, path); err == nil { // what cannot be read cannot be built either
					visit(path, text)
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}

func (s *Snapshot) paths(ctx context.Context) ([]string, error) {
	found := map[string]bool{}
	for _, folder := range s.folders {
		err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil, entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
				return fs.SkipDir
			case !entry.IsDir() && IsBicep(path):
				found[filepath.Join(folder, path)] = true
			}
			if len(found) > mostFiles {
				return errors.New("the workspace has more than the limit of 100,000 Bicep files; open a smaller folder")
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	var outside []string
	for path := range s.Host.Texts {
		if IsBicep(path) && !found[path] {
			outside = append(outside, path)
		}
	}
	for _, path := range outside {
		found[path] = true
		names, _ := s.Host.ListFiles(filepath.Dir(path)) // a file that was never saved may have no folder
		for _, name := range names {
			if IsBicep(name) {
				found[filepath.Join(filepath.Dir(path), name)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// Load returns the checked file of each path.
func (s *Snapshot) Load(ctx context.Context, paths []string) ([]*model.File, error) {
	files := make([]*model.File, len(paths))
	return files, s.workspace.LoadAll(ctx, paths, func(i int, program *model.Program) { files[i] = program.Entry() })
}

// Suppose gives a file another text, for the later loads of this snapshot alone.
func (s *Snapshot) Suppose(path, text string) { s.workspace.SetText(path, text) }
