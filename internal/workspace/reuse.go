package workspace

import (
	"maps"
	"reflect"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// checked is a frozen file, and what it was made from that it does not hold itself.
type checked struct {
	file    *model.File
	content *content
	azure   *catalog.Catalog
	loading []diag.Diagnostic // those that it had before it was checked
}

// checkOrReuse returns the frozen form of a loaded file: the last one if nothing that it rests on has changed, and
// else the file itself, after finish, which reports whether its result is worth keeping.
func (l *loader) checkOrReuse(u *unit, file *model.File, finish func(host.Host) bool) *model.File {
	r := l.record(u.path)
	if r == nil {
		finish(l.Host)
		return file
	}
	next := checked{file, u.content, l.azure, slices.Clone(file.Diagnostics)}
	if last := r.checked.Load(); last != nil && last.value.holdsFor(next) && l.unchanged(last.inputs) {
		if maps.Equal(last.value.file.Targets, file.Targets) {
			return last.value.file
		}
		next.file = last.value.file.WithTargets(file.Targets)
		r.checked.Store(&memo[checked]{next, last.inputs})
		return next.file
	}
	recorder := &recorder{Host: l.Host, loader: l}
	if finish(recorder) {
		r.checked.Store(&memo[checked]{next, recorder.inputs})
	}
	return file
}

// holdsFor reports whether checking next would give the same result, if the host gave the same answers. An import or
// extends copies declarations, and an arm the name of its resource, so they need the very same ones. The others need
// only the same interface.
func (c checked) holdsFor(next checked) bool {
	was, now := c.file, next.file
	if c.content != next.content || c.azure != next.azure || was.Reference != now.Reference || !slices.Equal(c.loading, next.loading) ||
		!maps.Equal(was.Extensions, now.Extensions) || !slices.Equal(was.ImplicitExtensions, now.ImplicitExtensions) ||
		len(was.Targets) != len(now.Targets) || !reflect.DeepEqual(was.Config, now.Config) {
		return false
	}
	alike := map[[2]*model.File]bool{} // many declarations may name one file
	for decl, target := range now.Targets {
		switch before := was.Targets[decl]; decl.(type) {
		case *ast.Import:
			if before.Original() != target.Original() {
				return false
			}
		case *ast.Extends, *ast.Arm:
			if before != target {
				return false
			}
		default:
			pair := [2]*model.File{before, target}
			if before != target && !alike[pair] && (before == nil || was.RestsOnBodies || lint.ReadsModuleBodies(was) || !before.LooksLike(target)) {
				return false
			}
			alike[pair] = true
		}
	}
	return true
}
