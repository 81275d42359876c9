package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// recordExpected notes the type that each part of a value must have, whether it does or not.
func (c *checker) recordExpected(node ast.Expr, want types.Type) {
	if want == types.Error {
		return
	}
	c.Expect(node, want)
	switch x := node.(type) {
	case *ast.Paren:
		c.recordExpected(x.X, want)
	case *ast.Ternary:
		c.recordExpected(x.Then, want)
		c.recordExpected(x.Else, want)
	case *ast.For:
		if array := types.NonNull(want); types.IsArray(array) {
			_, value := model.ItemOf(x)
			c.recordExpected(value, types.ItemOf(array))
		}
	case *ast.Array:
		array := types.NonNull(want)
		for i := 0; i < len(x.Items) && types.IsArray(array); i++ {
			c.recordExpected(x.Items[i], types.ItemOf(array))
		}
	case *ast.Object:
		c.recordExpectedProperties(x, types.NonNull(want))
	}
}

func (c *checker) recordExpectedProperties(x *ast.Object, want types.Type) {
	object, _ := want.(*types.Object)
	if tagged, ok := want.(*types.Tagged); ok && x.Value(tagged.Tag) != nil {
		if tag, known := c.TypeOf(x.Value(tagged.Tag)).(*types.StringLiteral); known {
			object = tagged.Variant(tag.Value)
		}
	}
	if object == nil {
		return
	}
	if c.Expected(x) != object {
		c.Expect(x, object)
	}
	for _, member := range x.Members {
		if property, ok := member.(*ast.Property); ok {
			name, _ := ast.KeyName(property.Key)
			if declared := object.PropertyOrRest(name); declared != nil {
				c.recordExpected(property.Value, declared.Type.Resolve())
			}
		}
	}
}
