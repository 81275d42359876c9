package workspace

import (
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Settle applies a file's directives and configuration to what a later analysis has found in it, and locates the rest.
func Settle(file *model.File, found ...diag.Diagnostic) []diag.Diagnostic {
	return Settled(file, found)
}
