package semantic

import (
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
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
		_, known := asText(t)
		failed, literal = failed || t == types.Error, literal && known
	}
	switch {
	case failed:
		return types.Error
	case literal && length.Low <= maxFoldedText:
		var folded strings.Builder
		folded.WriteString(x.Head)
		for _, hole := range x.Holes {
			part, _ := asText(c.TypeOf(hole.X))
			folded.WriteString(part)
			folded.WriteString(hole.After)
		}
		return &types.StringLiteral{Value: folded.String()}
	}
	shortest, longest := length.Bounds(0)
	return &types.String{MinLength: shortest, MaxLength: longest}
}

// asText returns a literal as ARM interpolates it.
func asText(t types.Type) (string, bool) {
	switch t := t.(type) {
	case *types.StringLiteral:
		return t.Value, true
	case *types.IntLiteral:
		return strconv.FormatInt(t.Value, 10), true
	case *types.BoolLiteral:
		if t.Value {
			return "True", true
		}
		return "False", true
	}
	return "", t == types.Null
}
