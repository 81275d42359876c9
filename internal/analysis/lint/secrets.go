package lint

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// findSecrets visits what in x is or holds a secret, with words for it.
func (l *linter) findSecrets(x ast.Node, found func(at ast.Node, what string)) {
	l.findSecretsBelow(x, false, found)
}

// Below an access only a part of a value is taken, so the secrets beside that part do not count.
func (l *linter) findSecretsBelow(node ast.Node, partOnly bool, found func(ast.Node, string)) {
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
	ast.Children(node, func(child ast.Node) { l.findSecretsBelow(child, partOnly || isAccess, found) })
}

// isPlainReceiver leaves out items of loops and the like. Microsoft's rules do, and one at level error must not break a
// build that passes there.
func (l *linter) isPlainReceiver(receiver ast.Expr) bool {
	return receiver == nil || l.SymbolOf(receiver) != nil
}
