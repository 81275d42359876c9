package request

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// resource is the deployment or stack that a request puts.
type resource struct {
	kind  types.ResourceName
	scope scope
	name  string
	body  ojson.Object
}

// Print writes the request, or its body alone.
func (o *Options) Print(ctx context.Context, bodyOnly bool, stdout, stderr io.Writer) error {
	if o.name == "" {
		return errors.New("give the deployment or stack a --name")
	}
	p, err := o.compile(ctx, stderr)
	if err != nil {
		return err
	}
	r, err := o.resource(p)
	if err != nil {
		return err
	}
	result := r.body
	if !bodyOnly {
		result = ojson.Object{ojson.Text("method", "PUT"), ojson.Text("url", r.url()), {Key: "body", Value: r.body}}
	}
	_, err = fmt.Fprintln(stdout, ojson.MarshalIndent(result))
	return err
}

func (r resource) url() string {
	address := url.URL{Path: r.scope.ID() + "/providers/" + r.kind.Type + "/" + r.name, RawQuery: "api-version=" + r.kind.Version}
	address.RawPath = address.Path // brackets stay as they are, unless something else has to be escaped
	return address.String()
}

func (o *Options) resource(p *payload) (resource, error) {
	r := resource{name: o.name}
	if flag := o.stackFlag(); flag != "" && !o.stack {
		return r, fmt.Errorf("%s is for a stack; add --stack", flag)
	}
	var err error
	if r.scope, err = o.scopeFor(p.file.TargetScope); err != nil {
		return r, err
	}
	var settings ojson.Object
	if o.stack {
		r.kind = types.ResourceName{Type: "Microsoft.Resources/deploymentStacks", Version: "2025-07-01"}
		settings, err = o.stackSettings(p)
	} else {
		r.kind = types.ResourceName{Type: "Microsoft.Resources/deployments", Version: "2025-04-01"}
		settings, err = o.deploymentSettings(p, r.scope)
	}
	if err != nil {
		return r, err
	}
	if o.location != "" {
		r.body = append(r.body, ojson.Text("location", o.location))
	}
	r.body = append(r.body, ojson.Member{Key: "properties", Value: append(p.properties(), settings...)})
	return r, p.checkComplete()
}

func (o *Options) deploymentSettings(p *payload, at scope) (ojson.Object, error) {
	if err := checkName("a deployment", o.name, 64); err != nil {
		return nil, err
	}
	mode, err := choose("--mode", o.mode, "Incremental", "Complete")
	if err != nil {
		return nil, err
	}
	if mode == "Complete" {
		if at.level() != types.ResourceGroupScope {
			return nil, errors.New("--mode Complete is for a resource group only")
		}
		if err := o.checkRisks(p, "--mode Complete deletes what the group has and the template does not deploy", "use --mode Incremental"); err != nil {
			return nil, err
		}
	}
	return ojson.Object{ojson.Text("mode", mode)}, nil
}
