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

func values(deltas []snapshot.Delta) ojson.Array {
	return ojson.ArrayOf(deltas, func(d snapshot.Delta) ojson.Object {
		value := ojson.Object{ojson.Text("path", d.Path.String()), {Key: "before", Value: d.Old}, {Key: "after", Value: d.New}}
		for i, m := range value {
			if m.Value == nil {
				value[i].Value = ojson.Null{}
			}
		}
		return value
	})
}

// JSON is the plans for programs. One is an object of its own. Several are under "plans", each with its "name", and all
// their changes and warnings are also at the top, so that a program that reads one plan misses nothing.
func JSON(plans ...*Plan) string {
	if len(plans) == 1 {
		return ojson.MarshalIndent(plans[0].json()) + "\n"
	}
	changes, warnings, each := ojson.Array{}, ojson.Array{}, ojson.Array{}
	for _, p := range plans {
		one := p.json()
		changes, warnings = append(changes, ojson.ArrayAt(one, "changes")...), append(warnings, ojson.ArrayAt(one, "warnings")...)
		each = append(each, append(ojson.Object{ojson.Text("name", p.Name)}, one...))
	}
	return ojson.MarshalIndent(ojson.Object{{Key: "changes", Value: changes}, {Key: "warnings", Value: warnings}, {Key: "plans", Value: each}}) + "\n"
}

// json has "arms" and "outputs" only where something changes.
func (p *Plan) json() ojson.Object {
	plan := ojson.Object{
		{Key: "changes", Value: ojson.ArrayOf(p.Changes, func(c Change) ojson.Object {
			return ojson.Object{
				ojson.Text("id", c.Either().ID()), ojson.Text("action", string(c.Action)),
				{Key: "paths", Value: paths(c.Deltas, c.Reads)}, {Key: "values", Value: values(c.values())},
			}
		})},
		{Key: "warnings", Value: ojson.ArrayOf(p.Warnings, func(w Warning) ojson.Object {
			return ojson.Object{ojson.Text("code", w.Code), ojson.Text("id", w.ID), ojson.Text("message", w.Message)}
		})},
	}
	if len(p.Arms) > 0 && !p.Empty() {
		plan = plan.With("arms", ojson.ArrayOf(p.Arms, Arm.JSON))
	}
	if len(p.Outputs) > 0 {
		plan = plan.With("outputs", paths(p.Outputs, nil)).With("outputValues", values(p.Outputs))
	}
	return plan
}
