// Package workspace knows which files a program has and what depends on what, and takes each through the phases.
//
// A file is parsed when an entry reaches it (parse.go), checked as soon as the files that it uses are (schedule.go,
// phases.go), and frozen. Entries are begun only as workers run out of work, and a single load lets go of a file that no
// begun file needs, so memory follows the largest program and not the number of entries.
//
// A Workspace takes the same steps on every load, so the two cannot disagree on what a program consists of. It only
// skips the costly ones. It keeps each tree and each checked file with the answers that the host gave for it (memo.go),
// and uses it again while those answers, the configuration and the interfaces of its modules stay the same (reuse.go).
package workspace

import (
	"context"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/registry"
)

// Setup is what files are loaded with. The checker and the registry client come as values: the public package that
// holds the one loads through this package, and the other must stay out of builds that have no network.
type Setup struct {
	Host  host.Host
	Check func(*model.File, Env)
	// Config is the path of a configuration that takes the place of every bicepconfig.json, or empty.
	Config string
	// Restore is nil if a module that is not in the cache is an error.
	Restore Restorer
	// ForceRestore downloads the modules that are in the cache too.
	ForceRestore bool
}

// Env is what checking a file may consult, besides the file and its Targets.
type Env struct {
	Host   host.Host
	Azure  types.Provider
	Bodies *bodies.Cache
}

// Restorer downloads each request into the module cache, and returns the problem of each, or nil.
type Restorer func(context.Context, []registry.Request) []*registry.Problem

// LoadAll restores and checks files once, and keeps nothing. It calls ready with the index of each path as soon as its
// program is checked, from several goroutines at a time.
func (s Setup) LoadAll(ctx context.Context, paths []string, ready func(int, *model.Program)) error {
	l := newLoader(s)
	var err error
	if l.azure, err = catalog.Open(s.Host); err != nil {
		return err
	}
	return l.load(ctx, paths, ready)
}
