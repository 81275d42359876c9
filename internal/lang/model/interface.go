package model

import "github.com/bicepx/bicepx/internal/lang/types"

// Interface is what other files see of a Bicep file or an ARM template.
type Interface struct {
	TargetScope types.Scope
	Parameters  []Parameter
	Outputs     []Output
	Exports     []*Export
	// Records lead from the outputs to those of other modules, where Microsoft's compiler gives a record of type and value
	// in the place of each. Validation finds them.
	Records []Trail
}

// Parameter is a parameter of a file.
type Parameter struct {
	Name     string
	Type     types.Type
	Required bool // no default, and not nullable
	Secure   bool
}

// Output is an output of a file.
type Output struct {
	Name   string
	Type   types.Type
	Secure bool
}

// Export is a type, variable or function that a file exports.
type Export struct {
	Name      string
	Kind      SymbolKind // TypeAlias, Variable or Function
	Type      types.Type // the type itself, or that of the variable
	Signature *Signature
	Symbol    *Symbol // in the exporting file; nil for an ARM template
	Ambiguous bool    // an ARM template exports several things under this name
}

// Signature is that of a user's function.
type Signature struct {
	Params []Parameter
	Result types.Type
}

// HoldsSecret reports whether the parameter or a part of it is secure.
func (p Parameter) HoldsSecret(secrets *types.Secrets) bool {
	_, holds := secrets.Path(p.Type)
	return p.Secure || holds
}
