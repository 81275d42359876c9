package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const (
	groupType      = "Microsoft.Resources/resourceGroups"
	deploymentType = "Microsoft.Resources/deployments"
)

// hole stands for an unknown while armfn builds an id. No name in Azure has it.
const hole = "\x00"

// buildID is armfn.ResourceID for a scope and names that may be unknown.
func (r *run) buildID(scope pieces, resourceType string, names []ojson.Value) (ojson.Value, error) {
	var unknowns []ojson.Value
	mark := func(values ...ojson.Value) string {
		var text strings.Builder
		for _, v := range values {
			if s, ok := v.(ojson.String); ok && !strings.Contains(string(s), hole) {
				text.WriteString(string(s))
			} else {
				text.WriteString(hole)
				unknowns = append(unknowns, v)
			}
		}
		return text.String()
	}
	scopeText, nameTexts := mark(scope...), make([]string, len(names))
	for i, name := range names {
		nameTexts[i] = mark(name)
	}
	id, err := armfn.ResourceID(scopeText, strings.ReplaceAll(resourceType, hole, ""), nameTexts)
	var out pieces
	for i, text := range strings.Split(id, hole) {
		if i > 0 {
			out = append(out, unknowns[i-1])
		}
		out = append(out, ojson.String(text))
	}
	return r.join(out), err
}

// resourceID is resourceId() and its kin.
func (e env) resourceID(function string, args []ojson.Value) (ojson.Value, error) {
	v, err := e.idFromArguments(function, args)
	if err != nil {
		return nil, fmt.Errorf("%s(): %w", function, err)
	}
	return v, nil
}

func (e env) idFromArguments(function string, all []ojson.Value) (ojson.Value, error) {
	args, extension := all, strings.EqualFold(function, "extensionResourceId")
	if extension {
		args = all[1:]
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		text, ok := arg.(ojson.String)
		if texts[i] = string(text); !ok && !isUnknown(arg) {
			return nil, fmt.Errorf("each argument must be a string, not %s", armfn.Describe(arg))
		}
	}
	before, resourceType, _, err := armfn.SplitIDArguments(texts)
	if err != nil && slices.ContainsFunc(args, isUnknown) {
		return e.pending(function, all...), nil
	} else if err != nil {
		return nil, err
	}
	scope, err := e.scopeFromArguments(fold(function), args[:len(before)])
	if err != nil {
		return nil, err
	}
	if extension {
		if parent, ok := all[0].(ojson.String); ok {
			scope = piecesOf(ojson.String(strings.TrimRight(string(parent), "/")))
		} else {
			scope = piecesOf(all[0])
		}
	}
	names := args[len(before)+1:]
	if strings.EqualFold(function, "subscriptionResourceId") {
		return e.placedID(scope, resourceType, names)
	}
	return e.buildID(scope, resourceType, names)
}

// placedID is buildID, but for a resource group, whose id names no provider.
func (r *run) placedID(scope pieces, resourceType string, names []ojson.Value) (ojson.Value, error) {
	if strings.EqualFold(resourceType, groupType) && len(names) == 1 && len(scope) > 0 {
		return r.join(append(slices.Clip(scope), ojson.String("/resourceGroups/"), names[0])), nil
	}
	return r.buildID(scope, resourceType, names)
}

// scopeFromArguments reads the arguments before the type.
func (e env) scopeFromArguments(function string, given []ojson.Value) (pieces, error) {
	p, n := e.place, len(given)
	var subscription ojson.Value
	switch {
	case function == "resourceid" && n == 0 && p.hasSubscription():
	case function == "resourceid" && n == 1 && p.level == inGroup:
		p.group = given[0]
	case function == "resourceid" && n == 2:
		p.level, subscription, p.group = inGroup, given[0], given[1]
	case function == "subscriptionresourceid" && n == 0 && p.hasSubscription():
		p.level = inSubscription
	case (function == "subscriptionresourceid" || function == "resourceid") && n == 1:
		p.level, subscription = inSubscription, given[0]
	case function == "managementgroupresourceid" && n == 1:
		p.level, p.managementGroup = inManagementGroup, given[0]
	case function == "managementgroupresourceid" && n == 0 && p.level == inManagementGroup:
	case n == 0 && function != "managementgroupresourceid":
		p.level = inTenant
	case n == 0:
		return nil, fmt.Errorf("a deployment to %s must name the scope before the type", p.level)
	default:
		return nil, errors.New("too many arguments come before the type")
	}
	if subscription != nil {
		if !isUnknown(subscription) && subscription != e.place.subscription && !isGUID(subscription) {
			return nil, fmt.Errorf("%q is not the id of a subscription", subscription)
		}
		p.subscription = subscription
	}
	return p.id(), nil
}

func isGUID(v ojson.Value) bool {
	text, _ := v.(ojson.String)
	return uuid.Validate(string(text)) == nil
}

// segments divides the name of a resource into one name for each part of its type.
func (e env) segments(name ojson.Value, resourceType string) ([]ojson.Value, error) {
	want := strings.Count(strings.Trim(resourceType, "/"), "/")
	parts := piecesOf(name).split()
	if len(parts) > want || len(parts) < want && !isUnknown(name) {
		return nil, fmt.Errorf("the type %s takes a name of %d part(s), and %q has %d", resourceType, want, Text(name), len(parts))
	}
	names := make([]ojson.Value, want)
	for i := range names {
		if len(parts) == want {
			if names[i] = e.join(parts[i]); names[i] == ojson.String("") {
				return nil, fmt.Errorf("the name %q has an empty part", Text(name))
			}
			continue
		}
		list, err := e.invoke("split", []ojson.Value{name, ojson.String("/")})
		if err == nil {
			names[i], err = e.index(list, ojson.Int(i))
		}
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}
