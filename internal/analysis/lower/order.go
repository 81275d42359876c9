package lower

import (
	"cmp"
	"slices"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// orderUpdates makes each update follow the earlier updates, and the deployments, that may write the same resource,
// its parent or its child. What already waits for the update stays after it.
func (l *lowerer) orderUpdates() {
	var updates []*model.Symbol
	writes := slices.DeleteFunc(slices.Clone(l.file.Resources), func(symbol *model.Symbol) bool { return !symbol.IsAzure() || !hasMode(symbol, ast.Deploy) })
	for _, symbol := range l.file.Resources {
		if !hasMode(symbol, ast.Update) {
			continue
		}
		b := l.blockOf(symbol)
		downstream := sync.OnceValue(func() map[*model.Symbol]bool { return l.downstream(symbol) })
		follow := func(other *model.Symbol) bool {
			if other == symbol || !l.mayOverlap(symbol, other) || downstream()[other] {
				return false
			}
			b.after = append(b.after, other)
			l.link(symbol, other)
			return true
		}
		for _, earlier := range slices.Backward(updates) {
			if follow(earlier) && l.covers(earlier, symbol) {
				break
			}
		}
		for _, write := range writes {
			follow(write)
		}
		updates = append(updates, symbol)
	}
}

// covers reports whether an update always runs, and follows all that a later one would have to.
func (l *lowerer) covers(earlier, later *model.Symbol) bool {
	b := l.blockOf(earlier)
	if len(b.variants) > 1 || b.absent || b.loop != nil || !earlier.Block.Type.Name.Is(later.Block.Type.Name.Type) {
		return false
	}
	name, known := l.lastName(earlier.Block.Arms[0])
	other, _ := l.lastName(later.Block.Arms[0])
	return !known || len(later.Block.Arms) == 1 && name == other
}

func hasMode(symbol *model.Symbol, mode ast.Mode) bool {
	return slices.ContainsFunc(symbol.Block.Arms, func(arm *model.Arm) bool { return arm.Mode == mode })
}

// mayOverlap reports whether two declarations may write one resource, or a resource and its child.
func (l *lowerer) mayOverlap(a, b *model.Symbol) bool {
	first, second := a.Block.Type.Name, b.Block.Type.Name
	if !first.Is(second.Type) {
		return first.IsParentOf(second) || second.IsParentOf(first)
	}
	for _, one := range a.Block.Arms {
		for _, other := range b.Block.Arms {
			if one.Mode != ast.Existing && other.Mode != ast.Existing && l.mayBeSame(one, other) {
				return true
			}
		}
	}
	return false
}

func (l *lowerer) mayBeSame(a, b *model.Arm) bool {
	one, known := l.lastName(a)
	other, alsoKnown := l.lastName(b)
	return !known || !alsoKnown || one == other
}

// lastName returns the last part of the name of an arm's resource, in lower case, if it is fixed.
func (l *lowerer) lastName(arm *model.Arm) (string, bool) {
	text, known := l.file.Constant(cmp.Or(arm.ID(), arm.Body.Value("name")))
	return lastPart(text), known
}
