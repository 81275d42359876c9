package model

import "github.com/bicepx/bicepx/ast"

// EachSource visits the names whose values may flow into x: its own, and those behind its variables and the variables
// of loops and lambdas. It does not look behind a name for which visit returns false.
func (f *File) EachSource(x ast.Expr, visit func(name ast.Expr, symbol *Symbol) bool) {
	seen := map[*Symbol]bool{}
	var walk func(ast.Node) bool
	walk = func(n ast.Node) bool {
		name, isExpr := n.(ast.Expr)
		if !isExpr || f.Named(name) == nil {
			return true
		}
		symbol := f.Named(name)
		if !visit(name, symbol) {
			return false
		}
		if !seen[symbol] {
			seen[symbol] = true
			for _, source := range f.sourcesOf(symbol) {
				ast.Inspect(source, walk)
			}
		}
		return true
	}
	ast.Inspect(x, walk)
}

func (f *File) sourcesOf(symbol *Symbol) (sources []ast.Expr) {
	switch {
	case symbol.Value() != nil:
		sources = append(sources, symbol.Value())
	case symbol.Kind == LoopItem:
		sources = append(sources, symbol.Decl.(*ast.For).Source)
	case symbol.Kind == LambdaParam:
		if call, isCall := f.Parent(f.Wrapped(symbol.Decl.(ast.Expr))).(*ast.Call); isCall {
			for _, arg := range call.Args {
				if _, isLambda := ast.Unwrap(arg).(*ast.Lambda); !isLambda {
					sources = append(sources, arg)
				}
			}
		}
	}
	return sources
}
