package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// ARM drops a dependency on a false resource, so a dependent names every variant that deploys. It resolves the
// dependsOn of a false resource all the same: an existing entry named there is read, and an item of a loop must exist.
// So code that may be dead depends on what an existing resource waits for, and on whole loops, which Bicep then
// writes instead of their items.

// dependency is a declaration that deploys something.
type dependency struct {
	name string
	loop bool
}

// merge returns the members of several lists, each once.
func merge[T comparable](lists ...[]T) []T {
	var all []T
	seen := map[T]bool{}
	for _, list := range lists {
		for _, member := range list {
			if !seen[member] {
				seen[member] = true
				all = append(all, member)
			}
		}
	}
	return all
}

func gather(symbols []*model.Symbol, of func(*model.Symbol) []dependency) []dependency {
	lists := make([][]dependency, len(symbols))
	for i, symbol := range symbols {
		lists[i] = of(symbol)
	}
	return merge(lists...)
}

// deploymentsOf returns what must be deployed before a symbol can be used.
func (l *lowerer) deploymentsOf(symbol *model.Symbol) []dependency {
	return remember(l.deployments, symbol, func() []dependency {
		if symbol.Block != nil {
			if b := l.blockOf(symbol); b != nil {
				var all []dependency
				for _, v := range b.variants {
					all = append(all, l.deploymentsOfVariant(v)...)
				}
				return merge(all)
			}
			if symbol.Block.Arms[0].Mode == ast.Deploy {
				return []dependency{{symbol.QualifiedName(), symbol.Block.Loop != nil}}
			}
		}
		return gather(l.reads[symbol], l.deploymentsOf)
	})
}

func (v *variant) deploys() bool { return v.form == generated || v.arm.Mode == ast.Deploy }

func (l *lowerer) deploymentsOfVariant(v *variant) []dependency {
	if v.deploys() {
		return []dependency{{v.name, v.block.header != ""}}
	}
	return l.prerequisites(v)
}

// prerequisites returns what an existing variant waits for.
func (l *lowerer) prerequisites(v *variant) []dependency {
	reads := l.readsOf(v.arm.Body)
	if v.above == nil {
		return gather(append(reads, v.anchor.symbols...), l.deploymentsOf)
	}
	for _, anchor := range v.anchor.symbols {
		if i := slices.Index(reads, anchor); i >= 0 {
			reads = slices.Delete(reads, i, i+1)
		}
	}
	return merge(gather(reads, l.deploymentsOf), l.deploymentsOfVariant(v.above))
}

// isInRange reports whether a loop is known to have the item that a declaration asks for.
func (l *lowerer) isInRange(r ref, owner *model.Symbol) bool {
	target := r.symbols[0].Block
	if target.Container != nil && (isConditional(target.Container.Owner) || l.blockOf(target.Container.Owner) != nil) || r.index.FromEnd {
		return false
	}
	if position, literal := l.file.TypeOf(r.index.Key).(*types.IntLiteral); literal {
		shortest, _ := types.Length(l.file.TypeOf(target.Loop.Source))
		return position.Value >= 0 && shortest.Set && position.Value < shortest.Value
	}
	local := l.file.SymbolOf(ast.Unwrap(r.index.Key))
	if local == nil || owner.Block == nil || local.Decl != ast.Node(owner.Block.Loop) {
		return false
	}
	own, source := l.tree.Text(owner.Block.Loop.Source.Span()), l.tree.Text(target.Loop.Source.Span())
	if strings.HasPrefix(own, "range(0, ") && !l.declared["range"] && !l.declared["length"] {
		return own == source || own == "range(0, length("+source+"))"
	}
	return local.Kind == model.LoopIndex && own == source
}

// loopsUnder returns the deployed loops that a part of a declaration may ask for an item that they lack.
func (l *lowerer) loopsUnder(n ast.Node, owner *model.Symbol) []dependency {
	var loops []dependency
	l.eachRead(n, func(u *use) {
		if u.index != nil && !l.isInRange(u.ref, owner) {
			loops = append(loops, gather(u.symbols, l.loopsBehind)...)
			if u.kind == readUse || u.kind == wholeUse {
				loops = append(loops, gather(u.symbols, l.waitingEntries)...)
			}
		}
	}, func(*model.Symbol) {})
	return merge(loops, gather(l.readsOf(n), func(read *model.Symbol) []dependency {
		if read.Block != nil && (l.blockOf(read) != nil || read.Block.Arms[0].Mode == ast.Deploy) {
			return l.exposedBy(read)
		}
		return remember(l.indexed, read, func() []dependency { return l.loopsUnder(read.Decl, read) })
	}))
}

