package types

import "github.com/bicepx/bicepx/internal/syntax/spelling"

// QuoteKey returns the name of a property as Bicep spells it: in quotes only if it needs them.
func QuoteKey(name string) string {
	if spelling.IsIdentifier(name) {
		return name
	}
	return spelling.Quote(name)
}
