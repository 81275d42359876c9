package looptext

import (
	"maps"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// Shape says where in a value there may be text in brackets. It is nil if there is none, and never changes.
type Shape struct {
	own texts // the value itself if it is a string, or else its keys
	all texts // those at any depth
	// members are by key in lower case. rest is for items, and for members whose keys are not known.
	members map[string]*Shape
	rest    *Shape
	// vague is set where it is not known which part has the text.
	vague       bool
	size, depth int
}

// A shape past these bounds becomes vague, which keeps each step cheap.
const (
	largestShape = 1 << 16
	deepestShape = 48
)

// texts sums up some texts in brackets.
type texts struct {
	found bool
	// escapes is how many rounds they are all escaped for.
	escapes int
	// doubled is one that has an opening bracket too many, and of those one with the most.
	doubled string
}

func openings(text string) int { return len(text) - len(strings.TrimLeft(text, "[")) }

func isDoubled(text string) bool {
	return strings.HasPrefix(text, "[[") && strings.Count(text, "[") > strings.Count(text, "]")
}

func textsOf(text string) texts {
	t := texts{found: true}
	if function, _, isCall := strings.Cut(text[openings(text):], "("); isCall && armexpr.IsIdentifier(function) {
		t.escapes = openings(text) - 1
	}
	if t.escapes > 0 || isDoubled(text) {
		t.doubled = text
	}
	return t
}

func (t texts) join(other texts) texts {
	switch {
	case !t.found:
		return other
	case !other.found:
		return t
	case openings(other.doubled) > openings(t.doubled):
		t.doubled = other.doubled
	}
	t.escapes = min(t.escapes, other.escapes)
	return t
}

// unescaped returns what a round leaves of texts that are all escaped.
func (t texts) unescaped() texts {
	if t.escapes == 0 {
		return t
	}
	t.escapes--
	if t.doubled = t.doubled[1:]; openings(t.doubled) == 1 {
		t.doubled = ""
	}
	return t
}

// textShape returns the shape of a string.
func textShape(text string) *Shape {
	if !armexpr.IsBracketed(text) {
		return nil
	}
	return newShape(textsOf(text), nil, nil)
}

// anywhere returns the shape of a value that may have the texts of some shapes in any part.
func anywhere(shapes ...*Shape) *Shape {
	var all texts
	for _, s := range shapes {
		all = all.join(s.texts())
	}
	return vagueShape(all)
}

func vagueShape(all texts) *Shape {
	if !all.found {
		return nil
	}
	return &Shape{own: all, all: all, vague: true, size: 1}
}

func newShape(own texts, members map[string]*Shape, rest *Shape) *Shape {
	if !own.found && members == nil && rest == nil {
		return nil
	}
	s := &Shape{own: own, all: own, members: members, rest: rest, size: 1}
	add := func(part *Shape) {
		s.all, s.size, s.depth = s.all.join(part.all), s.size+part.size, max(s.depth, part.depth+1)
	}
	for _, key := range sortedKeys(members) {
		add(members[key])
	}
	if rest != nil {
		add(rest)
	}
	if s.size > largestShape || s.depth > deepestShape {
		return vagueShape(s.all)
	}
	return s
}

func sortedKeys(members map[string]*Shape) []string { return slices.Sorted(maps.Keys(members)) }

func listOf(item *Shape) *Shape { return newShape(texts{}, nil, item) }

func objectOf(key string, member *Shape) *Shape {
	if member == nil {
		return nil
	}
	return newShape(texts{}, map[string]*Shape{key: member}, nil)
}

func (s *Shape) texts() texts {
	if s == nil {
		return texts{}
	}
	return s.all
}

// top returns the shape of a string, or of each key of an object.
func (s *Shape) top() *Shape {
	if s == nil {
		return nil
	}
	return newShape(s.own, nil, nil)
}

func (s *Shape) member(key string) *Shape {
	if s == nil || s.vague {
		return s
	}
	return Join(s.members[strings.ToLower(key)], s.rest)
}

// item returns the shape of any item or member.
func (s *Shape) item() *Shape {
	if s == nil || s.vague {
		return s
	}
	item := s.rest
	for _, key := range sortedKeys(s.members) {
		item = Join(item, s.members[key])
	}
	return item
}

// Join returns the shape of a value that has either. That is a itself if b adds nothing.
func Join(a, b *Shape) *Shape {
	switch {
	case a == nil:
		return b
	case b == nil || a == b || a.vague && a.all.join(b.all) == a.all:
		return a
	case a.vague || b.vague:
		return anywhere(a, b)
	}
	var members map[string]*Shape
	for key, member := range b.members {
		if joined := Join(a.members[key], member); joined != a.members[key] {
			if members == nil {
				members = make(map[string]*Shape, len(a.members)+1)
				maps.Copy(members, a.members)
			}
			members[key] = joined
		}
	}
	own, rest := a.own.join(b.own), Join(a.rest, b.rest)
	if members == nil {
		if own == a.own && rest == a.rest {
			return a
		}
		members = a.members
	}
	return newShape(own, members, rest)
}

// unescaped returns what a round leaves of a value whose texts are all escaped.
func (s *Shape) unescaped() *Shape {
	if s == nil || s.vague {
		return vagueShape(s.texts().unescaped())
	}
	members := maps.Clone(s.members)
	for key, member := range members {
		members[key] = member.unescaped()
	}
	return newShape(s.own.unescaped(), members, s.rest.unescaped())
}
