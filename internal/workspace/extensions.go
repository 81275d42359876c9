package workspace

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/registry/extensions"
)

// extensionUse is an extension that a file declares, or that its configuration implies.
type extensionUse struct {
	extensions.Location
	decl *ast.Extension // nil for an implicit one
	name string         // of an implicit one
	at   ast.Span
}

// archive is what the package of an extension holds.
type archive struct {
	extension  *types.Extension
	unreadable error
	malformed  error
}

func (l *loader) readArchive(path string) *archive {
	read := func(h host.Host) *archive {
		data, err := source.Read(h, path)
		if err != nil {
			return &archive{unreadable: err}
		}
		extension, err := extensions.Read(data)
		return &archive{extension: extension, malformed: err}
	}
	if r := l.record(path); r != nil {
		return remember(l, &r.archive, read)
	}
	return read(l.Host)
}

// locateExtensions returns the extensions of a parsed file, other than az and sys, and reports those that lead nowhere.
func (l *loader) locateExtensions(file *model.File, u *unit) (uses []extensionUse) {
	add := func(use extensionUse, problems []diag.Diagnostic) {
		file.Diagnostics = append(file.Diagnostics, problems...)
		if use.Reference != nil {
			l.want(registry.Request{Reference: *use.Reference, Extension: true, Config: file.Config}, u)
		}
		if use.Location != (extensions.Location{}) {
			uses = append(uses, use)
		}
	}
	var declared []string
	for _, decl := range file.Tree.Decls {
		decl, ok := decl.(*ast.Extension)
		if !ok {
			continue
		}
		use := extensionUse{decl: decl, at: decl.Spec.Span()}
		var problems []diag.Diagnostic
		switch spec := decl.Spec.(type) {
		case *ast.Ident:
			declared = append(declared, spec.Name)
			use.Location, problems = extensions.Named(spec.Name, file.Config, use.at)
		case *ast.String:
			if written, isLiteral := ast.Literal(spec); isLiteral {
				use.Location, problems = extensions.Written(written, file.Path, file.Config, use.at)
			} else {
				file.Report(messages.ExtensionInterpolated, spec)
			}
		}
		add(use, problems)
	}
	for _, name := range file.Config.ImplicitExtensions {
		if _, configured := file.Config.Extensions[name]; !configured && name != "sys" {
			file.Diagnostics = append(file.Diagnostics, messages.ImplicitNotConfigured.At(ast.Span{}, name))
		} else if !slices.Contains(declared, name) {
			declared = append(declared, name)
			location, problems := extensions.Named(name, file.Config, ast.Span{})
			add(extensionUse{Location: location, name: name}, problems)
		}
	}
	return uses
}

func (l *loader) attachExtensions(file *model.File, uses []extensionUse) {
	if len(uses) > 0 {
		file.Extensions = make(map[*ast.Extension]*types.Extension, len(uses))
	}
	var attached []*types.Extension
	for _, use := range uses {
		extension := use.BuiltIn
		if extension == nil {
			extension = l.readExtension(file, use)
		}
		switch {
		case extension == nil:
		case use.decl != nil:
			file.Extensions[use.decl] = extension
		case !slices.Contains(attached, extension):
			file.ImplicitExtensions = append(file.ImplicitExtensions, model.ImplicitExtension{Name: use.name, Types: extension})
		}
		attached = append(attached, extension)
	}
}

// readExtension returns nil if it has reported why there is none.
func (l *loader) readExtension(file *model.File, use extensionUse) *types.Extension {
	if failure := l.notRestored[use.Path]; failure != nil {
		file.Diagnostics = append(file.Diagnostics, failure.At(use.at))
		return nil
	}
	read, _ := l.archives.LoadOrStore(use.Path, sync.OnceValue(func() *archive { return l.readArchive(use.Path) }))
	archive := read.(func() *archive)()
	switch {
	case use.Reference != nil && errors.Is(archive.unreadable, fs.ErrNotExist):
		file.Diagnostics = append(file.Diagnostics, messages.NotRestored.At(use.at, use.Reference.String()))
	case archive.unreadable != nil:
		file.Diagnostics = append(file.Diagnostics, messages.Unreadable(use.Written, archive.unreadable, use.at))
	case archive.malformed != nil:
		file.Diagnostics = append(file.Diagnostics, messages.BadExtensionPackage.At(use.at, use.Written, archive.malformed.Error()))
	default:
		return archive.extension
	}
	return nil
}
