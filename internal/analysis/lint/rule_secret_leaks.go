package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("outputs-should-not-contain-secrets", diag.Warning,
		"Outputs are kept in the deployment's history, and this one may hold {secret}.", "Mark the output @secure(), or leave the secret out."),
	symbol: func(p *pass, symbol *model.Symbol) {
		output, ok := symbol.Decl.(*ast.Output)
		if !ok || symbol.Decorator("secure") != nil {
			return
		}
		if containsFold(symbol.Name, "password") {
			p.report(output.Span(), "a password, going by its name")
		}
		p.findSecrets(output.Value, false, func(at ast.Node, what string) { p.report(at.Span(), what) })
	},
})

var _ = register(&rule{
	Message: messages.Rule("protect-commandtoexecute-secrets", diag.Warning,
		"An extension's settings are not encrypted, and this command holds {secret}.", "Move commandToExecute into protectedSettings."),
	resource: func(p *pass, arm *model.Arm) {
		command := propertyAt(arm.Body, "properties", "settings", "commandToExecute")
		if command == nil || !strings.HasSuffix(strings.ToLower(azureType(arm.Owner)), "/extensions") {
			return
		}
		switch strings.ToLower(literalAt(arm.Body, "properties", "publisher") + "/" + literalAt(arm.Body, "properties", "type")) {
		case "microsoft.azure.extensions/customscript", "microsoft.compute/customscriptextension", "microsoft.ostcextensions/customscriptforlinux":
			secret := ""
			p.findSecrets(command.Value, false, func(_ ast.Node, what string) { secret = cmp.Or(secret, what) })
			if secret != "" {
				p.report(command.Key.Span(), secret)
			}
		}
	},
})

// findSecrets visits what in a node is or holds a secret, with words for it. Below an access only a part of a value is
// taken, so the secrets beside that part do not count.
func (l *linter) findSecrets(node ast.Node, partOnly bool, found func(at ast.Node, what string)) {
	var at ast.Node
	a, isAccess := asAccess(node)
	switch n := node.(type) {
	case *ast.Call:
		if l.callOf(n, "nameof") != nil {
			return
		}
		if l.isListCall(n) && l.isPlainReceiver(n.Receiver) {
			found(n, "the result of "+n.Name.Name+"()")
		}
	case *ast.Ident:
		if symbol := l.SymbolOf(n); symbol != nil && symbol.At != n.Span() {
			at = n
		}
	default:
		if isAccess {
			at = a.key
		}
	}
	if at != nil {
		t := l.TypeOf(node)
		path, secure := "", slices.ContainsFunc(types.Members(t), func(t types.Type) bool { return t.Has(types.Secure) })
		if !secure && !partOnly {
			path, secure = l.secrets.Path(t)
		}
		if secure {
			found(at, "the secure value "+l.source(node)+path)
		}
	}
	ast.Children(node, func(child ast.Node) { l.findSecrets(child, partOnly || isAccess, found) })
}

// isPlainReceiver leaves out items of loops and the like. Microsoft's rules do, and one at level error must not break a
// build that passes there.
func (l *linter) isPlainReceiver(receiver ast.Expr) bool {
	return receiver == nil || l.SymbolOf(receiver) != nil
}
