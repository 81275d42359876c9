package lint

import (
	"slices"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// ReadsModuleBodies reports whether the findings in a checked file, or their fixes, depend on more of a module than its
// interface. Any edit to a module can then change them.
func ReadsModuleBodies(file *model.File) bool {
	c := file.Config
	return c.Analyzers.Core.Enabled &&
		(c.Level("explicit-values-for-loc-params", config.Off) != config.Off || c.Level("what-if-short-circuiting", config.Off) != config.Off ||
			slices.ContainsFunc(file.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == preferArms }))
}
