package params

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/messages"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/ojson"
	"github.com/bicepx/bicepx/internal/types"
)

// extensionConfigs returns the settings of the template's extensions, and reports those that are missing or unknown.
func (e *evaluator) extensionConfigs(using *ast.Using, template *model.File) ojson.Object {
	configs := ojson.Object{}
	for file := e.file; file != nil; file = extended(file) {
		for _, decl := range file.Tree.Decls {
			if decl, ok := decl.(*ast.ExtensionConfig); ok && configs.Get(decl.Alias.Name) == nil {
				configs = append(configs, ojson.Member{Key: decl.Alias.Name, Value: e.settings(file, decl)})
			}
		}
	}
	if template != nil && template.Tree != nil && template.Config.Features.ModuleExtensionConfigs {
		e.matchExtensions(using, template, configs)
	}
	return sortByKey(configs)
}

func (e *evaluator) settings(file *model.File, decl *ast.ExtensionConfig) ojson.Object {
	settings := ojson.Object{}
	body, ok := decl.Config.(*ast.Object)
	if !ok {
		e.entry(&definition{name: decl.Alias.Name, file: file, source: decl.Config, broken: true}, "")
		return settings
	}
	for _, member := range body.Members {
		var name string
		property, known := member.(*ast.Property)
		if known {
			name, known = ast.KeyName(property.Key)
		}
		if known {
			settings = append(settings, ojson.Member{Key: name, Value: e.entry(e.defineValue(file, name, property.Value), "keyVaultReference")})
		} else if _, bad := member.(*ast.Bad); !bad && file == e.file {
			file.Report(messages.ParamsEvaluation, member, decl.Alias.Name, "each of its settings must be written out by name")
		}
	}
	return sortByKey(settings)
}

func (e *evaluator) matchExtensions(using *ast.Using, template *model.File, configs ojson.Object) {
	declared := map[string]bool{}
	for _, symbol := range template.Symbols {
		if decl, ok := symbol.Decl.(*ast.Extension); ok {
			declared[symbol.Name] = true
			if configs.Get(symbol.Name) == nil && lacksSetting(decl, template.Extensions[decl]) {
				e.file.Report(messages.ParamsNoConfig, using.Path, symbol.Name)
			}
		}
	}
	for _, decl := range e.file.Tree.Decls {
		if decl, ok := decl.(*ast.ExtensionConfig); ok && !declared[decl.Alias.Name] {
			e.file.Report(messages.ParamsUnknownConfig, decl, decl.Alias.Name)
		}
	}
}

// lacksSetting reports whether a template leaves a required setting of an extension to whoever deploys it.
func lacksSetting(decl *ast.Extension, extension *types.Extension) bool {
	if extension == nil || extension.Config == nil {
		return false
	}
	given, _ := decl.Config.(*ast.Object)
	for _, body := range types.Bodies(extension.Config) {
		complete := true
		for _, property := range body.Properties {
			if property.Flags.Has(types.Required) && given.Property(property.Name) == nil {
				complete = false
			}
		}
		if complete {
			return false
		}
	}
	return true
}
