// Package lower rewrites a file that uses an addition as a tree of plain Bicep.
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
// Before that, stages (stage.go) rewrite the additions that simpler ones can express.
//
// All blocks are planned first (plan.go, select.go, form.go) and then written (declare.go, module.go). Each piece of the
// user's code passes through copy (reads.go). Nothing here may depend on layout, comments or idle parentheses.
//
// ARM evaluates much of a resource whose condition is false: see guard.go. It also resolves its dependsOn: see deps.go.
package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

type lowerer struct {
	file    *facts.File
	meaning *condition.Table

	names
	references
	graph

	blocks    map[*model.Symbol]*block   // nil for a symbol that stays as it is
	late      map[*model.Symbol]*variant // late.go
	serials   int
	namesakes map[string]*namesakes // by resource type

	// detached is set while code is written that may not be live. It reads existing resources by id.
	detached          bool
	detachedVariables map[*model.Symbol]bool
	demand            map[*model.Symbol]ast.Expr // for an existing resource that only arms read: whether any of them is live
	variableNeeds     map[*model.Symbol]ast.Expr // for a variable with the id of what may be absent: whether a live reader needs it
	hoisted           []*block
	modules           []module          // each after those that it uses
	moduleNames       map[string]string // by the key of their declarations
	fileNames         map[string]bool   // of modules, in lower case
	refused           map[ast.Node]bool
}

// File adds the diagnostics that are particular to the additions to a checked and validated file. If it uses one and
// has no error, it gets its Lowered form, for which analyze runs the phases that emitting depends on.
func File(checked *model.File, analyze func(*model.File)) {
	file := facts.Of(checked)
	if warnOfExistenceTests(file); !file.UsesAdditions {
		return
	}
	if check(file, condition.NewTable(checked)); messages.HasError(file.Diagnostics) {
		return
	}
	generated := map[string]*model.File{} // by their names
	simpler := runStages(checked, generated, analyze, liftLoneModes, flattenLoops, spellScopes, splitChoices, dropOwnScopes, separateModuleArms, mapLoops, spreadCalls)
	if simpler == nil {
		return
	}
	defer handBack(simpler)
	l := &lowerer{file: facts.Of(simpler), meaning: condition.NewTable(simpler), detachedVariables: map[*model.Symbol]bool{}, refused: map[ast.Node]bool{}}
	var decls []ast.Decl
	for _, step := range []func(){l.collectNames, l.collectUses, l.buildGraph, l.planLateReads, l.planAll, l.planUpdates, l.planDemand, l.planCalls, l.planLateModules, l.planAbsent, func() { decls = withWholeNames(l.shareModules(l.write())) }} {
		if step(); len(l.refused) > 0 {
			return
		}
	}
	file.Lowered = analyzeAll(checked, inUsersTerms(simpler, append(l.modules, module{builder.NewFile(file.Path, simpler.Tree, decls...), nil})...), generated, analyze)
}

// refuse reports what cannot be lowered rightly, once for each place.
func (l *lowerer) refuse(message *messages.Message, at ast.Node, args ...string) {
	if !l.refused[at] {
		l.refused[at] = true
		l.file.Report(message, at, args...)
	}
}

// write returns the whole file. Variables come last, since their readers decide whether they are detached, and each
// block's live variable later still, since it exists only if something reads it.
func (l *lowerer) write() (all []ast.Decl) {
	written := l.file.Tree.Decls
	copies, blocks := make([][]ast.Decl, len(written)), make([][]*block, len(written))
	for _, variables := range []bool{false, true} {
		for i, decl := range written {
			if _, isVariable := decl.(*ast.Var); isVariable != variables {
				continue
			}
			symbol := l.file.SymbolOf(decl)
			l.hoisted, l.detached = nil, l.detachedVariables[symbol]
			if b := l.blocks[symbol]; b != nil {
				l.writeBlock(b)
			} else if !l.isLowered(l.file.RefOf(symbol.Value())) { // each use of an alias names the resource itself
				copies[i] = []ast.Decl{builder.Rewrite(decl, l.replace)}
			}
			blocks[i] = append(l.hoisted, l.writeLateReads(decl)...)
		}
	}
	notes := l.annotate()
	for i := range written {
		all = append(all, copies[i]...)
		for _, b := range blocks[i] {
			for _, decl := range builder.Apart(append(b.decls, l.liveDeclaration(b))...) {
				if builder.CommentIn(decl) == nil {
					decl = builder.From(b.symbol.Decl, decl)
				}
				all = append(all, decl)
			}
		}
	}
	return slices.Concat(all, builder.Apart(notes...))
}
