// Package builtins has the signatures of Bicep's built-in functions, and works out the type of each call.
package builtins

// Function is a built-in function with all its overloads.
type Function struct {
	Name      string
	Namespace string // sys, az or this; empty for a function of a resource
	Flags     Flags
}

// Flags restrict where a function may be called, and say how it is emitted.
type Flags uint16

// The flags of a function.
const (
	// ParamDefaultsOnly functions, such as utcNow, may be called only in a parameter's default value.
	ParamDefaultsOnly Flags = 1 << iota
	// RunTime functions, such as reference and the list functions, have no value at the start of the deployment.
	RunTime
	// SecureParamOnly is getSecret: its result goes straight to a module's secure parameter.
	SecureParamOnly
	// DirectAssignment functions must be the whole value of a parameter in a .bicepparam file.
	DirectAssignment
	// AlwaysHoisted results are emitted as a generated variable.
	AlwaysHoisted
	// HoistedUnlessAssigned results are too, unless the call is the whole value of a variable.
	HoistedUnlessAssigned
	// IgnoresArgumentValue is nameof: its argument is never evaluated.
	IgnoresArgumentValue
	// ExternalInput functions take their value from the deploying tool.
	ExternalInput
	// Pure functions depend on their arguments alone.
	Pure
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }
