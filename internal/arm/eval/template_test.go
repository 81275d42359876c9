package eval_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

type templateCase struct {
	name                                     string
	template, values, state, outputs, writes ojson.Object
	err                                      string
}

func templateCases(t *testing.T) []templateCase {
	archive, err := txtar.ParseFile("testdata/templates.txtar")
	require.NoError(t, err)
	var cases []templateCase
	for _, file := range archive.Files {
		o := evaltest.Parse(t, strings.ReplaceAll(string(file.Data), `"~/`, `"`+evaltest.Group+"/"))
		template := o.Without("$scope", "$values", "$state", "$outputs", "$writes", "$error").
			With("$schema", ojson.String("https://schema.management.azure.com/schemas/2019-08-01/"+ojson.StringAt(o, "$scope")+"deploymentTemplate.json#")).
			With("contentVersion", ojson.String("1.0.0.0"))
		if o.Get("resources") == nil && o.Get("languageVersion") == nil {
			template = template.With("resources", ojson.Array{})
		} else if o.Get("resources") == nil {
			template = template.With("resources", ojson.Object{})
		}
		cases = append(cases, templateCase{
			file.Name, template, ojson.ObjectAt(o, "$values"), ojson.ObjectAt(o, "$state"),
			ojson.ObjectAt(o, "$outputs"), ojson.ObjectAt(o, "$writes"), ojson.StringAt(o, "$error"),
		})
	}
	return cases
}

func TestTemplates(t *testing.T) {
	for _, c := range templateCases(t) {
		t.Run(c.name, func(t *testing.T) {
			cloud := evaltest.Cloud{State: c.state}
			outputs, err := cloud.Deploy(c.template, c.values)
			if c.err != "" {
				require.ErrorContains(t, err, c.err)
				return
			}
			require.NoError(t, err)
			assert.JSONEq(t, ojson.Marshal(c.outputs), ojson.Marshal(outputs))
			assert.JSONEq(t, ojson.Marshal(c.writes), ojson.Marshal(cloud.Writes))
		})
	}
}
