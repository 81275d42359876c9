package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// ARM drops a dependency on a false resource, so a dependent names every variant that deploys. It resolves the
// dependsOn of a false resource all the same: an existing entry named there is read, and an item of a loop must exist.
// So code that may be dead depends on what an existing resource waits for, and on whole loops, which Bicep then
// writes instead of their items.

// dependency is a declaration that deploys something.
type dependency struct {
	container *model.Symbol // or nil
	name      string
	loop      bool
}

// deploymentsOf returns what must be deployed before a symbol can be used.
func (l *lowerer) deploymentsOf(symbol *model.Symbol) []dependency {
	return remember(&l.deployments, symbol, func() []dependency {
		if b := l.blockOf(symbol); b != nil {
			return gather(b.variants, l.deploymentsOfVariant)
		}
		if v := l.late[symbol]; v != nil {
			return merge(gather(l.reads[symbol], l.deploymentsOf), l.deploymentsOfVariant(v))
		}
		if startsWith(symbol, ast.Deploy) {
			return []dependency{{symbol.Container(), symbol.Name, symbol.Block.Loop != nil}}
		}
		return gather(l.reads[symbol], l.deploymentsOf)
	})
}

// startsWith reports whether a symbol is a resource or module whose first arm, usually its only one, has a mode.
func startsWith(symbol *model.Symbol, mode ast.Mode) bool {
	return symbol.Block != nil && symbol.Block.Arms[0].Mode == mode
}

func (v *variant) deploys() bool { return v.form == generated || v.arm.Mode == ast.Deploy }

func (l *lowerer) deploymentsOfVariant(v *variant) []dependency {
	if v.deploys() {
		return []dependency{{nil, v.name, v.block.loop != nil}}
	}
	return l.prerequisites(v)
}

// prerequisites returns what an existing variant waits for.
func (l *lowerer) prerequisites(v *variant) []dependency {
	reads := l.readsOf(v.arm.Body)
	if v.above == nil {
		return gather(append(reads, v.anchor.Symbols...), l.deploymentsOf)
	}
	for _, anchor := range v.anchor.Symbols {
		if i := slices.Index(reads, anchor); i >= 0 {
			reads = slices.Delete(reads, i, i+1)
		}
	}
	return merge(gather(reads, l.deploymentsOf), l.deploymentsOfVariant(v.above))
}

// isInRange reports whether a loop is known to have the item that a declaration asks for.
func (l *lowerer) isInRange(r facts.Ref, owner *model.Symbol) bool {
	target := r.Symbols[0].Block
	if target.Container != nil && (isConditional(target.Container.Owner) || l.blockOf(target.Container.Owner) != nil) || r.Index.FromEnd {
		return false
	}
	if position, literal := l.file.TypeOf(r.Index.Key).(*types.IntLiteral); literal {
		shortest, _ := types.Length(l.file.TypeOf(target.Loop.Source))
		return position.Value >= 0 && shortest.Set && position.Value < shortest.Value
	}
	local := l.file.SymbolOf(ast.Unwrap(r.Index.Key))
	if local == nil || owner.Block == nil || local.Decl != ast.Node(owner.Block.Loop) {
		return false
	}
	own, source := owner.Block.Loop.Source, target.Loop.Source
	if bounds := l.argumentsOf("range", own); bounds != nil && builder.Equal(bounds[0], builder.Int(0)) {
		measured := l.argumentsOf("length", bounds[1])
		return l.meaning.Same(own, source) || measured != nil && l.meaning.Same(measured[0], source)
	}
	return local.Kind == model.LoopIndex && l.meaning.Same(own, source)
}

// argumentsOf returns nil unless x calls a given built-in function.
func (l *lowerer) argumentsOf(function string, x ast.Expr) []ast.Expr {
	if call, ok := ast.Unwrap(x).(*ast.Call); ok && call.Name.Name == function && l.file.Calls[call].Function != nil {
		return call.Args
	}
	return nil
}

