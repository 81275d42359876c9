package workspace

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/parser"
)

// unitAt returns the unit of a path.
func (l *loader) unitAt(path string, reference *registry.Reference) *unit {
	key := unitKey{path, reference != nil && reference.Kind != registry.Mock}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if u := l.units[key]; u != nil {
		return u
	}
	u := &unit{path: path, kind: kindOf(path)}
	l.units[key] = u
	if !key.cached {
		return u
	}
	if u.reference = reference; reference.Kind == registry.Spec {
		u.kind = model.TemplateSpecFile
	}
	return u
}

func kindOf(path string) model.FileKind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".bicepparam":
		return model.ParamsFile
	case ".json", ".jsonc", ".arm":
		return model.TemplateFile
	}
	return model.BicepFile
}

// content is what a file holds: the tree of a Bicep file, or the text of an ARM template.
type content struct {
	text        string
	unreadable  error
	tree        *ast.File
	diagnostics []diag.Diagnostic
}

func readContent(h host.Host, path string) *content {
	c := &content{}
	c.text, c.unreadable = source.ReadText(h, path)
	if c.unreadable == nil && c.isText() && kindOf(path) != model.TemplateFile {
		c.tree, c.diagnostics = parser.Parse(path, c.text)
	}
	return c
}

func (c *content) isText() bool { return !strings.Contains(c.text[:min(len(c.text), 2)], "\x00") }

// read gives a unit its content, or else its failure.
func (l *loader) read(u *unit) bool {
	if problem := l.notRestored[u.path]; problem != nil && u.reference != nil {
		u.failure = func(at ast.Span, _ string) diag.Diagnostic { return problem.At(at) }
		return false
	}
	if r := l.record(u.path); r != nil {
		u.content = remember(l, &r.content, func(h host.Host) *content { return readContent(h, u.path) })
	} else {
		u.content = readContent(l.Host, u.path)
	}
	switch err := u.content.unreadable; {
	case u.reference != nil && errors.Is(err, fs.ErrNotExist):
		u.failure = func(at ast.Span, _ string) diag.Diagnostic { return messages.NotRestored.At(at, u.reference.String()) }
	case err != nil:
		u.failure = func(at ast.Span, written string) diag.Diagnostic { return messages.Unreadable(written, err, at) }
	case !u.content.isText():
		u.failure = func(at ast.Span, written string) diag.Diagnostic { return messages.NotText.At(at, written) }
	}
	return u.failure == nil
}

func (l *loader) parse(u *unit) {
	defer l.noteUses(u)
	if u.reference != nil && l.ready == nil || !l.read(u) || u.content.tree == nil {
		return
	}
	file := &model.File{
		Kind: u.kind, Path: u.path, Tree: u.content.tree, Diagnostics: slices.Clone(u.content.diagnostics), Config: l.configs.For(u.path),
	}
	for decl, path := range model.Links(file.Tree.Decls...) {
		written, isLiteral := ast.Literal(path)
		if _, isString := path.(*ast.String); !isString {
			file.Report(missingPath(decl), path)
		} else if !isLiteral {
			file.Report(messages.PathInterpolated, path)
		} else if target := l.resolve(file, path, written); target != nil {
			u.links = append(u.links, link{decl, path.Span(), written, target})
		}
	}
	u.extensions = l.locateExtensions(file, u)
	u.file = file
}

// resolve returns the unit that a path or reference names, or reports why there is none.
func (l *loader) resolve(file *model.File, at ast.Node, written string) *unit {
	if registry.IsReference(written) {
		reference, problem := registry.Parse(written, file.Config)
		if problem != nil {
			file.Diagnostics = append(file.Diagnostics, problem.At(at.Span()))
			return nil
		}
		target := l.unitAt(reference.File(), &reference)
		l.want(registry.Request{Reference: reference, Config: file.Config}, target)
		return target
	}
	if problem, bad := messages.CheckPath(written, at.Span()); bad {
		file.Diagnostics = append(file.Diagnostics, problem)
		return nil
	}
	path := filepath.Join(filepath.Dir(file.Path), written)
	if l.circles(path) {
		file.Report(messages.LinkCycle, at, written)
		return nil
	}
	return l.unitAt(path, nil)
}

// circles reports whether a path enters one folder twice under one name, as it can only through a symbolic link.
// Files are known by their paths, so following such paths would find new files without end.
func (l *loader) circles(path string) bool {
	const separator = string(filepath.Separator)
	names := strings.Split(path, separator)
	for i, name := range names {
		for j := 1; j < i; j++ {
			if names[j] == name && l.Host.SameFolder(strings.Join(names[:j+1], separator), strings.Join(names[:i+1], separator)) {
				return true
			}
		}
	}
	return false
}

// missingPath returns the message for a declaration that should name a file and does not.
func missingPath(decl ast.Node) *messages.Message {
	switch decl.(type) {
	case *ast.Module, *ast.Arm:
		return messages.ModulePathMissing
	case *ast.Using:
		return messages.UsingPathMissing
	case *ast.Extends:
		return messages.ExtendsNeedsParams
	}
	return messages.ImportPathMissing
}
