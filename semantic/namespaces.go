package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var builtinNamespaces = [...]string{"sys", "az"}

func (c *checker) declareExtension(decl *ast.Extension) {
	symbol := c.newSymbol(model.Namespace, "", decl, decl.Spec.Span())
	if name, ok := decl.Spec.(*ast.Ident); ok {
		symbol.Name = name.Name
		if slices.Contains(builtinNamespaces[:], name.Name) {
			c.state(symbol).namespace = name.Name
		}
	} else if extension := c.Extensions[decl]; extension != nil {
		symbol.Name = extension.Name
	}
	if decl.Alias != nil {
		symbol.Name, symbol.At = decl.Alias.Name, decl.Alias.Span()
	}
	c.namespaces = append(c.namespaces, c.publish(symbol))
}

// declareImplicitNamespaces adds sys and az, unless the file declares them itself, and what its configuration adds.
func (c *checker) declareImplicitNamespaces() {
	add := func(name, builtin string) {
		symbol := c.newSymbol(model.Namespace, name, nil, ast.Span{})
		c.state(symbol).namespace = builtin
		c.settle(symbol, types.AnyObject)
		c.namespaces = append(c.namespaces, symbol)
	}
	for _, name := range builtinNamespaces {
		if !slices.ContainsFunc(c.namespaces, func(s *model.Symbol) bool { return c.state(s).namespace == name }) {
			add(name, name)
		}
	}
	for _, implicit := range c.ImplicitExtensions {
		add(implicit.Name, "")
	}
}

func (c *checker) implicitNamespace(name string) *model.Symbol {
	for _, symbol := range c.namespaces {
		if symbol.Decl == nil && symbol.Name == name {
			return symbol
		}
	}
	return nil
}

// builtinNamespace returns sys or az if a node names that namespace, under whatever alias, and else "".
func (c *checker) builtinNamespace(n ast.Node) string {
	if symbol := c.SymbolOf(n); symbol != nil {
		return c.state(symbol).namespace
	}
	return ""
}

// memberOfNamespace reports a property read from a namespace, which has only functions and, for sys, types.
func (c *checker) memberOfNamespace(x *ast.Select, namespace *model.Symbol) types.Type {
	switch name := x.Name.Name; {
	case name == "":
		return types.Error
	case c.state(namespace).namespace != "sys":
		return c.fail(messages.NoReadableProperties, x.Name, namespace.Name, name)
	case types.Named(name) != nil:
		return c.fail(messages.TypeAsValue, x, name)
	default:
		return c.fail(messages.NoSuchProperty, x.Name, namespace.Name, name, "only functions and types")
	}
}

// extensionOf returns what a namespace brings, or nil if it is built in or could not be loaded.
func (c *checker) extensionOf(namespace *model.Symbol) *types.Extension {
	for _, implicit := range c.ImplicitExtensions {
		if namespace.Decl == nil && namespace.Name == implicit.Name {
			return implicit.Types
		}
	}
	decl, _ := namespace.Decl.(*ast.Extension)
	return c.Extensions[decl]
}

func (c *checker) checkExtension(symbol *model.Symbol) types.Type {
	decl := symbol.Decl.(*ast.Extension)
	extension := c.extensionOf(symbol)
	if builtin := c.state(symbol).namespace; builtin != "" {
		extension = &types.Extension{Name: builtin, Singleton: true}
	}
	if extension == nil {
		return types.Error
	}
	c.decorate(decl, onOther, types.AnyObject)
	if extension.Singleton && slices.ContainsFunc(c.namespaces, func(other *model.Symbol) bool {
		twin := c.extensionOf(other)
		return other != symbol && (twin != nil && twin.Name == extension.Name || c.state(other).namespace == extension.Name)
	}) {
		c.report(messages.DuplicateExtension, decl.Spec, extension.Name)
	}
	switch {
	case decl.Config != nil && extension.Config == nil:
		c.report(messages.ExtensionTakesNoConfig, decl.Config, extension.Name)
	case decl.Config != nil:
		c.assign(decl.Config, c.in(atRunTime, decl.Config), extension.Config)
	case extension.Config != nil && needsProperties(extension.Config):
		c.report(messages.ExtensionNeedsConfig, decl, extension.Name)
	}
	return types.AnyObject
}

func needsProperties(t types.Type) bool {
	object, ok := t.(*types.Object)
	return !ok || slices.ContainsFunc(object.Properties, func(p types.Property) bool { return p.Flags.Has(types.Required) })
}
