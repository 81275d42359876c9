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
	w := ojson.NewWriter(nil, ojson.Indented)
	w.BeginObject()
	w.Key("changes")
	w.BeginArray()
	for _, c := range p.Changes {
		w.BeginObject()
		w.StringMember("id", c.Either().ID())
		w.StringMember("action", string(c.Action))
		w.Member("paths", paths(c.Deltas, c.Reads))
		w.EndObject()
	}
	w.EndArray()
	w.Key("warnings")
	w.BeginArray()
	for _, warning := range p.Warnings {
		w.BeginObject()
		w.StringMember("code", warning.Code)
		w.StringMember("id", warning.ID)
		w.StringMember("message", warning.Message)
		w.EndObject()
	}
	w.EndArray()
	if len(p.Arms) > 0 && !p.Empty() {
		w.Key("arms")
		w.BeginArray()
		for _, arm := range p.Arms {
			w.Value(arm.JSON())
		}
		w.EndArray()
	}
	if len(p.Outputs) > 0 {
		w.Member("outputs", paths(p.Outputs, nil))
	}
	w.EndObject()
	return string(w.Bytes()) + "\n"
}
