// Package semantic loads Bicep programs and checks them.
package semantic

import (
	"context"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/workspace"
)

// Options says how files are found. The zero value reads the disk, and restores the modules that are not cached.
type Options struct {
	// NoRestore makes a module that is not in the cache an error, so that the network is never used.
	NoRestore bool
	// ForceRestore downloads the modules that are in the cache too, unless NoRestore is set.
	ForceRestore bool
	// Overlay holds unsaved text by absolute path. It is read in place of the disk.
	Overlay map[string]string
	// Config is the path of a configuration that takes the place of every bicepconfig.json, if it is not empty.
	Config string
}

func (o Options) setup() workspace.Setup {
	setup := workspace.Setup{Host: host.Overlay{Host: host.OS{}, Texts: o.Overlay}, Check: check, Config: o.Config, ForceRestore: o.ForceRestore}
	if !o.NoRestore {
		setup.Restore = restorer()
	}
	return setup
}

// Program is a checked .bicep or .bicepparam file with every file that it uses. It is safe for concurrent use.
type Program model.Program

// Load reads and checks a file. Whatever is wrong with the files is among the program's diagnostics, even that the
// entry does not exist; an error means that there could be no checking, as when ctx is done.
func Load(ctx context.Context, path string, options Options) (*Program, error) {
	var loaded *Program
	err := LoadAll(ctx, []string{path}, options, func(_ int, program *Program) { loaded = program })
	return loaded, err
}

// LoadAll is Load for many files at once, in parallel, sharing the work on those that several use. It calls
// ready with the index of each path as soon as its program is checked, from several goroutines at a time. Memory stays
// small if ready does not keep the programs.
func LoadAll(ctx context.Context, paths []string, options Options, ready func(index int, program *Program)) error {
	return options.setup().LoadAll(ctx, paths, func(index int, program *model.Program) { ready(index, (*Program)(program)) })
}

// Diagnostics returns those of the entry and then those of the files that it uses, each file's in source order.
func (p *Program) Diagnostics() []diag.Diagnostic {
	var all []diag.Diagnostic
	for file := range (*model.Program)(p).Files() {
		all = append(all, file.Diagnostics...)
	}
	return all
}

// HasErrors reports whether any diagnostic is an error, so that nothing can be emitted.
func (p *Program) HasErrors() bool {
	return messages.HasError((*model.Program)(p).Entry().Diagnostics)
}
