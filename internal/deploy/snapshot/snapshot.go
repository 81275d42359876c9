// Package snapshot records what a template will write, in the file format of Microsoft's bicep snapshot, and compares
// two such records.
package snapshot

import (
	"cmp"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Snapshot is what a deployment writes. In all its JSON and ids, what is unknown or secure is an ARM expression.
type Snapshot struct {
	Resources   []Resource
	Diagnostics []string
	Outputs     ojson.Object // nil in a file from before snapshots had outputs
	// Additions is nil in a file of Microsoft's, and in one of format 1 whose source has no arms, update or @stable.
	Additions *Additions

	format     int              // 0 if there are no Additions
	deployment *eval.Deployment // nil for one that was read from a file
	types      Types
	tracer     *eval.Tracer
}

// Resource is one write. An update's has only the properties that it sets or removes.
type Resource struct {
	JSON  ojson.Object
	value ojson.Object // what JSON was rendered from; nil in a snapshot that was read from a file

	manner ojson.Object // how it is written: its options, its extension, and the sources of what is masked
	kind   ojson.Object // in what writes returns: whether it is written whole, by updates, or both
}

// ID is the resource's id. A resource of an extension has none, and goes by its type.
func (r Resource) ID() string { return cmp.Or(ojson.StringAt(r.JSON, "id"), r.Type()) }

// Type is the resource's type, without its version.
func (r Resource) Type() string { return ojson.StringAt(r.JSON, "type") }

// Additions are what plan and undo need to know besides the writes.
type Additions struct {
	Scope   Scope
	Arms    []Arm
	Updates []Update
	Stable  []Stable
	// Deployments has, by id, the settings of the nested deployments that are no plain modules.
	Deployments ojson.Object
	// Unsettled has what is known of each part that only Azure can evaluate.
	Unsettled ojson.Object
	// Known has the keys of the resources whose values were given, and read.
	Known []string
}

// Scope is where the deployment goes.
type Scope eval.Scope

// Arm is the live arm of a declaration, or of one item of its loop.
type Arm struct {
	Symbol string // after the modules that lead to it: network/logs[0]
	Arm    int    // counted from 1; 0 if none is live
	Mode   annotations.Mode
	ID     string // empty for a module
}

// Update is an update that is live.
type Update struct {
	Symbol, ID string
	Type       string // TYPE@VERSION
	Patch      ojson.Object
	OnDestroy  annotations.OnDestroy
	Restore    ojson.Object // what OnDestroy merges
	Accept     []string     // what it may erase, and so may its undoing
}

// Stable has the paths of a resource that keep their value while it keeps its id.
type Stable struct {
	ID    string
	Paths []string
}

// Extra returns the additions, which are empty where the source has none.
func (s *Snapshot) Extra() Additions {
	if s.Additions == nil {
		return Additions{}
	}
	return *s.Additions
}

// Deployed returns the keys of the resources that are written whole, and not only by updates.
func (s *Snapshot) Deployed() map[string]bool {
	updates, deployed := map[string]int{}, map[string]bool{}
	for _, u := range s.Extra().Updates {
		updates[Key(u.ID)]++
	}
	for _, r := range s.Resources {
		key := Key(r.ID())
		updates[key]--
		deployed[key] = updates[key] < 0
	}
	return deployed
}

// Key is the same for two spellings of one id.
func Key(id string) string { return strings.ToLower(id) }
