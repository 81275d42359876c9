package ojson

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxDepth is how deeply Parse lets arrays and objects nest.
const MaxDepth = 1000

// Parse reads the dialect of JSON that ARM reads, which no Go library does: comments, trailing commas, line ends
// inside strings, single quotes and bare keys are all allowed. Of two equal keys, the first gives the place and the
// last the value. Strings without escapes share the memory of text. An error gives the line and column.
func Parse(text string) (Value, error) {
	return (&parser{text: text}).whole()
}

func (p *parser) whole() (Value, error) {
	v := p.value(0)
	if p.skip(); p.err == nil && p.pos < len(p.text) {
		p.unexpected("the end of the text")
	}
	if p.err != nil {
		return nil, p.err
	}
	return v, nil
}

type parser struct {
	text    string
	pos     int
	err     error
	skipped span // an array or object that is read as an empty object
	// The items and members of the containers still open, so that each is allocated once, at its final size.
	items   []Value
	members []Member
	room    []Member // for the objects to come, which are mostly small
}

// fail keeps the first error and moves to the end, which unwinds every loop.
func (p *parser) fail(reason string) {
	if p.err == nil {
		before := p.text[:p.pos]
		line := before[strings.LastIndexByte(before, '\n')+1:]
		p.err = fmt.Errorf("line %d, column %d: %s", strings.Count(before, "\n")+1, utf8.RuneCountInString(line)+1, reason)
	}
	p.pos = len(p.text)
}

func (p *parser) unexpected(want string) {
	if p.pos >= len(p.text) {
		p.fail("expected " + want + ", but the text ends")
		return
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.pos:])
	p.fail("expected " + want + ", but found " + strconv.QuoteRune(r))
}

// skip passes white space and comments, and returns the next byte, or 0 at the end.
func (p *parser) skip() byte {
	for text, i := p.text, p.pos; i < len(text); i++ {
		c := text[i]
		if c == ' ' || c == '\n' || c == '\r' || c == '\t' {
			continue
		}
		p.pos = i
		if c != '/' || !p.comment() {
			return c
		}
		i = p.pos - 1
	}
	p.pos = len(p.text)
	return 0
}

func (p *parser) comment() bool {
	switch rest := p.text[p.pos:]; {
	case strings.HasPrefix(rest, "//"):
		if n := strings.IndexAny(rest, "\r\n"); n >= 0 {
			p.pos += n
		} else {
			p.pos = len(p.text)
		}
	case strings.HasPrefix(rest, "/*"):
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			p.pos += n + 4
		} else {
			p.fail("this comment is never closed")
		}
	default:
		return false
	}
	return true
}

func (p *parser) value(depth int) Value {
	switch c := p.skip(); {
	case c == '"' || c == '\'':
		return String(p.quoted())
	case p.pos == p.skipped.start && p.skipped.end > 0:
		p.pos = p.skipped.end
		return Object{}
	case (c == '{' || c == '[') && depth >= MaxDepth:
		p.fail("arrays and objects nest more than " + strconv.Itoa(MaxDepth) + " deep")
		return nil
	case c == '{':
		return p.object(depth + 1)
	case c == '[':
		return p.array(depth + 1)
	case c == '-' || c == '.' || '0' <= c && c <= '9':
		return p.number()
	}
	start := p.pos
	switch p.word() {
	case "true":
		return Bool(true)
	case "false":
		return Bool(false)
	case "null":
		return Null{}
	}
	p.pos = start
	p.unexpected("a value")
	return nil
}

func (p *parser) word() string {
	start := p.pos
	for ; p.pos < len(p.text); p.pos++ {
		c := p.text[p.pos]
		if c != '_' && c != '$' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	return p.text[start:p.pos]
}

func (p *parser) number() Value {
	start := p.pos
	for p.pos < len(p.text) && strings.IndexByte("0123456789+-.eE", p.text[p.pos]) >= 0 {
		p.pos++
	}
	text := p.text[start:p.pos]
	if !isNumber(text) {
		p.pos = start
		p.fail(strconv.Quote(text) + " is not a number")
		return nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n)
	}
	// ARM reads ".5" and "5.", which other readers of our output would not.
	if whole, fraction, ok := strings.Cut(text, "."); ok {
		if whole == "" || whole == "-" {
			whole += "0"
		}
		if fraction == "" || fraction[0]|0x20 == 'e' {
			fraction = "0" + fraction
		}
		text = whole + "." + fraction
	}
	return Number(text)
}

