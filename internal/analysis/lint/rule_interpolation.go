package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("simplify-interpolation", diag.Warning, "This interpolates one string and nothing else.", "Use the value itself."),
	text: func(p *pass, text *ast.String) {
		if len(text.Holes) != 1 || text.Head != "" || text.Holes[0].After != "" || !isString(p.TypeOf(text.Holes[0].X)) {
			return
		}
		switch parent := p.Parent(text).(type) {
		case *ast.Var, *ast.Output, *ast.Param:
		case *ast.Property:
			if parent.Key == ast.Expr(text) {
				return
			}
		default:
			return
		}
		p.report(text.Span())
		p.replace(p.keepsItsType(text.Holes[0].X), "Remove the interpolation", text.Span(), p.source(text.Holes[0].X))
	},
})

var _ = register(&rule{
	Message: messages.Rule("prefer-interpolation", diag.Warning, "concat() on strings is harder to read than interpolation.", "Write '${a}${b}'."),
	call: func(p *pass, call *ast.Call) {
		if call.Name.Name != "concat" || len(call.Args) < 2 || model.Contains(call, isBad) {
			return
		}
		// A mistake in a later part does not change what the call joins.
		if t := p.TypeOf(call); !isString(t) && (t != types.Error || !isString(p.TypeOf(call.Args[0]))) {
			return
		}
		p.report(call.Span())
		if joined, safe := p.interpolate([]byte{'\''}, call.Args); joined != nil {
			p.replace(safe, "Use interpolation", call.Span(), string(joined)+"'")
		}
	},
})

func isBad(node ast.Node) bool {
	_, bad := node.(*ast.Bad)
	return bad
}

// interpolate appends the parts to an open string. It gives nil unless each can be spelled in it as concat spells it.
func (l *linter) interpolate(joined []byte, parts []ast.Expr) (_ []byte, safe bool) {
	safe = true
	for _, part := range parts {
		source, t, sure := l.source(part), l.TypeOf(part), l.keepsItsType(part)
		text, isText := part.(*ast.String)
		switch inner := l.callOf(part, "concat"); {
		case inner != nil && isString(t):
			if joined, sure = l.interpolate(joined, inner.Args); joined == nil {
				return nil, false
			}
		case strings.ContainsAny(source, "\r\n") || isText && text.Multiline || !isString(t) && !types.IsInt(t):
			return nil, false
		case !isText:
			joined = append(joined, "${"+source+"}"...)
		case strings.HasPrefix(source, "'{") && joined[len(joined)-1] == '$':
			return nil, false
		default:
			joined = append(joined, source[1:len(source)-1]...)
		}
		safe = safe && sure
	}
	return joined, safe
}
