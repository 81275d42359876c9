package lower

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// liftLoneModes puts the existing of a declaration's only arm before the =, where plain Bicep has it.
func liftLoneModes(file *facts.File) *staged {
	r := rewriterOf(file, model.ModeOfArm)
	if r == nil {
		return nil
	}
	lifted := map[ast.Node]bool{}
	for _, resource := range file.Resources {
		if arms := model.ArmsOf(resource.Decl); !resource.Block.HasAdditions() && len(arms) == 1 && arms[0].Mode == ast.Existing {
			lifted[resource.Decl], lifted[file.Parent(arms[0])] = true, true
		}
	}
	if len(lifted) == 0 {
		return nil
	}
	r.change = func(node ast.Node) (ast.Node, bool) {
		if !lifted[node] {
			return nil, false
		}
		if decl, ok := node.(*ast.Resource); ok {
			plain := *builder.MapChildren(decl, func(child ast.Node) ast.Node { return builder.Rewrite(child, r.visit) })
			plain.Mode = ast.Existing
			return &plain, true
		}
		arm := node.(*ast.If).Arms[0]
		if arm.Cond == nil {
			return r.rewrite(arm.Body), true
		}
		return builder.If(r.rewrite(arm.Cond), r.rewrite(arm.Body)), true
	}
	return r.all()
}
