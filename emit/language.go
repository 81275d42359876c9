package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// experimentalWarning and the feature names below must equal those of Microsoft's compiler. NOTICE credits them.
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
	case len(features) > 0 || readsOwnState(file):
		return language{"2.1-experimental", true, features}
	case facts.Of(file).NeedsVersion2():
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
		{features.UserDefinedConstraints, "Enable @validate() decorator"},
		{features.DeployCommands, "Enable deploy commands"},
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
	return slices.ContainsFunc(file.Resources, func(s *model.Symbol) bool { return s.Decorator("nullIfNotFound") != nil })
}

func decoratorsOf(symbol *model.Symbol) []*ast.Decorator { return symbol.Decl.(ast.Decl).Decorations() }
