package builtins

import (
	"errors"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// fold returns the literal type of a call on literals, or nil. A call that would fail is only a warning, because it
// may lie in a branch that is never taken.
func fold(name string, c *Call) types.Type {
	for _, arg := range c.Args {
		if !mayBeLiteral(arg) {
			return nil
		}
	}
	values := make([]ojson.Value, len(c.Args))
	for i, arg := range c.Args {
		var ok bool
		if values[i], ok = types.ValueOf(arg); !ok {
			return nil
		}
	}
	result, err := armfn.Call(name, values...)
	if err != nil {
		if !errors.Is(err, armfn.ErrTooLarge) {
			arguments := ast.Span{Start: c.span(0).Start, End: c.span(len(values) - 1).End}
			c.Report(messages.CallWillFail.At(arguments, err.Error()))
		}
		return nil
	}
	text, _ := result.(ojson.String)
	items, _ := result.(ojson.Array)
	members, _ := result.(ojson.Object)
	if len(text) > longestData || len(items) > types.MostCopied || len(members) > types.MostCopied {
		return nil
	}
	return types.OfValue(result)
}

// mayBeLiteral rules out most calls before anything is allocated.
func mayBeLiteral(t types.Type) bool {
	_, isTuple := t.(*types.Tuple)
	object, isObject := t.(*types.Object)
	return types.IsScalar(t) || isTuple || isObject && object.Rest == nil
}
