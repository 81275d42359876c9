package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// ARM cannot read a resource whose id comes from the running deployment, but a nested deployment that is passed the id
// can. The existing declaration stays, as a way to write that id, and a generated module beside it does the reading.

// planLateReads gives each such resource a variant for its module.
func (l *lowerer) planLateReads() {
	l.late = map[*model.Symbol]*variant{}
	for _, symbol := range l.file.Resources {
		if !slices.ContainsFunc(l.usesOf[symbol], l.readsLate) {
			continue
		}
		arm, b := symbol.Block.Arms[0], &block{symbol: symbol, stem: stemOf(symbol)}
		v := &variant{block: b, arm: arm, number: 1, form: generated, late: true, name: l.Fresh(b.stem + "_read"), isParent: arm.Parent != nil, site: site(l.file.Site(arm))}
		b.variants, l.late[symbol] = []*variant{v}, v
	}
}

func (l *lowerer) readsLate(u *use) bool { return l.file.ReadsLateID(u.Use) }

// planLateModules lets each module run only if its resource's condition holds and a reader may be live.
func (l *lowerer) planLateModules() {
	for _, symbol := range l.file.Resources {
		v := l.late[symbol]
		if v == nil {
			continue
		}
		l.planLoop(v.block, nil, nil)
		l.planGate(v.block, l.conditionsDownTo(v.arm))
		l.planModule(v)
		l.planWanted(v)
		var tests []ast.Expr
		for _, u := range l.usesOf[symbol] {
			if l.readsLate(u) {
				tests = append(tests, l.neededAt(u.top, symbol, nil))
			}
		}
		v.test = anyOf(tests)
	}
}

// writeLateReads writes the modules for the resources in a declaration.
func (l *lowerer) writeLateReads(decl ast.Node) (blocks []*block) {
	symbol := l.file.SymbolOf(decl)
	if len(l.late) == 0 || !symbol.IsAzure() {
		return nil
	}
	if v := l.late[symbol]; v != nil {
		b := v.block
		l.detached = v.mayBeDead()
		b.decls, blocks = []ast.Decl{b.declare(b.gate.name, b.gate.value), l.moduleDeclaration(v)}, []*block{b}
	}
	for _, child := range symbol.Block.Arms[0].Children {
		blocks = append(blocks, l.writeLateReads(child.Decl)...)
	}
	return blocks
}

// lateRead returns a use as a read of the module's outputs.
func (l *lowerer) lateRead(u *use) ast.Expr {
	v, at := l.late[u.Symbols[0]], l.itemOf(u.Ref)
	l.refuseLateIndex(u)
	var exists ast.Expr
	if v.block.gate.name != "" {
		exists = at.of(v.block.gate.name)
	}
	switch u.Kind {
	case facts.LoopUse:
		each := l.local("item")
		resource := outputOf(each, annotations.ResourceOutput)
		identity := builder.Object(builder.Property("name", v.nameIn(builder.Select(resource, "id"))), builder.Property("type", builder.Text(v.resourceName().Type)))
		return builder.Expr("sys.map(_0, _1 => _2)", builder.Name(v.name), each, mergedWith(resource, identity))
	case facts.WholeUse:
		return l.asValue(u, exists, guard(exists, l.read(u, v, at), &ast.Null{}))
	}
	if u.Safe {
		return guard(exists, l.read(u, v, at), &ast.Null{})
	}
	return l.read(u, v, at)
}
