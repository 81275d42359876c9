// Package guards takes back the warning that a read may fail, wherever the conditions around it prove that it cannot.
package guards

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/explore"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// File drops those warnings from a checked file. It does no work for a file that has none.
func File(file *model.File) {
	warned := func(d diag.Diagnostic) bool { return d.Code == messages.MayBeAbsent.Code }
	if !slices.ContainsFunc(file.Diagnostics, warned) || messages.HasError(file.Diagnostics) {
		return
	}
	reads := map[int]ast.Expr{} // by where their key starts
	for _, decl := range file.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Select:
				reads[int(n.Name.Span().Start)] = n
			case *ast.Index:
				reads[int(n.Key.Span().Start)] = n
			}
			return true
		})
	}
	r := &reasoner{file: file, facts: facts.Of(file), prover: explore.NewProver()}
	r.top = r.newScope(nil, nil)
	file.Diagnostics = slices.DeleteFunc(file.Diagnostics, func(d diag.Diagnostic) bool {
		read := reads[d.Start.Offset]
		return warned(d) && read != nil && r.cannotFail(read)
	})
}

type reasoner struct {
	file   *model.File
	facts  *facts.File
	prover *explore.Prover
	top    *scope

	spellings []string
}

func and(a, b *armexpr.Expr) *armexpr.Expr { return armexpr.Heap.Call("and", a, b) }
func or(a, b *armexpr.Expr) *armexpr.Expr  { return armexpr.Heap.Call("or", a, b) }
func not(a *armexpr.Expr) *armexpr.Expr    { return armexpr.Heap.Call("not", a) }

func isNull(a *armexpr.Expr) *armexpr.Expr { return armexpr.Heap.Call("equals", a, armexpr.NullValue) }

func (r *reasoner) cannotFail(read ast.Expr) bool {
	base := model.BaseOf(read)
	if ref := r.facts.RefOf(base); len(ref.Symbols) > 0 {
		return r.prover.Impossible(and(r.reach(read, true), not(r.deployed(ref))))
	}
	if !types.IsNullable(r.file.TypeOf(base)) {
		return false
	}
	return r.prover.Impossible(and(r.reach(read, false), isNull(r.top.Value(base))))
}

// deployed returns a condition under which a resource or module is sure to be there.
func (r *reasoner) deployed(ref facts.Ref) *armexpr.Expr {
	some := armexpr.False
	for _, symbol := range ref.Symbols {
		in := r.top
		if loop := symbol.Loop(); loop != nil && ref.Index != nil && !ref.Index.FromEnd {
			in = r.newScope(loop, r.top.Value(ref.Index.Key))
		} else if loop != nil {
			continue
		}
		live := armexpr.False
		for _, arm := range symbol.Block.Arms {
			live = or(live, in.selected(arm))
		}
		if !r.mayBeMissing(symbol) {
			some = or(some, live)
		}
	}
	return some
}

// mayBeMissing reports what its own conditions do not tell of: it may not be found, or it follows a declaration with arms.
func (r *reasoner) mayBeMissing(symbol *model.Symbol) bool {
	if symbol.Decorator("nullIfNotFound") != nil {
		return true
	}
	for _, arm := range symbol.Block.Arms {
		for above := r.facts.Above(arm); above != nil; above = r.facts.Above(above.Block.Arms[0]) {
			if above.HasAdditions() && above.Block.MayBeAbsent() && above != symbol.Container() {
				return true
			}
		}
	}
	return symbol.Container() != nil && r.mayBeMissing(symbol.Container())
}

// reach returns a condition that holds whenever a node is evaluated. early is for a read of a resource, which only
// a condition that is known at the start holds back.
func (r *reasoner) reach(node ast.Node, early bool) *armexpr.Expr {
	all := armexpr.True
	require := func(guard ast.Expr, holds bool) {
		if early && !r.facts.KnownAtStart(guard) {
			return
		}
		if test := r.top.Value(guard); holds {
			all = and(test, all)
		} else {
			all = and(not(test), all)
		}
	}
	for child, parent := node, r.file.Parent(node); parent != nil; child, parent = parent, r.file.Parent(parent) {
		switch parent := parent.(type) {
		case *ast.Ternary:
			if child != parent.Cond {
				require(parent.Cond, child == parent.Then)
			}
		case *ast.Binary:
			if child == parent.Y && (parent.Op == ast.And || parent.Op == ast.Or) {
				require(parent.X, parent.Op == ast.And)
			} else if child == parent.Y && parent.Op == ast.Coalesce && !early {
				all = and(isNull(r.top.Value(parent.X)), all)
			}
		case *ast.Var:
			return and(r.used(r.file.SymbolOf(parent), early), all)
		case *ast.Resource, *ast.Module:
			return and(r.written(node), all)
		}
	}
	return all
}

// written returns when the part of a resource or module that holds a node is evaluated.
func (r *reasoner) written(node ast.Node) *armexpr.Expr {
	at := r.facts.Locate(node)
	// What makes up the id is copied to wherever the declaration is named.
	if at.Arm == nil || at.Part == "" || at.Part == "name" || at.Part == "id" || at.InPlace() {
		return armexpr.True
	}
	return r.top.selected(at.Arm)
}

// used returns when a variable is evaluated: always, unless it is copied to its uses.
func (r *reasoner) used(variable *model.Symbol, early bool) *armexpr.Expr {
	if !r.facts.IsInline(variable) || len(variable.Uses) == 0 || variable.Loop() != nil {
		return armexpr.True
	}
	name := "used " + variable.Name
	if early {
		name += " early"
	}
	return r.variable(name, func() *armexpr.Expr {
		some := armexpr.False
		for _, use := range variable.Uses {
			some = or(some, r.reach(use, early))
		}
		return some
	})
}
