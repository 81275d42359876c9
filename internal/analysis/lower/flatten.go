package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// flattener makes one loop of a declaration's loop of loops. That runs over a list with the indexes of each item, as
// [i, j], and symbol[i][j] is the item at the place of those indexes in the list. Indexes that no item has are at no
// place, so they fail the deployment and never pick another item.
type flattener struct {
	*rewriter
	lists   map[*model.Symbol]string
	indexes map[ast.Node]ast.Expr // of the loops whose variables are being replaced
}

func flattenLoops(file *facts.File) *staged {
	r := rewriterOf(file, model.LoopOfLoops)
	if r == nil {
		return nil
	}
	f := &flattener{rewriter: r}
	f.change = func(node ast.Node) (ast.Node, bool) {
		switch n := node.(type) {
		case *ast.For:
			if owner := file.SymbolOf(file.Parent(n)); isLoopOfLoops(owner) && owner.Block.Loop == n {
				return f.declaration(owner), true
			}
		case *ast.Index:
			if name, last := file.Picked(n, ast.Unwrap); isLoopOfLoops(file.SymbolOf(name)) {
				return f.pick(name, last), true
			}
		case *ast.Ident:
			if local := file.Named(n); local != nil && f.indexes[local.Decl] != nil {
				return f.variable(local), true
			}
		}
		return nil, false
	}
	return f.all()
}

func isLoopOfLoops(symbol *model.Symbol) bool {
	return symbol != nil && symbol.Block != nil && len(symbol.Block.Inner) > 0
}

func (f *flattener) declaration(symbol *model.Symbol) ast.Expr {
	if len(symbol.Block.Twins) > 1 {
		f.refuse(messages.TwinsInLoopOfLoops, symbol.Block.Inner[0], symbol.Name)
	}
	source, at, loops := f.list(symbol), f.local("indexes"), symbol.Block.Loops()
	if symbol.Block.Container == nil {
		f.before = append(f.before, &ast.Var{Name: source.(*ast.Ident), Value: f.listValue(symbol)})
	}
	f.indexes = map[ast.Node]ast.Expr{}
	for i, loop := range loops {
		f.indexes[loop] = builder.Expr("_0[_1]", at, builder.Int(i))
	}
	defer func() { f.indexes = nil }()
	return &ast.For{Item: at, Source: source, Body: f.rewrite(loops[len(loops)-1].Body)}
}

// list returns the indexes of all items. Those of a nested resource are in no variable, as its arm may be dead.
func (f *flattener) list(symbol *model.Symbol) ast.Expr {
	if symbol.Block.Container != nil {
		return f.listValue(symbol)
	}
	return builder.Name(remember(&f.lists, symbol, func() string { return f.Fresh(symbol.Name + "_indexes") }))
}

func (f *flattener) listValue(symbol *model.Symbol) ast.Expr {
	loops := symbol.Block.Loops()
	indexes := make([]ast.Expr, len(loops))
	for i := range loops {
		indexes[i] = builder.Name(f.Fresh("n"))
	}
	value := builder.Array(indexes...)
	for i, loop := range slices.Backward(loops) {
		positions := builder.Expr("sys.range(0, sys.length(_0))", f.sourceAt(loops, indexes[:i]))
		if value = (&ast.For{Item: indexes[i].(*ast.Ident), Source: positions, Body: value}); loop != loops[len(loops)-1] {
			value = builder.Sys("flatten", value)
		}
	}
	return value
}

// sourceAt returns what one of some loops runs over, given the indexes of those around it.
func (f *flattener) sourceAt(loops []*ast.For, indexes []ast.Expr) ast.Expr {
	outer := f.indexes
	defer func() { f.indexes = outer }()
	f.indexes = map[ast.Node]ast.Expr{}
	for i, index := range indexes {
		f.indexes[loops[i]] = index
	}
	return f.rewrite(loops[len(indexes)].Source)
}

func (f *flattener) variable(local *model.Symbol) ast.Expr {
	if local.Kind == model.LoopIndex {
		return f.indexes[local.Decl]
	}
	return &ast.Index{X: f.rewrite(local.Decl.(*ast.For).Source), Key: f.indexes[local.Decl]}
}

// pick returns the item that ends with an index. Without one it is in a dependsOn, which then waits for all items.
func (f *flattener) pick(name ast.Expr, last *ast.Index) ast.Expr {
	if last == nil {
		return name
	}
	var written []*ast.Index
	for index, ok := last, true; ok; index, ok = ast.Unwrap(index.X).(*ast.Index) {
		written = slices.Insert(written, 0, index)
	}
	symbol, safe := f.file.SymbolOf(name), false
	var keys []ast.Expr
	for _, index := range written {
		key := f.rewrite(index.Key)
		if safe = safe || index.Safe; index.FromEnd {
			key = builder.Expr("sys.length(_0) - _1", f.sourceAt(symbol.Block.Loops(), keys), key)
		}
		keys = append(keys, key)
	}
	return &ast.Index{X: name, Key: builder.Sys("indexOf", f.list(symbol), builder.Array(keys...)), Safe: safe}
}
