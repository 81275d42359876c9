package semantic

import (
	"math"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// accessedFrom returns what an access such as a.b[*] starts at, or the type itself.
func accessedFrom(t ast.Type) ast.Type {
	switch access := t.(type) {
	case *ast.TypeSelect:
		return accessedFrom(access.X)
	case *ast.TypeIndex:
		return accessedFrom(access.X)
	case *ast.TypeValues:
		return accessedFrom(access.X)
	case *ast.TypeItems:
		return accessedFrom(access.X)
	}
	return t
}

// isDeclaredType reports whether a type expression is a declared or imported type, or a part of one.
func (c *checker) isDeclaredType(t ast.Type) bool {
	name, ok := accessedFrom(t).(*ast.TypeName)
	if !ok || c.SymbolOf(name) == nil {
		return false
	}
	kind := exportedKind(c.SymbolOf(name))
	return kind == model.TypeAlias || kind == model.Wildcard
}

// lookInto returns the type that an access looks into, without its null.
func (c *checker) lookInto(access, base ast.Type) types.Type {
	t := types.NonNull(c.typeExpr(base))
	switch accessedFrom(base).(type) {
	case *ast.TypeName, *ast.GenericType:
	default:
		if t != types.Error {
			return c.fail(messages.AccessOfUnnamedType, access)
		}
	}
	return t
}

// beyondCatalog reports whether an access goes into a resource type that may have more than the catalog knows. The
// emitter refuses it if the output depends on what is not known.
func (c *checker) beyondCatalog(access ast.Type) bool {
	generic, ok := accessedFrom(access).(*ast.GenericType)
	if !ok {
		return false
	}
	resource, ok := c.TypeOf(generic.Name).(*types.Resource)
	return ok && resource.Match != types.Exact
}

func (c *checker) typeProperty(access, base ast.Type, key ast.Node, name string) types.Type {
	if namespace := c.SymbolOf(base); namespace != nil && (namespace.Kind == model.Wildcard || namespace.Kind == model.Namespace) {
		return c.namespaceType(access, namespace, key, name)
	}
	t := c.lookInto(access, base)
	object, isObject := t.(*types.Object)
	switch {
	case t == types.Error || name == "":
		return types.Error
	case isObject && object.Property(name) != nil:
		return object.Property(name).Type.Resolve()
	case (isObject || t == types.Any) && c.beyondCatalog(access):
		return types.Any
	case !isObject:
		return c.fail(messages.PropertyOfNonObject, key, types.Name(t))
	}
	return c.unknownProperty(object, key, name, false)
}

func (c *checker) namespaceType(access ast.Type, namespace *model.Symbol, key ast.Node, name string) types.Type {
	switch {
	case c.SymbolOf(access) != nil, c.state(namespace).namespace == "sys" && (types.Named(name) != nil || c.isGeneric(name)):
		return c.namedType(access, name)
	case failedImport(namespace) || name == "":
		return types.Error
	case namespace.Kind == model.Wildcard:
		return c.unknownProperty(c.typeOfSymbol(namespace), key, name, false)
	}
	return c.fail(messages.NoReadableProperties, key, namespace.Name, name)
}

func (c *checker) typeIndex(n *ast.TypeIndex) types.Type {
	if name, ok := ast.Literal(n.Key); ok {
		return c.typeProperty(n, n.X, n.Key, name)
	}
	if unary, ok := n.Key.(*ast.Unary); ok && unary.Op == ast.Negate {
		return c.fail(messages.NegativeTypeIndex, n.Key)
	}
	index, ok := n.Key.(*ast.Int)
	if !ok {
		return c.fail(messages.ConstantRequired, n.Key)
	}
	t := c.lookInto(n, n.X)
	if tuple, ok := t.(*types.Tuple); ok {
		return c.tupleItem(tuple, n.Key, int64(min(index.Value, math.MaxInt64)), false)
	}
	if t == types.Error {
		return t
	}
	return c.fail(messages.IndexOfNonTuple, n.Key, types.Name(t))
}

func (c *checker) tupleItem(tuple *types.Tuple, key ast.Node, index int64, fromEnd bool) types.Type {
	at := index
	if fromEnd {
		at = int64(len(tuple.Items)) - index
	}
	if at < 0 || at >= int64(len(tuple.Items)) {
		return c.fail(messages.TupleIndexOutOfRange, key, types.Name(tuple), strconv.Itoa(len(tuple.Items)), strconv.FormatInt(index, 10))
	}
	return tuple.Items[at].Resolve()
}

// typeOfEvery returns the type of a.* or a[*], which is what an object holds under any key, or an array at any index.
func (c *checker) typeOfEvery(access, base ast.Type) types.Type {
	t := c.lookInto(access, base)
	_, wantsItems := access.(*ast.TypeItems)
	object, isObject := t.(*types.Object)
	switch array, isArray := t.(*types.Array); {
	case t == types.Error || t == types.Any && c.beyondCatalog(access):
		return t
	case wantsItems && isArray && t != types.AnyArray:
		return array.Item.Resolve()
	case wantsItems:
		return c.fail(messages.NoItemType, access)
	case isObject && object.Rest != nil && object.Rest.Type.Resolve() != types.Any:
		return object.Rest.Type.Resolve()
	}
	return c.fail(messages.NoRestType, access, types.Name(t))
}
