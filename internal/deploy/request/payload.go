package request

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// payload is a compiled template and the parameters that go with it.
type payload struct {
	file       *model.File // the template's
	template   ojson.Object
	parameters ojson.Object // by name, each a value or a Key Vault reference
}

func (o *Options) compile(ctx context.Context, stderr io.Writer) (*payload, error) {
	switch strings.ToLower(filepath.Ext(o.File)) {
	case ".bicepparam":
		return o.compileParameters(ctx, stderr)
	case ".bicep":
		program, err := driver.Load(ctx, o.File, o.noRestore, stderr)
		if err != nil {
			return nil, err
		}
		var text strings.Builder
		if err := emit.Template(&text, program); err != nil {
			return nil, err
		}
		return newPayload((*model.Program)(program).Entry(), text.String(), nil)
	}
	return nil, fmt.Errorf("%q is not a .bicepparam or .bicep file", o.File)
}

func (o *Options) compileParameters(ctx context.Context, stderr io.Writer) (*payload, error) {
	built, err := paramsfile.Build(ctx, o.File, o.noRestore, stderr)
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
	p := &payload{file: file, template: file.JSON, parameters: append(ojson.Object{}, parameters...)}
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
		return fmt.Errorf("the template needs a value for %s; name a .bicepparam file that gives one", strings.Join(missing, ", "))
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
