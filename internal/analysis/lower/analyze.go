package lower

import (
	"fmt"
	"path/filepath"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// module is a generated file, and the declaration that it is for, if it is not the whole plain form.
type module struct {
	draft    *builder.File
	original ast.Node
}

// analyzeAll has generated files checked like any other, and returns the last. A mistake in one is the compiler's own.
// It is reported as such, at what the faulty code stands for, and the result is nil.
func analyzeAll(written *model.File, modules []module, generated map[string]*model.File, analyze func(*model.File)) (plain *model.File) {
	for _, m := range modules {
		plain = unchecked(written, m, generated)
		if m.original != nil {
			if use := strandedName(written, plain); use != nil {
				written.Report(messages.PredicateInModule, use, written.SymbolOf(use).Name)
				return nil
			}
		}
		analyze(plain)
		if at, fault := faultIn(plain); fault != "" {
			written.Diagnostics = append(written.Diagnostics, messages.InternalFault.At(at, written.Path, fault))
			return nil
		}
		plain.Diagnostics, generated[filepath.Base(plain.Path)] = nil, plain
	}
	return plain
}

// unchecked returns a generated file with its targets and extensions.
func unchecked(written *model.File, m module, generated map[string]*model.File) *model.File {
	tree, originals := m.draft.Tree(m.original)
	plain := &model.File{
		Kind: model.BicepFile, Path: tree.Path, Config: written.Config, Tree: tree,
		Origin:  &model.Origin{File: written, Draft: m.draft, Originals: originals},
		Targets: map[ast.Node]*model.File{}, Extensions: map[*ast.Extension]*types.Extension{}, ImplicitExtensions: written.ImplicitExtensions,
	}
	for link, path := range model.Links(tree.Decls...) {
		name, _ := ast.Literal(path)
		if generated[name] != nil {
			plain.Targets[link] = generated[name]
		} else if target := written.Targets[written.Parent(originals.Of(path))]; target != nil {
			plain.Targets[link] = target
		}
	}
	for _, decl := range tree.Decls {
		if extension, ok := originals.Of(decl).(*ast.Extension); ok && written.Extensions[extension] != nil {
			plain.Extensions[decl.(*ast.Extension)] = written.Extensions[extension]
		}
	}
	return plain
}

func faultIn(plain *model.File) (at ast.Span, fault string) {
	for _, d := range plain.Diagnostics {
		if d.Severity == diag.Error {
			_, at = plain.Place(ast.Span{Start: int32(d.Start.Offset), End: int32(d.End.Offset)})
			return at, fmt.Sprintf("the plain form of this has the error %s (%s)", d.Code, d.Message)
		}
	}
	for _, addition := range plain.Additions {
		if addition != model.MixedResources { // as the arms of one resource are; it compiles as it is
			fault = "its plain form still has an addition"
		}
	}
	return ast.Span{}, fault
}
