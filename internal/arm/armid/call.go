package armid

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// Hole marks text that the caller does not know, so that Call takes it on trust. No name in Azure has it.
const Hole = "\x00"

// ErrNoType says that no argument of Call has a slash.
var ErrNoType = errors.New("no argument is a resource type, such as Microsoft.Storage/storageAccounts")

// Call is the template function resourceId, or one of its four kin, in a deployment to a scope.
func Call(function string, at Scope, args []string) (string, error) {
	function, host := strings.ToLower(function), ""
	if function == "extensionresourceid" && len(args) > 0 {
		host, args = args[0], args[1:]
	}
	hasSlash := func(arg string) bool { return strings.Contains(arg, "/") }
	n := slices.IndexFunc(args, hasSlash)
	if n < 0 {
		return "", ErrNoType
	}
	resourceType, names := args[n], args[n+1:]
	if slices.ContainsFunc(names, hasSlash) {
		return "", errors.New("only the resource type may have a slash; give each part of a name as its own argument")
	}
	if function == "extensionresourceid" && n == 0 {
		segments := strings.FieldsFunc(host, func(r rune) bool { return r == '/' })
		if strings.HasPrefix(host, Hole) {
			return withProvider(host, resourceType, names)
		} else if len(segments) < 2 {
			return "", fmt.Errorf("%q is not the id of a resource", host)
		}
		return withProvider("/"+strings.Join(segments, "/"), resourceType, names)
	}
	scope, err := at.named(function, args, n)
	if err != nil {
		return "", err
	}
	return Build(scope, resourceType, names...)
}

// named returns the id of the scope that the first n arguments of a function name.
func (s Scope) named(function string, args []string, n int) (string, error) {
	switch {
	case function == "tenantresourceid" && n == 0:
		return "", nil
	case function == "resourceid" && n == 0:
		return Scope{Subscription: s.Subscription, Group: s.Group}.ID(), nil
	case function == "resourceid" && n == 1 && s.Group != "":
		return groupID(s.Subscription, args[0]), nil
	case function == "resourceid" && n == 2:
		return groupID(args[0], args[1]), s.checkSubscription(args[0])
	case (function == "resourceid" || function == "subscriptionresourceid") && n == 1:
		return Scope{Subscription: args[0]}.ID(), s.checkSubscription(args[0])
	case function == "subscriptionresourceid" && n == 0 && s.Subscription != "":
		return Scope{Subscription: s.Subscription}.ID(), nil
	case function == "managementgroupresourceid" && n == 0 && s.ManagementGroup != "":
		return s.ID(), nil
	case function == "managementgroupresourceid" && (n == 1 || n == 0 && len(args) >= 3):
		// Of three or more, ARM takes the first for the group's name, even if it is the type.
		return ManagementGroups + args[0], nil
	case n == 0:
		return "", errors.New("a deployment to this scope must name the resource's scope before the type")
	}
	return "", errors.New("too many arguments come before the type")
}

func (s Scope) checkSubscription(id string) error {
	if uuid.Validate(id) == nil || strings.Contains(id, Hole) || id != "" && id == s.Subscription {
		return nil
	}
	return fmt.Errorf("%q is not the id of a subscription", id)
}

// IsGUID takes only the plain form, of the several that the library reads.
func IsGUID(text string) bool { return len(text) == 36 && uuid.Validate(text) == nil }
