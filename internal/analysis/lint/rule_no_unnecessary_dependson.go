package lint

import (
	"math/big"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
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
	all, direct := waits.ofArm(arm)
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

func (w *impliedWaits) ofArm(arm *model.Arm) (all, direct *big.Int) {
	all, direct = new(big.Int), new(big.Int)
	if arm.Parent != nil {
		w.add(arm.Parent, true, all, direct)
	}
	if arm.Cond != nil {
		w.addUses(arm.Cond, false, all, direct)
	}
	if loop := arm.Owner.Block.Loop; loop != nil {
		w.addUses(loop.Source, false, all, direct)
	}
	for _, member := range arm.Body.Members {
		if property, ok := member.(*ast.Property); ok {
			if name, _ := ast.KeyName(property.Key); name != "dependsOn" {
				w.addUses(property, name == "parent" || name == "scope", all, direct)
			}
		}
	}
	return all, direct
}

func (w *impliedWaits) addUses(x ast.Node, isPlace bool, all, direct *big.Int) {
	w.eachUse(x, func(use ast.Node, symbol *model.Symbol) {
		if symbol.Block == nil && symbol.Kind != model.Variable {
			return
		}
		if call, ok := w.Parent(use).(*ast.Call); !ok || call.Name.Name != "nameof" {
			w.add(symbol, isPlace || symbol.IsAzure() && w.NeedsOnlyIdentity(symbol, use), all, direct)
		}
	})
}

// add notes a use. Where that needs only the id of an existing resource, nothing waits for the resource to be read.
func (w *impliedWaits) add(symbol *model.Symbol, onlyID bool, all, direct *big.Int) {
	all.Or(all, w.of(symbol))
	if bit, listed := w.bits[symbol]; listed && (!onlyID || !symbol.IsAzure() || !slices.ContainsFunc(symbol.Block.Arms, isExisting)) {
		all.SetBit(all, bit, 1)
		direct.SetBit(direct, bit, 1)
	}
}

// of returns what is waited for by way of a symbol. With several arms that depends on the live one, so nothing is sure.
func (w *impliedWaits) of(symbol *model.Symbol) *big.Int {
	if all, seen := w.ofSymbol[symbol]; seen {
		return all
	}
	all := new(big.Int)
	w.ofSymbol[symbol] = all
	if value := symbol.Value(); value != nil {
		w.addUses(value, false, all, new(big.Int))
	} else if block := symbol.Block; block != nil && !symbol.Cyclic && len(block.Arms) == 1 && block.Arms[0].Body != nil {
		all, _ = w.ofArm(block.Arms[0])
		w.ofSymbol[symbol] = all
	}
	return all
}

func onlyDeploys(symbol *model.Symbol) bool {
	return len(symbol.Block.Arms) == 1 && symbol.Block.Arms[0].Mode == ast.Deploy
}

func isExisting(arm *model.Arm) bool { return arm.Mode == ast.Existing }
