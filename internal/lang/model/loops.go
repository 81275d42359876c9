package model

import "github.com/bicepx/bicepx/ast"

// ItemOf returns the filter of a loop of values, or nil, and the value of each item.
func ItemOf(loop *ast.For) (filter, value ast.Expr) {
	if choice, ok := loop.Body.(*ast.If); ok && len(choice.Arms) == 1 {
		return choice.Arms[0].Cond, choice.Arms[0].Body
	}
	return nil, loop.Body
}

// IsMapped reports whether a node is a loop that becomes a call of map, so that its variables are those of a lambda.
func (f *File) IsMapped(loop ast.Node) bool { return f.Additions[loop] == LoopAsValue }

// MappedLocal returns a variable of a loop around x that IsMapped, if x names one.
func (f *File) MappedLocal(x ast.Expr) *Symbol {
	if len(f.Additions) == 0 {
		return nil
	}
	return f.FreeLocal(x, func(local *Symbol) bool { return f.IsMapped(local.Decl) })
}

// Loops returns the loops of a resource or module, outermost first.
func (b *Block) Loops() []*ast.For {
	if b.Loop == nil {
		return nil
	}
	return append([]*ast.For{b.Loop}, b.Inner...)
}

// Depth returns how many indexes pick one item.
func (b *Block) Depth() int {
	if b.Loop == nil {
		return 0
	}
	return 1 + len(b.Inner)
}

// Picked splits x into what an index is applied to and that index, which may be nil. It sees each part through follow.
// A loop of loops takes an index for each: then the last is returned, and none if there are too few.
func (f *File) Picked(x ast.Expr, follow func(ast.Expr) ast.Expr) (ast.Expr, *ast.Index) {
	x = follow(x)
	index, indexed := x.(*ast.Index)
	if !indexed {
		return x, nil
	}
	x = follow(index.X)
	if len(f.Additions) == 0 {
		return x, index
	}
	name, count := x, 1
	for inner, ok := name.(*ast.Index); ok; inner, ok = name.(*ast.Index) {
		name, count = follow(inner.X), count+1
	}
	switch symbol := f.SymbolOf(name); {
	case symbol == nil || symbol.Block == nil || count > symbol.Block.Depth():
		return x, index
	case count < symbol.Block.Depth():
		return name, nil
	}
	return name, index
}
