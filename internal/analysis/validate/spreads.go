package validate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// refuseSpreads reports each spread in x, if that is an object.
func (v *validator) refuseSpreads(x ast.Expr, message *messages.Message) {
	if object, ok := x.(*ast.Object); ok {
		for _, member := range object.Members {
			if model.IsSpread(member) {
				v.file.Report(message, member)
			}
		}
	}
}
