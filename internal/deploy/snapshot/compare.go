package snapshot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Path leads into a resource.
type Path []Step

// Step is a key, or else an index.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// String gives the path as Bicep would: properties.rules[0], tags['cost centre'].
func (p Path) String() string {
	var out strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex:
			out.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case !armexpr.IsIdentifier(step.Key) && (i > 0 || !strings.HasPrefix(step.Key, "@")):
			out.WriteString("['" + strings.ReplaceAll(step.Key, "'", `\'`) + "']")
		case i > 0:
			out.WriteString("." + step.Key)
		default:
			out.WriteString(step.Key)
		}
	}
	return out.String()
}

// Overlaps reports whether the path leads to, or into, or through what the keys name.
func (p Path) Overlaps(keys []string) bool {
	for i := range min(len(p), len(keys)) {
		if !strings.EqualFold(p[i].Key, keys[i]) {
			return false
		}
	}
	return true
}

func (p Path) with(step Step) Path { return append(slices.Clip(p), step) }

// Delta is one value that differs. Old is nil for one that is added, and New for one that is gone.
type Delta struct {
	Path     Path
	Old, New ojson.Value
}

// Pair is a resource in two snapshots. Old is nil if it is new, and New if it is no longer written.
type Pair struct {
	Old, New *Resource
	Deltas   []Delta
}

// Either returns the resource as it was last known.
func (p Pair) Either() *Resource { return cmp.Or(p.New, p.Old) }

// Compare pairs every resource of s, which must have been taken, with its like in old. Those that are gone come last.
// The updates of one resource count as one write.
func (s *Snapshot) Compare(old *Snapshot) []Pair {
	before, after := old.writes(), s.writes()
	pairs := make([]Pair, len(after))
	for i := range after {
		pairs[i].New = &after[i]
	}
	paired := make([]bool, len(before))
	// A resource that is written twice first looks for a twin that has not changed.
	for _, key := range []func(*Resource) string{
		func(r *Resource) string { return ojson.Marshal(r.JSON) + ojson.Marshal(r.marked(old.Complete())) },
		func(r *Resource) string { return ojson.Marshal(r.JSON) },
		func(r *Resource) string { return Key(r.ID()) },
		s.normalID,
		s.untracedID,
	} {
		waiting := map[string][]int{}
		for i := range before {
			if !paired[i] {
				k := key(&before[i])
				waiting[k] = append(waiting[k], i)
			}
		}
		for i := range pairs {
			if p := &pairs[i]; p.Old == nil && len(waiting) > 0 {
				if k := key(p.New); len(waiting[k]) > 0 {
					p.Old, paired[waiting[k][0]], waiting[k] = &before[waiting[k][0]], true, waiting[k][1:]
					p.Deltas = s.diffResource(p.Old, p.New, old.Complete())
				}
			}
		}
	}
	for i := range before {
		if !paired[i] {
			pairs = append(pairs, Pair{Old: &before[i]})
		}
	}
	return pairs
}

func (s *Snapshot) diffResource(old, now *Resource, manners bool) []Delta {
	deltas := s.diff(nil, nil, content(old.JSON), content(now.JSON), content(now.value))
	if len(deltas) > 0 {
		shown := s.types.withoutSecrets(old.JSON)
		for i, d := range deltas {
			if d.Old != nil && d.Old != hidden {
				deltas[i].Old = d.Path.follow(shown)
			}
		}
	}
	before, after := old.marked(manners), now.marked(manners)
	if !manners {
		// Its patch may hold a secret in the clear, and the resource has the same values.
		before, after = before.Without("@patch"), after.Without("@patch")
	}
	return s.diffMembers(deltas, nil, before, after, nil)
}

// follow returns what the path leads to, or hidden if it leads into a value that is.
func (p Path) follow(v ojson.Value) ojson.Value {
	for _, step := range p {
		if step.IsIndex {
			v = inside(v, step.Index)
		} else if o, ok := v.(ojson.Object); ok {
			v = o.Get(step.Key)
		}
	}
	return v
}

