package snapshot

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The one key that Microsoft's format lacks, and the version of what is under it.
const (
	additionsKey = "bicepx"
	format       = 2
)

// Write writes the snapshot's file.
func (s *Snapshot) Write(out io.Writer) error {
	file := ojson.Object{
		{Key: "predictedResources", Value: ojson.ArrayOf(s.Resources, func(r Resource) ojson.Object { return r.JSON })},
		{Key: "diagnostics", Value: ojson.Strings(s.Diagnostics)},
		{Key: "outputs", Value: s.Outputs},
	}
	if s.Additions != nil {
		file = file.With(additionsKey, slices.Concat(s.Additions.json(), s.beyondBodies()))
	}
	_, err := io.WriteString(out, ojson.MarshalIndent(file))
	return err
}

// beyondBodies returns the keys that format 2 added, as far as they hold anything.
func (s *Snapshot) beyondBodies() ojson.Object {
	var manners ojson.Object
	for i, key := range s.mannerKeys() {
		if manner := s.Resources[i].manner; len(manner) > 0 {
			manners = append(manners, ojson.Member{Key: key, Value: manner})
		}
	}
	all := ojson.Object{{Key: "writes", Value: manners}, {Key: "deployments", Value: s.Additions.Deployments}, {Key: "unsettled", Value: s.Additions.Unsettled}}
	all = slices.DeleteFunc(all, func(m ojson.Member) bool { return len(ojson.ObjectAt(m.Value)) == 0 })
	if len(s.Additions.Known) > 0 {
		return all.With("known", ojson.Strings(s.Additions.Known))
	}
	return all
}

// mannerKeys returns the id of each resource, with a number after one that has been written before.
func (s *Snapshot) mannerKeys() []string {
	keys, counts := make([]string, len(s.Resources)), map[string]int{}
	for i, r := range s.Resources {
		keys[i] = r.ID()
		if counts[r.ID()]++; counts[r.ID()] > 1 {
			keys[i] += fmt.Sprintf(" (%d)", counts[r.ID()])
		}
	}
	return keys
}

// field is a string of a record, by its key in the file.
type field struct {
	key   string
	value *string
}

func (s *Scope) fields() []field {
	return []field{
		{"tenantId", &s.TenantID}, {"managementGroupId", &s.ManagementGroup}, {"subscriptionId", &s.SubscriptionID},
		{"resourceGroup", &s.ResourceGroup}, {"location", &s.Location}, {"deploymentName", &s.DeploymentName},
		{"cloud", &s.Environment},
	}
}

func (a *Arm) fields() []field {
	return []field{{"symbol", &a.Symbol}, {"mode", (*string)(&a.Mode)}, {"id", &a.ID}}
}

func (u *Update) fields() []field {
	return []field{{"symbol", &u.Symbol}, {"id", &u.ID}, {"type", &u.Type}, {"onDestroy", (*string)(&u.OnDestroy)}}
}

func writeFields(fields []field) ojson.Object {
	var o ojson.Object
	for _, f := range fields {
		if *f.value != "" {
			o = append(o, ojson.Text(f.key, *f.value))
		}
	}
	return o
}

func readFields(v ojson.Value, fields []field) {
	for _, f := range fields {
		*f.value = ojson.StringAt(v, f.key)
	}
}

// Or fills in what s leaves unknown.
func (s Scope) Or(other Scope) Scope {
	for i, f := range s.fields() {
		if *f.value == "" {
			*f.value = *other.fields()[i].value
		}
	}
	return s
}

// JSON is the arm as the file and a plan have it.
func (a Arm) JSON() ojson.Object {
	return slices.Insert(writeFields(a.fields()), 1, ojson.Member{Key: "arm", Value: ojson.Int(a.Arm)})
}

func (u Update) json() ojson.Object {
	o := writeFields(u.fields()).With("patch", u.Patch)
	if len(u.Accept) > 0 {
		o = o.With("accept", ojson.Strings(u.Accept))
	}
	if u.OnDestroy == annotations.Merge {
		return o.With("restore", u.Restore)
	}
	return o
}

