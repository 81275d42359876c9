package extensions

import (
	"path/filepath"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/registry"
)

// Location is where an extension's types are. It is zero for az and sys, which the checker knows.
type Location struct {
	BuiltIn   *types.Extension
	Path      string              // of an archive
	Reference *registry.Reference // if that lies in the module cache
	Written   string              // the path or reference as the user gave it
}

// Named locates an extension that bicepconfig.json names. The diagnostics, at the given place, are errors.
func Named(name string, settings *config.Config, at ast.Span) (Location, []diag.Diagnostic) {
	written, configured := settings.Extensions[name]
	message := messages.UnknownExtension
	switch builtIn := written == "builtin:"; {
	case name == "sys" || builtIn && name == "az":
		return Location{}, nil
	case name == "az":
		message = messages.AzureTypesFromPackage
	case builtIn && name == "kubernetes":
		return Location{BuiltIn: catalog.Kubernetes()}, nil
	case configured && !builtIn:
		if filepath.IsAbs(written) {
			return Location{Path: written, Written: written}, nil
		}
		return Written(written, settings.Path, settings, at)
	case name == "microsoftGraph":
		message = messages.GraphIsNotBuiltIn
	case builtIn:
		message = messages.NoSuchBuiltInExtension
	}
	return Location{}, []diag.Diagnostic{message.At(at, name)}
}

// Written is Named for a registry reference, or a path that starts at the folder of the file from.
func Written(text, from string, settings *config.Config, at ast.Span) (Location, []diag.Diagnostic) {
	if !registry.IsReference(text) {
		if problem, bad := messages.CheckPath(text, at); bad {
			return Location{}, []diag.Diagnostic{problem}
		}
		return Location{Path: filepath.Join(filepath.Dir(from), text), Written: text}, nil
	}
	reference, problem := registry.Parse(text, settings)
	switch {
	case problem != nil:
		return Location{}, []diag.Diagnostic{problem.At(at)}
	case reference.Kind == registry.Spec:
		return Location{}, []diag.Diagnostic{messages.ExtensionFromSpec.At(at)}
	case reference.Kind == registry.Mock:
		return Location{}, []diag.Diagnostic{messages.ExtensionFromMock.At(at)}
	}
	return Location{Path: filepath.Join(reference.Dir, registry.TypesFile), Reference: &reference, Written: text}, nil
}
