// Package settings, when imported, has another core prepare for reading a bicepconfig.json, which a build of one file
// would otherwise wait for. Go initialises it as soon as jsonschema is ready, and other libraries after it.
package settings

import "github.com/bicepx/bicepx/internal/lang/config"

func init() { go config.Prepare() }
