// Package request builds the REST request that deploys a template, as a deployment or as a deployment stack, and
// serves the same to Terraform. It sends nothing.
package request

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
)

// Options are the flags of bicepx request, which are also the keys of Terraform's query.
type Options struct {
	File      string
	noRestore bool
	name      string

	parameters []string
	given      paramsfile.Given

	subscription, managementGroup, group, location string

	mode string

	stack              bool
	actionOnUnmanage   string
	denyMode           string
	denyChildScopes    bool
	excludedPrincipals []string
	excludedActions    []string
	deploymentScope    string
	description        string
	acceptDeletionRisk bool
	stackOnly          pflag.FlagSet // the flags that need --stack
}

// AddFlags defines the flags that fill the options. Those of a stack have the names that az stack gives them.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.noRestore, "no-restore", false, "use only the modules that are in the cache already")
	flags.StringVar(&o.name, "name", "", "the `name` of the deployment or stack")
	flags.Func("deployment-name", "the `name`, if there is no --name", func(name string) error {
		o.name = cmp.Or(o.name, name)
		return nil
	})
	flags.StringArrayVarP(&o.parameters, "parameters", "p", nil, "a JSON parameters `file`, or NAME=VALUE; later ones win")
	flags.StringArray("known", nil, "taken as snapshot takes it; a request leaves every read to Azure")
	flags.Func("cloud", "taken as snapshot takes it; a request's URL has no host", func(name string) error {
		_, err := eval.CloudNamed(name)
		return err
	})
	flags.String("tenant-id", "", "taken as snapshot takes it; the tenant is part of the sign-in, not of a request")
	flags.StringVar(&o.managementGroup, "management-group-id", "", "the management group")
	flags.StringVar(&o.subscription, "subscription-id", "", "the subscription")
	flags.StringVar(&o.group, "resource-group", "", "the resource group, in that subscription")
	flags.StringVar(&o.location, "location", "", "where Azure keeps the record; required above a resource group")
	flags.StringVar(&o.mode, "mode", "", "Incremental (the default) or Complete; not for a stack")

	flags.BoolVar(&o.stack, "stack", false, "make a deployment stack")
	stackOnly := &o.stackOnly
	stackOnly.StringVar(&o.actionOnUnmanage, "action-on-unmanage", "", "detachAll (the default), deleteResources or deleteAll")
	stackOnly.StringVar(&o.denyMode, "deny-settings-mode", "", "none (the default), denyDelete or denyWriteAndDelete")
	stackOnly.BoolVar(&o.denyChildScopes, "deny-settings-apply-to-child-scopes", false, "deny in child scopes too")
	stackOnly.StringSliceVar(&o.excludedPrincipals, "deny-settings-excluded-principals", nil, "up to 5 principal `ids` that are not denied")
	stackOnly.StringSliceVar(&o.excludedActions, "deny-settings-excluded-actions", nil, "up to 200 `actions` that are not denied")
	stackOnly.StringVar(&o.deploymentScope, "deployment-scope", "", "the `id` of the scope below the stack that it deploys to")
	stackOnly.StringVar(&o.description, "description", "", "the stack's description")
	flags.AddFlagSet(stackOnly)
	flags.BoolVar(&o.acceptDeletionRisk, "accept-deletion-risk", false, "let what deletes have updates, or arms that deploy or read")
}

// stackFlag returns a flag that was given and that only a stack has, or "".
func (o *Options) stackFlag() (name string) {
	o.stackOnly.VisitAll(func(flag *pflag.Flag) {
		if name == "" && flag.Value.String() != flag.DefValue {
			name = "--" + flag.Name
		}
	})
	return name
}

// choose returns the choice that a flag's value spells, in any letter case. The first is the default.
func choose(flag, value string, choices ...string) (string, error) {
	for _, choice := range choices {
		if value == "" || strings.EqualFold(value, choice) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("%s is one of %s, not %q", flag, strings.Join(choices, ", "), value)
}
