// Package armid builds and reads the ids of Azure resources.
package armid

import (
	"fmt"
	"slices"
	"strings"
)

// GroupType is the one type whose ids name no provider.
const GroupType = "Microsoft.Resources/resourceGroups"

// ManagementGroups starts the id of every management group.
const ManagementGroups = "/providers/Microsoft.Management/managementGroups/"

// Scope is where a deployment can go. With no field set it is the tenant.
type Scope struct{ ManagementGroup, Subscription, Group string }

// ID is empty for the tenant.
func (s Scope) ID() string {
	switch {
	case s.Group != "":
		return groupID(s.Subscription, s.Group)
	case s.Subscription != "":
		return "/subscriptions/" + s.Subscription
	case s.ManagementGroup != "":
		return ManagementGroups + s.ManagementGroup
	}
	return ""
}

func groupID(subscription, group string) string {
	return "/subscriptions/" + subscription + "/resourceGroups/" + group
}

// ParseScope reads the id of a management group, subscription or resource group.
func ParseScope(id string) (Scope, bool) {
	scope, rest := cutScope(id)
	return scope, rest == "" && id != ""
}

// cutScope returns the innermost scope that an id starts with, and what follows it.
func cutScope(id string) (s Scope, rest string) {
	rest = id
	take := func(prefix string) string {
		if len(rest) <= len(prefix) || !strings.EqualFold(rest[:len(prefix)], prefix) || rest[len(prefix)] == '/' {
			return ""
		}
		name, _, _ := strings.Cut(rest[len(prefix):], "/")
		rest = rest[len(prefix)+len(name):]
		return name
	}
	if s.Subscription = take("/subscriptions/"); s.Subscription != "" {
		s.Group = take("/resourceGroups/")
	} else {
		s.ManagementGroup = take(ManagementGroups)
	}
	return s, rest
}

// Resource is an id taken apart.
type Resource struct {
	Scope Scope
	// Hosts has the types of what an extension resource extends, outermost first.
	Hosts []string
	// Type and Name are as a template has them: parent/child.
	Type, Name string
}

// Parse reads the id of a resource. A resource group lies in its subscription, and a management group in the tenant.
func Parse(id string) (Resource, bool) {
	scope, rest := cutScope(id)
	switch {
	case scope.Group != "" && rest == "":
		return Resource{Scope: Scope{Subscription: scope.Subscription}, Type: GroupType, Name: scope.Group}, true
	case scope.ManagementGroup != "" && !strings.HasPrefix(strings.ToLower(rest), "/providers/"):
		scope, rest = Scope{}, id
	}
	parts := strings.Split(rest, "/")
	if len(parts) < 5 || len(parts)%2 == 0 || parts[0] != "" || !strings.EqualFold(parts[1], "providers") || slices.Contains(parts[1:], "") {
		return Resource{}, false
	}
	r := Resource{Scope: scope, Type: parts[2]}
	for pair := range slices.Chunk(parts[3:], 2) {
		if strings.EqualFold(pair[0], "providers") {
			r.Hosts, r.Type, r.Name = append(r.Hosts, r.Type), pair[1], ""
		} else {
			r.Type, r.Name = r.Type+"/"+pair[0], strings.TrimPrefix(r.Name+"/"+pair[1], "/")
		}
	}
	return r, r.Name != ""
}

// Build returns the id of a resource that lies in, or extends, what has the id scope. It takes a name for each part of
// the type after the namespace.
func Build(scope, resourceType string, names ...string) (string, error) {
	if len(names) == 1 && strings.EqualFold(strings.TrimRight(resourceType, "/"), GroupType) {
		if s, ok := ParseScope(scope); ok && s.Subscription != "" && s.Group == "" {
			return groupID(s.Subscription, names[0]), nil
		}
	}
	return withProvider(scope, resourceType, names)
}

// withProvider skips an empty name, as ARM does: templates have those for what is switched off.
func withProvider(scope, resourceType string, names []string) (string, error) {
	parts := strings.Split(strings.TrimRight(resourceType, "/"), "/")
	if len(parts) < 2 {
		return "", fmt.Errorf("%q is not a resource type, such as Microsoft.Storage/storageAccounts", resourceType)
	}
	if len(names) != len(parts)-1 {
		return "", fmt.Errorf("the type %s takes %d name(s), not %d", resourceType, len(parts)-1, len(names))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	var path []string
	for _, name := range names {
		if name != "" && len(path)/2+1 < len(parts) {
			path = append(path, parts[len(path)/2+1], name)
		}
	}
	return scope + "/providers/" + parts[0] + "/" + strings.Join(path, "/"), nil
}