// loopsUnder returns the deployed loops that a part of a declaration may ask for an item that they lack.
func (l *lowerer) loopsUnder(n ast.Node, owner *model.Symbol) []dependency {
	var loops []dependency
	l.eachRead(n, func(u *use) {
		if u.Index != nil && !l.isInRange(u.Ref, owner) {
			loops = append(loops, gather(u.Symbols, l.loopsBehind)...)
			if u.Kind == facts.ReadUse || u.Kind == facts.WholeUse {
				loops = append(loops, gather(u.Symbols, l.waitingEntries)...)
			}
		}
	}, func(*model.Symbol) {})
	return merge(loops, gather(l.readsOf(n), func(read *model.Symbol) []dependency {
		if l.blockOf(read) != nil || startsWith(read, ast.Deploy) {
			return l.exposedBy(read)
		}
		return remember(&l.indexed, read, func() []dependency { return l.loopsUnder(read.Decl, read) })
	}))
}

// loopsBehind returns the deployed loops that an index into a symbol can reach. Bicep follows it through variables and
// existing resources, and so through the variables of a block, into the items that they name.
func (l *lowerer) loopsBehind(symbol *model.Symbol) []dependency {
	return remember(&l.behind, symbol, func() []dependency {
		var reads []*model.Symbol
		switch {
		case l.blockOf(symbol) != nil:
			reads = slices.Clone(l.choosers(symbol))
			for _, arm := range symbol.Block.Arms {
				if !l.isDeclaredWrite(arm) {
					reads = append(reads, gather(identityOf(arm), l.readsOf)...)
				}
			}
		case symbol.Block == nil || startsWith(symbol, ast.Existing):
			reads = l.reads[symbol]
		}
		own := slices.DeleteFunc(slices.Clone(l.deploymentsOf(symbol)), func(d dependency) bool { return !d.loop })
		return merge(own, gather(reads, l.loopsBehind))
	})
}

// waitingEntries returns the existing declarations of a loop that even a dead arm reads by their names.
func (l *lowerer) waitingEntries(symbol *model.Symbol) (entries []dependency) {
	if b := l.blockOf(symbol); b != nil {
		for _, v := range b.variants {
			if v.waits && v.form == declared {
				entries = append(entries, dependency{nil, v.name, true})
			}
		}
	} else if startsWith(symbol, ast.Existing) && len(l.deploymentsOf(symbol)) > 0 && !l.file.HasLateID(symbol) {
		entries = append(entries, dependency{symbol.Container(), symbol.Name, true})
	}
	return entries
}

// exposedBy returns the loops whose items a reader of a symbol comes to depend on through an arm that may be dead.
func (l *lowerer) exposedBy(symbol *model.Symbol) []dependency {
	return remember(&l.exposed, symbol, func() []dependency {
		if l.blockOf(symbol) == nil {
			if startsWith(symbol, ast.Deploy) {
				return nil
			}
			return gather(l.reads[symbol], l.exposedBy)
		}
		var loops [][]dependency
		if container := symbol.Block.Container; container != nil {
			loops = append(loops, l.exposedBy(container.Owner))
		}
		if l.blockOf(symbol).emptied {
			loops = append(loops, l.loopsBehind(symbol))
		}
		for _, arm := range symbol.Block.Arms {
			for _, value := range append(identityOf(arm), arm.Cond) {
				if value != nil && (value != arm.Body.Value("name") || !l.isDeclaredWrite(arm)) {
					loops = append(loops, l.loopsUnder(value, symbol))
				}
			}
		}
		return merge(loops...)
	})
}

// inheritsItems reports whether the entry of an existing resource would depend on the items that a dead arm names.
func (l *lowerer) inheritsItems(arm *model.Arm) bool {
	symbol := arm.Owner
	return arm.Mode == ast.Existing && symbol.IsAzure() && len(gather(l.reads[symbol], l.exposedBy)) > 0 &&
		!l.file.HasLateID(symbol) && symbol.Decorator("nullIfNotFound") == nil
}

