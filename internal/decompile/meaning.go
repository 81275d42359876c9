package decompile

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// meanings gives values that are spelled differently, but must be equal, the same node. It looks through variables,
// and through the ways to join and split a string. The nodes are for comparing only: they share their parts, so a
// small graph can stand for a huge text.
type meanings struct {
	unit    *unit
	ofValue map[*expr]*expr
	byKey   map[string]*expr
	facts   map[*expr]meaningFacts
	key     []byte // reused
	nest    int
}

type meaningFacts struct {
	number   uint32
	hasIndex bool
}

const (
	// textFunction is the call that stands for any joined string.
	textFunction = "+"
	// maxFlattened is the size of the largest string that is taken apart where it is a piece of another.
	maxFlattened = 2000
)

func newMeanings(u *unit) *meanings {
	return &meanings{unit: u, ofValue: map[*expr]*expr{}, byKey: map[string]*expr{}, facts: map[*expr]meaningFacts{}}
}

func (m *meanings) node(kind armexpr.Kind, text string, items ...*expr) *expr {
	key := binary.BigEndian.AppendUint32(append(m.key[:0], byte(kind)), uint32(len(items)))
	hasIndex := kind == armexpr.Call && text == "copyindex" && len(items) == 0
	for _, item := range items {
		facts := m.facts[item]
		key, hasIndex = binary.BigEndian.AppendUint32(key, facts.number), hasIndex || facts.hasIndex
	}
	key = append(key, text...)
	m.key = key
	e := m.byKey[string(key)]
	if e == nil {
		e = armexpr.Heap.Node(kind, text, items...)
		m.byKey[string(key)], m.facts[e], m.ofValue[e] = e, meaningFacts{uint32(len(m.facts)), hasIndex}, e
	}
	return e
}

// of returns the meaning of a value, or nil for nil.
func (m *meanings) of(e *expr) *expr {
	if e == nil {
		return nil
	}
	if e.Kind == armexpr.String {
		return m.node(e.Kind, e.Text) // most are made for one comparison, and must not be kept
	}
	meaning := m.ofValue[e]
	if meaning == nil {
		m.nest++
		meaning = m.work(e)
		m.ofValue[e] = meaning
		m.nest--
	}
	return meaning
}

func (m *meanings) work(e *expr) *expr {
	if name, isVariable := nameIn(e, "variables"); isVariable {
		// The limit ends a cycle of variables.
		if d := m.unit.variables.find(name); d != nil && d.value != nil && m.nest < 4*maxDepth {
			return m.of(d.value)
		}
	}
	if name, isParameter := nameIn(e, "parameters"); isParameter {
		return m.node(armexpr.Call, "parameters", m.node(armexpr.String, strings.ToLower(name)))
	}
	if pieces := piecesOf(e); pieces != nil {
		return m.joined(m.all(pieces))
	}
	items := m.all(e.Items)
	switch {
	case e.IsCall("concat") && slices.ContainsFunc(items, func(item *expr) bool { return item.Kind == armexpr.String || item.IsCall(textFunction) }):
		return m.joined(items)
	case e.Kind == armexpr.Call:
		return m.node(e.Kind, strings.ToLower(e.Text), items...)
	case e.Kind == armexpr.Access:
		return m.access(items[0], items[1])
	}
	return m.node(e.Kind, e.Text, items...)
}

func (m *meanings) all(values []*expr) []*expr {
	all := make([]*expr, len(values))
	for i, e := range values {
		all[i] = m.of(e)
	}
	return all
}

func (m *meanings) access(base, key *expr) *expr {
	e := m.node(armexpr.Access, "", base, key)
	if base.IsCall("range") && len(base.Items) == 2 && base.Items[0].Kind == armexpr.Int && base.Items[0].Text == "0" {
		return key
	}
	if key.Kind == armexpr.String && base.Kind == armexpr.Object && len(base.Items) <= maxFlattened {
		if value := field(base, key.Text); value != nil {
			return value
		}
	}
	if path, n := splitOf(e); path != nil && n >= 0 && path.Size <= maxFlattened {
		if segments := m.segments(path); len(segments) > max(n, 1) {
			return segments[n]
		}
	}
	return e
}

// parts is partsOf for a meaning.
func (m *meanings) parts(meaning *expr) []*expr {
	if meaning.IsCall(textFunction) {
		return meaning.Items
	}
	return []*expr{meaning}
}

// text joins meanings, and literals, into a string. Joining one value gives that value, as in a name or an id.
func (m *meanings) text(pieces []*expr) *expr {
	var parts []*expr
	for _, piece := range pieces {
		switch {
		case piece.Size <= maxFlattened:
			parts = append(parts, m.parts(piece)...)
		case piece.Kind == armexpr.String:
			parts = append(parts, m.node(armexpr.Call, "string", m.of(piece)))
		default:
			parts = append(parts, piece)
		}
	}
	switch parts = m.all(mergeLiterals(parts)); len(parts) {
	case 0:
		return m.node(armexpr.String, "")
	case 1:
		return parts[0]
	}
	return m.node(armexpr.Call, textFunction, parts...)
}

// joined is text for a value that may be no string, and then differs from the string that is made of it.
func (m *meanings) joined(pieces []*expr) *expr {
	text := m.text(pieces)
	if text.Kind == armexpr.String || text.IsCall(textFunction) {
		return text
	}
	return m.node(armexpr.Call, textFunction, text)
}

func (m *meanings) segments(meaning *expr) (segments []*expr) {
	for _, parts := range cutAtSlashes(m.parts(m.text([]*expr{meaning}))) {
		segments = append(segments, m.text(parts))
	}
	return segments
}

// folded returns the meaning of a name or id, in which the case of letters does not matter.
func (m *meanings) folded(e *expr) *expr {
	parts := slices.Clone(m.parts(m.text([]*expr{m.of(e)})))
	for i, part := range parts {
		if part.Kind == armexpr.String {
			parts[i] = str(strings.ToLower(part.Text))
		}
	}
	return m.text(parts)
}

// unify reports whether a meaning is that of a loop's pattern for some item, and sets index to say which.
func (m *meanings) unify(pattern, meaning *expr, index **expr) bool {
	switch {
	case !m.facts[pattern].hasIndex:
		return pattern == meaning
	case isOwnIndex(pattern):
		if *index == nil {
			*index = meaning
		}
		return *index == meaning
	}
	return pattern.Kind == meaning.Kind && pattern.Text == meaning.Text &&
		slices.EqualFunc(pattern.Items, meaning.Items, func(p, e *expr) bool { return m.unify(p, e, index) })
}

// spelling returns the smallest part of a value that has a meaning, or nil.
func (m *meanings) spelling(meaning, within *expr) *expr {
	if meaning.Kind == armexpr.Int || isOwnIndex(meaning) {
		return meaning
	}
	for _, item := range within.Items {
		if found := m.spelling(meaning, item); found != nil {
			return found
		}
	}
	if m.of(within) == meaning {
		return within
	}
	return nil
}

// opposite reports whether one of two conditions holds exactly when the other does not.
func (m *meanings) opposite(a, b *expr) bool {
	return m.of(call("not", a)) == m.of(b) || m.of(call("not", b)) == m.of(a)
}
