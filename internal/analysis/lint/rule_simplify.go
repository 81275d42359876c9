package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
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

var _ = register(&rule{
	Message: messages.Rule("prefer-unquoted-property-names", diag.Warning, "This property's name needs no quotes.", "Write {form}."),
	property: func(p *pass, property *ast.Property) {
		if name, _ := ast.Literal(property.Key); needsNoQuotes(name) {
			p.report(property.Key.Span(), name)
			p.replace(safeFix, "Remove the quotes", property.Key.Span(), name)
		}
	},
	access: func(p *pass, a access) {
		name, _ := ast.Literal(a.key)
		if !needsNoQuotes(name) {
			return
		}
		form := "." + name
		if a.safe {
			form = ".?" + name
		}
		brackets := ast.Span{Start: a.base.Span().End, End: a.Span().End}
		p.report(brackets, form)
		if next := p.Parent(a.Expr); facts.Of(p.File).OpensRecord(next) {
			brackets.End = next.Span().End // without the brackets, .value would be a property of the output
		}
		if _, isNumber := a.base.(*ast.Int); !isNumber {
			// Of a resource or module, or a variable that stands for one, the two forms can be different reads.
			safe := !model.Contains(a.base, func(n ast.Node) bool {
				symbol := p.SymbolOf(n)
				return symbol != nil && (symbol.Block != nil || facts.Of(p.File).IsInline(symbol))
			})
			p.replace(safe, "Write "+form, brackets, form)
		}
	},
})

func needsNoQuotes(name string) bool {
	return spelling.IsIdentifier(name) && name != "true" && name != "false" && name != "null"
}