func content(resource ojson.Object) ojson.Object { return resource.Without("id", "name", "type") }

// Values lists each value of a JSON object by its path.
func Values(o ojson.Object) []Delta { return new(Snapshot).diffMembers(nil, nil, nil, o, nil) }

func (s *Snapshot) untracedID(r *Resource) string {
	if id := r.value.Get("id"); id != nil {
		r = &Resource{JSON: ojson.Object{{Key: "id", Value: eval.Untraced(id)}}}
	}
	return s.normalID(r)
}

func (s *Snapshot) normalID(r *Resource) string {
	id := r.value.Get("id")
	if r.value == nil {
		id = s.deployment.Reread(ojson.String(r.ID()))
	}
	if id == nil {
		return r.ID()
	}
	return Key(ojson.StringAt(eval.Normal(id)))
}

// writes returns the resources, with each update merged into the earlier write of its resource.
func (s *Snapshot) writes() []Resource {
	patches, at, deployed := map[string]ojson.Object{}, map[string]int{}, s.Deployed()
	for _, u := range s.Extra().Updates {
		patches[Key(u.ID)], at[Key(u.ID)] = Overlay(patches[Key(u.ID)], u.Patch), -1
	}
	var writes []Resource
	for _, r := range s.Resources {
		key := Key(r.ID())
		switch i, updated := at[key]; {
		case updated && i >= 0:
			w := &writes[i]
			w.JSON, w.value, w.manner = Overlay(w.JSON, r.JSON), Overlay(w.value, r.value), Overlay(w.manner, r.manner)
			continue
		case updated && deployed[key]:
			at[key], r.kind = len(writes), ojson.Object{ojson.Text("write", "whole, then update"), {Key: "patch", Value: patches[key]}}
		case updated:
			at[key], r.kind = len(writes), ojson.Object{ojson.Text("write", "update")}
		default:
			r.kind = ojson.Object{ojson.Text("write", "whole")}
		}
		writes = append(writes, r)
	}
	return writes
}

// Write says how a resource of a Pair is written: "whole", "update" or "whole, then update".
func (r Resource) Write() string { return ojson.StringAt(r.kind, "write") }

// Options returns those that a resource of a Pair is written with, such as onlyIfNotExists.
func (r Resource) Options() ojson.Object { return ojson.ObjectAt(r.manner, "options") }

// Overlay returns one patch that does what the two do in turn.
func Overlay(under, over ojson.Object) ojson.Object {
	out := slices.Clone(under)
	for _, m := range over {
		i := under.IndexFold(m.Key)
		if i < 0 {
			out = append(out, m)
			continue
		}
		below, isObject := under[i].Value.(ojson.Object)
		if above, both := m.Value.(ojson.Object); both && isObject {
			m.Value = Overlay(below, above)
		}
		out[i].Value = m.Value
	}
	return out
}

// CompareOutputs returns how the outputs of s, which must have been taken, differ from those of old.
func (s *Snapshot) CompareOutputs(old *Snapshot) []Delta {
	if old.Outputs == nil {
		return nil
	}
	return s.diffMembers(nil, nil, old.Outputs, s.Outputs, s.deployment.Outputs)
}

// CompareAdditions returns how the arms, updates and stable paths differ.
func (s *Snapshot) CompareAdditions(old *Snapshot) []Delta {
	before, after := old.Extra(), s.Extra()
	return s.diff(nil, nil, before.comparable(), after.comparable(), nil)
}

// comparable leaves out what the resources show: the scope, and the patches.
func (a Additions) comparable() ojson.Object {
	a.Updates = slices.Clone(a.Updates)
	for i := range a.Updates {
		a.Updates[i].Patch = ojson.Object{}
	}
	return a.json().Without("scope")
}

