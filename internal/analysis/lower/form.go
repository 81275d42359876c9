package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// planForms decides how each variant is written, and names what it needs.
func (l *lowerer) planForms(b *block) {
	symbol := b.symbol
	for _, v := range b.variants {
		if v.name = symbol.Name; len(b.variants) > 1 || symbol.Block.Container != nil {
			v.name = l.Fresh(join(b.stem, v.tag))
		}
		l.serials++
		v.serial = l.serials
		if !symbol.IsAzure() {
			continue
		}
		v.waits = v.arm.Mode == ast.Existing && (len(l.prerequisites(v)) > 0 || symbol.Decorator("nullIfNotFound") != nil)
		switch {
		case l.canDeclare(v):
			v.repeats = v.arm.Mode == ast.Existing && !v.waits && len(symbol.Block.Arms) > 1 && !l.hasUse(symbol, facts.LoopUse) && l.mayRepeat(v.arm)
			continue
		case v.arm.Mode == ast.Existing && !v.waits && !l.hasUse(symbol, facts.LoopUse):
			v.form = addressed
		default:
			v.form = generated
			l.planModule(v)
		}
		v.id = l.Fresh(v.name + "_id")
		if l.hasUse(symbol, facts.SecretUse) {
			v.handle = l.Fresh(v.name + "_vault")
		}
	}
}

func (l *lowerer) hasUse(symbol *model.Symbol, kinds ...facts.UseKind) bool {
	return slices.ContainsFunc(l.usesOf[symbol], func(u *use) bool { return slices.Contains(kinds, u.Kind) })
}

// canDeclare reports whether a resource declaration does what a variant must, whether it is live or not.
func (l *lowerer) canDeclare(v *variant) bool {
	if v.arm.Mode == ast.Update || v.arm.ID() != nil || v.above != nil && v.above.form != declared {
		return false
	}
	if v.arm.Mode == ast.Deploy && v.site.Foreign {
		return false
	}
	if !v.mayBeDead() {
		return !l.inheritsItems(v.arm)
	}
	// An entry that waits cannot be false, so it would be a duplicate if it named what it waits for.
	if v.waits && len(v.block.symbol.Block.Arms) > 1 && l.waitsForItsLike(v.arm) {
		return false
	}
	// An existing entry cannot name whole loops in its dependsOn without switching the language version, and its readers
	// name its items, which must exist.
	if v.arm.Mode == ast.Existing && (v.block.emptied || len(l.loopsUnder(v.arm.Body, v.block.symbol)) > 0) {
		return false
	}
	// A declaration spells out its anchor's name, so that name must be harmless at an index that does not exist.
	if v.anchor.Index != nil && !l.isInRange(v.anchor, v.block.symbol) {
		return v.above != nil && v.above.selected(item{}) != nil && !v.above.hasIndexedAnchor()
	}
	return true
}

func (v *variant) hasIndexedAnchor() bool {
	return v.anchor.Index != nil || v.above != nil && v.above.hasIndexedAnchor()
}

// planModule refuses what cannot cross into a generated module, and finds the list functions that the module must call:
// outside it they would not wait for the write.
func (l *lowerer) planModule(v *variant) {
	symbol := v.block.symbol
	if v.arm.Mode != ast.Existing && !l.canReach(v.site.Level) {
		l.refuse(messages.ScopeOutOfReach, v.arm.Body, symbol.Name, l.file.TargetScope.String())
	}
	if level, resource := v.site.innermost(), symbol.Block.Type; v.arm.Mode != ast.Existing && len(l.refused) == 0 && !(resource.Scopes &^ resource.ReadOnlyScopes).Has(level) {
		l.refuse(messages.NotWritableThere, v.arm.Body, symbol.Name, level.String(), resource.Name.Type)
	}
	if call := symbol.Decorator("nullIfNotFound"); call != nil && v.arm.Mode == ast.Existing {
		l.refuse(messages.NullIfNotFoundByID, call, symbol.Name)
	}
	contains(v.arm.Body, func(n ast.Node) bool {
		if named := l.file.SymbolOf(n); named != nil && named.Kind == model.This && v.arm.Mode != ast.Update {
			l.refuse(messages.ThisInGenerated, n, symbol.Name)
		}
		return false
	})
	for _, u := range l.usesOf[symbol] {
		if u.Kind == facts.ActionUse && l.actionOf(v, u) < 0 {
			v.actions = append(v.actions, u)
			l.adoptArguments(symbol, u.call())
		}
	}
	for _, u := range l.usesOf[symbol] {
		if u.Kind == facts.LoopUse && l.hasSecretOutput(v) {
			l.refuse(messages.SecretLoopAsValue, u.Instance, symbol.Name)
		}
	}
}

// actionOf returns which of a variant's list functions a use calls, or -1.
func (l *lowerer) actionOf(v *variant, u *use) int {
	return slices.IndexFunc(v.actions, func(other *use) bool {
		return other.call().Name.Name == u.call().Name.Name && slices.EqualFunc(other.call().Args, u.call().Args, l.meaning.Same)
	})
}

// adoptArguments makes a symbol depend on the arguments of a call, if they can move to its declaration.
func (l *lowerer) adoptArguments(symbol *model.Symbol, call *ast.Call) {
	for _, arg := range call.Args {
		if u := l.uses[ast.Unwrap(arg)]; u != nil && u.Property == "apiVersion" && u.Kind == facts.IdentityUse && u.Symbols[0] == symbol {
			continue
		}
		reads, downstream := l.readsOf(arg), l.downstream(symbol)
		hasLocal := l.file.FreeLocal(arg, func(*model.Symbol) bool { return true }) != nil
		if hasLocal || contains(arg, l.isRunTimeCall) || slices.ContainsFunc(reads, func(read *model.Symbol) bool { return downstream[read] }) {
			l.refuse(messages.ArgumentCannotMove, arg, call.Name.Name, symbol.Name)
			return
		}
		l.link(symbol, reads...)
	}
}

// hasSecretOutput reports whether what a variant's module returns must stay out of the deployment's history.
func (l *lowerer) hasSecretOutput(v *variant) bool {
	return v.arm.Mode != ast.Existing && l.holdsSecret(v.block.symbol) || l.returnsSecret(v)
}

// refuseLateIdentity holds to the rule that the id and name of what has arms are known at the start.
func (l *lowerer) refuseLateIdentity(symbol *model.Symbol) {
	if !symbol.IsAzure() {
		return
	}
	if container := symbol.Block.Container; container != nil && l.file.HasLateID(container.Owner) {
		l.refuse(messages.LateIdentity, symbol.Decl.(*ast.Resource).Name, symbol.Name)
	}
	for _, arm := range symbol.Block.Arms {
		for _, value := range identityOf(arm) {
			if l.file.IsLate(value) {
				l.refuse(messages.LateIdentity, value, symbol.Name)
			}
		}
	}
}
