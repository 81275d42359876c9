package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (c *checker) checkTest(decl *ast.Test) types.Type {
	target := c.Targets[decl]
	if target == nil {
		return c.checkUntyped(decl, onOther, decl.Value)
	}
	body, _ := decl.Value.(*ast.Object)
	fails := body != nil && body.Value("fails") != nil
	c.assign(decl.Value, c.in(atRunTime, decl.Value), bodies.Test(&target.Interface, fails))
	result := bodies.TestResult(&target.Interface, fails)
	c.decorate(decl, onOther, result)
	return result
}

// noteTestRead keeps the result of a test out of all that a template is made from.
func (c *checker) noteTestRead(use ast.Node, symbol *model.Symbol) {
	if reader := c.current; reader != nil && (reader.Kind == model.Variable || reader.Kind == model.Assertion || reader.Kind == model.Test) {
		reader.ReadsTest = true
		return
	}
	c.report(messages.TestReadInTemplate, use, symbol.Name)
}
