// Package plan says what a deployment changes since a snapshot. It compares sources, and sees no drift.
package plan

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// Action is what happens to a resource.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Maybe  Action = "maybe"  // it reads a run-time value of a resource that changes
	Delete Action = "delete" // it is no longer written, and a stack deletes it
	Detach Action = "detach" // it is no longer written, and stays
)

// Change is a resource that is not left as it was.
type Change struct {
	snapshot.Pair
	Action Action
	Reads  []snapshot.Read // those that make it Maybe
}

// values returns what differs, which for a new resource is all that it has.
func (c Change) values() []snapshot.Delta {
	if c.Action == Create {
		return snapshot.Values(c.New.JSON.Without("id", "type", "name"))
	}
	return c.Deltas
}

// Warning is a risk in a plan. ID is empty for one that concerns no single resource.
type Warning struct{ Code, ID, Message string }

// Arm is a live arm, with the one that was live in the snapshot if that was another.
type Arm struct {
	snapshot.Arm
	Was *snapshot.Arm
}

// Plan is what differs between two snapshots.
type Plan struct {
	// Name says which deployment it is, in a report of several.
	Name string

	Changes   []Change
	Outputs   []snapshot.Delta
	Additions []snapshot.Delta // only in a Diff
	Arms      []Arm
	Warnings  []Warning
	// Unseen says which kinds of change this plan could not have shown.
	Unseen     []string
	incomplete bool // a part of the deployment is not known offline
	literal    bool // it says how two files differ, not what Azure will do
}

// Empty reports whether nothing changes.
func (p *Plan) Empty() bool { return len(p.Changes)+len(p.Outputs)+len(p.Additions) == 0 }

// Diff returns how a snapshot that was just taken differs from one on file, with no judgement of the consequences.
func Diff(old, now *snapshot.Snapshot) *Plan {
	now.Respell(old)
	changes := changed(classify(append(now.Compare(old), now.CompareUnlisted(old)...), Detach))
	return &Plan{Changes: changes, Outputs: now.CompareOutputs(old), Additions: now.CompareAdditions(old), literal: true}
}

// Make plans the step from old to now. onUnmanage is Delete or Detach, or empty if the user has not said.
func Make(old, now *snapshot.Snapshot, onUnmanage Action) *Plan {
	now.Respell(old)
	all := classify(append(now.Compare(old), now.CompareUnlisted(old)...), cmp.Or(onUnmanage, Detach))
	foreign := onlyUpdated(now)
	for i, c := range all {
		if c.Action == Create && foreign[snapshot.Key(c.New.ID())] {
			all[i].Action, all[i].Deltas = Update, snapshot.Values(c.New.JSON.Without("id", "type", "name", "apiVersion"))
		}
	}
	markReaders(all, now.Extra().Stable)
	p := &Plan{Changes: changed(all), Outputs: now.CompareOutputs(old), Arms: liveArms(old, now), Unseen: unseen(old, now)}
	p.incomplete = len(now.Diagnostics) > 0 || !old.Complete() && len(now.Extra().Deployments) > 0
	p.warn(old, now, onUnmanage)
	return p
}

func unseen(old, now *snapshot.Snapshot) (notes []string) {
	if now.MasksValues() {
		notes = append(notes, "Secure values are not recorded, so a new value from the same source does not show.")
	}
	if !old.Complete() && now.HasMoreThanBodies() {
		notes = append(notes, "The snapshot predates the record of modes, options, sources of secrets and uncounted loops, so a change to those does not show. Take it again.")
	}
	return notes
}

// writesWhole reports whether a resource that was only updated, or only made if it was missing, is now overwritten.
func (c *Change) writesWhole() bool {
	if c.Old == nil || c.New == nil || c.New.Write() == "update" || c.New.Options().GetFold(onlyIfNotExists) != nil {
		return false
	}
	return c.Old.Write() == "update" || c.Old.Options().GetFold(onlyIfNotExists) != nil
}

const onlyIfNotExists = "onlyIfNotExists"

// classify leaves the action of an unchanged resource empty.
func classify(pairs []snapshot.Pair, gone Action) []Change {
	all := make([]Change, len(pairs))
	for i, pair := range pairs {
		all[i].Pair = pair
		switch {
		case pair.Old == nil:
			all[i].Action = Create
		case pair.New == nil:
			all[i].Action = gone
		case len(pair.Deltas) > 0:
			all[i].Action = Update
		}
	}
	return all
}

func changed(all []Change) []Change {
	return slices.DeleteFunc(all, func(c Change) bool { return c.Action == "" })
}

// onlyUpdated returns the keys of the resources that the source updates and does not deploy.
func onlyUpdated(s *snapshot.Snapshot) map[string]bool {
	deployed, only := s.Deployed(), map[string]bool{}
	for _, u := range s.Extra().Updates {
		only[snapshot.Key(u.ID)] = !deployed[snapshot.Key(u.ID)]
	}
	return only
}

func liveArms(old, now *snapshot.Snapshot) []Arm {
	was := map[string]snapshot.Arm{}
	for _, arm := range old.Extra().Arms {
		was[arm.Symbol] = arm
	}
	var arms []Arm
	for _, arm := range now.Extra().Arms {
		live := Arm{Arm: arm}
		if before, ok := was[arm.Symbol]; ok && (before.Arm != arm.Arm || before.Mode != arm.Mode) {
			live.Was = &before
		}
		arms = append(arms, live)
	}
	return arms
}
