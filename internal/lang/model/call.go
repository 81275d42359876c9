package model

import (
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
)

// Call is a resolved call of a built-in function, or of a function of a resource or of this.
type Call struct {
	Function *builtins.Function
	// Value is the result where the compiler works it out and emits that instead: the load functions and nameof.
	Value ojson.Value
}
