package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("use-recognized-resource-type", diag.Warning,
		"{function}() reads a resource of the unknown type {type}.", `Check its spelling, or run "bicepx types update" if it is new.`),
	call: func(p *pass, call *ast.Call) {
		if !p.readsByID(call) {
			return
		}
		if written := p.writtenType(call.Args[0]); written != "" && len(p.azure.Versions(written)) == 0 {
			p.report(call.Span(), call.Name.Name, written)
		}
	},
})

// writtenType returns the resource type that an id is, or that a call of resourceId() is given, or "".
func (l *linter) writtenType(id ast.Expr) string {
	candidates := []ast.Expr{id}
	if call, ok := id.(*ast.Call); ok {
		if candidates = call.Args; call.Name.Name != "resourceId" {
			return ""
		}
	}
	for _, candidate := range candidates {
		if text, _ := l.Constant(candidate); looksLikeType(text) {
			return text
		}
	}
	return ""
}

// looksLikeType reports whether text has the form Company.Service/things, in letters alone.
func looksLikeType(text string) bool {
	namespace, path, _ := strings.Cut(text, "/")
	company, service, _ := strings.Cut(namespace, ".")
	return !slices.ContainsFunc(append(strings.Split(path, "/"), company, service), func(word string) bool {
		return word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	})
}