// loopsBehind returns the deployed loops that an index into a symbol can reach. Bicep follows it through variables and
// existing resources, and so through the variables of a block, into the items that they name.
func (l *lowerer) loopsBehind(symbol *model.Symbol) []dependency {
	return remember(l.behind, symbol, func() []dependency {
		var reads []*model.Symbol
		switch {
		case symbol.Block != nil && l.blockOf(symbol) != nil:
			reads = slices.Clone(l.choosers(symbol))
			for _, arm := range symbol.Block.Arms {
				if !l.isDeclaredWrite(arm) {
					reads = append(reads, merge(mapped(identityOf(arm), func(x ast.Expr) []*model.Symbol { return l.readsOf(x) })...)...)
				}
			}
		case symbol.Block == nil || symbol.Block.Arms[0].Mode == ast.Existing:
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
				entries = append(entries, dependency{v.name, true})
			}
		}
	} else if symbol.Block.Arms[0].Mode == ast.Existing && len(l.deploymentsOf(symbol)) > 0 && !l.hasLateIdentity(symbol) {
		entries = append(entries, dependency{symbol.QualifiedName(), true})
	}
	return entries
}

// exposedBy returns the loops whose items a reader of a symbol comes to depend on through an arm that may be dead.
func (l *lowerer) exposedBy(symbol *model.Symbol) []dependency {
	return remember(l.exposed, symbol, func() []dependency {
		if symbol.Block == nil || l.blockOf(symbol) == nil {
			if symbol.Block != nil && symbol.Block.Arms[0].Mode == ast.Deploy {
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
		!l.hasLateIdentity(symbol) && symbol.Decorator("nullIfNotFound") == nil
}

func (l *lowerer) isDeclaredWrite(arm *model.Arm) bool {
	return !slices.ContainsFunc(l.blockOf(arm.Owner).variants, func(v *variant) bool {
		return v.arm == arm && (v.form != declared || arm.Mode != ast.Deploy)
	})
}

// explicit returns the items of a dependsOn. Where it may be dead, they are only what deploys.
func (l *lowerer) explicit(dependsOn ast.Expr, owner *model.Symbol, mayBeDead bool) (items []string) {
	if dependsOn == nil {
		return nil
	}
	l.eachRead(dependsOn, func(u *use) {
		index := ""
		if u.index != nil && !l.hasFreeLocal(u.index.Key, owner.Block.Loop) && (l.isInRange(u.ref, owner) || !mayBeDead && len(u.symbols) == 1) {
			index = l.indexText(u.ref)
		}
		if !l.isLowered(u.ref) {
			if symbol := u.symbols[0]; !mayBeDead || symbol.Block.Arms[0].Mode == ast.Deploy {
				items = append(items, symbol.QualifiedName()+subscript(index))
			} else {
				items = append(items, namesOf(l.deploymentsOf(symbol))...)
			}
			return
		}
		for _, v := range l.variantsOf(u.ref) {
			if v.deploys() {
				items = append(items, v.name+subscript(index))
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

func namesOf(dependencies []dependency) []string {
	names := make([]string, len(dependencies))
	for i, d := range dependencies {
		names[i] = d.name
	}
	return names
}

func dependsOnProperty(items ...[]string) string {
	all := merge(items...)
	if len(all) == 0 {
		return ""
	}
	return "\ndependsOn: " + list(all)
}

// dependsOn returns the dependsOn of a variant, on a line of its own, or nothing.
func (l *lowerer) dependsOn(v *variant) string {
	b, mayBeDead := v.block, v.live("") != ""
	items := l.explicit(v.arm.Body.Value("dependsOn"), b.symbol, mayBeDead)
	if !v.deploys() {
		return dependsOnProperty(items)
	}
	if v.above != nil && v.above.form == generated {
		index := ""
		if v.anchor.index != nil && l.isInRange(v.anchor, b.symbol) {
			index = l.indexText(v.anchor)
		}
		items = append(items, v.above.name+subscript(index))
	}
	// Each variant has a loop of its own, so they take turns where the items must.
	if l.batchSize(v) != "" {
		for _, earlier := range b.variants[:v.number-1] {
			if l.batchSize(earlier) != "" {
				items = append(items, earlier.name)
			}
		}
	}
	if v.arm.Mode == ast.Update {
		items = append(items, namesOf(gather(b.after, l.deploymentsOf))...)
	}
	loops := slices.DeleteFunc(slices.Clone(l.exposedBy(b.symbol)), func(d dependency) bool {
		return slices.ContainsFunc(b.variants, func(own *variant) bool { return own.name == d.name })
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
func (l *lowerer) batchSize(v *variant) string {
	switch call := v.block.symbol.Decorator("batchSize"); {
	case v.block.header == "" || !v.deploys():
		return ""
	case call != nil:
		return "@" + l.text(call) + "\n"
	case v.arm.Mode == ast.Update:
		return "@" + l.sys("batchSize", "1") + "\n"
	}
	return ""
}
