package types

import "github.com/bicepx/bicepx/internal/syntax/spelling"

// Quote returns text as a Bicep string literal.
func Quote(text string) string { return spelling.Quote(text) }

// QuoteKey returns the name of a property as Bicep spells it: in quotes only if it needs them.
func QuoteKey(name string) string {
	if IsIdentifier(name) {
		return name
	}
	return Quote(name)
}

// IsIdentifier reports whether Bicep could declare this name.
func IsIdentifier(name string) bool { return spelling.IsIdentifier(name) }
