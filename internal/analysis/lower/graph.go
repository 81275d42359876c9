package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// graph is what each variable, resource and module needs, and what follows from that. Each answer is worked out once.
type graph struct {
	secrets types.Secrets

	reads      map[*model.Symbol][]*model.Symbol // what it mentions, and what lowering makes it wait for
	readers    map[*model.Symbol][]*model.Symbol
	chosenBy   map[*model.Symbol][]*model.Symbol
	armsBehind map[*model.Symbol][]*model.Arm // those that read a variable

	secret, neverNull                     map[*model.Symbol]bool
	touchesLowered, keptIdentities        map[*model.Symbol]bool
	deployments, exposed, indexed, behind map[*model.Symbol][]dependency
}

func (l *lowerer) buildGraph() {
	l.reads, l.readers = map[*model.Symbol][]*model.Symbol{}, map[*model.Symbol][]*model.Symbol{}
	symbols := slices.Concat(l.file.Resources, l.file.Modules)
	for _, symbol := range l.file.Symbols {
		if symbol.Kind == model.Variable {
			symbols = append(symbols, symbol)
		}
	}
	for _, symbol := range symbols {
		for _, mention := range l.file.Mentions(symbol) {
			if !mention.Unevaluated {
				l.link(symbol, mention.To)
			}
		}
	}

	// The checker follows a::b to one twin only.
	const open, done = 1, 2
	state := map[*model.Symbol]int{}
	var visit func(*model.Symbol)
	visit = func(symbol *model.Symbol) {
		switch state[symbol] {
		case open:
			l.refuse(messages.CycleThroughArms, symbol.Decl, symbol.Name)
		case 0:
			state[symbol] = open
			for _, read := range l.reads[symbol] {
				visit(read)
			}
			state[symbol] = done
		}
	}
	for _, symbol := range symbols {
		visit(symbol)
	}
}

// readsOf returns the resources, modules and variables that a node names. The node may be nil.
func (l *lowerer) readsOf(n ast.Node) (reads []*model.Symbol) {
	l.eachRead(n, func(u *use) { reads = append(reads, u.Symbols...) }, func(symbol *model.Symbol) {
		if symbol.Kind == model.Variable {
			reads = append(reads, symbol)
		}
	})
	return reads
}

func (l *lowerer) link(reader *model.Symbol, reads ...*model.Symbol) {
	l.reads[reader] = append(l.reads[reader], reads...)
	for _, read := range reads {
		l.readers[read] = append(l.readers[read], reader)
	}
}

// downstream returns a symbol and all that need it.
func (l *lowerer) downstream(symbol *model.Symbol) map[*model.Symbol]bool {
	found := map[*model.Symbol]bool{symbol: true}
	for pending := []*model.Symbol{symbol}; len(pending) > 0; pending = pending[1:] {
		for _, reader := range l.readers[pending[0]] {
			if !found[reader] {
				found[reader] = true
				pending = append(pending, reader)
			}
		}
	}
	return found
}

// isRunTimeCall reports whether a node calls reference or a list function.
func (l *lowerer) isRunTimeCall(n ast.Node) bool {
	call, ok := n.(*ast.Call)
	return ok && l.file.FlagsOf(call).Has(builtins.RunTime)
}

// contains reports whether a node, or one below it that is in no nested resource, passes a test.
func contains(root ast.Node, test func(ast.Node) bool) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		if _, nested := n.(*ast.Resource); found || nested && n != root {
			return false
		}
		found = test(n)
		return true
	})
	return found
}

// identityOf returns the values that say which resource an arm means.
func identityOf(arm *model.Arm) []ast.Node {
	values := []ast.Node{arm.ID(), arm.Body.Value("name"), arm.Body.Value("parent"), arm.Body.Value("scope")}
	return slices.DeleteFunc(values, func(value ast.Node) bool { return value == nil })
}

// isSecret reports whether a node's value may be made from a secret.
func (l *lowerer) isSecret(n ast.Node) bool {
	secret := contains(n, func(n ast.Node) bool { return l.isRunTimeCall(n) && n.(*ast.Call).Name.Name != "reference" })
	l.eachRead(n, func(u *use) {
		if u.Kind != facts.IdentityUse && u.Kind != facts.AnchorUse && u.Kind != facts.OrderUse {
			secret = secret || slices.ContainsFunc(u.Symbols, l.holdsSecret)
		}
	}, func(symbol *model.Symbol) { secret = secret || l.holdsSecret(symbol) })
	return secret
}

// holdsSecret reports whether reading a symbol may give a secret. A resource may echo what it was sent.
func (l *lowerer) holdsSecret(symbol *model.Symbol) bool {
	return remember(&l.secret, symbol, func() bool {
		switch symbol.Kind {
		case model.Param:
			_, secure := l.secrets.Path(symbol.Type)
			return secure
		case model.Module:
			return symbol.HasSecureOutput()
		}
		return l.isSecret(symbol.Decl)
	})
}

// mentionsLowered reports whether a node names something that is lowered, directly or through variables.
func (l *lowerer) mentionsLowered(n ast.Node) bool {
	return slices.ContainsFunc(l.readsOf(n), func(symbol *model.Symbol) bool {
		if symbol.Block != nil {
			return l.blockOf(symbol) != nil
		}
		return remember(&l.touchesLowered, symbol, func() bool { return l.mentionsLowered(symbol.Decl) })
	})
}
