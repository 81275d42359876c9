package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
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

// checkObject refuses a spread beside a loop: the first makes the object an expression, and ARM has no loops in those.
func (v *validator) checkObject(object *ast.Object) {
	if slices.ContainsFunc(object.Members, isSpread) && model.Contains(object, isPropertyLoop) {
		v.refuseSpreads(object, messages.SpreadWithLoop)
	}
}

func isPropertyLoop(n ast.Node) bool {
	property, ok := n.(*ast.Property)
	if ok {
		_, ok = property.Value.(*ast.For)
	}
	return ok
}
