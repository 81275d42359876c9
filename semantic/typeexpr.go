package semantic

import (
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (c *checker) checkAlias(alias *model.Symbol, decl *ast.TypeDecl) types.Type {
	if alias.Name == "resource" {
		c.report(messages.ReservedTypeName, decl.Name, alias.Name)
	}
	if alias.Cyclic {
		return c.reportTypeCycle(alias)
	}
	t, _ := c.decoratedType(decl, decl.Decorators, decl.Type, onType)
	if _, spelledOut := decl.Type.(*ast.ObjectType); spelledOut && t != types.Error {
		t.(*types.Object).Name = alias.Name
	}
	return t
}

// typeExpr returns the type that a type expression stands for.
func (c *checker) typeExpr(node ast.Type) types.Type {
	fact := c.fact(node)
	if fact.Type == nil {
		fact.Type = c.evaluateType(node)
	}
	return fact.Type
}

func (c *checker) evaluateType(node ast.Type) types.Type {
	switch n := node.(type) {
	case *ast.TypeName:
		return c.namedType(n, n.Name)
	case *ast.LiteralType:
		return c.literalType(n)
	case *ast.ParenType:
		return c.typeExpr(n.X)
	case *ast.NullableType:
		return types.Nullable(c.typeExpr(n.X))
	case *ast.NonNullType:
		return types.NonNull(c.typeExpr(n.X))
	case *ast.ArrayType:
		return &types.Array{Item: c.part(n.Item, n.Item)}
	case *ast.TupleType:
		items := make([]types.Ref, len(n.Items))
		for i, item := range n.Items {
			items[i] = c.part(item, item.Type)
		}
		return &types.Tuple{Items: items}
	case *ast.ObjectType:
		return c.objectType(n)
	case *ast.UnionType:
		return c.unionType(n)
	case *ast.GenericType:
		return c.genericType(n)
	case *ast.ResourceType:
		return c.resourceAsValue(n)
	case *ast.TypeSelect:
		return c.typeProperty(n, n.X, n.Name, n.Name.Name)
	case *ast.TypeIndex:
		return c.typeIndex(n)
	case *ast.TypeValues:
		return c.typeOfEvery(n, n.X)
	case *ast.TypeItems:
		return c.typeOfEvery(n, n.X)
	}
	return types.Any
}

var builtinTypeNames = [...]string{"any", "array", "bool", "int", "object", "string", "resourceInput", "resourceOutput"}

func (c *checker) isGeneric(name string) bool {
	return !c.Tree.Params && (name == "resourceInput" || name == "resourceOutput")
}

func (c *checker) namedType(use ast.Node, name string) types.Type {
	symbol := c.SymbolOf(use)
	switch {
	case name == "" || symbol != nil && failedImport(symbol):
		return types.Error
	case symbol == nil && types.Named(name) != nil:
		return types.Named(name)
	case symbol == nil && c.isGeneric(name):
		return c.fail(messages.NeedsTypeArgument, use, name)
	case symbol == nil:
		return c.undefinedType(use, name)
	case symbol.Kind == model.Namespace || symbol.Kind == model.Wildcard:
		return c.fail(messages.NamespaceAsType, use, name)
	case exportedKind(symbol) != model.TypeAlias:
		return c.fail(messages.ValueAsType, use, name)
	case symbol.Cyclic && c.current != nil && c.current.Kind == model.TypeAlias:
		return types.Error
	case c.typeOfSymbol(symbol) == types.Error && c.state(symbol).progress == finished:
		return c.fail(messages.BrokenReference, use, name)
	case c.state(symbol).progress != finished:
		return types.Error
	}
	return symbol.Type
}

func (c *checker) literalType(n *ast.LiteralType) types.Type {
	if _, null := n.Value.(*ast.Null); null {
		if _, inUnion := c.Parent(n).(*ast.UnionType); !inUnion {
			return c.fail(messages.NotATypeExpression, n)
		}
	}
	operand := n.Value
	for signed, ok := operand.(*ast.Unary); ok; signed, ok = operand.(*ast.Unary) {
		operand = signed.X
	}
	if name, ok := operand.(*ast.Ident); ok {
		if c.fact(name).Type = c.namedType(name, name.Name); !isLiteral(c.TypeOf(name)) && c.TypeOf(name) != types.Error {
			return c.fail(messages.LiteralTypeNeeded, n)
		}
	}
	switch t := c.expr(n.Value); t.(type) {
	case *types.StringLiteral, *types.IntLiteral, *types.BoolLiteral, *types.Special:
		return t
	}
	return c.fail(messages.LiteralTypeNeeded, n)
}

// A part of an object, tuple or array type may name the type that it belongs to. It is then a partRef, worked out on
// first use or else at the end of the file, so that no other goroutine ever sees one that is not.
type partRef struct {
	checker *checker
	owner   *model.Symbol
	node    ast.Node
	busy    bool
	result  types.Type
}

func (p *partRef) Resolve() types.Type {
	if p.result != nil {
		return p.result
	}
	c := p.checker
	if p.busy {
		c.Diagnostics = append(c.Diagnostics, messages.TypeContainsItself.At(p.owner.At, p.owner.Name))
		return types.Error
	}
	outer := c.position
	p.busy, c.position = true, position{current: p.owner}
	t := c.partType(p.node)
	*p, c.position = partRef{result: t}, outer
	return t
}

// part returns the type of a field or of an array's items.
func (c *checker) part(node ast.Node, t ast.Type) types.Ref {
	if c.current == nil || !c.namesUnfinished(t) {
		return c.partType(node)
	}
	ref := &partRef{checker: c, owner: c.current, node: node}
	c.later(func() { ref.Resolve() })
	return ref
}

func (c *checker) partType(node ast.Node) types.Type {
	field, ok := node.(*ast.Field)
	if !ok {
		return c.typeExpr(node.(ast.Type))
	}
	c.fact(field).Type, _ = c.decoratedType(field, field.Decorators, field.Type, onType)
	return c.fact(field).Type
}

// namesUnfinished reports whether working out a type needs a declared type that is not known yet.
func (c *checker) namesUnfinished(t ast.Type) bool {
	found := false
	ast.Inspect(t, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.TypeName, *ast.Ident:
			symbol := c.SymbolOf(n)
			found = found || symbol != nil && symbol.Kind == model.TypeAlias && c.state(symbol).progress != finished
		case *ast.ObjectType, *ast.TupleType, *ast.ArrayType:
			return false
		case *ast.TypeSelect, *ast.TypeIndex, *ast.TypeItems, *ast.TypeValues:
			found = found || c.current.Kind == model.TypeAlias && c.isDeclaredType(n.(ast.Type))
		}
		return !found
	})
	return found
}

