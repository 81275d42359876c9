package complete

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/describe"
	"github.com/bicepx/bicepx/internal/editor/navigate"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// values offers the start of an expression that should have a type, which may be nil.
func (c *completer) values(want types.Type) {
	c.literals(want)
	if want != nil && types.Primitive(want) == types.AnyArray {
		c.template("[]", "[\n\t_\n]")
		c.template("for", "[for _ in _: _]")
	} else if shape := cursor.Shape(want); shape != nil && types.Primitive(want) == types.AnyObject {
		c.objects(shape)
	}
	taken := map[string]bool{"": true}
	for _, symbol := range c.inScope() {
		if !taken[symbol.Name] {
			taken[symbol.Name] = true
			c.symbol(symbol)
		}
	}
	for _, resource := range c.Resources {
		if name := resource.QualifiedName(); resource.Container() != nil && !taken[name] && !cursor.Touches(outermost(resource).Decl.Span(), c.offset) {
			taken[name] = true
			c.target(name, navigate.Declared(c.File, resource))
		}
	}
	for _, namespace := range [...]string{"sys", "az"} {
		if !taken[namespace] {
			c.add(Item{Label: namespace, Kind: Namespace, Doc: describe.Keyword(namespace)})
		}
		c.functions(namespace, taken)
	}
}

func outermost(resource *model.Symbol) *model.Symbol {
	for resource.Container() != nil {
		resource = resource.Container()
	}
	return resource
}

// literals offers the values that a type lists.
func (c *completer) literals(want types.Type) {
	if want == nil {
		return
	}
	for _, member := range types.Members(want) {
		switch member := member.(type) {
		case *types.StringLiteral:
			item := Item{Label: spelling.Quote(member.Value), Kind: Value}
			if !strings.HasPrefix(c.Tree.Text(c.span), "'") {
				item.Filter = member.Value
			}
			c.add(item)
		case *types.IntLiteral, *types.BoolLiteral:
			c.add(Item{Label: types.Name(member), Kind: Value})
		case *types.Bool:
			c.add(Item{Label: "true", Kind: Value})
			c.add(Item{Label: "false", Kind: Value})
		}
	}
}

// inScope returns what a name at the cursor can mean, innermost first, without the declaration that the cursor is in.
func (c *completer) inScope() (symbols []*model.Symbol) {
	inFunction := false
	for _, n := range slices.Backward(c.path) {
		var locals []*ast.Ident
		switch n := n.(type) {
		case *ast.For:
			if c.passed(n.Source, ":") {
				locals = []*ast.Ident{n.Item, n.Index}
			}
		case *ast.Lambda:
			locals = n.Params
		case *ast.Func:
			inFunction = true
			for _, param := range n.Params {
				locals = append(locals, param.Name)
			}
		case *ast.Object:
			if arm := cursor.Arm(c.File, n); arm != nil && !arm.CallsModule() {
				if symbols = append(symbols, arm.Children...); arm.Mode != ast.Existing {
					symbols = append(symbols, &model.Symbol{Kind: model.This, Name: "this"})
				}
			}
		}
		for _, name := range locals {
			if name != nil && c.SymbolOf(name) != nil {
				symbols = append(symbols, c.SymbolOf(name))
			}
		}
	}
	for _, symbol := range c.Symbols {
		switch cursor.Kind(symbol) {
		case model.OutputValue, model.Metadata, model.Assertion, model.TypeAlias:
		case model.Param, model.Module, model.Resource:
			if !inFunction {
				symbols = append(symbols, symbol)
			}
		default:
			symbols = append(symbols, symbol)
		}
	}
	if _, base := c.Extends(); base != nil {
		symbols = append(symbols, &model.Symbol{Kind: model.Base, Name: "base", Type: types.AnyObject})
	}
	return slices.DeleteFunc(symbols, func(symbol *model.Symbol) bool {
		return symbol.Kind < model.This && symbol.Decl == c.declarationAtCursor()
	})
}

func (c *completer) declarationAtCursor() ast.Node {
	for _, n := range slices.Backward(c.path) {
		if _, ok := n.(ast.Decl); ok {
			return n
		}
	}
	return nil
}

// global returns the symbol of the top level that an expression can name so, or nil.
func (c *completer) global(name string) *model.Symbol {
	for _, symbol := range c.Symbols {
		if symbol.Name == name && symbol.Kind != model.OutputValue && symbol.Kind != model.Metadata {
			return symbol
		}
	}
	return nil
}

func kindOf(kind model.SymbolKind) Kind {
	switch kind {
	case model.Param, model.Assignment:
		return Parameter
	case model.Resource:
		return Resource
	case model.Module:
		return Module
	case model.TypeAlias:
		return Type
	case model.Function:
		return Function
	case model.Wildcard, model.Namespace, model.This, model.Base:
		return Namespace
	case model.LoopItem, model.LoopIndex, model.LambdaParam, model.FuncParam:
		return Local
	}
	return Variable
}

