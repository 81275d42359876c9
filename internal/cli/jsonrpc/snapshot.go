package jsonrpc

import (
	"encoding/json"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/offline"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/semantic"
)

type scope struct {
	TenantID, ManagementGroupID, SubscriptionID, ResourceGroup, Location, DeploymentName string
}

// externalInput is the value of externalInput(Kind, Config).
type externalInput struct {
	Kind          string
	Config, Value json.RawMessage
}

func getSnapshot(program *semantic.Program, r request) (map[string]string, error) {
	if program.HasErrors() {
		return nil, failure(program.Diagnostics())
	}
	if slices.ContainsFunc(r.ExternalInputs, func(input externalInput) bool { return input.Value == nil }) {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "each of externalInputs needs a value")
	}
	d, err := paramsfile.DeploymentOf(program)
	if err != nil {
		return nil, err
	}
	parameters := withInputs(ojson.ObjectAt(d.Parameters, "parameters"), ojson.ObjectAt(d.Parameters, "externalInputDefinitions"), r.ExternalInputs)
	d.Parameters = d.Parameters.With("parameters", parameters)
	m := r.Metadata
	taken, err := offline.Take(d, snapshot.Scope{
		TenantID: m.TenantID, ManagementGroup: m.ManagementGroupID, SubscriptionID: m.SubscriptionID,
		ResourceGroup: m.ResourceGroup, Location: m.Location, DeploymentName: m.DeploymentName,
	})
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = taken.Write(&text)
	return map[string]string{"snapshot": text.String()}, err
}

// withInputs puts the given values into the expressions of parameters. An input that is not given stays unknown.
func withInputs(parameters, definitions ojson.Object, given []externalInput) ojson.Object {
	var b armexpr.Builder
	var fill func(*armexpr.Expr) *armexpr.Expr
	fill = func(e *armexpr.Expr) *armexpr.Expr {
		if e.IsCall("externalInputs") && len(e.Items) == 1 {
			definition := definitions.Get(e.Items[0].Text)
			if i := slices.IndexFunc(given, func(input externalInput) bool { return input.isFor(definition) }); i >= 0 {
				return b.Call("json", b.Str(string(given[i].Value)))
			}
		}
		filled := *e
		filled.Items = slices.Clone(e.Items)
		for i, item := range e.Items {
			filled.Items[i] = fill(item)
		}
		return &filled
	}
	parameters = slices.Clone(parameters)
	for i, parameter := range parameters {
		if text := ojson.StringAt(parameter.Value, "expression"); text != "" && len(given) > 0 {
			if e, err := armexpr.ParseString(text); err == nil { // otherwise the evaluator says why
				parameters[i].Value = ojson.Object{ojson.Text("expression", armexpr.Embed(fill(e)))}
			}
		}
	}
	return parameters
}

func (input externalInput) isFor(definition ojson.Value) bool {
	config, _ := ojson.Parse(string(input.Config)) // nil if there is none
	wanted := ojson.At(definition, "config")
	if ojson.IsNull(config) || ojson.IsNull(wanted) {
		return input.Kind == ojson.StringAt(definition, "kind") && ojson.IsNull(config) == ojson.IsNull(wanted)
	}
	return input.Kind == ojson.StringAt(definition, "kind") && ojson.Equal(config, wanted)
}