// isNumber refuses a leading zero, which ARM would read as octal.
func isNumber(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	if len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		return false
	}
	f, err := strconv.ParseFloat(text, 64)
	return err == nil || f != 0
}

func (p *parser) array(depth int) Value {
	p.pos++
	base := len(p.items)
	for p.more(']', len(p.items) == base) {
		item := p.value(depth)
		p.items = append(p.items, item)
	}
	items := append(make(Array, 0, len(p.items)-base), p.items[base:]...)
	p.items = p.items[:base]
	return items
}

func (p *parser) object(depth int) Value {
	p.pos++
	base := len(p.members)
	for p.more('}', len(p.members) == base) {
		var key string
		if c := p.skip(); c == '"' || c == '\'' {
			key = p.quoted()
		} else if key = p.word(); key == "" {
			p.unexpected("a key")
		}
		if p.skip() == ':' {
			p.pos++
		} else {
			p.unexpected("':'")
		}
		value := p.value(depth)
		p.members = append(p.members, Member{key, value})
	}
	members := withoutRepeats(p.members[base:])
	if len(members) > len(p.room) || p.room == nil {
		const bytesPerMember = 64
		p.room = make([]Member, max(len(members), min((len(p.text)-p.pos)/bytesPerMember, 64)))
	}
	count := copy(p.room, members)
	members, p.room, p.members = p.room[:count:count], p.room[count:], p.members[:base]
	return members
}

// more passes the comma before the next item, or the closing bracket after the last.
func (p *parser) more(closer byte, first bool) bool {
	c := p.skip()
	if !first && c != closer {
		if c != ',' {
			p.unexpected("',' or '" + string(closer) + "'")
			return false
		}
		p.pos++
		c = p.skip()
	}
	if c == closer {
		p.pos++
		return false
	}
	return p.err == nil
}

func withoutRepeats(o Object) Object {
	var index map[string]int
	if len(o) > 32 {
		index = make(map[string]int, len(o))
	}
	kept := o[:0]
	for _, m := range o {
		var at int
		if index == nil {
			at = slices.IndexFunc(kept, func(k Member) bool { return k.Key == m.Key })
		} else if at = index[m.Key] - 1; at < 0 {
			index[m.Key] = len(kept) + 1
		}
		if at < 0 {
			kept = append(kept, m)
		} else {
			kept[at].Value = m.Value
		}
	}
	return kept
}

func (p *parser) quoted() string {
	quote := p.text[p.pos]
	rest := p.text[p.pos+1:]
	if end := strings.IndexByte(rest, quote); end >= 0 && strings.IndexByte(rest[:end], '\\') < 0 {
		p.pos += end + 2
		return rest[:end]
	}
	start := p.pos
	var out strings.Builder
	for p.pos++; p.pos < len(p.text); {
		from := p.pos
		for p.pos < len(p.text) && p.text[p.pos] != quote && p.text[p.pos] != '\\' {
			p.pos++
		}
		out.WriteString(p.text[from:p.pos])
		if p.pos < len(p.text) && p.text[p.pos] == quote {
			p.pos++
			return out.String()
		}
		if p.pos+1 >= len(p.text) {
			break
		}
		out.WriteRune(p.escape())
	}
	p.pos = start
	p.fail("this string is never closed")
	return ""
}

func (p *parser) escape() rune {
	if i := strings.IndexByte(`"'\/bfnrt`, p.text[p.pos+1]); i >= 0 {
		p.pos += 2
		return rune("\"'\\/\b\f\n\r\t"[i])
	}
	r, ok := p.codeUnit()
	if !ok {
		p.fail("this backslash starts no escape sequence")
		return 0
	}
	if !utf16.IsSurrogate(r) {
		return r
	}
	afterHigh := p.pos
	low, _ := p.codeUnit()
	if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
		p.pos = afterHigh
	}
	return r
}

// codeUnit reads \uXXXX if it comes next.
func (p *parser) codeUnit() (rune, bool) {
	rest := p.text[p.pos:]
	if len(rest) < 6 || rest[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(rest[2:6], 16, 16)
	if err != nil {
		return 0, false
	}
	p.pos += 6
	return rune(n), true
}
