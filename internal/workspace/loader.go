package workspace

import (
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
)

// loader is one load.
type loader struct {
	Setup
	configs *config.Finder
	azure   *catalog.Catalog
	bodies  bodies.Cache
	pinned  atomic.Bool // whether a file that is checked by now has a "bicep.version"

	workspace  *Workspace // nil if nothing is kept
	generation int64

	ready func(int, *model.Program) // nil if files are only parsed
	queue *worklist

	mutex sync.Mutex
	units map[unitKey]*unit

	// These are by the path of a file in the module cache, or of an extension's archive.
	wanted      map[string]*download // nil for one that needs none, or no more
	notRestored map[string]*registry.Problem
	archives    sync.Map // of func() *archive, so that each is read once
}

func newLoader(setup Setup) *loader {
	return &loader{
		Setup: setup, configs: config.NewFinder(setup.Host).Choose(setup.Config), queue: newWorklist(),
		units: map[unitKey]*unit{}, wanted: map[string]*download{}, notRestored: map[string]*registry.Problem{},
	}
}

type unitKey struct {
	path   string
	cached bool // named by a br: or ts: reference
}

// unit is one file on its way through the loader.
type unit struct {
	path       string
	kind       model.FileKind
	reference  *registry.Reference // if it lies in the module cache
	entries    []int               // the indexes at which it was asked for, the last first
	content    *content            // from reading until checking
	links      []link
	extensions []extensionUse

	// file is nil before parsing, after a failure, and while no other unit needs it.
	file      *model.File
	former    weak.Pointer[model.File] // for a user that turns up later
	kept      bool                     // the file stays to the end
	hasErrors bool
	// failure says, at the place that names the file, why there is none.
	failure func(at ast.Span, written string) diag.Diagnostic

	stage   stage
	cycle   []*unit // the units in a cycle with it, itself included, by path
	users   []*unit // one for each link that waits for it
	waiting int     // for how many targets and downloads
	needed  int     // its users that are not checked yet
}

// guard runs a step, and makes a panic in it the failure of that unit alone.
func (u *unit) guard(step func(*unit)) {
	defer func() {
		if cause := recover(); cause != nil {
			fault := messages.DescribePanic(cause)
			u.file = nil
			u.failure = func(at ast.Span, _ string) diag.Diagnostic { return messages.InternalFault.At(at, u.path, fault) }
		}
	}()
	step(u)
}

// program returns the program that starts at a checked unit.
func (l *loader) program(u *unit) *model.Program {
	file := u.file
	if u.failure != nil {
		failure := messages.AtStart(u.path, u.failure(ast.Span{}, u.path))
		file = &model.File{Kind: u.kind, Path: u.path, Config: config.Default(), Diagnostics: []diag.Diagnostic{failure}}
	}
	if file.Config != nil && file.Config.Bicep.Version != (config.Pin{}) {
		l.pinned.Store(true)
	}
	if len(u.entries) > 0 && l.pinned.Load() {
		// The file may be a module of another entry too, which these do not concern.
		if findings := lint.Entry(file); len(findings) > 0 {
			file = file.WithTargets(file.Targets)
			file.Diagnostics = Settled(file, slices.Concat(file.Diagnostics, findings))
		}
	}
	return model.NewProgram(file)
}
