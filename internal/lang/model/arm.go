package model

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// The names under which a template keeps what only Bicep has. Templates of any compiler must agree on them.
const (
	FunctionNamespace    = "__bicep"
	ExportKey            = "__bicep_export!"
	ExportedVariablesKey = "__bicep_exported_variables!"
	ImportedFromKey      = "__bicep_imported_from!"
	DerivedTypeKey       = "__bicep_resource_derived_type!"
)

// IsIdentity reports whether a property of an Azure resource is known without reading the resource.
func IsIdentity(property string) bool {
	return property == "id" || property == "name" || property == "type" || property == "apiVersion"
}

// NeedsOnlyIdentity reports whether a use of a resource takes a part of its identity or calls one of its functions, and
// so does not wait for the resource to be read.
func (f *File) NeedsOnlyIdentity(resource *Symbol, use ast.Node) bool {
	for {
		switch parent := f.Parent(use).(type) {
		case *ast.NonNull:
		case *ast.Select:
			return IsIdentity(parent.Name.Name)
		case *ast.Call:
			return ast.Node(parent.Receiver) == use
		case *ast.Index:
			if name, isName := f.TypeOf(parent.Key).(*types.StringLiteral); isName {
				return IsIdentity(name.Value)
			}
			if resource.Block.Loop == nil {
				return false
			}
		default:
			return false
		}
		use = f.Parent(use)
	}
}