func (c *checker) objectType(n *ast.ObjectType) types.Type {
	object := &types.Object{Properties: make([]types.Property, 0, len(n.Fields))}
	seen := make(map[string]bool, len(n.Fields))
	var rests []*ast.Field
	var result types.Type = object
	for _, field := range n.Fields {
		t := c.part(field, field.Type)
		if field.Key == nil {
			if _, bad := field.Type.(*ast.Bad); !bad {
				rests, object.Rest = append(rests, field), &types.Property{Type: t}
			}
			continue
		}
		name, named := ast.KeyName(field.Key)
		_, interpolated := field.Key.(*ast.String)
		switch _, optional := field.Type.(*ast.NullableType); {
		case !named && interpolated:
			result = c.fail(messages.InterpolatedFieldName, field.Key)
		case !named:
		case seen[name]:
			result = c.fail(messages.DuplicateProperty, field.Key, name)
		case optional:
			object.Properties = append(object.Properties, types.Property{Name: name, Type: t})
		default:
			object.Properties = append(object.Properties, types.Property{Name: name, Type: t, Flags: types.Required})
		}
		seen[name] = true
	}
	for i := 0; len(rests) > 1 && i < len(rests); i++ {
		result = c.fail(messages.DuplicateRest, rests[i])
	}
	if object.Rest == nil {
		object.Rest = undeclaredRest
	}
	return result
}

// undeclaredRest lets an object type that is not sealed have further properties, with a warning.
var undeclaredRest = &types.Property{Type: types.Any, Flags: types.Fallback}

func (c *checker) genericType(n *ast.GenericType) types.Type {
	name := n.Name.Name
	symbol := c.SymbolOf(n)
	switch {
	case n.X != nil && c.builtinNamespace(n.X) != "sys", symbol != nil && exportedKind(symbol) == model.TypeAlias:
		if symbol != nil && symbol.Cyclic {
			return types.Error
		}
		return c.fail(messages.NotGeneric, n, name)
	case symbol != nil:
		return c.fail(messages.ValueAsType, n, name)
	case types.Named(name) != nil:
		return c.fail(messages.NotGeneric, n, name)
	case !c.isGeneric(name):
		return c.undefinedType(n, name)
	case len(n.Args) != 1:
		return c.fail(messages.WrongArgumentCount, n, name, messages.Arguments(1, 1), strconv.Itoa(len(n.Args)))
	}
	argument, _ := n.Args[0].(*ast.LiteralType)
	if argument == nil || !types.IsString(c.expr(argument.Value)) {
		return c.fail(messages.ResourceTypeArgument, n.Args[0], name)
	}
	if _, literal := ast.Literal(argument.Value); !literal {
		return c.fail(messages.ConstantRequired, argument)
	}
	found := c.findResourceType(argument.Value, nil)
	if found == nil {
		return types.Error
	}
	resource := c.inForm(found, bodies.Form{})
	c.fact(n.Name).Type = resource
	if name == "resourceInput" {
		return types.Readable(resource.Body)
	}
	return types.Writable(resource.Body)
}

// resourceAsValue is the type of a parameter or an output that is a resource.
func (c *checker) resourceAsValue(n *ast.ResourceType) types.Type {
	if !c.Config.Features.ResourceTypedParamsAndOutputs {
		return c.fail(messages.ResourceValuesDisabled, n)
	}
	t := types.Error
	if output, inferred := c.Parent(n).(*ast.Output); n.Type == nil && inferred {
		t = c.in(atRunTime, output.Value)
	} else if n.Type == nil {
		return c.fail(messages.MalformedResourceType, n)
	} else if found := c.findResourceType(n.Type, nil); found != nil {
		t = c.inForm(found, bodies.Form{Mode: ast.Existing})
		c.warnIfUnknown(n.Type, found)
	}
	if resource, ok := t.(*types.Resource); ok && resource.Extension != nil {
		return c.fail(messages.ExtensionResourceAsValue, n, resource.Name.String())
	}
	return t
}
