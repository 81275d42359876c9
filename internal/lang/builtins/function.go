// Package builtins has the signatures of Bicep's built-in functions, and works out the type of each call.
//
// A function is one entry in one of the tables, which are static data. Its signatures are text, read on first use.
package builtins

import (
	"iter"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Function is a built-in function with all its overloads.
type Function struct {
	Name      string
	Namespace string // sys, az or this; empty for a function of a resource
	Flags     Flags

	in        func(Context) bool // where it exists; nil for everywhere
	overloads []overload
	prepared  sync.Once
}

// Context is what decides which functions a file has.
type Context struct {
	Params      bool // a .bicepparam file
	TargetScope types.Scope
	Features    config.Features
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

// byName has the entries of each name. Several share one where its overloads depend on the Context.
var byName = sync.OnceValue(func() map[string][]*Function {
	index := make(map[string][]*Function, 128)
	for f := range all {
		index[f.Name] = append(index[f.Name], f)
	}
	return index
})

func all(yield func(*Function) bool) {
	for _, table := range [...][]Function{
		stringFunctions, collectionFunctions, lambdaFunctions, numberFunctions, valueFunctions, loadFunctions,
		paramsFunctions, scopeFunctions, azureFunctions, thisFunctions,
	} {
		for i := range table {
			if !yield(&table[i]) {
				return
			}
		}
	}
}

func (f *Function) exists(namespace string, ctx Context) bool {
	return f.Namespace == namespace && (f.in == nil || f.in(ctx))
}

// Lookup returns the function of sys, az or this with exactly this name, or nil.
func Lookup(namespace, name string, ctx Context) *Function {
	for _, f := range byName()[name] {
		if f.exists(namespace, ctx) {
			return f
		}
	}
	if namespace == "az" && inAzure(ctx) && isList(name) {
		return listFunction(name)
	}
	return nil
}

// Names returns the names of a namespace's functions, apart from the open-ended list functions.
func Names(namespace string, ctx Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		for f := range all {
			if f.exists(namespace, ctx) && !yield(f.Name) {
				return
			}
		}
	}
}

func isList(name string) bool {
	return strings.HasPrefix(name, "list") && !strings.ContainsFunc(name, func(r rune) bool { return r|' ' < 'a' || r|' ' > 'z' })
}
