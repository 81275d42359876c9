package armfn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// ResourceID returns the id of a resource in a scope, which is "" for the tenant. It takes a name for each part of the
// type after the namespace. As ARM does, it skips an empty name: templates have those for what is switched off.
func ResourceID(scope, resourceType string, names []string) (string, error) {
	parts := strings.Split(strings.TrimRight(resourceType, "/"), "/")
	if len(parts) < 2 {
		return "", fmt.Errorf("%q is not a resource type, such as Microsoft.Storage/storageAccounts", resourceType)
	}
	if len(names) != len(parts)-1 {
		return "", fmt.Errorf("the type %s takes %d name(s), not %d", resourceType, len(parts)-1, len(names))
	}
	id := scope + "/providers/" + parts[0]
	for i, name := range slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }) {
		id += "/" + parts[i+1] + "/" + name
	}
	if strings.Join(names, "") == "" {
		id += "/"
	}
	return id, nil
}

// SplitIDArguments divides the arguments of resourceId and its kin around the type, the only one with a slash.
func SplitIDArguments(arguments []string) (scope []string, resourceType string, names []string, err error) {
	at := -1
	for i, argument := range arguments {
		if strings.Contains(argument, "/") {
			if at >= 0 {
				return nil, "", nil, errors.New("only the resource type may have a slash; give each part of a name as its own argument")
			}
			at = i
		}
	}
	if at < 0 {
		return nil, "", nil, errors.New("no argument is a resource type, such as Microsoft.Storage/storageAccounts")
	}
	return arguments[:at], arguments[at], arguments[at+1:], nil
}

func idIn(scope string, a args) (ojson.Value, error) {
	before, resourceType, names, err := SplitIDArguments(a.texts())
	if err != nil {
		return nil, err
	}
	if len(before) > 0 {
		return nil, fmt.Errorf("%q is not a resource type", before[0])
	}
	id, err := ResourceID(scope, resourceType, names)
	return ojson.String(id), err
}

func tenantResourceID(a args) (ojson.Value, error) { return idIn("", a) }

func extensionResourceID(a args) (ojson.Value, error) {
	segments := strings.FieldsFunc(a.text(0), func(r rune) bool { return r == '/' })
	if len(segments) < 2 {
		return nil, fmt.Errorf("%q is not the id of a resource", a[0])
	}
	return idIn("/"+strings.Join(segments, "/"), a[1:])
}