func (l *lowerer) isDeclaredWrite(arm *model.Arm) bool {
	return !slices.ContainsFunc(l.blockOf(arm.Owner).variants, func(v *variant) bool {
		return v.arm == arm && (v.form != declared || arm.Mode != ast.Deploy)
	})
}

// explicit returns the items of a dependsOn. Where it may be dead, they are only what deploys.
func (l *lowerer) explicit(dependsOn ast.Expr, owner *model.Symbol, mayBeDead bool) (items []ast.Expr) {
	isInner := func(local *model.Symbol) bool { return local.Decl != ast.Node(owner.Block.Loop) }
	l.eachRead(dependsOn, func(u *use) {
		var at item
		if u.Index != nil && l.file.FreeLocal(u.Index.Key, isInner) == nil && (l.isInRange(u.Ref, owner) || !mayBeDead && len(u.Symbols) == 1) {
			at = l.itemOf(u.Ref)
		}
		if !l.isLowered(u.Ref) {
			if symbol := u.Symbols[0]; !mayBeDead || startsWith(symbol, ast.Deploy) {
				items = append(items, at.in(qualified(symbol)))
			} else {
				items = append(items, namesOf(l.deploymentsOf(symbol))...)
			}
			return
		}
		for _, v := range l.variantsOf(u.Ref) {
			if v.deploys() {
				items = append(items, at.of(v.name))
			} else {
				items = append(items, namesOf(l.prerequisites(v))...)
			}
		}
	}, func(symbol *model.Symbol) {
		if symbol.Kind == model.Variable {
			items = append(items, namesOf(l.deploymentsOf(symbol))...)
		}
	})
	return items
}

func namesOf(dependencies []dependency) []ast.Expr {
	return mapped(dependencies, func(d dependency) ast.Expr { return nameIn(d.container, d.name) })
}

func dependsOnProperty(items ...[]ast.Expr) []ast.Member {
	if all := distinct(slices.Concat(items...)); len(all) > 0 {
		return []ast.Member{builder.Property("dependsOn", builder.Array(all...))}
	}
	return nil
}

// dependsOn returns the dependsOn of a variant, or nothing.
func (l *lowerer) dependsOn(v *variant) []ast.Member {
	b, mayBeDead := v.block, v.mayBeDead()
	items := l.explicit(v.arm.Body.Value("dependsOn"), b.symbol, mayBeDead)
	if !v.deploys() {
		return dependsOnProperty(items)
	}
	if v.above != nil && v.above.form == generated {
		var at item
		if v.anchor.Index != nil && l.isInRange(v.anchor, b.symbol) {
			at = l.itemOf(v.anchor)
		}
		items = append(items, at.of(v.above.name))
	}
	// Each variant has a loop of its own, so they take turns where the items must.
	if l.batchSize(v) != nil {
		for _, earlier := range b.variants[:v.number-1] {
			if l.batchSize(earlier) != nil {
				items = append(items, builder.Name(earlier.name))
			}
		}
	}
	if v.arm.Mode == ast.Update {
		items = append(items, namesOf(gather(b.after, l.deploymentsOf))...)
	}
	loops := slices.DeleteFunc(slices.Clone(l.exposedBy(b.symbol)), func(d dependency) bool {
		return slices.ContainsFunc(b.variants, func(own *variant) bool { return d.container == nil && own.name == d.name })
	})
	if mayBeDead {
		loops = merge(loops, l.loopsUnder(v.arm.Body, b.symbol))
	} else {
		loops = merge(loops, gather(l.reads[b.symbol], l.exposedBy))
	}
	return dependsOnProperty(items, namesOf(loops))
}

// batchSize returns the decorator that limits how many items of a variant run at once, or nothing. Updates go one by
// one, since two items may mean one resource.
func (l *lowerer) batchSize(v *variant) []ast.Expr {
	switch call := v.block.symbol.Decorator("batchSize"); {
	case v.block.loop == nil || !v.deploys():
	case call != nil:
		return []ast.Expr{l.copy(call)}
	case v.arm.Mode == ast.Update:
		return []ast.Expr{builder.Expr("sys.batchSize(1)")}
	}
	return nil
}
