package version

import "sync/atomic"

var standsIn atomic.Bool

// StandIn says whether the process runs under the name bicep.
func StandIn(is bool) { standsIn.Store(is) }

// Generator returns what a template says of its compiler. PSRule and AzOps know Bicep's templates by that name.
func Generator() (name, release string) {
	if standsIn.Load() {
		return "bicep", Language
	}
	return "bicepx", Bicepx
}
