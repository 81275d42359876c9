package ojson

import (
	"slices"
	"strings"
)

// layoutScanner recognises text that parsing and writing would leave as it is. It may refuse more than it must: rare
// escapes, fractions and very wide objects. Each method takes a position and returns the next, or refused.
type layoutScanner struct {
	text    string
	keys    []string // of the objects that are open
	bulkKey string
	bulk    span // the array or object that this key has at the top level
}

type span struct{ start, end int }

const (
	refused = -1
	// widest is the most keys that are compared with each other for repeats.
	widest = 1000
)

func (s *layoutScanner) value(at, depth int) int {
	if at >= len(s.text) {
		return refused
	}
	switch s.text[at] {
	case '"':
		return s.quoted(at)
	case '{':
		return s.container(at, depth, '}')
	case '[':
		return s.container(at, depth, ']')
	}
	for _, word := range [...]string{"true", "false", "null", "0"} {
		if strings.HasPrefix(s.text[at:], word) {
			return at + len(word)
		}
	}
	if s.text[at] == '-' {
		at++
	}
	end := at
	for end < len(s.text) && s.text[end]-'0' < 10 {
		end++
	}
	if end == at || s.text[at] == '0' {
		return refused
	}
	return end
}

func (s *layoutScanner) container(at, depth int, closer byte) int {
	if at++; 2*depth+2 > len(margin) {
		return refused
	}
	if s.has(at, closer) {
		return at + 1
	}
	outer := len(s.keys)
	for {
		if at = s.newLine(at, depth+1); at != refused && closer == '}' {
			at = s.key(at, outer)
		}
		if at == refused {
			return refused
		}
		start := at
		if at = s.value(at, depth+1); at == refused {
			return refused
		}
		if depth == 0 && s.keys[len(s.keys)-1] == s.bulkKey && (s.has(start, '{') || s.has(start, '[')) {
			s.bulk = span{start, at}
		}
		if !s.has(at, ',') {
			break
		}
		at++
	}
	s.keys = s.keys[:outer]
	if at = s.newLine(at, depth); at == refused || !s.has(at, closer) {
		return refused
	}
	return at + 1
}

func (s *layoutScanner) has(at int, c byte) bool { return at < len(s.text) && s.text[at] == c }

func (s *layoutScanner) newLine(at, depth int) int {
	if !s.has(at, '\n') || !strings.HasPrefix(s.text[at+1:], margin[:2*depth]) {
		return refused
	}
	return at + 1 + 2*depth
}

// key passes a key and its colon. Its siblings start at first.
func (s *layoutScanner) key(at, first int) int {
	if !s.has(at, '"') {
		return refused
	}
	end := s.quoted(at)
	if end == refused || !s.has(end, ':') || !s.has(end+1, ' ') {
		return refused
	}
	key, siblings := s.text[at+1:end-1], s.keys[first:]
	if len(siblings) == widest || slices.Contains(siblings, key) {
		return refused
	}
	s.keys = append(s.keys, key)
	return end + 2
}

func (s *layoutScanner) quoted(at int) int {
	for text := s.text; ; {
		if at = nextToEscape(text, at+1); at == len(text) {
			return refused
		}
		switch c := text[at]; {
		case c == '"':
			return at + 1
		case c == '\\' && at+1 < len(text) && strings.IndexByte(`"\bfnrt`, text[at+1]) >= 0:
			at++
		case c < 0x80 || lineBreakAt(text, at) > 0:
			return refused
		}
	}
}
