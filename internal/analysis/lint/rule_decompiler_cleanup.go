package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("decompiler-cleanup", diag.Warning, `The name "{name}" looks like one that a decompiler made up.`, "Give it one that says what it is."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind == model.Variable && endsInWord(symbol.Name, "_var") {
			p.report(symbol.At, symbol.Name)
		}
	},
	resource: func(p *pass, arm *model.Arm) {
		owner := arm.Owner
		if !endsInWord(owner.Name, "_resource") || !owner.IsAzure() || arm != owner.Block.Arms[0] {
			return
		}
		if name, ok := arm.Body.Value("name").(*ast.String); ok {
			p.report(name.Span(), owner.Name)
		}
	},
})

func endsInWord(name, suffix string) bool {
	stem, found := strings.CutSuffix(name, suffix)
	return found && stem != "" && !strings.HasSuffix(stem, "_")
}
