package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/lower"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/parser"
)

// lower checks a file's additions and, if it has any, gives it its plain form. A mistake in that form is the
// compiler's own, and is reported as such.
func (p phases) lower(file *model.File) {
	output := lower.File(file)
	if output == nil {
		return
	}
	targets := map[string]*model.File{}
	for decl, target := range file.Targets {
		targets[targetKey(file, decl)] = target
	}
	var plain *model.File
	for _, module := range append(output.Modules, lower.Module{Path: filepath.Base(file.Path), Source: output.Source}) {
		plain = &model.File{Kind: model.BicepFile, Path: filepath.Join(filepath.Dir(file.Path), module.Path), Config: file.Config}
		p.analyzePlain(plain, module.Source, file, targets)
		if fault := faultIn(plain); fault != "" {
			file.Diagnostics = append(file.Diagnostics, messages.InternalFault.At(ast.Span{}, file.Path, fault))
			return
		}
		plain.Diagnostics, targets[plain.Path] = nil, plain
	}
	file.Lowered = plain
}

// targetKey returns what tells apart the files that declarations name, or "" for one that names none.
func targetKey(file *model.File, decl ast.Decl) string {
	written, isLiteral := ast.Literal(model.PathOf(decl))
	if !isLiteral {
		return ""
	}
	return filepath.Join(filepath.Dir(file.Path), written)
}

// analyzePlain parses and checks lowered text, with the targets and extensions of the file that it came from.
func (p phases) analyzePlain(plain *model.File, text string, origin *model.File, targets map[string]*model.File) {
	if plain.Tree, plain.Diagnostics = parser.Parse(plain.Path, text); len(plain.Diagnostics) > 0 {
		return
	}
	plain.Targets = map[ast.Decl]*model.File{}
	for _, decl := range plain.Tree.Decls {
		if target := targets[targetKey(plain, decl)]; target != nil {
			plain.Targets[decl] = target
		}
	}
	plain.ImplicitExtensions, plain.Extensions = origin.ImplicitExtensions, map[*ast.Extension]*types.Extension{}
	written := extensionsOf(origin.Tree)
	for i, decl := range extensionsOf(plain.Tree) {
		if extension := origin.Extensions[written[i]]; extension != nil {
			plain.Extensions[decl] = extension
		}
	}
	p.analyze(plain)
}

func extensionsOf(tree *ast.File) (found []*ast.Extension) {
	for _, decl := range tree.Decls {
		if extension, ok := decl.(*ast.Extension); ok {
			found = append(found, extension)
		}
	}
	return found
}

// faultIn says what is wrong with lowered text, if anything is.
func faultIn(plain *model.File) string {
	at := slices.IndexFunc(plain.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
	if at < 0 {
		if plain.UsesAdditions {
			return "its plain form still has an addition"
		}
		return ""
	}
	const longest = 200
	d := plain.Diagnostics[at]
	line, _, _ := strings.Cut(plain.Tree.Source[plain.Tree.Lines[plain.Tree.Line(int32(d.Start.Offset))-1]:], "\n")
	return fmt.Sprintf("its plain form has the error %s (%s) at %q", d.Code, d.Message, strings.TrimSpace(line[:min(len(line), longest)]))
}
