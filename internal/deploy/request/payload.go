package request

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// payload is a compiled template and the parameters that go with it.
type payload struct {
	file       *model.File // the template's
	template   ojson.Object
	parameters ojson.Object // by name, each a value or a Key Vault reference
}

func (o *Options) compile(ctx context.Context, stderr io.Writer) (*payload, error) {
	for _, arg := range o.parameters {
		if err := o.given.Add(arg); err != nil {
			return nil, err
		}
	}
	built, err := o.given.Build(ctx, o.File, o.noRestore, stderr)
	switch {
	case err != nil:
		return nil, err
	case built.Using == nil:
		return nil, errors.New("the file says using none, so there is no template to deploy")
	case built.Parameters.Get("externalInputDefinitions") != nil:
		return nil, errors.New("the file reads external inputs, whose values only the deploying tool has; hand it the output of build-params")
	}
	return newPayload(built.Using, built.Template, ojson.ObjectAt(built.Parameters, "parameters"))
}

func newPayload(file *model.File, template string, parameters ojson.Object) (*payload, error) {
	p := &payload{file: file, template: file.JSON(), parameters: append(ojson.Object{}, parameters...)}
	if p.template != nil {
		return p, nil
	}
	parsed, err := ojson.Parse(template)
	p.template = ojson.ObjectAt(parsed)
	return p, err
}

// checkComplete fails if a parameter has no value, as only a .bicep file leaves it.
func (p *payload) checkComplete() error {
	var missing []string
	for _, parameter := range p.file.Parameters {
		if parameter.Required && p.parameters.GetFold(parameter.Name) == nil {
			missing = append(missing, parameter.Name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the template needs a value for %s; name a .bicepparam file that gives one, or use --parameters", strings.Join(missing, ", "))
	}
	return nil
}

// properties returns the part that deployments and stacks share.
func (p *payload) properties() ojson.Object {
	template := ojson.Member{Key: "template", Value: p.template}
	if p.file.SpecID != "" {
		template = ojson.Member{Key: "templateLink", Value: ojson.Object{ojson.Text("id", p.file.SpecID)}}
	}
	return ojson.Object{template, {Key: "parameters", Value: p.parameters}}
}
