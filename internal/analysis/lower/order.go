package lower

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// orderUpdates makes each update follow the earlier updates, and the deployments, that may write the same resource,
// its parent or its child. What already waits for the update stays after it.
func (l *lowerer) orderUpdates() {
	var updates []*model.Symbol
	writes := slices.DeleteFunc(slices.Clone(l.file.Resources), func(symbol *model.Symbol) bool {
		return !symbol.IsAzure() || !slices.ContainsFunc(symbol.Block.Arms, creates)
	})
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

// creates reports whether an arm deploys its resource, by itself or through a module.
func creates(arm *model.Arm) bool { return arm.Mode == ast.Deploy || arm.Made }

// mayOverlap reports whether two declarations may write one resource, or a resource and its child.
func (l *lowerer) mayOverlap(a, b *model.Symbol) bool {
	first, second := a.Block.Type.Name, b.Block.Type.Name
	if !first.Is(second.Type) {
		return first.IsParentOf(second) || second.IsParentOf(first)
	}
	for _, one := range a.Block.Arms {
		for _, other := range b.Block.Arms {
			if (one.Mode == ast.Update || creates(one)) && (other.Mode == ast.Update || creates(other)) && l.mayBeSame(one, other) {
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

// refuseStaleReads finds where an update builds a property on a read that another update of it has made stale.
func (l *lowerer) refuseStaleReads(arm *model.Arm) {
	symbol := arm.Owner
	isShared := symbol.Block.Loop != nil && !slices.ContainsFunc(identityOf(arm), func(n ast.Node) bool {
		return l.file.FreeLocal(n, func(*model.Symbol) bool { return true }) != nil
	})
	check := func(u *use, into []string) {
		read, path := u.Symbols[0], l.pathOf(u)
		common := min(len(path), len(into))
		if u.Kind != facts.ReadUse && u.Kind != facts.WholeUse || !isLike(read, symbol) || !slices.Equal(path[:common], into[:common]) ||
			!slices.ContainsFunc(read.Block.Arms, func(other *model.Arm) bool { return l.mayBeSame(arm, other) }) {
			return
		}
		if len(into) > len(path) {
			path = into
		}
		if isShared {
			l.refuse(messages.StaleRead, u.top, symbol.Name, read.Name)
		}
		for _, earlier := range l.file.Resources {
			if earlier == symbol || !isLike(earlier, symbol) || !slices.ContainsFunc(earlier.Block.Arms, func(other *model.Arm) bool {
				return other.Mode == ast.Update && l.mayBeSame(arm, other) && l.sets(other.Body, path) != never && !l.excludes(arm, other)
			}) {
				continue
			}
			if after := l.downstream(earlier); after[symbol] && !after[read] {
				l.refuse(messages.StaleRead, u.top, earlier.Name, read.Name)
			}
		}
	}
	var walk func(x ast.Expr, into []string)
	walk = func(x ast.Expr, into []string) {
		object, ok := l.written(x).(*ast.Object)
		if !ok {
			// A string or a number holds nothing that others add to.
			if !l.isFlat(x) || slices.ContainsFunc(types.Members(l.file.TypeOf(l.written(x))), types.IsArray) {
				l.eachUseBehind(x, map[*model.Symbol]bool{}, func(u *use) { check(u, into) })
			}
			return
		}
		for _, member := range l.patchMembers(object) {
			if property, ok := member.(*ast.Property); !ok {
				walk(member.(*ast.Spread).X, into)
			} else if key, fixed := ast.KeyName(property.Key); fixed {
				walk(property.Value, append(slices.Clip(into), strings.ToLower(key)))
			}
		}
	}
	walk(arm.Body, nil)
}

// excludes reports whether the own conditions of two arms cannot both hold.
func (l *lowerer) excludes(a, b *model.Arm) bool {
	return l.meaning.Implies(l.meaning.Of(a.Cond), l.meaning.Of(b.Cond).Not())
}

// eachUseBehind visits the uses in a node and in the variables that it reads.
func (l *lowerer) eachUseBehind(n ast.Node, seen map[*model.Symbol]bool, visit func(*use)) {
	l.eachRead(n, visit, func(symbol *model.Symbol) {
		if symbol.Kind == model.Variable && !seen[symbol] {
			seen[symbol] = true
			l.eachUseBehind(symbol.Decl, seen, visit)
		}
	})
}
