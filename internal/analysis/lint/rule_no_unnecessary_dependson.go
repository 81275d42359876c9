package lint

import (
	"math/big"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message:  messages.Rule("no-unnecessary-dependson", diag.Warning, `This already waits for "{name}".`, "Remove the entry."),
	resource: checkDependsOn,
	module:   checkDependsOn,
})

func checkDependsOn(p *pass, arm *model.Arm) {
	list, ok := arm.Body.Value("dependsOn").(*ast.Array)
	if !ok || arm.Owner.Cyclic {
		return
	}
	waits := state(p, newImpliedWaits)
	all, direct := waits.ofArm(arm.Owner, arm)
	for _, item := range list.Items {
		symbol := p.SymbolOf(item)
		bit, listed := waits.bits[symbol]
		if !listed {
			continue
		}
		if all.Bit(bit) == 1 {
			p.report(item.Span(), symbol.Name)
			// A wait by way of another resource lapses where that one is not deployed.
			if direct.Bit(bit) == 0 {
				continue
			}
			var entry ast.Node = item
			if len(list.Items) == 1 {
				entry = arm.Body.Property("dependsOn")
			}
			// An entry on or for an existing resource decides the template's language version, and so when it is read.
			p.remove(onlyDeploys(arm.Owner) && onlyDeploys(symbol), "Remove the entry", entry)
		}
		all.SetBit(all, bit, 1)
		direct.SetBit(direct, bit, 1)
	}
}

// impliedWaits knows which of the entries in dependsOn lists each declaration waits for without them, as a set of bits.
type impliedWaits struct {
	*linter
	bits     map[*model.Symbol]int
	ofSymbol map[*model.Symbol]*big.Int
}

func newImpliedWaits(p *pass) *impliedWaits {
	w := &impliedWaits{p.linter, map[*model.Symbol]int{}, map[*model.Symbol]*big.Int{}}
	eachArm(slices.Concat(p.Resources, p.Modules), func(arm *model.Arm) {
		list, ok := arm.Body.Value("dependsOn").(*ast.Array)
		if !ok {
			return
		}
		for _, item := range list.Items {
			symbol := p.SymbolOf(item)
			if _, seen := w.bits[symbol]; !seen && symbol != nil && symbol.Block != nil && symbol.Block.Loop == nil {
				w.bits[symbol] = len(w.bits)
			}
		}
	})
	return w
}

func onlyDeploys(symbol *model.Symbol) bool {
	return len(symbol.Block.Arms) == 1 && symbol.Block.Arms[0].Mode == ast.Deploy
}

// ofArm returns all that an arm waits for, and the part of that which it mentions itself.
func (w *impliedWaits) ofArm(reader *model.Symbol, arm *model.Arm) (all, direct *big.Int) {
	all, direct = new(big.Int), new(big.Int)
	for _, m := range facts.Of(w.File).Mentions(reader) {
		if m.Part == "dependsOn" || m.Unevaluated || m.Unsure || m.Arm != nil && m.Arm != arm {
			continue
		}
		all.Or(all, w.through(m.To))
		if bit, listed := w.bits[m.To]; listed && m.Waits {
			all.SetBit(all, bit, 1)
			direct.SetBit(direct, bit, 1)
		}
	}
	return all, direct
}

// through returns what is waited for by way of a symbol. With several arms that depends on the live one, so nothing is sure.
func (w *impliedWaits) through(symbol *model.Symbol) *big.Int {
	if w.ofSymbol[symbol] == nil {
		w.ofSymbol[symbol] = new(big.Int)
		switch {
		case symbol.Cyclic:
		case symbol.Block == nil:
			w.ofSymbol[symbol], _ = w.ofArm(symbol, nil)
		case len(symbol.Block.Arms) == 1:
			w.ofSymbol[symbol], _ = w.ofArm(symbol, symbol.Block.Arms[0])
		}
	}
	return w.ofSymbol[symbol]
}

func isExisting(arm *model.Arm) bool { return arm.Mode == ast.Existing }
