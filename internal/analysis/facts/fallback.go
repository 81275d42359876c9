package facts

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// AbsentReads returns the reads in an expression of plain Bicep, and in the variables that it inlines, of what may not be
// deployed or may be past the end of its loop. The conditions around a read count where ARM heeds them.
func (f *File) AbsentReads(x ast.Expr) []Use {
	search := absence{File: f, meaning: condition.NewTable(f.File), seen: map[*model.Symbol]bool{}}
	search.within(x, condition.True)
	return search.found
}

type absence struct {
	*File
	meaning *condition.Table
	seen    map[*model.Symbol]bool
	found   []Use
}

func (a *absence) within(x ast.Expr, known condition.Formula) {
	ast.Inspect(x, func(n ast.Node) bool {
		name, _ := n.(ast.Expr)
		symbol := a.SymbolOf(n)
		if name == nil || symbol == nil {
			return true
		}
		if use, isUse := a.UseAt(name); isUse {
			if a.mayBeAbsent(use, a.meaning.And(known, a.around(name))) {
				a.found = append(a.found, use)
			}
			return false
		}
		if symbol.Kind == model.Variable && a.IsInline(symbol) && !a.seen[symbol] {
			a.seen[symbol] = true
			a.within(symbol.Value(), a.meaning.And(known, a.around(name)))
		}
		return true
	})
}

func (a *absence) mayBeAbsent(use Use, known condition.Formula) bool {
	symbol := use.Symbols[0]
	if use.Unevaluated || use.Kind != ReadUse && use.Kind != ActionUse && use.Kind != WholeUse {
		return false
	}
	if use.Index != nil && known == condition.True && !a.fits(use.Index, symbol.Loop().Source) {
		return true
	}
	for ; symbol != nil && !use.Safe; symbol = symbol.Container() {
		if !a.meaning.Implies(known, a.meaning.Of(symbol.Block.Arms[0].Cond)) {
			return true
		}
	}
	return false
}

// around returns what is known to hold where a node is evaluated, by the conditions that are known at the start.
func (a *absence) around(node ast.Node) condition.Formula {
	known := condition.True
	assume := func(test ast.Expr, holds bool) {
		if formula := a.meaning.Of(test); !a.IsLate(test) {
			if !holds {
				formula = formula.Not()
			}
			known = a.meaning.And(known, formula)
		}
	}
	for child, parent := node, a.Parent(node); parent != nil; child, parent = parent, a.Parent(parent) {
		switch parent := parent.(type) {
		case *ast.Ternary:
			if child != parent.Cond {
				assume(parent.Cond, child == parent.Then)
			}
		case *ast.Binary:
			if child == parent.Y && (parent.Op == ast.And || parent.Op == ast.Or) {
				assume(parent.X, parent.Op == ast.And)
			}
		case *ast.If:
			assume(parent.Arms[0].Cond, true)
		}
	}
	return known
}
