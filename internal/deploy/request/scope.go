package request

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// scope is where a deployment or a stack lies.
type scope struct{ armid.Scope }

func (s scope) level() types.Scope {
	switch {
	case s.Group != "":
		return types.ResourceGroupScope
	case s.Subscription != "":
		return types.SubscriptionScope
	case s.ManagementGroup != "":
		return types.ManagementGroupScope
	}
	return types.TenantScope
}

func (s scope) validate() error {
	switch {
	case s.ManagementGroup != "" && s.Subscription+s.Group != "":
		return errors.New("give either --management-group-id or --subscription-id, not both")
	case s.Group != "" && s.Subscription == "":
		return errors.New("--resource-group needs --subscription-id")
	case s.Subscription != "" && !armid.IsGUID(s.Subscription):
		return fmt.Errorf("a subscription's id is a GUID, and %q is not", s.Subscription)
	case s.Group != "":
		return checkName("a resource group", s.Group, 90)
	case s.ManagementGroup != "":
		return checkName("a management group", s.ManagementGroup, 90)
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

// mayHold reports whether a stack at s may deploy to inner, as far as ids tell. It reaches one level down.
func (s scope) mayHold(inner scope) bool {
	switch s.level() {
	case types.ManagementGroupScope:
		return inner.Group == ""
	case types.SubscriptionScope:
		return strings.EqualFold(s.Subscription, inner.Subscription)
	}
	return strings.EqualFold(s.ID(), inner.ID())
}

// scopeFor returns where the request goes, for a template with the given targetScope.
func (o *Options) scopeFor(target types.Scope) (scope, error) {
	s := scope{armid.Scope{ManagementGroup: o.managementGroup, Subscription: o.subscription, Group: o.group}}
	if err := s.validate(); err != nil {
		return s, err
	}
	if o.stack && target == types.TenantScope {
		return s, errors.New("the template's targetScope is tenant, where Azure has no stacks")
	}
	if o.deploymentScope != "" {
		parsed, isScope := armid.ParseScope(o.deploymentScope)
		inner := scope{parsed}
		switch err := inner.validate(); {
		case !isScope:
			return s, fmt.Errorf("--deployment-scope is the id of a management group, subscription or resource group, and %q is not", o.deploymentScope)
		case err != nil:
			return s, err
		case inner.level() != target:
			return s, fmt.Errorf("the template's targetScope is %s, but --deployment-scope is a %s", target, inner.level())
		case s.level() == types.TenantScope:
			return s, errors.New("give the stack's own scope: --management-group-id or --subscription-id")
		case !s.mayHold(inner):
			return s, fmt.Errorf("a stack at %s cannot deploy to %s", s.ID(), inner.ID())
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
