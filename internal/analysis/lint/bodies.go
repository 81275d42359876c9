package lint

import "github.com/bicepx/bicepx/internal/lang/config"

// ReadsModuleBodies reports whether a rule is on whose findings depend on more of a module than its interface. Any
// edit to a module can then change the findings of its callers.
func ReadsModuleBodies(c *config.Config) bool {
	return c.Analyzers.Core.Enabled &&
		(c.Level("explicit-values-for-loc-params", config.Off) != config.Off || c.Level("what-if-short-circuiting", config.Off) != config.Off)
}
