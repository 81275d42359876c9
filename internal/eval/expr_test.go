package eval_test

import (
	"github.com/bicepx/bicepx/internal/eval/evaltest"
	"github.com/bicepx/bicepx/internal/ojson"
)

// evaluate gives the value of one expression in a deployment to a kind of scope.
func evaluate(source, scope string) (ojson.Value, error) {
	if scope == "resourceGroup" {
		scope = ""
	}
	outputs, err := new(evaltest.Cloud).Deploy(ojson.Object{
		{Key: "$schema", Value: ojson.String("https://example.com/" + scope + "DeploymentTemplate.json")},
		{Key: "outputs", Value: ojson.Object{{Key: "o", Value: ojson.Object{{Key: "value", Value: ojson.String(source)}}}}},
	}, nil)
	return outputs.Get("o"), err
}
