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
	switch result := result.(type) {
	case ojson.String:
		if len(result) > longestData {
			return nil
		}
	case ojson.Array:
		if len(result) > types.MostCopied {
			return nil
		}
	case ojson.Object:
		if len(result) > types.MostCopied {
			return nil
		}
	}
	return types.OfValue(result)
}

// mayBeLiteral rules out most calls before anything is allocated.
func mayBeLiteral(t types.Type) bool {
	switch t := t.(type) {
	case *types.StringLiteral, *types.IntLiteral, *types.BoolLiteral, *types.Tuple:
		return true
	case *types.Object:
		return t.Rest == nil
	}
	return t == types.Null
}
