package model

import "strings"

// The names under which a template keeps what only Bicep has. Templates of any compiler must agree on them.
const (
	FunctionNamespace    = "__bicep"
	ExportKey            = "__bicep_export!"
	ExportedVariablesKey = "__bicep_exported_variables!"
	ImportedFromKey      = "__bicep_imported_from!"
	DerivedTypeKey       = "__bicep_resource_derived_type!"
	// LoadedPrefix starts the name of a variable that holds a loaded file.
	LoadedPrefix = "$fxv#"
)

// QualifiedFunction returns the name of a user's function with its namespace.
func QualifiedFunction(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return FunctionNamespace + "." + name
}

// IsIdentity reports whether a property of an Azure resource is known without reading the resource.
func IsIdentity(property string) bool {
	return property == "id" || property == "name" || property == "type" || property == "apiVersion"
}
