package explore

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// roster is the entries of one type. It finds those that may have a name without comparing each with every other.
type roster struct {
	entries  []*entry
	families []*family // in the order of their first entries
	byForm   map[uint64]*family
	// byID has the first few entries by the names in their ids, for each number of names.
	byID map[int]*idIndex
}

// family is the entries whose names are made in one way from the same values, and differ only in their constants.
type family struct {
	entries   []*entry
	byLetters map[branchLetters][]*entry
}

type branchLetters struct {
	branch  int
	letters uint64
}

// digest sums up a name. Two of one form can be equal only if their constants have the same letters, in whatever order.
type digest struct{ form, letters uint64 }

func (f *frame) roster(typeName string) *roster {
	if f.ofType[typeName] == nil {
		f.ofType[typeName] = &roster{byForm: map[uint64]*family{}, byID: map[int]*idIndex{}}
		f.rosters = append(f.rosters, f.ofType[typeName])
	}
	return f.ofType[typeName]
}

func (all *roster) add(r *entry) {
	form, branches := r.digestBranches(r.name, nil)
	own := all.byForm[form]
	if own == nil {
		own = &family{byLetters: map[branchLetters][]*entry{}}
		all.byForm[form], all.families = own, append(all.families, own)
	}
	r.rank, r.family = len(all.entries), own
	all.entries, own.entries = append(all.entries, r), append(own.entries, r)
	for _, key := range branches {
		own.byLetters[key] = append(own.byLetters[key], r)
	}
}

// namesakes returns, in order, the entries of its own family that may have an entry's name, itself included.
func (r *entry) namesakes() (found []*entry) {
	if r.family == nil {
		return nil
	}
	_, branches := r.digestBranches(r.name, nil)
	for _, key := range branches {
		found = append(found, r.family.byLetters[key]...)
	}
	r.spend(len(found) / 8)
	return inOrder(found)
}

// strangers returns the entries of the other families.
func (all *roster) strangers(r *entry) (found []*entry) {
	for _, other := range all.families {
		if other != r.family {
			found = append(found, other.entries...)
		}
	}
	r.spend(len(found) / 8)
	return found
}

func inOrder(entries []*entry) []*entry {
	slices.SortFunc(entries, func(a, b *entry) int { return a.rank - b.rank })
	return slices.Compact(entries)
}

// digestBranches returns the form of a name, and adds the letters of each of its branches. Names of one form take the
// same branch.
func (s *space) digestBranches(name *term, branches []branchLetters) (uint64, []branchLetters) {
	if name.form != choice || name.ways > maxFiniteWays {
		d := s.digest(name)
		return d.form, append(branches, branchLetters{len(branches), d.letters})
	}
	then, branches := s.digestBranches(name.args[0], branches)
	otherwise, branches := s.digestBranches(name.args[1], branches)
	return mix(uint64(name.test), then, otherwise), branches
}

func (s *space) digest(t *term) digest {
	d, known := s.digests[t]
	if known {
		return d
	}
	switch {
	case t.form == scalar && (t.kind == ojson.StringKind || t.kind == ojson.IntKind):
		for _, letter := range strings.ToLower(fmt.Sprint(t.value)) {
			d.letters += mix(uint64(letter))
		}
	case t.form == applied && slices.Contains([]string{"format", "toLower", "toUpper", "string", "add", "uniqueString", "guid"}, t.name):
		d.form = xxhash.Sum64String(t.name)
		for _, arg := range t.args {
			part := s.digest(arg)
			d = digest{mix(d.form, part.form), d.letters + part.letters}
		}
	default:
		d.form = mix(uint64(t.id))
	}
	s.digests[t] = d
	return d
}

func mix(numbers ...uint64) uint64 {
	data := make([]byte, 0, 24)
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint64(data, n)
	}
	return xxhash.Sum64(data)
}

// differAtAnEnd reports two texts that cannot be equal, going by what is written before and after their holes.
func differAtAnEnd(a, b *term) bool {
	startA, endA := writtenEnds(a)
	startB, endB := writtenEnds(b)
	start, end := min(len(startA), len(startB)), min(len(endA), len(endB))
	differ := func(x, y string) bool { return !strings.EqualFold(x, y) && isASCII(x) && isASCII(y) }
	return differ(startA[:start], startB[:start]) || differ(endA[len(endA)-end:], endB[len(endB)-end:])
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(letter rune) bool { return letter >= utf8.RuneSelf })
}

func writtenEnds(t *term) (start, end string) {
	if t.form != applied || t.name != "format" {
		return ojson.StringAt(t.value), ojson.StringAt(t.value)
	}
	pattern := ojson.StringAt(t.args[0].value)
	return pattern[:max(0, strings.IndexAny(pattern, "{}"))], pattern[strings.LastIndexAny(pattern, "{}")+1:]
}

type idIndex struct {
	count   int
	entries map[*term][]*entry
}

// named returns the entries that have the names in an id, however the parameters are set.
func (all *roster) named(s *space, names []*term) []*entry {
	if len(names) == 0 {
		return nil
	}
	index := all.byID[len(names)]
	if index == nil {
		index = &idIndex{entries: map[*term][]*entry{}}
		all.byID[len(names)] = index
	}
	for ; index.count < len(all.entries); index.count++ {
		r := all.entries[index.count]
		for _, key := range s.spellingsOf(r.name, len(names)) {
			index.entries[key] = append(index.entries[key], r)
		}
	}
	if len(names) == 1 {
		return slices.Clip(index.entries[names[0]])
	}
	var pattern []byte
	for i := range names {
		pattern = append(armexpr.AppendPlaceholder(pattern, i), '/')
	}
	joined, _ := s.call("format", append([]*term{s.text(string(pattern[:len(pattern)-1]))}, names...)...)
	return inOrder(slices.Concat(index.entries[joined], index.entries[s.list(names)]))
}

// spellingsOf returns a name whole and, if an id has it in several parts, as the list of those.
func (s *space) spellingsOf(name *term, count int) []*term {
	if count == 1 {
		return []*term{s.nonNull(name)}
	}
	split, _ := s.call("split", name, s.text("/"))
	parts := make([]*term, count)
	for i := range parts {
		parts[i] = s.get(split, s.number(int64(i)), false).value
	}
	if list := s.list(parts); list.form != failed {
		return []*term{name, list}
	}
	return []*term{name}
}
