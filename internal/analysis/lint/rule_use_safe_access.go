package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const safeAccessRule = "use-safe-access"

var containsThenRead = messages.Rule(safeAccessRule, diag.Warning,
	"This tests for a property and then reads it.", "Write value.?name ?? fallback, which also falls back where the property is null.")

var _ = register(&rule{
	Message: messages.Rule(safeAccessRule, diag.Warning, "This property may be absent, and reading it then fails the deployment.", "Use .? or [?], or add ! if it is always there."),
	choice: func(p *pass, choice *ast.Ternary) {
		test := p.callOf(choice.Cond, "contains")
		read, ok := asAccess(choice.Then)
		if test == nil || !ok || len(test.Args) != 2 || shape(test.Args[0]) != shape(read.base) {
			return
		}
		_, byIndex := read.Expr.(*ast.Index)
		if name, literal := ast.Literal(test.Args[1]); literal && name == read.name() || byIndex && shape(test.Args[1]) == shape(read.key) {
			p.reportAs(containsThenRead, choice.Span())
		}
	},
	access: func(p *pass, a access) {
		if a.safe || !types.IsNullable(p.TypeOf(a)) {
			return
		}
		_, isObject := p.TypeOf(a.base).(*types.Object)
		if _, asserted := p.Parent(a).(*ast.NonNull); asserted || !isObject {
			return
		}
		p.report(a.Span())
		// Before a further access, ? would skip that one too and hide the failure.
		if outer, chained := asAccess(p.Parent(a)); !chained || outer.safe {
			start := a.base.Span().End
			start += int32(strings.IndexAny(p.Tree.Source[start:], ".[")) + 1
			p.replace(unsafeFix, "Use safe access", ast.Span{Start: start, End: start}, "?")
		}
	},
})