func (a *Additions) json() ojson.Object {
	return ojson.Object{
		{Key: "format", Value: ojson.Int(format)},
		{Key: "scope", Value: writeFields(a.Scope.fields())},
		{Key: "arms", Value: ojson.ArrayOf(a.Arms, Arm.JSON)},
		{Key: "updates", Value: ojson.ArrayOf(a.Updates, Update.json)},
		{Key: "stable", Value: ojson.ArrayOf(a.Stable, func(s Stable) ojson.Object {
			return ojson.Object{ojson.Text("id", s.ID), {Key: "paths", Value: ojson.Strings(s.Paths)}}
		})},
	}
}

// Parse reads a snapshot's file, ours or Microsoft's.
func Parse(text string) (*Snapshot, error) {
	file, err := ojson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	resources, ok := ojson.At(file, "predictedResources").(ojson.Array)
	if !ok {
		return nil, errors.New(`it has no array "predictedResources"`)
	}
	s := &Snapshot{Outputs: ojson.ObjectAt(file, "outputs"), Diagnostics: texts(ojson.ArrayAt(file, "diagnostics"))}
	for i, v := range resources {
		r := Resource{JSON: ojson.ObjectAt(v)}
		if s.Resources = append(s.Resources, r); r.ID() == "" {
			return nil, fmt.Errorf("predictedResources[%d] has neither an id nor a type", i)
		}
	}
	additions := ojson.At(file, additionsKey)
	if additions == nil {
		return s, nil
	}
	version, _ := ojson.At(additions, "format").(ojson.Int)
	if s.format = int(version); version < 1 || version > format {
		return nil, fmt.Errorf("%s.format is %s, and this bicepx reads formats 1 to %d", additionsKey, ojson.Marshal(ojson.At(additions, "format")), format)
	}
	manners := map[string]ojson.Object{}
	for _, m := range ojson.ObjectAt(additions, "writes") {
		manners[m.Key] = ojson.ObjectAt(m.Value)
	}
	for i, key := range s.mannerKeys() {
		s.Resources[i].manner = manners[key]
	}
	s.Additions, err = parseAdditions(additions)
	return s, err
}

func texts(list ojson.Array) []string {
	out := make([]string, len(list))
	for i, item := range list {
		out[i] = ojson.StringAt(item)
	}
	return out
}

func parseAdditions(v ojson.Value) (*Additions, error) {
	for _, key := range []string{"arms", "updates", "stable"} {
		if ojson.ArrayAt(v, key) == nil {
			return nil, fmt.Errorf("%s.%s is not an array", additionsKey, key)
		}
	}
	a := &Additions{Deployments: ojson.ObjectAt(v, "deployments"), Unsettled: ojson.ObjectAt(v, "unsettled"), Known: texts(ojson.ArrayAt(v, "known"))}
	readFields(ojson.At(v, "scope"), a.Scope.fields())
	for i, item := range ojson.ArrayAt(v, "arms") {
		n, ok := ojson.At(item, "arm").(ojson.Int)
		arm := Arm{Arm: int(n)}
		if readFields(item, arm.fields()); !ok || arm.Symbol == "" {
			return nil, fmt.Errorf("%s.arms[%d] is incomplete", additionsKey, i)
		}
		a.Arms = append(a.Arms, arm)
	}
	for i, item := range ojson.ArrayAt(v, "updates") {
		u := Update{Patch: ojson.ObjectAt(item, "patch"), Restore: ojson.ObjectAt(item, "restore"), Accept: texts(ojson.ArrayAt(item, "accept"))}
		readFields(item, u.fields())
		decided := u.OnDestroy == annotations.Retain || u.OnDestroy == annotations.Remove || u.OnDestroy == annotations.Merge && u.Restore != nil
		if u.ID == "" || u.Type == "" || u.Patch == nil || !decided {
			return nil, fmt.Errorf("%s.updates[%d] is incomplete", additionsKey, i)
		}
		a.Updates = append(a.Updates, u)
	}
	for _, item := range ojson.ArrayAt(v, "stable") {
		a.Stable = append(a.Stable, Stable{ojson.StringAt(item, "id"), texts(ojson.ArrayAt(item, "paths"))})
	}
	return a, nil
}
