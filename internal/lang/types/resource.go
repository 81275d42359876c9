package types

import (
	"slices"
	"strings"
)

// Scope is a set of places where something can be deployed.
type Scope uint8

// The scopes. ResourceScope is another resource, as an extension resource has it.
const (
	ResourceScope Scope = 1 << iota
	ModuleScope
	TenantScope
	ManagementGroupScope
	SubscriptionScope
	ResourceGroupScope
	LocalScope

	AzureScopes = ResourceScope | TenantScope | ManagementGroupScope | SubscriptionScope | ResourceGroupScope
)

// Has reports whether s and other have a scope in common.
func (s Scope) Has(other Scope) bool { return s&other != 0 }

// String lists the scopes as targetScope spells them.
func (s Scope) String() string {
	var names []string
	for i, name := range [...]string{"resource", "module", "tenant", "managementGroup", "subscription", "resourceGroup", "local"} {
		if s.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// ResourceName is a resource type such as Microsoft.Network/virtualNetworks/subnets, and its API version.
type ResourceName struct{ Type, Version string }

// Clone is for a name that outlives the file it was cut from, whose whole text it would keep in memory.
func (n ResourceName) Clone() ResourceName {
	return ResourceName{Type: strings.Clone(n.Type), Version: strings.Clone(n.Version)}
}

// The types of resource that stand, as a scope, for what lies in them.
const (
	ResourceGroupType   = "Microsoft.Resources/resourceGroups"
	ManagementGroupType = "Microsoft.Management/managementGroups"
)

// String returns TYPE@VERSION.
func (n ResourceName) String() string {
	if n.Version == "" {
		return n.Type
	}
	return n.Type + "@" + n.Version
}

// Depth returns how many segments the name of such an Azure resource has: 1 at the top, 2 for a child.
func (n ResourceName) Depth() int { return strings.Count(n.Type, "/") }

// Is reports whether this is the given type, in any letter case and version.
func (n ResourceName) Is(resourceType string) bool { return strings.EqualFold(n.Type, resourceType) }

// IsParentOf reports whether child is a type directly below this one.
func (n ResourceName) IsParentOf(child ResourceName) bool {
	last := strings.LastIndexByte(child.Type, '/')
	return last >= 0 && n.Is(child.Type[:last])
}

// Match says how well a catalog knew the resource type that it was asked for.
type Match uint8

// The matches.
const (
	Exact   Match = iota
	Newer         // the version is newer than the catalog: the shape is the nearest known one's, and may lack properties
	Unknown       // nothing is known: the body takes anything
)

// Resource is the type of a resource's symbol.
type Resource struct {
	Flags
	Name           ResourceName // the type as the catalog spells it, and the version asked for
	Match          Match
	Scopes         Scope // where it can be deployed or read
	ReadOnlyScopes Scope // where it can only be read
	ReadOnly       bool  // it can only be declared as existing
	WriteOnly      bool  // it cannot be declared as existing
	Body           Type  // an Object or a Tagged
	Published      Type  // of a declaration: the Body as its owner has it, whatever the mode
	Actions        []Action
	Extension      *Extension // nil for Azure's own
}

// Action is a function of a resource, such as listKeys.
type Action struct {
	Name   string
	Input  Ref // or nil
	Output Ref
}

// Provider knows the resource types of Azure or of an extension. It is safe for concurrent use.
type Provider interface {
	// Resource returns a type as its owner publishes it, without what Bicep adds (scope, parent, dependsOn), or nil.
	// Letter case does not matter. The same name always gives the same pointer.
	Resource(name ResourceName) *Resource
	// Versions returns the known API versions of a type, oldest first.
	Versions(resourceType string) []string
}

// Extension is what an extension declaration brings.
type Extension struct {
	Name, Version string
	Singleton     bool
	Config        Type // or nil
	Provider      Provider
	Fallback      *Resource // the shape of types that Provider lacks, or nil
}

// OneResource returns the resource type that all values of t have, null aside, or nil.
func OneResource(t Type) (one *Resource) {
	for _, member := range Members(NonNull(t)) {
		resource, ok := member.(*Resource)
		if !ok || one != nil && one.Name != resource.Name {
			return nil
		}
		one = resource
	}
	return one
}

// IsAll reports whether every value of a type, null aside, is of one kind.
func IsAll[T Type](t Type) bool {
	return !slices.ContainsFunc(Members(NonNull(t)), func(member Type) bool {
		_, is := member.(T)
		return !is
	})
}
