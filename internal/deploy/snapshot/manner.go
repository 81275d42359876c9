package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// This file records what decides a deployment's calls besides the bodies of its resources.

// origins returns, by path, where the masked and external parts of a value come from.
func (t *taker) origins(found ojson.Object, at Path, v ojson.Value) ojson.Object {
	switch v := v.(type) {
	case ojson.Object:
		for _, m := range v {
			found = t.origins(found, append(at, Step{Key: m.Key}), m.Value)
		}
	case ojson.Array:
		for i, item := range v {
			found = t.origins(found, append(at, Step{Index: i, IsIndex: true}), item)
		}
	case *eval.Unknown:
		if origins := eval.Origins(v, t.Inputs); origins != nil {
			found = append(found, ojson.Text(at.String(), strings.Join(origins, "; ")))
		}
	}
	return found
}

// facts renders an object, and adds the sources of its values and of those of another.
func (t *taker) facts(o, other ojson.Object) ojson.Object {
	o = slices.Clone(o)
	for i, m := range o {
		if m.Key == "extension" || strings.EqualFold(m.Key, "extensionConfigs") {
			o[i].Value = t.masker.mask(m.Value, nil, t.Types.ofConfigs())
		}
	}
	rendered := ojson.ObjectAt(t.renderer.JSON(o))
	if t.renderer.Err() != nil {
		return nil
	}
	if sources := t.origins(t.origins(nil, nil, other), nil, o); sources != nil {
		return append(rendered, ojson.Member{Key: "sources", Value: sources})
	}
	return rendered
}

// addSettings records a nested deployment that is no plain module. In Complete mode it deletes what it does not write.
func (t *taker) addSettings(d *eval.Deployment, written []Resource) {
	if len(d.Settings) == 0 {
		return
	}
	facts := t.facts(d.Settings, nil)
	if d.Settings.GetFold("mode") != nil {
		ids := make([]string, len(written))
		for i, r := range written {
			ids[i] = Key(r.ID())
		}
		slices.Sort(ids)
		facts = facts.With("keeps", ojson.Strings(ids))
	}
	t.Additions.Deployments = withNew(t.Additions.Deployments, t.text(d.ID), facts)
}

// withNew adds a member, under a numbered key if its own is taken.
func withNew(o ojson.Object, key string, v ojson.Value) ojson.Object {
	free := key
	for n := 2; o.GetFold(free) != nil; n++ {
		free = fmt.Sprintf("%s (%d)", key, n)
	}
	return append(o, ojson.Member{Key: free, Value: v})
}

func (t *taker) addUnsettled(d *eval.Deployment, part eval.Unsettled) {
	facts := part.Facts
	if part.Kind == eval.ForeignRead {
		facts = t.masker.object(facts, t.Types.ofWrite(facts))
	}
	facts = t.facts(facts, nil)
	if part.Kind == eval.UncountedLoop {
		facts = append(facts, t.sample(part)...)
	}
	t.Additions.Unsettled = withNew(t.Additions.Unsettled, string(part.Kind)+" "+qualified(d.Path, part.Label), facts)
}

// sample describes one item of a loop, or else gives a digest of the loop's source.
func (t *taker) sample(loop eval.Unsettled) ojson.Object {
	inner := t.begin(nil, t.masker.tracer)
	var outputs ojson.Object
	if loop.Sample != nil && inner.add(loop.Sample) == nil {
		for _, nested := range loop.Sample.Nested {
			outputs = append(outputs, inner.facts(nested.Outputs, nil)...)
		}
		if inner.err() == nil {
			return slices.DeleteFunc(ojson.Object{
				{Key: "each", Value: ojson.ArrayOf(inner.writes(), func(r Resource) ojson.Object { return slices.Concat(r.JSON, r.marked(true)) })},
				{Key: "outputs", Value: outputs},
				{Key: "deployments", Value: inner.Additions.Deployments},
				{Key: "unsettled", Value: inner.Additions.Unsettled},
			}, func(m ojson.Member) bool { return ojson.Equal(m.Value, ojson.Object{}) })
		}
	}
	digest := sha256.Sum256([]byte(ojson.Marshal(loop.Source)))
	return ojson.Object{ojson.Text("digest", hex.EncodeToString(digest[:8]))}
}

// marked returns how a resource is written, under keys that no property has. Format 1 tells only the kind of write.
func (r Resource) marked(all bool) (marked ojson.Object) {
	for _, m := range r.kind {
		marked = append(marked, ojson.Member{Key: "@" + m.Key, Value: m.Value})
	}
	for i := 0; all && i < len(r.manner); i++ {
		marked = append(marked, ojson.Member{Key: "@" + r.manner[i].Key, Value: r.manner[i].Value})
	}
	return marked
}

// Complete reports whether the snapshot records all that this release compares.
func (s *Snapshot) Complete() bool { return s.format == format }

// HasMoreThanBodies reports whether the snapshot has anything that one that is not Complete would lack.
func (s *Snapshot) HasMoreThanBodies() bool {
	return len(s.Extra().Deployments)+len(s.Extra().Unsettled) > 0 || slices.ContainsFunc(s.Resources, func(r Resource) bool { return len(r.manner) > 0 })
}

// MasksValues reports whether a value that is written is masked, so that a change to it cannot show.
func (s *Snapshot) MasksValues() bool {
	return slices.ContainsFunc(s.Resources, func(r Resource) bool { return eval.Masks(r.value) })
}

// CompareUnlisted pairs the nested deployments and the unsettled parts of s with those of old, as if they were resources.
// Only a loop can be new or gone: the others write nothing themselves.
func (s *Snapshot) CompareUnlisted(old *Snapshot) (pairs []Pair) {
	before, after := old.unlisted(), s.unlisted()
	if !old.Complete() {
		before, after = old.loopsLeftOut(s), s.loopsLeftOut(old)
	}
	keys := slices.Clone(after)
	for _, m := range before {
		if after.GetFold(m.Key) == nil {
			keys = append(keys, m)
		}
	}
	for _, m := range keys {
		side := func(all ojson.Object) *Resource {
			if all.GetFold(m.Key) == nil && strings.HasPrefix(m.Key, string(eval.UncountedLoop)+" ") {
				return nil
			}
			return &Resource{JSON: append(ojson.Object{ojson.Text("id", m.Key)}, ojson.ObjectAt(all, m.Key)...)}
		}
		pair := Pair{Old: side(before), New: side(after)}
		if pair.Old != nil && pair.New != nil {
			pair.Deltas = s.diff(nil, nil, pair.Old.JSON[1:], pair.New.JSON[1:], nil)
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func (s *Snapshot) unlisted() ojson.Object {
	return slices.Concat(s.Extra().Deployments, s.Extra().Unsettled)
}

// loopsLeftOut returns the loops that the diagnostics name, which is all that format 1 knows of them. It returns none if
// the other snapshot has diagnostics in Microsoft's words.
func (s *Snapshot) loopsLeftOut(other *Snapshot) (loops ojson.Object) {
	if slices.ContainsFunc(other.Diagnostics, func(line string) bool {
		return !strings.Contains(line, " is left out, because ") && !strings.Contains(line, "ArmNotKnown")
	}) {
		return nil
	}
	for _, line := range s.Diagnostics {
		if subject, _, isLoop := strings.Cut(line, " is left out, because the count of its loop"); isLoop {
			_, subject, _ = strings.Cut(subject, ": resource ")
			loops = loops.With(string(eval.UncountedLoop)+" "+subject, ojson.Object{})
		}
	}
	return loops
}
