package builtins

import "github.com/bicepx/bicepx/internal/types"

// fold returns the literal type of a call on literals, or nil.
func fold(string, *Call) types.Type { return nil }
