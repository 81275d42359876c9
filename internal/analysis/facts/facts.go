// Package facts answers what follows from a checked file as a whole, for every phase after the checker:
//
//   - what a name of a resource or module stands for, and what is taken from it (uses.go);
//   - which values are known at the start of a deployment (timing.go);
//   - what each declaration waits for (dependencies.go), and which items of a loop may be missing (guarded.go, fits.go);
//   - where a value goes (onward.go, follow.go), and what is taken from a resource there (taken.go);
//   - how a module's outputs are read (outputs.go);
//   - where each resource and module lies (scopes.go);
//   - whether resources have symbolic names in the template (version.go).
//
// It reports nothing, and changes nothing that the checker wrote. It works on files with errors too, and on files with
// arms, where each arm counts as a declaration of its own mode.
package facts

import (
	"slices"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// File is a checked file and its facts. Goroutines may share it.
type File struct {
	*model.File
	// These two are complete once Of returns.
	places  map[*model.Arm]*place
	timings map[*model.Symbol]*symbolTiming

	mentions       func() map[*model.Symbol][]Mention
	needsVersion2  func() bool
	untypedModules func() map[ast.Expr][]types.Type
}

// Of returns the facts of a checked file, and works them out if nobody has asked before.
func Of(file *model.File) *File {
	file.Derived.Once.Do(func() { file.Derived.Facts = derive(file) })
	return file.Derived.Facts.(*File)
}

func derive(file *model.File) *File {
	blocks := slices.Concat(file.Resources, file.Modules)
	f := &File{File: file, places: make(map[*model.Arm]*place, len(blocks)), timings: map[*model.Symbol]*symbolTiming{}}
	f.mentions = sync.OnceValue(func() map[*model.Symbol][]Mention { return f.findMentions(blocks) })
	f.untypedModules = sync.OnceValue(f.findUntypedModules)
	f.needsVersion2 = sync.OnceValue(f.usesVersion2)
	for _, symbol := range blocks {
		for _, arm := range symbol.Block.Arms {
			f.placeOf(arm)
		}
	}
	for _, symbol := range slices.Concat(file.Symbols, file.Resources) {
		f.timingOf(symbol)
	}
	return f
}
