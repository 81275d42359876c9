package workspace

import (
	"path/filepath"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// link is a declaration or an arm that names a file.
type link struct {
	decl    ast.Node
	at      ast.Span // of the path
	written string
	target  *unit
}

// attachTargets gives a file those that its links lead to, and reports the problem of each that has one.
func (u *unit) attachTargets() {
	file := u.file
	file.Targets = make(map[ast.Node]*model.File, len(u.links))
	for _, link := range u.links {
		if problem, bad := link.problem(u); bad {
			file.Diagnostics = append(file.Diagnostics, problem)
			continue
		}
		file.Targets[link.decl] = link.target.file
		if link.target.hasErrors {
			file.Diagnostics = append(file.Diagnostics, messages.TargetHasErrors.At(link.at, link.written))
		}
	}
}

// problem says why a link leads to a cycle, to no file, or to the wrong kind. Only a target in a cycle may be unfinished.
func (l link) problem(from *unit) (diag.Diagnostic, bool) {
	_, extends := l.decl.(*ast.Extends)
	_, uses := l.decl.(*ast.Using)
	toParams := l.target.kind == model.ParamsFile
	switch {
	case len(l.target.cycle) > 1 && l.target != from:
		return messages.FilesInCycle.At(l.at, describeCycle(l.target.cycle, filepath.Dir(from.path))), true
	case l.target.cycle != nil && toParams:
		return messages.ParamsUseItself.At(l.at, l.written), true
	case l.target.cycle != nil:
		return messages.FileUsesItself.At(l.at, l.written), true
	case l.target.failure != nil:
		return l.target.failure(l.at, l.written), true
	case extends == toParams:
		return diag.Diagnostic{}, false
	case extends:
		return messages.ExtendsNeedsParams.At(l.at), true
	case uses:
		return messages.UsingNeedsTemplate.At(l.at), true
	}
	return messages.TargetIsParams.At(l.at), true
}