func (c *completer) symbol(symbol *model.Symbol) {
	c.target(symbol.Name, navigate.Declared(c.File, symbol).Original())
}

func (c *completer) target(name string, target *navigate.Target) {
	item := Item{Label: name, Kind: kindOf(target.Kind), Doc: describe.Target(target)}
	if target.Kind == model.Function && !strings.HasPrefix(c.after(), "(") {
		item.Text = name + "(" + Stop + ")"
	}
	c.add(item)
}

// functions offers those of a namespace. One whose name is taken is offered with the namespace.
func (c *completer) functions(namespace string, taken map[string]bool) {
	inDefault, context, seen := false, cursor.Functions(c.File), map[string]bool{}
	if len(c.path) > 0 {
		_, inDefault = c.path[0].(*ast.Param)
	}
	for name := range builtins.Names(namespace, context) {
		function := builtins.Lookup(namespace, name, context)
		if seen[name] || function.Flags.Has(builtins.ParamDefaultsOnly) && !inDefault {
			continue
		}
		seen[name] = true
		item := c.callItem(name, describe.Function(function))
		if taken[name] {
			item.Label, item.Text, item.Filter = namespace+"."+name, namespace+"."+item.Text, name
		}
		c.add(item)
	}
}

func (c *completer) callItem(name string, signatures []describe.Signature) Item {
	item := Item{Label: name, Kind: Function, Text: name, Doc: describe.Overloads(signatures)}
	switch {
	case strings.HasPrefix(c.after(), "("):
	case len(signatures) > 0 && len(signatures[0].Params) == 0:
		item.Text += "()"
	default:
		item.Text += "(" + Stop + ")"
	}
	return item
}

// inString completes a string, which may lack its closing quote. The items replace it whole.
func (c *completer) inString(n ast.Expr, text string) {
	switch parent := c.Parent(n).(type) {
	case *ast.Resource:
		c.resourceTypes(c.SymbolOf(parent), text)
	case *ast.ResourceType:
		c.resourceTypes(nil, text)
	case *ast.LiteralType:
		if _, generic := c.Parent(parent).(*ast.GenericType); generic {
			c.resourceTypes(nil, text)
		}
	case *ast.GenericType:
		c.resourceTypes(nil, text)
	case *ast.Index:
		c.inside(parent, n)
	case *ast.Call:
		if navigate.LoadsFile(c.File, parent) && parent.Args[0] == n {
			c.localPaths(text, func(string) bool { return true })
		} else {
			c.literals(cursor.Expected(c.File, n))
		}
	case *ast.Property:
		if parent.Key == n {
			c.keys(c.Parent(parent).(*ast.Object), parent)
		} else {
			c.literals(cursor.Expected(c.File, n))
		}
	default:
		if model.PathOf(parent) == n {
			c.paths(parent, text)
		} else {
			c.literals(cursor.Expected(c.File, n))
		}
	}
}

func (c *completer) inType(t ast.Type, part ast.Node) {
	switch t := t.(type) {
	case *ast.TypeSelect:
		if part == t.X {
			c.types()
		} else {
			c.typeMembers(t.X)
		}
	case *ast.GenericType:
		if part == t.Name || part == t.X && part != nil {
			c.types()
		} else if c.isWithin(t, '>') {
			c.resourceTypes(nil, c.Tree.Text(c.span))
		}
	case *ast.ObjectType, *ast.ResourceType:
	default:
		if part != nil || strings.HasSuffix(c.before(), "|") {
			c.types()
		}
	}
}

func (c *completer) types() {
	c.builtinTypes()
	for _, symbol := range c.Symbols {
		if kind := cursor.Kind(symbol); (kind == model.TypeAlias || kind == model.Wildcard) && symbol.Name != "" {
			c.symbol(symbol)
		}
	}
}

func (c *completer) builtinTypes() {
	for _, name := range [...]string{"string", "int", "bool", "object", "array", "any"} {
		c.add(Item{Label: name, Kind: Type})
	}
	if !c.Tree.Params {
		c.add(Item{Label: "resourceInput", Kind: Type, Text: "resourceInput<'" + Stop + "'>", Doc: describe.Doc{Text: "What a resource of a type takes."}})
		c.add(Item{Label: "resourceOutput", Kind: Type, Text: "resourceOutput<'" + Stop + "'>", Doc: describe.Doc{Text: "What a resource of a type returns."}})
	}
}

func (c *completer) typeMembers(base ast.Type) {
	if cursor.Namespace(c.File, base) == "sys" {
		c.builtinTypes()
	} else if !c.wildcardMembers(base, true) {
		c.properties(cursor.Shape(c.TypeOf(base)), func(property *types.Property, doc describe.Doc) { c.member(property.Name, doc) })
	}
}
