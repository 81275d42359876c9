// Package lower rewrites a file that has arms, update or @stable as plain Bicep.
//
// A declaration that uses an addition, or hangs from one that does, becomes a block of variants: one for each arm, and
// for each variant of that arm's parent or scope. At most one variant is selected, by a variable that holds its number.
// A variant takes one of three forms:
//
//   - a conditional declaration, where plain Bicep can say what it does;
//   - a variable that holds an id, for a resource that is only read;
//   - that variable and a generated module, for a write in another scope, an update, or a read that has to wait.
//
// The id and name of the selected variant are in one more variable, so that they stay known at the start and chains of
// names do not multiply. Every other read is spread over the variants. Everything else in the file is copied as it is.
//
// ARM evaluates much of a resource whose condition is false: see guard.go. It also resolves its dependsOn: see deps.go.
package lower

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Output is a file as plain Bicep. It is not formatted.
type Output struct {
	Source  string
	Modules []Module // each after those that it uses
}

// Module is a generated file.
type Module struct {
	Path   string // in the folder of the lowered file
	Source string
}

type lowerer struct {
	file *model.File
	tree *ast.File

	names
	references
	graph

	blocks    map[*model.Symbol]*block // nil for a symbol that stays as it is
	planned   []*block
	serials   int
	namesakes map[string]*namesakes // by resource type

	// detached is set while code is written that may not be live. It reads existing resources by id.
	detached          bool
	detachedVariables map[*model.Symbol]bool
	demand            map[*model.Symbol]string // for an existing resource that only arms read: whether any of them is live
	copied            []bool                   // for each comment, whether it has been written
	hoisted           []*block
	modules           []Module
	modulePaths       map[string]string // by source
	fileNames         map[string]bool   // of modules, in lower case
	refused           map[ast.Node]bool
}

// File adds the diagnostics that are particular to the additions to a checked and validated file. If it uses one and
// has no error, File returns it as plain Bicep; otherwise nil.
func File(file *model.File) *Output {
	warnOfExistenceTests(file)
	if !file.UsesAdditions {
		return nil
	}
	check(file)
	if messages.HasError(file.Diagnostics) {
		return nil
	}
	l := &lowerer{
		file:              file,
		tree:              file.Tree,
		blocks:            map[*model.Symbol]*block{},
		detachedVariables: map[*model.Symbol]bool{},
		copied:            make([]bool, len(file.Tree.Comments)),
		modulePaths:       map[string]string{},
		refused:           map[ast.Node]bool{},
	}
	var source string
	for _, step := range []func(){l.collectNames, l.collectUses, l.buildGraph, l.planAll, l.orderUpdates, l.planDemand, func() { source = l.write() }} {
		if step(); len(l.refused) > 0 {
			return nil
		}
	}
	return &Output{source, l.modules}
}

// refuse reports what cannot be lowered rightly, once for each place.
func (l *lowerer) refuse(message *messages.Message, at ast.Node, args ...string) {
	if !l.refused[at] {
		l.refused[at] = true
		l.file.Report(message, at, args...)
	}
}

// written is one top-level declaration as plain Bicep.
type written struct {
	text   string
	blocks []*block // those that follow the text
}

// write returns the whole file. Variables come last, since their readers decide whether they are detached, and each
// block's live variable later still, since it exists only if something reads it.
func (l *lowerer) write() string {
	decls := make([]written, len(l.tree.Decls))
	for _, variables := range []bool{false, true} {
		for i, decl := range l.tree.Decls {
			if _, isVariable := decl.(*ast.Var); isVariable == variables {
				decls[i] = l.writeDecl(decl)
			}
		}
	}
	notes := l.annotate()
	var out strings.Builder
	var end int32
	for i, decl := range l.tree.Decls {
		out.WriteString(l.tree.Source[end:decl.Span().Start])
		end = decl.Span().End
		out.WriteString(decls[i].text)
		for j, b := range decls[i].blocks {
			if j > 0 || decls[i].text != "" {
				out.WriteString("\n\n")
			}
			out.WriteString(b.text)
			out.WriteString(l.liveDeclaration(b))
		}
	}
	out.WriteString(l.tree.Source[end:])
	out.WriteString(notes)
	return out.String()
}

func (l *lowerer) writeDecl(decl ast.Decl) written {
	symbol := l.file.SymbolOf(decl)
	l.hoisted, l.detached = nil, l.detachedVariables[symbol]
	var text string
	switch {
	case l.blocks[symbol] != nil:
		l.writeBlock(l.blocks[symbol], decl.Span().Start)
	case symbol != nil && symbol.Kind == model.Variable && l.isLowered(l.aliased(symbol)):
		// Each use names the resource itself.
	default:
		text = l.text(decl)
	}
	return written{l.strayComments(decl.Span()) + text, l.hoisted}
}
