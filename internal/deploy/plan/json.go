package plan

import (
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

func paths(deltas []snapshot.Delta, reads []snapshot.Read) ojson.Array {
	list, seen := ojson.Array{}, map[string]bool{}
	add := func(path snapshot.Path) {
		if text := path.String(); !seen[text] {
			seen[text] = true
			list = append(list, ojson.String(text))
		}
	}
	for _, d := range deltas {
		add(d.Path)
	}
	for _, read := range reads {
		add(read.At)
	}
	return list
}

// JSON is the plan for programs. It has "arms" and "outputs" only where something changes.
func (p *Plan) JSON() string {
	plan := ojson.Object{
		{Key: "changes", Value: ojson.ArrayOf(p.Changes, func(c Change) ojson.Object {
			return ojson.Object{ojson.Text("id", c.Either().ID()), ojson.Text("action", string(c.Action)), {Key: "paths", Value: paths(c.Deltas, c.Reads)}}
		})},
		{Key: "warnings", Value: ojson.ArrayOf(p.Warnings, func(w Warning) ojson.Object {
			return ojson.Object{ojson.Text("code", w.Code), ojson.Text("id", w.ID), ojson.Text("message", w.Message)}
		})},
	}
	if len(p.Arms) > 0 && !p.Empty() {
		plan = plan.With("arms", ojson.ArrayOf(p.Arms, Arm.JSON))
	}
	if len(p.Outputs) > 0 {
		plan = plan.With("outputs", paths(p.Outputs, nil))
	}
	return ojson.MarshalIndent(plan) + "\n"
}
