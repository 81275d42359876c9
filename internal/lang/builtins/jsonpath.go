package builtins

import (
	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const (
	// mostMatches stops a path of many descents, which multiply.
	mostMatches = 1 << 20
	longestPath = 1 << 13
)

// selectPath returns what a JSONPath selects: the one match, an array of several, or nil for none or a wrong path.
// It selects what Microsoft's compiler does. Only if that is nothing may each wildcard and filter take both arrays and
// objects, as in RFC 9535.
func selectPath(root ojson.Value, text string) ojson.Value {
	if len(text) > longestPath {
		return nil
	}
	found := matches(root, text, false)
	if len(found) == 0 {
		found = matches(root, text, true)
	}
	switch len(found) {
	case 0:
		return nil
	case 1:
		return found[0]
	}
	return ojson.Array(found)
}

// matches has the library read a path and judge its filters. The walk is ours, since Go's maps would lose the order of keys.
func matches(root ojson.Value, text string, lenient bool) []ojson.Value {
	path, err := jsonpath.NewParser(jsonpath.WithRegistry(comparisons())).Parse(dialect{lenient}.path(text))
	if err != nil {
		return nil
	}
	s := selection{root: root, found: []ojson.Value{root}, lenient: lenient}
	for _, segment := range path.Query().Segments() {
		sources := s.found
		s.found = nil
		for _, source := range sources {
			if segment.IsDescendant() {
				s.descend(segment.Selectors(), nil, source)
			} else {
				s.apply(segment.Selectors(), source)
			}
			if s.steps > mostMatches {
				return nil
			}
		}
	}
	return s.found
}

type selection struct {
	root      ojson.Value
	plainRoot any // made for the first filter
	found     []ojson.Value
	steps     int
	lenient   bool
}

func (s *selection) apply(selectors []spec.Selector, source ojson.Value) {
	before := len(s.found)
	for _, selector := range selectors {
		s.pick(selector, source)
	}
	s.steps += 1 + len(s.found) - before
}

// descend selects among a value and all within it, in the order of the document. key is its name, if it has one.
func (s *selection) descend(selectors []spec.Selector, key *string, v ojson.Value) {
	if s.steps++; s.steps > mostMatches {
		return
	}
	for _, selector := range selectors {
		isSelected := true
		switch selector := selector.(type) {
		case spec.Name:
			isSelected = key != nil && *key == string(selector)
		case *spec.FilterSelector:
			isSelected = s.passes(selector, v)
		case spec.Index, spec.SliceSelector:
			isSelected = false
			s.apply([]spec.Selector{selector}, v)
		}
		if isSelected {
			s.found = append(s.found, v)
		}
	}
	for _, item := range ojson.ArrayAt(v) {
		s.descend(selectors, nil, item)
	}
	for _, member := range ojson.ObjectAt(v) {
		s.descend(selectors, &member.Key, member.Value)
	}
}

func (s *selection) passes(filter *spec.FilterSelector, v ojson.Value) bool {
	if s.plainRoot == nil {
		s.plainRoot = ojson.Plain(s.root)
	}
	return filter.Eval(ojson.Plain(v), s.plainRoot)
}

func (s *selection) pick(selector spec.Selector, source ojson.Value) {
	items, _ := source.(ojson.Array)
	switch selector := selector.(type) {
	case spec.Name:
		if object, _ := source.(ojson.Object); object.Get(string(selector)) != nil {
			s.found = append(s.found, object.Get(string(selector)))
		}
	case spec.WildcardSelector:
		if s.lenient || items == nil {
			s.found = append(s.found, children(source)...)
		}
	case *spec.FilterSelector:
		for _, child := range children(source) {
			if (s.lenient || items != nil) && s.passes(selector, child) {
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
