package lint

import (
	"cmp"
	"strconv"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var (
	_ = registerLimit("max-asserts", "assertions", model.Assertion, 32)
	_ = registerLimit("max-outputs", "outputs", model.OutputValue, 64)
	_ = registerLimit("max-params", "parameters", model.Param, 256)
)

func registerLimit(name, what string, kind model.SymbolKind, limit int) *rule {
	return register(&rule{Message: limitMessage(name, what), file: func(p *pass) { p.checkCount(kind, 0, limit) }})
}

func limitMessage(name, what string) *messages.Message {
	return messages.Rule(name, diag.Error, "This file has {count} "+what+", and ARM takes at most {limit}.", "Group some of them, or move some into a module.")
}

// checkCount reports at the first symbol of a kind if they, and extra more, are over the limit.
func (p *pass) checkCount(kind model.SymbolKind, extra, limit int) {
	var first *model.Symbol
	count := extra
	for _, symbol := range p.Symbols {
		if symbol.Kind == kind {
			first = cmp.Or(first, symbol)
			count++
		}
	}
	if count > limit && first != nil {
		p.report(first.At, strconv.Itoa(count), strconv.Itoa(limit))
	}
}
