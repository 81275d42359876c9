package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("simplify-json-null", diag.Warning, "json('null') is a long way to write null.", "Write null."),
	call: func(p *pass, call *ast.Call) {
		if call.Name.Name != "json" || len(call.Args) != 1 {
			return
		}
		if text, _ := ast.Literal(call.Args[0]); strings.TrimSpace(text) == "null" {
			p.report(call.Span())
			p.replace(safeFix, "Write null", call.Span(), "null")
		}
	},
})