// diff appends the differences between old and now. value is what now was rendered from, if that is at hand.
func (s *Snapshot) diff(deltas []Delta, path Path, old, now, value ojson.Value) []Delta {
	if ojson.Equal(old, now) || s.sameMeaning(old, now, value) {
		return deltas
	}
	before, wasObject := old.(ojson.Object)
	after, isObject := now.(ojson.Object)
	if wasObject && isObject || old == nil && len(after) > 0 || now == nil && len(before) > 0 {
		return s.diffMembers(deltas, path, before, after, value)
	}
	if ojson.ArrayAt(old) != nil && ojson.ArrayAt(now) != nil {
		return s.diffItems(deltas, path, ojson.ArrayAt(old), ojson.ArrayAt(now), value)
	}
	if old != nil && (eval.Masks(value) || now == ojson.String(eval.SecureValue)) && !armexpr.IsExpression(ojson.StringAt(old)) {
		old = hidden
	}
	return append(deltas, Delta{path, old, now})
}

// sameMeaning lets a snapshot of Microsoft's or of an earlier release stand, which spells some expressions otherwise and
// masks fewer secrets.
func (s *Snapshot) sameMeaning(old, now, value ojson.Value) bool {
	if old == nil || value == nil || !eval.HasExpression(old) && !eval.HasExpression(now) {
		return false
	}
	reread := s.deployment.Reread(old)
	if reread != nil && ojson.Equal(eval.Normal(reread), eval.Normal(value)) {
		return true
	}
	if !eval.Masks(value) {
		return false
	}
	untraced := eval.Untraced(value)
	again := s.deployment.Reread(untraced)
	return ojson.Equal(old, untraced) || reread != nil && again != nil && ojson.Equal(eval.Normal(reread), eval.Normal(again))
}

// inside returns a part of a value. An unknown stands for all its parts.
func inside(value ojson.Value, i int) ojson.Value {
	switch value := value.(type) {
	case ojson.Object:
		if i < len(value) {
			return value[i].Value
		}
		return nil
	case ojson.Array:
		if i < len(value) {
			return value[i]
		}
		return nil
	}
	return value
}

func (s *Snapshot) diffMembers(deltas []Delta, path Path, old, now ojson.Object, value ojson.Value) []Delta {
	left := make(map[string]ojson.Value, len(old))
	for _, m := range old {
		left[m.Key] = m.Value
	}
	for i, m := range now {
		deltas = s.diff(deltas, path.with(Step{Key: m.Key}), left[m.Key], m.Value, inside(value, i))
		delete(left, m.Key)
	}
	for _, m := range old {
		if left[m.Key] != nil {
			deltas = s.diff(deltas, path.with(Step{Key: m.Key}), m.Value, nil, nil)
		}
	}
	return deltas
}

// diffItems sets aside the items that are alike at both ends, so that one insertion is one difference.
func (s *Snapshot) diffItems(deltas []Delta, path Path, old, now ojson.Array, value ojson.Value) []Delta {
	for len(old) > 0 && len(now) > 0 && ojson.Equal(old[len(old)-1], now[len(now)-1]) {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	for i := range max(len(old), len(now)) {
		at := path.with(Step{Index: i, IsIndex: true})
		if i < len(old) && i < len(now) {
			deltas = s.diff(deltas, at, old[i], now[i], inside(value, i))
		} else {
			deltas = append(deltas, Delta{at, inside(old, i), inside(now, i)})
		}
	}
	return deltas
}

// Read is a value that a resource takes from another while it is deployed.
type Read struct {
	At   Path // where in the reader
	ID   string
	Path []string // in the resource that is read
}

// Reads returns what a resource of a snapshot that was taken reads.
func (r Resource) Reads() []Read { return appendReads(nil, nil, r.value) }

func appendReads(reads []Read, at Path, v ojson.Value) []Read {
	switch v := v.(type) {
	case ojson.Object:
		for _, m := range v {
			reads = appendReads(reads, append(at, Step{Key: m.Key}), m.Value)
		}
	case ojson.Array:
		for i, item := range v {
			reads = appendReads(reads, append(at, Step{Index: i, IsIndex: true}), item)
		}
	case *eval.Unknown:
		for _, read := range eval.Reads(v) {
			reads = append(reads, Read{slices.Clone(at), eval.Text(read.ID), read.Path})
		}
	}
	return reads
}
