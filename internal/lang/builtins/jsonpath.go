package builtins

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// mostMatches stops a path of many descents, which multiply.
const mostMatches = 1 << 20

// selectPath returns what a JSONPath selects: the one match, an array of several, or nil for none or a wrong path.
// The library reads the path and judges its filters. The walk is ours, since Go's maps would lose the order of keys.
func selectPath(root ojson.Value, text string) ojson.Value {
	path, err := jsonpath.Parse(standardPath(text))
	if err != nil {
		return nil
	}
	s := selection{root: root, found: []ojson.Value{root}}
	for _, segment := range path.Query().Segments() {
		sources := s.found
		s.found = nil
		for _, source := range sources {
			if s.apply(segment, source); s.steps > mostMatches {
				return nil
			}
		}
	}
	switch len(s.found) {
	case 0:
		return nil
	case 1:
		return s.found[0]
	}
	return ojson.Array(s.found)
}

// standardPath rewrites Bicep's dialect as RFC 9535: there the $ may be left out, and a name after a dot may hold
// nearly anything, such as the hyphen of "$.my-key".
// Its filters have further operators. The result is empty if it has no such form.
func standardPath(text string) string {
	text = strings.TrimSpace(text)
	if text == "$" || strings.HasPrefix(text, "$.") || strings.HasPrefix(text, "$[") {
		text = text[1:]
	} else if text != "" && text[0] != '.' && text[0] != '[' {
		text = "." + text
	}
	var out strings.Builder
	out.WriteByte('$')
	depth, operand := 0, 0 // where the last path in a filter starts
	for text != "" {
		n := 1
		switch first := text[0]; {
		case first == '\'' || first == '"':
			for ; n < len(text) && text[n] != first; n++ {
				if text[n] == '\\' {
					n++
				}
			}
			n = min(n+1, len(text))
		case depth > 0 && (first == '@' || first == '$'):
			operand = out.Len()
		case depth > 0 && strings.HasPrefix(text, "<>"):
			text, n = "!="+text[2:], 2
		case depth > 0 && (strings.HasPrefix(text, "===") || strings.HasPrefix(text, "!==")):
			text, n = text[:2]+text[3:], 2
		case depth > 0 && strings.HasPrefix(text, "=~"):
			pattern, rest, ok := cutPattern(text[2:])
			if !ok {
				return ""
			}
			before := out.String()
			out.Reset()
			out.WriteString(before[:operand] + "search(" + strings.TrimSpace(before[operand:]) + "," + strconv.Quote(pattern) + ")")
			text = rest
			continue
		case first == '[':
			depth++
		case first == ']':
			depth--
		case first == '.' && (depth == 0 || endsInPath(out.String())):
			text = writeName(&out, text, depth > 0)
			continue
		}
		out.WriteString(text[:n])
		text = text[n:]
	}
	return out.String()
}

// cutPattern reads the /pattern/flags that text starts with, which may be in quotes.
func cutPattern(text string) (pattern, rest string, ok bool) {
	parts := regexp.MustCompile(`^\s*('?)/((?:[^\\/]|\\.)*)/([a-z]*)('?)`).FindStringSubmatch(text)
	if parts == nil || parts[1] != parts[4] {
		return "", "", false
	}
	pattern = parts[2]
	for _, flag := range "ims" {
		if strings.ContainsRune(parts[3], flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	_, err := regexp.Compile(pattern)
	return pattern, text[len(parts[0]):], err == nil
}

// endsInPath tells the dot of a step in a filter from that of a number.
func endsInPath(text string) bool { return strings.ContainsAny(text[len(text)-1:], "@$]") }

// writeName writes the step that text starts with, .name or ..name, and returns the rest.
func writeName(out *strings.Builder, text string, inFilter bool) string {
	if text = text[1:]; strings.HasPrefix(text, ".") {
		out.WriteString("..")
		text = text[1:]
	}
	ends := ".[]() "
	if inFilter {
		ends += "=<>!&|,"
	}
	end := strings.IndexAny(text, ends)
	if end < 0 {
		end = len(text)
	}
	switch name := text[:end]; {
	case name == "*":
		out.WriteString("[*]")
	case name != "":
		out.WriteString("[" + strconv.Quote(name) + "]")
	case text == "":
		out.WriteByte('.') // a path cannot end in a dot
	}
	return text[end:]
}

type selection struct {
	root      ojson.Value
	plainRoot any // made for the first filter
	found     []ojson.Value
	steps     int
}

func (s *selection) apply(segment *spec.Segment, source ojson.Value) {
	before := len(s.found)
	for _, selector := range segment.Selectors() {
		s.pick(selector, source)
	}
	s.steps += 1 + len(s.found) - before
	if segment.IsDescendant() && s.steps <= mostMatches {
		for _, child := range children(source) {
			s.apply(segment, child)
		}
	}
}

func (s *selection) pick(selector spec.Selector, source ojson.Value) {
	items, _ := source.(ojson.Array)
	switch selector := selector.(type) {
	case spec.Name:
		if object, _ := source.(ojson.Object); object.Get(string(selector)) != nil {
			s.found = append(s.found, object.Get(string(selector)))
		}
	case spec.WildcardSelector:
		s.found = append(s.found, children(source)...)
	case *spec.FilterSelector:
		if s.plainRoot == nil {
			s.plainRoot = ojson.Plain(s.root)
		}
		for _, child := range children(source) {
			if selector.Eval(ojson.Plain(child), s.plainRoot) {
				s.found = append(s.found, child)
			}
		}
	case spec.Index:
		if index := int(selector); -len(items) <= index && index < len(items) {
			s.found = append(s.found, items[(index+len(items))%len(items)])
		}
	case spec.SliceSelector:
		opaque := make([]any, len(items))
		for i, item := range items {
			opaque[i] = item
		}
		for _, item := range selector.Select(opaque, nil) {
			s.found = append(s.found, item.(ojson.Value))
		}
	}
}

func children(value ojson.Value) []ojson.Value {
	object, ok := value.(ojson.Object)
	if !ok {
		items, _ := value.(ojson.Array)
		return items
	}
	values := make([]ojson.Value, len(object))
	for i, member := range object {
		values[i] = member.Value
	}
	return values
}
