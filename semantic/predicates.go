package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func predicateOf(subject types.Type) *types.Lambda {
	return &types.Lambda{Params: []types.Type{subject}, Result: types.AnyBool}
}

// predicate returns the type of the lambda that a decorator takes first, or nil if it takes none.
func (rule *decoratorRule) predicate() *types.Lambda {
	if len(rule.params) == 0 {
		return nil
	}
	lambda, _ := rule.params[0].(*types.Lambda)
	return lambda
}

// checkPredicate checks the arguments of @validate and @waitUntil. That waits until all types are known, because the
// lambda looks into the very type that it decorates.
func (c *checker) checkPredicate(d decoration) {
	outer := c.position
	defer func() { c.position = outer }()
	c.position = position{current: d.owner, phase: atStart}

	params := []types.Type{d.predicate(), d.params[1]}
	if d.syntax != nil {
		params[0] = predicateOf(c.TypeOf(d.syntax))
		if c.SourceOf(d.syntax).Has("validate") {
			c.report(messages.ValidatorReplaced, d.node)
		}
	}
	var lambda *ast.Lambda
	if len(d.call.Args) > 0 {
		lambda, _ = ast.Unwrap(d.call.Args[0]).(*ast.Lambda)
	}
	if lambda != nil && c.lambda(lambda, params[0].(*types.Lambda)).(*types.Lambda).Result == types.Error {
		return
	}
	if !c.checkArguments(d.call, params, d.optional) {
		return
	}
	if lambda == nil {
		c.report(messages.WrongArgument, d.call.Args[0], types.Name(params[0]), types.Name(c.TypeOf(d.call.Args[0])))
	}
	for _, argument := range d.call.Args[1:] {
		c.requireConstant(argument)
	}
}
