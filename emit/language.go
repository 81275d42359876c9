package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/config"
	"github.com/bicepx/bicepx/internal/model"
)

// experimentalWarning is a fixed value of the template format, like the feature names below.
const experimentalWarning = "This template uses ARM features that are experimental. Experimental features should be " +
	"enabled for testing purposes only, as there are no guarantees about the quality or stability of these features. " +
	"Do not enable these settings for any production usage, or your production environment may be subject to breaking."

// language is the version of ARM's template language that a file needs.
type language struct {
	version      string // empty for the first
	experimental bool
	features     []string
}

func languageOf(file *model.File) language {
	features := experimentalFeatures(&file.Config.Features)
	switch {
	case file.Config.Features.ModuleExtensionConfigs:
		return language{"2.2-experimental", true, features}
	case len(features) > 0 || readsOwnState(file):
		return language{"2.1-experimental", true, features}
	case file.Config.Features.SymbolicNameCodegen,
		slices.ContainsFunc(file.Tree.Decls, declNeedsVersion2),
		hasSecureOutput(file),
		slices.ContainsFunc(file.Resources, func(s *model.Symbol) bool { return resourceNeedsVersion2(file, s) }),
		slices.ContainsFunc(file.Modules, func(s *model.Symbol) bool { return moduleNeedsVersion2(file, s) }):
		return language{version: "2.0"}
	}
	return language{}
}

// experimentalFeatures names the switches that only an experimental version of ARM's engine serves.
func experimentalFeatures(features *config.Features) (names []string) {
	for _, feature := range [...]struct {
		on   bool
		name string
	}{
		{features.ResourceInfoCodegen, "Resource info code generation"},
		{features.Assertions, "Asserts"},
		{features.WaitUntil, "Enable waitUntil feature on resource bicep types"},
		{features.LocalDeploy, "Enable local deploy"},
		{features.ModuleExtensionConfigs, "Enable defining extension configs for modules"},
		{features.UserDefinedConstraints, "Enable @validate() decorator"},
		{features.DeployCommands, "Enable deploy commands"},
		{features.RuntimeValuesInTagsAndSku, "Enable runtime values in tags and SKU"},
		{features.AzExtensionConfig, "Enable configuration for the built-in 'az' extension"},
	} {
		if feature.on {
			names = append(names, feature.name)
		}
	}
	return names
}

// readsOwnState reports whether the file asks if a resource is there: with this, or @nullIfNotFound.
func readsOwnState(file *model.File) bool {
	for _, call := range file.Calls {
		if call.Function != nil && call.Function.Namespace == "this" {
			return true
		}
	}
	return slices.ContainsFunc(file.Resources, func(s *model.Symbol) bool { return hasDecorator(s, "nullIfNotFound") })
}

func hasDecorator(symbol *model.Symbol, name string) bool {
	return model.Decorator(decoratorsOf(symbol), name) != nil
}

func decoratorsOf(symbol *model.Symbol) []*ast.Decorator { return symbol.Decl.(ast.Decl).Decorations() }

func hasSecureOutput(file *model.File) bool {
	return slices.ContainsFunc(file.Outputs, func(output model.Output) bool { return output.Secure })
}

func declNeedsVersion2(decl ast.Decl) bool {
	switch decl := decl.(type) {
	case *ast.TypeDecl, *ast.Func, *ast.Extension:
		return true
	case *ast.Import:
		return decl.Wildcard != nil || len(decl.Items) > 0
	case *ast.Var:
		return decl.Type != nil
	case *ast.Param:
		return isCompound(decl.Type)
	case *ast.Output:
		return isCompound(decl.Type)
	}
	return false
}

func isCompound(t ast.Type) (found bool) {
	ast.Inspect(t, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ObjectType, *ast.ArrayType, *ast.TupleType, *ast.UnionType, *ast.NullableType:
			found = true
		}
		return !found
	})
	return found
}

func resourceNeedsVersion2(file *model.File, resource *model.Symbol) bool {
	return !isAzure(resource) ||
		isExisting(resource) && armOf(resource).Body.Property("dependsOn") != nil ||
		hasDecorator(resource, "onlyIfNotExists") || hasDecorator(resource, "retryOn") ||
		isReadWhole(file, resource)
}

func moduleNeedsVersion2(file *model.File, module *model.Symbol) bool {
	return armOf(module).Body.Property("name") == nil || hasSecureOutput(module.Target) || isReadWhole(file, module)
}

// isReadWhole reports whether a loop is used as an array, which takes references().
func isReadWhole(file *model.File, symbol *model.Symbol) bool {
	return symbol.Block.Loop != nil && slices.ContainsFunc(symbol.Uses, func(use ast.Node) bool {
		parent := file.Parent(use)
		for isParen(parent) {
			parent = file.Parent(parent)
		}
		switch parent.(type) {
		case *ast.Index, *ast.Select:
			return false
		}
		reader, property := readerOf(file, use)
		if property == nil || keyOf(property) != "dependsOn" {
			return true
		}
		// Microsoft's compiler counts a dependsOn that follows a nested resource as a read.
		children := armOf(reader).Children
		return len(children) > 0 && children[0].At.Start < property.Span().Start
	})
}

func isParen(n ast.Node) bool {
	_, is := n.(*ast.Paren)
	return is
}
