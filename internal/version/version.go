// Package version says which release this is.
package version

const (
	// Bicepx is the version of this compiler.
	Bicepx = "0.2.0"
	// Language is the release of Microsoft's Bicep whose language it compiles.
	Language = "0.49.2"
)
