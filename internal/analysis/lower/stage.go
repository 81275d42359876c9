package lower

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// A stage rewrites one addition in terms of simpler ones. What it returns is checked, and goes on to the next stage and
// then to the lowerer, as if the user had written it. It returns nil for a file that lacks its addition.
type stage func(*facts.File) *staged

// staged is a new form of a whole file.
type staged struct {
	decls   []ast.Decl
	modules []module // the generated files that it calls
	// reword, unless it is nil, puts an error of the new form in the user's terms. at is the node of the user's file
	// that the faulty code stands for, and may be nil.
	reword func(d diag.Diagnostic, at ast.Node) diag.Diagnostic
}

// runStages returns the file that is left for the lowerer, or nil after an error. It adds to the generated modules.
func runStages(written *model.File, generated map[string]*model.File, analyze func(*model.File), stages ...stage) *model.File {
	file := written
	for _, run := range stages {
		result := run(facts.Of(file))
		if handBack(file); messages.HasError(written.Diagnostics) {
			return nil
		}
		if result == nil {
			continue
		}
		if len(result.modules) > 0 && analyzeAll(written, inUsersTerms(file, result.modules...), generated, analyze) == nil {
			return nil
		}
		file = unchecked(written, inUsersTerms(file, module{builder.NewFile(file.Path, file.Tree, result.decls...), nil})[0], generated)
		analyze(file)
		for _, d := range file.Diagnostics {
			if d.Severity != diag.Error {
				continue // the written file has had its warnings
			}
			at := file.Origin.Originals[d.End.Offset]
			if d = placed(file, d); result.reword != nil {
				d = result.reword(d, at)
			}
			written.Diagnostics = append(written.Diagnostics, d)
		}
		if file.Diagnostics = nil; messages.HasError(written.Diagnostics) {
			return nil
		}
	}
	return file
}

// handBack moves what has been reported in the result of a stage to the user's file.
func handBack(file *model.File) {
	if file.Origin != nil {
		for _, d := range file.Diagnostics {
			file.Origin.File.Diagnostics = append(file.Origin.File.Diagnostics, placed(file, d))
		}
		file.Diagnostics = nil
	}
}

// placed returns a diagnostic of a generated file at what its node stands for, and without fixes.
func placed(file *model.File, d diag.Diagnostic) diag.Diagnostic {
	_, at := file.Place(ast.Span{Start: int32(d.Start.Offset), End: int32(d.End.Offset)})
	return diag.Diagnostic{
		Start: diag.Position{Offset: int(at.Start)}, End: diag.Position{Offset: int(at.End)},
		Severity: d.Severity, Code: d.Code, Message: d.Message, Hint: d.Hint,
	}
}

// inUsersTerms returns drafts that were made from a file, which may be the result of a stage, as drafts of the user's.
func inUsersTerms(from *model.File, modules ...module) []module {
	if from.Origin == nil {
		return modules
	}
	revise := from.Origin.Draft.Reviser(from.Tree)
	return mapped(modules, func(m module) module {
		var source *ast.File
		if m.draft.Source != nil {
			source = from.Origin.Draft.Source
		}
		if m.original != nil {
			m.original = from.Origin.Originals.Of(m.original)
		}
		decls := mapped(m.draft.Decls, func(decl ast.Decl) ast.Decl { return revise(decl).(ast.Decl) })
		return module{builder.NewFile(m.draft.Path, source, decls...), m.original}
	})
}
