package emit

import (
	"cmp"
	"strings"
)

// collate orders names as .NET does by default, which decides the order of dependsOn and of imported declarations:
// punctuation, digits, then letters whatever their case, and only in a tie the lower case first.
func collate(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			if order := cmp.Compare(rank(a[i]), rank(b[i])); order != 0 {
				return order
			}
		}
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(b, a))
}

func rank(c byte) int {
	const punctuation = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
	switch {
	case 'A' <= c && c <= 'Z':
		return int(c - 'A' + 'a')
	case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c >= 0x80:
		return int(c)
	}
	return strings.IndexByte(punctuation, c)
}
