package validate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

func isSpread[N ast.Node](node N) bool {
	_, ok := ast.Node(node).(*ast.Spread)
	return ok
}

// refuseSpreads reports each spread in x, if that is an object.
func (v *validator) refuseSpreads(x ast.Expr, message *messages.Message) {
	if object, ok := x.(*ast.Object); ok {
		for _, member := range object.Members {
			if isSpread(member) {
				v.file.Report(message, member)
			}
		}
	}
}
