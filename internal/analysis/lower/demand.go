package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// planDemand handles the existing resources that a dead arm cannot read by id, because they must wait for something.
// ARM would read such a resource for the dead arm too, so it gets a condition: that one of its readers is live.
func (l *lowerer) planDemand() {
	l.demand = map[*model.Symbol]ast.Expr{}
	for _, symbol := range l.file.Resources {
		if !l.isWaitingRead(symbol) {
			continue
		}
		var readers []*model.Arm
		for _, u := range l.usesOf[symbol] {
			weak := u.Kind == facts.AliasUse || u.Kind == facts.AnchorUse || u.Kind == facts.IdentityUse && !u.Safe
			if !weak {
				readers = append(readers, l.readersAt(u.top)...)
			}
		}
		if readers = merge(readers); len(readers) > 0 && !slices.Contains(readers, nil) {
			l.demand[symbol] = l.anyLive(readers, symbol)
		}
	}
}

func (l *lowerer) isWaitingRead(symbol *model.Symbol) bool {
	if b := l.blockOf(symbol); b != nil {
		return slices.ContainsFunc(b.variants, func(v *variant) bool { return v.waits })
	}
	arm := symbol.Block.Arms[0]
	return arm.Mode == ast.Existing && symbol.IsAzure() && len(arm.Children) == 0 && !l.file.HasLateID(symbol) && len(l.deploymentsOf(symbol)) > 0
}

// readersAt returns the arms whose bodies hold a node, or a variable that holds it. nil stands for any other reader.
func (l *lowerer) readersAt(n ast.Node) []*model.Arm {
	switch at := l.file.Locate(n); {
	case at.Reader.Value() != nil:
		return remember(&l.armsBehind, at.Reader, func() []*model.Arm { return gather(at.Reader.Uses, l.readersAt) })
	case at.Arm != nil && at.Arm.Body.Span().Contains(n.Span()) && l.blockOf(at.Reader) != nil:
		return []*model.Arm{at.Arm}
	}
	return []*model.Arm{nil}
}

// anyLive returns the test that one of some arms is live. It is nil if that always holds, or if the test would need
// the resource that it is for.
func (l *lowerer) anyLive(arms []*model.Arm, resource *model.Symbol) ast.Expr {
	var tests []ast.Expr
	var needs []*model.Symbol
	for _, arm := range arms {
		b := l.blockOf(arm.Owner)
		needs = append(needs, l.choosers(arm.Owner)...)
		for _, v := range b.variants {
			switch {
			case v.arm != arm:
			case b.loop == nil:
				tests = append(tests, v.live(item{}))
			case b.selector.name == "":
				return nil
			default:
				tests = append(tests, builder.Sys("contains", builder.Name(b.selector.name), builder.Int(v.number)))
			}
		}
	}
	downstream := l.downstream(resource)
	if slices.ContainsFunc(needs, func(need *model.Symbol) bool { return downstream[need] }) {
		return nil
	}
	l.link(resource, needs...)
	return either(distinct(tests))
}

// choosers returns what the choice among a symbol's variants reads.
func (l *lowerer) choosers(symbol *model.Symbol) []*model.Symbol {
	return remember(&l.chosenBy, symbol, func() (reads []*model.Symbol) {
		if loop := symbol.Block.Loop; loop != nil {
			reads = l.readsOf(loop.Source)
		}
		for _, arm := range symbol.Block.Arms {
			anchor, _ := l.anchorOf(arm)
			if len(anchor.Symbols) == 0 {
				anchor = l.groupOf(arm)
			}
			parts := []ast.Node{arm.Cond, arm.ID()}
			if anchor.Index != nil {
				parts = append(parts, anchor.Index.Key)
			}
			reads = slices.Concat(reads, gather(parts, l.readsOf), gather(anchor.Symbols, l.choosers))
		}
		return merge(reads)
	})
}
