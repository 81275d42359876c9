package semantic

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// maxFoldedText is the length up to which an interpolation of literals is itself a literal type.
const maxFoldedText = 1 << 12

func (c *checker) text(x *ast.String) types.Type {
	if len(x.Holes) == 0 {
		return &types.StringLiteral{Value: x.Head}
	}
	length, failed, literal := types.Exactly(types.TextLength(x.Head)), false, true
	for _, hole := range x.Holes {
		t := c.expr(hole.X)
		length = length.Plus(types.LengthAsText(types.Bounded(t))).Plus(types.Exactly(types.TextLength(hole.After)))
		failed, literal = failed || t == types.Error, literal && types.IsScalar(t)
	}
	switch {
	case failed:
		return types.Error
	case literal && length.Low <= maxFoldedText:
		var folded strings.Builder
		folded.WriteString(x.Head)
		for _, hole := range x.Holes {
			folded.WriteString(asText(c.TypeOf(hole.X)))
			folded.WriteString(hole.After)
		}
		return &types.StringLiteral{Value: folded.String()}
	}
	shortest, longest := length.Bounds(0)
	return &types.String{MinLength: shortest, MaxLength: longest}
}

// asText returns a scalar as ARM interpolates it.
func asText(t types.Type) string {
	if literal, ok := t.(*types.StringLiteral); ok {
		return literal.Value
	}
	value, _ := types.ValueOf(t)
	text, _ := armfn.Call("format", ojson.String("{0}"), value) // it takes every scalar
	return ojson.StringAt(text)
}
