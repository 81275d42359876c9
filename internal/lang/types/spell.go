package types

import "strings"

// Quote returns text as a Bicep string literal.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('\'')
	for i := range len(text) {
		if at := strings.IndexByte("\\'\n\r\t", text[i]); at >= 0 {
			out.WriteByte('\\')
			out.WriteByte(`\'nrt`[at])
			continue
		}
		if strings.HasPrefix(text[i:], "${") {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	out.WriteByte('\'')
	return out.String()
}

// QuoteKey returns the name of a property as Bicep spells it: in quotes only if it needs them.
func QuoteKey(name string) string {
	if IsIdentifier(name) {
		return name
	}
	return Quote(name)
}

// IsIdentifier reports whether Bicep could declare this name.
func IsIdentifier(name string) bool {
	for i, c := range []byte(name) {
		if c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}
