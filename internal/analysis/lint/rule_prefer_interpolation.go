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
	Message: messages.Rule("prefer-interpolation", diag.Warning, "concat() on strings is harder to read than interpolation.", "Write '${a}${b}'."),
	mends:   true,
	call: func(p *pass, call *ast.Call) {
		if call.Name.Name != "concat" || len(call.Args) < 2 || !isString(p.TypeOf(call)) || model.Contains(call, isBad) {
			return
		}
		p.report(call.Span())
		if text, ok := p.interpolation(call.Args); ok {
			p.replace(call.Span(), text)
		}
	},
})

func isBad(node ast.Node) bool {
	_, bad := node.(*ast.Bad)
	return bad
}

// interpolation returns one string that joins the parts, if each is sure to be spelled in it as concat spells it.
func (l *linter) interpolation(parts []ast.Expr) (string, bool) {
	if !l.mending {
		return "", false
	}
	joined := []byte{'\''}
	for _, part := range parts {
		source := l.source(part)
		text, isText := part.(*ast.String)
		t := l.TypeOf(part)
		if inner := l.callOf(part, "concat"); inner != nil && isString(t) {
			if source, isText = l.interpolation(inner.Args); !isText {
				return "", false
			}
		}
		switch {
		case strings.ContainsAny(source, "\r\n") || text != nil && text.Multiline || !isString(t) && !types.IsInt(t):
			return "", false
		case !isText:
			joined = append(joined, "${"+source+"}"...)
		case strings.HasPrefix(source, "'{") && joined[len(joined)-1] == '$':
			return "", false
		default:
			joined = append(joined, source[1:len(source)-1]...)
		}
	}
	return string(joined) + "'", true
}
