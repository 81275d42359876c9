package snapshot

import (
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// masked returns the resources with masks on what their types call a secret.
func (t Types) masked(known eval.Known) eval.Known {
	out := make(eval.Known, len(known))
	for key, resource := range known {
		id, _ := armid.Parse(key)
		out[key] = new(masker).object(resource, t.ofResource(id.Type, ""))
	}
	return out
}

// NoLongerKnown returns the resources that s, which must have been taken, reads without the values that old was given.
func (s *Snapshot) NoLongerKnown(old *Snapshot) []string {
	return slices.DeleteFunc(s.deployment.Asked(false), func(key string) bool { return !slices.Contains(old.Extra().Known, key) })
}

// Deployment is the evaluation behind a snapshot that was taken.
func (s *Snapshot) Deployment() *eval.Deployment { return s.deployment }

// Writes returns the resources of a snapshot that was taken, as values that can be computed with.
func (s *Snapshot) Writes() ojson.Array {
	return ojson.ArrayOf(s.Resources, func(r Resource) ojson.Object { return r.value })
}
