// Package spelling knows how Bicep writes names and strings.
package spelling

import "strings"

// Quote returns text as a string literal.
func Quote(text string) string { return "'" + Escape(text) + "'" }

// Escape returns text as it stands between quotes.
func Escape(text string) string {
	var out strings.Builder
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
	return out.String()
}

// FirstWord returns the name or keyword that a text starts with, or "".
func FirstWord(text string) string {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return text[:i]
		}
	}
	return text
}

// IsIdentifier reports whether a name is one word.
func IsIdentifier(name string) bool { return name != "" && FirstWord(name) == name }

// IsBareKey reports whether the name of a property needs no quotes.
func IsBareKey(name string) bool {
	return IsIdentifier(name) && name != "true" && name != "false" && name != "null"
}
