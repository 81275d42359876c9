package request

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/bicepx/bicepx/internal/lang/types"
)

const managementGroups = "/providers/Microsoft.Management/managementGroups/"

// scope is where a deployment or a stack lies. With no field set it is the tenant.
type scope struct{ managementGroup, subscription, group string }

func (s scope) level() types.Scope {
	switch {
	case s.group != "":
		return types.ResourceGroupScope
	case s.subscription != "":
		return types.SubscriptionScope
	case s.managementGroup != "":
		return types.ManagementGroupScope
	}
	return types.TenantScope
}

// id is empty for the tenant.
func (s scope) id() string {
	switch s.level() {
	case types.ResourceGroupScope:
		return "/subscriptions/" + s.subscription + "/resourceGroups/" + s.group
	case types.SubscriptionScope:
		return "/subscriptions/" + s.subscription
	case types.ManagementGroupScope:
		return managementGroups + s.managementGroup
	}
	return ""
}

var guid = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
})

func (s scope) validate() error {
	switch {
	case s.managementGroup != "" && s.subscription+s.group != "":
		return errors.New("give either --management-group-id or --subscription-id, not both")
	case s.group != "" && s.subscription == "":
		return errors.New("--resource-group needs --subscription-id")
	case s.subscription != "" && !guid().MatchString(s.subscription):
		return fmt.Errorf("a subscription's id is a GUID, and %q is not", s.subscription)
	case s.group != "":
		return checkName("a resource group", s.group, 90)
	case s.managementGroup != "":
		return checkName("a management group", s.managementGroup, 90)
	}
	return nil
}

// checkName holds a name to the characters that Azure allows in all of these, none of which has a meaning in a URL.
func checkName(of, name string, limit int) error {
	switch length := utf8.RuneCountInString(name); {
	case length > limit:
		return fmt.Errorf("the name of %s has up to %d characters, and %q has %d", of, limit, name, length)
	case strings.Trim(name, ".") == "", strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.()", r)
	}):
		return fmt.Errorf("the name of %s is made of letters, digits and - _ . ( ), and %q is not", of, name)
	}
	return nil
}

func parseScope(id string) (scope, error) {
	var s scope
	switch parts := strings.Split(id, "/"); {
	case len(parts) == 5 && strings.EqualFold(strings.TrimSuffix(id, parts[4]), managementGroups):
		s.managementGroup = parts[4]
	case len(parts) < 3 || parts[0] != "" || !strings.EqualFold(parts[1], "subscriptions"):
	case len(parts) == 3:
		s.subscription = parts[2]
	case len(parts) == 5 && strings.EqualFold(parts[3], "resourceGroups"):
		s.subscription, s.group = parts[2], parts[4]
	}
	if s.id() == "" || !strings.EqualFold(s.id(), id) {
		return s, fmt.Errorf("--deployment-scope is the id of a management group, subscription or resource group, and %q is not", id)
	}
	return s, s.validate()
}

// mayHold reports whether a stack at s may deploy to inner, as far as ids tell. It reaches one level down.
func (s scope) mayHold(inner scope) bool {
	switch s.level() {
	case types.ManagementGroupScope:
		return inner.group == ""
	case types.SubscriptionScope:
		return strings.EqualFold(s.subscription, inner.subscription)
	}
	return strings.EqualFold(s.id(), inner.id())
}

// scopeFor returns where the request goes, for a template with the given targetScope.
func (o *Options) scopeFor(target types.Scope) (scope, error) {
	s := scope{o.managementGroup, o.subscription, o.group}
	if err := s.validate(); err != nil {
		return s, err
	}
	if o.stack && target == types.TenantScope {
		return s, errors.New("the template's targetScope is tenant, where Azure has no stacks")
	}
	if o.deploymentScope != "" {
		inner, err := parseScope(o.deploymentScope)
		switch {
		case err != nil:
			return s, err
		case inner.level() != target:
			return s, fmt.Errorf("the template's targetScope is %s, but --deployment-scope is a %s", target, inner.level())
		case s.level() == types.TenantScope:
			return s, errors.New("give the stack's own scope: --management-group-id or --subscription-id")
		case !s.mayHold(inner):
			return s, fmt.Errorf("a stack at %s cannot deploy to %s", s.id(), inner.id())
		}
	} else if s.level() != target {
		return s, fmt.Errorf("the template's targetScope is %s, so give %s", target, flagsOf(target))
	}
	switch inGroup := s.level() == types.ResourceGroupScope; {
	case inGroup && o.location != "":
		return s, errors.New("a request in a resource group has that group's location, so leave out --location")
	case !inGroup && o.location == "":
		return s, fmt.Errorf("a request at the %s scope needs --location", s.level())
	}
	return s, nil
}

func flagsOf(level types.Scope) string {
	switch level {
	case types.ResourceGroupScope:
		return "--subscription-id and --resource-group"
	case types.SubscriptionScope:
		return "--subscription-id, without --resource-group"
	case types.ManagementGroupScope:
		return "--management-group-id, without --subscription-id"
	}
	return "neither --management-group-id nor --subscription-id"
}
