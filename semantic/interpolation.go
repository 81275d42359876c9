package semantic

import (
	"math"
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
	shortest := types.TextLength(x.Head)
	longest, failed, literal := types.Limit(shortest), false, true
	for _, hole := range x.Holes {
		t := c.expr(hole.X)
		low, high := lengthAsText(t)
		after := types.TextLength(hole.After)
		shortest = min(shortest+low+after, math.MaxInt32)
		longest = types.Bound{Set: longest.Set && high.Set && longest.Value < math.MaxInt32, Value: longest.Value + min(high.Value, math.MaxInt32) + after}
		_, known := asText(t)
		failed, literal = failed || t == types.Error, literal && known
	}
	switch {
	case failed:
		return types.Error
	case literal && shortest <= maxFoldedText:
		var folded strings.Builder
		folded.WriteString(x.Head)
		for _, hole := range x.Holes {
			part, _ := asText(c.TypeOf(hole.X))
			folded.WriteString(part)
			folded.WriteString(hole.After)
		}
		return &types.StringLiteral{Value: folded.String()}
	case !longest.Set:
		longest = types.Bound{}
	}
	return &types.String{MinLength: types.Bound{Set: shortest > 0, Value: shortest}, MaxLength: longest}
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

// lengthAsText returns the limits on the length of an interpolated value.
func lengthAsText(t types.Type) (int64, types.Bound) {
	if text, ok := asText(t); ok {
		return types.TextLength(text), types.Limit(types.TextLength(text))
	}
	switch t := t.(type) {
	case *types.String:
		return min(max(t.MinLength.Value, 0), math.MaxInt32), t.MaxLength
	case *types.Bool:
		return int64(len("True")), types.Limit(int64(len("False")))
	case *types.Int:
		low, high := t.Min.Or(math.MinInt64), t.Max.Or(math.MaxInt64)
		a, b := int64(len(strconv.FormatInt(low, 10))), int64(len(strconv.FormatInt(high, 10)))
		if low < 0 && high >= 0 {
			return 1, types.Limit(max(a, b))
		}
		return min(a, b), types.Limit(max(a, b))
	case *types.Union:
		if types.Bounded(t) == types.Any {
			break
		}
		shortest, longest := lengthAsText(t.Members[0])
		for _, member := range t.Members[1:] {
			low, high := lengthAsText(member)
			shortest, longest = min(shortest, low), types.Bound{Set: longest.Set && high.Set, Value: max(longest.Value, high.Value)}
		}
		return shortest, longest
	}
	if types.IsArray(t) || types.IsObject(t) {
		return int64(len("[]")), types.Bound{}
	}
	return 0, types.Bound{}
}
