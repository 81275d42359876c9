package ojson

import (
	"fmt"
	"math/bits"
	"unicode/utf8"
)

// nextToEscape returns the first position from at on that has a control character, a quote, a backslash or a byte past
// ASCII, or the length of s. It tests eight bytes at a time, since most of a template is long, plain strings.
func nextToEscape[S string | []byte](s S, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(s); at += 8 {
		b := s[at : at+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// A byte that is less than what is taken from it gets its high bit set, and disturbs only those after it.
		if found := (word | (word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(s) && s[at]-' ' < 0x80-' ' && s[at] != '"' && s[at] != '\\' {
		at++
	}
	return at
}

// lineBreakAt returns U+0085, U+2028 or U+2029 if it starts at a position, or else 0.
func lineBreakAt[S string | []byte](s S, at int) rune {
	switch {
	case s[at] == 0xC2 && at+1 < len(s) && s[at+1] == 0x85:
		return 0x85
	case s[at] == 0xE2 && at+2 < len(s) && s[at+1] == 0x80 && s[at+2]&^1 == 0xA8:
		return 0x2028 + rune(s[at+2]&1)
	}
	return 0
}

func appendQuoted[S string | []byte](buf []byte, s S) []byte {
	buf = append(buf, '"')
	start := 0
	for i := nextToEscape(s, 0); i < len(s); i = nextToEscape(s, i+1) {
		c, lineBreak := s[i], lineBreakAt(s, i)
		if c >= 0x80 && lineBreak == 0 {
			continue
		}
		buf = append(buf, s[start:i]...)
		switch {
		case c == '"' || c == '\\':
			buf = append(buf, '\\', c)
		case '\b' <= c && c <= '\r' && c != '\v':
			buf = append(buf, '\\', "btn.fr"[c-'\b'])
		case c < ' ':
			buf = fmt.Appendf(buf, `\u%04x`, c)
		default:
			buf = fmt.Appendf(buf, `\u%04x`, lineBreak)
			i += utf8.RuneLen(lineBreak) - 1
		}
		start = i + 1
	}
	return append(append(buf, s[start:]...), '"')
}
