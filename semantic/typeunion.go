package semantic

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (c *checker) unionType(n *ast.UnionType) types.Type {
	members := make([]types.Type, len(n.Members))
	for i, member := range n.Members {
		members[i] = c.typeExpr(member)
	}
	if call := c.discriminatorOf(n); call != nil {
		return c.taggedType(n, members, call)
	}
	union := types.UnionOf(members...)
	if union != types.Error {
		c.later(func() { c.checkLiteralUnion(n, members) })
	}
	return union
}

// checkLiteralUnion holds a union to what ARM can express: a list of allowed values of one type. The items of an
// array may mix types.
func (c *checker) checkLiteralUnion(n *ast.UnionType, members []types.Type) {
	kinds := map[types.Type]bool{}
	for _, member := range members {
		for _, t := range types.Members(member) {
			if _, openEnded := t.(*types.Array); types.Primitive(t) != nil && !openEnded {
				kinds[types.Primitive(t)] = true
			}
		}
	}
	if len(kinds) == 0 || len(kinds) > 1 && (kinds[types.AnyArray] || !c.isArrayItem(n)) {
		c.report(messages.MixedUnion, n)
		return
	}
	for i, member := range members {
		if slices.ContainsFunc(types.Members(member), func(t types.Type) bool { return !isLiteral(t) }) {
			c.report(messages.NonLiteralMember, n.Members[i])
		}
	}
}

func isLiteral(t types.Type) bool {
	_, ok := types.ValueOf(t)
	return ok
}

func (c *checker) isArrayItem(t ast.Node) bool {
	switch parent := c.Parent(t).(type) {
	case *ast.ParenType:
		return c.isArrayItem(parent)
	case *ast.ArrayType:
		return true
	}
	return false
}

// discriminatorOf returns the @discriminator of the declaration or field whose type is this union, or nil.
func (c *checker) discriminatorOf(t ast.Node) *ast.Call {
	switch parent := c.Parent(t).(type) {
	case *ast.ParenType, *ast.UnionType, *ast.NullableType, *ast.NonNullType:
		return c.discriminatorOf(parent)
	case *ast.Field:
		return model.Decorator(parent.Decorators, "discriminator")
	case ast.Decl:
		return model.Decorator(parent.Decorations(), "discriminator")
	}
	return nil
}

func (c *checker) taggedType(n *ast.UnionType, members []types.Type, decorator *ast.Call) types.Type {
	if len(decorator.Args) != 1 {
		return types.Error
	}
	tag, ok := ast.Literal(decorator.Args[0])
	if !ok {
		return types.Error
	}
	tagged := &types.Tagged{Tag: tag}
	var result types.Type = tagged
	taken := map[string]*types.Object{}
	for i, member := range members {
		if member == types.Error {
			result = types.Error
		} else if !types.IsObject(member) {
			result = c.fail(messages.UnionMemberMismatch, n.Members[i], "object")
		}
		for _, body := range types.Bodies(member) {
			switch literal := body.Tag(tag); {
			case literal == nil:
				result = c.fail(messages.TagNotLiteral, n.Members[i], tag)
			case taken[strings.ToLower(literal.Value)] == nil:
				taken[strings.ToLower(literal.Value)] = body
				tagged.Variants = append(tagged.Variants, types.Variant{Tag: literal.Value, Body: body})
			case taken[strings.ToLower(literal.Value)] != body:
				result = c.fail(messages.TagRepeated, n.Members[i], types.Name(literal), tag)
			}
		}
	}
	return result
}
