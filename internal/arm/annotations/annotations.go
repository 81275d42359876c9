// Package annotations is what a template says about the additions that it was compiled from: arms, update and @stable.
//
// The data is plain Bicep, so it survives Microsoft's compiler, modules and registries. What is known at compile time
// is a metadata declaration. What depends on parameters is in a variable or a parameter that the metadata points at.
// Neither switches the language version or changes a write.
package annotations

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The versions of the data. Each template has the earliest that can say what it means, and one with a later one than these is refused.
const (
	Format = 1
	// UpdateFormat is that of an update in whose patch a null removes only where RemoveParameter says so. Before, every null did.
	UpdateFormat = 2
)

// Key is the name of the metadata. Where the user's file has taken it, a suffix follows.
const Key = "bicepx"

// Template is the annotations of one template, those nested in it aside.
type Template struct {
	Format       int           `json:"format"`
	Declarations []Declaration `json:"declarations,omitempty"`
	Generated    *Generated    `json:"generated,omitempty"`
}

// Mode is what an arm does with its resource.
type Mode string

// The modes.
const (
	Deploy   Mode = "deploy"
	Existing Mode = "existing"
	Update   Mode = "update"
)

// Declaration is a resource or module that has arms, update or @stable.
type Declaration struct {
	Symbol string `json:"symbol"`         // as the source has it; a::b for a nested resource
	Type   string `json:"type,omitempty"` // TYPE@VERSION; empty for a module
	Arms   []Mode `json:"arms"`
	// Variable names the template's variable that says what is live. Instances reads its value.
	Variable string `json:"variable"`
	// MayReadDeployed is set if one arm deploys a resource that another may read. A stack that deletes what it no
	// longer manages deletes that resource when the arms flip.
	MayReadDeployed bool `json:"mayReadDeployed,omitempty"`
	// Stable are the paths that keep their value while the resource keeps its id, such as properties.vaultUri.
	Stable []string `json:"stable,omitempty"`
}

// Generated marks the template of a nested deployment that the compiler made. Its parameters are secure so that values
// stay out of the deployment's history; they are no more secret than the values that were passed.
type Generated struct {
	// Mode is Deploy for a template that writes a resource in another scope, Existing for one that reads a resource
	// once it has been made, and Update for one that reads, merges and, through a Deploy template, writes back.
	Mode      Mode      `json:"mode"`
	Symbol    string    `json:"symbol"`
	Type      string    `json:"type"`
	OnDestroy OnDestroy `json:"onDestroy,omitempty"` // of an Update
	Accept    []string  `json:"accept,omitempty"`    // of an Update: what @accept lists
}

// Format returns the version that a template which is generated now has.
func (g Generated) Format() int {
	if g.Mode == Update {
		return UpdateFormat
	}
	return Format
}

// The parameters and the output of a Generated template. One Deploy template may write several resources: its Symbol
// and Type are those of the first, and the names for the others end in _2, _3 and so on.
const (
	IDParameter            = "id"            // the resource's id
	BodyParameter          = "body"          // of a Deploy: what is written
	PatchParameter         = "patch"         // of an Update: what is merged in, such as {"properties": {...}}
	RemoveParameter        = "remove"        // of an Update that removes something: it has true where a null of the patch does so
	RestoreParameter       = "restore"       // of an Update whose OnDestroy is Merge: the object that @onDestroy gives
	RestoreRemoveParameter = "restoreRemove" // what RemoveParameter is to the patch, for that object
	// ResourceOutput is reference(id, version, 'Full') after the write, cut down to what the file reads, if it reads anything.
	ResourceOutput = "resource"
)

// ChangesFunction is in an Update whose body depends on what it reads. It takes the resource and PatchParameter, and
// gives an object with the patch and the removals, under the names of their parameters.
const ChangesFunction = "changes"

// OnDestroy is what undo does when an update leaves the source.
type OnDestroy string

// The choices of @onDestroy.
const (
	Retain OnDestroy = "retain"
	Remove OnDestroy = "remove"
	Merge  OnDestroy = "merge"
)

// Instance is a Declaration, or one item of its loop, in one deployment.
type Instance struct {
	Arm int         // the live arm, counted from 1; 0 for none
	ID  ojson.Value // a string, unless only Azure knows it; nil for a module and an extension's resource
}

// Read returns the annotations of a template. They are empty if it has none.
func Read(template ojson.Object) (Template, error) {
	all := Template{Format: Format}
	for _, member := range ojson.ObjectAt(template.Get("metadata")) {
		object, _ := member.Value.(ojson.Object)
		format, versioned := object.Get("format").(ojson.Int)
		ours := object.Get("declarations") != nil || object.Get("generated") != nil
		if !strings.HasPrefix(member.Key, Key) || !versioned || !ours {
			continue
		}
		if format < Format || format > UpdateFormat {
			return Template{}, fmt.Errorf("the template's metadata %q has format %d, and this bicepx reads formats up to %d: upgrade bicepx",
				member.Key, format, UpdateFormat)
		}
		var one Template
		if err := json.Unmarshal([]byte(ojson.Marshal(object)), &one); err != nil {
			return Template{}, fmt.Errorf("the template's metadata %q is damaged: %w", member.Key, err)
		}
		all.Declarations = append(all.Declarations, one.Declarations...)
		if one.Generated != nil {
			all.Generated, all.Format = one.Generated, one.Format
		}
	}
	return all, nil
}

// Instances reads the value of a Declaration's Variable: one Instance, or one for each item of a loop. It reports
// false if the live arms cannot be told from the value.
func Instances(value ojson.Value) ([]Instance, bool) {
	items, loop := value.(ojson.Array)
	if !loop {
		items = ojson.Array{value}
	}
	instances := make([]Instance, len(items))
	for i, item := range items {
		object, _ := item.(ojson.Object)
		arm, known := object.Get("arm").(ojson.Int)
		if !known {
			return nil, false
		}
		instances[i] = Instance{Arm: int(arm), ID: object.Get("id")}
	}
	return instances, true
}
