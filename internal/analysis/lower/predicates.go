package lower

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// strandedName returns a use of one of the user's declarations in a @waitUntil that has moved to a generated module,
// or nil. There the name would mean nothing, or something of ours.
func strandedName(written, generated *model.File) ast.Node {
	for _, decl := range generated.Tree.Decls {
		for _, decorator := range decl.Decorations() {
			call, isCall := decorator.X.(*ast.Call)
			if !isCall || call.Name.Name != "waitUntil" {
				continue
			}
			use := model.Find(generated.Origin.Originals.Of(call), func(n ast.Node) bool {
				symbol := written.SymbolOf(n)
				return symbol != nil && symbol.Kind != model.LambdaParam && symbol.Kind != model.Namespace
			})
			if use != nil {
				return use
			}
		}
	}
	return nil
}
