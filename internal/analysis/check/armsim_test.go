//go:build integration

package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/analysis/check"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func TestMicrosoftsEngineFailsOnEachWitness(t *testing.T) {
	var jobs []ojson.Object
	eachExample(t, func(t *testing.T, entry *model.File) {
		template := templateOf(t, entry)
		for _, f := range check.File(entry, template, never).Findings {
			// The simulated cloud takes a child without its parent.
			if f.Diagnostic.Code != messages.CheckNoAnchor.Code {
				jobs = append(jobs, ojson.Object{
					ojson.Text("id", t.Name()), {Key: "template", Value: template},
					{Key: "parameters", Value: ojson.Object{{Key: "parameters", Value: evaltest.Parameters(f.Witness)}}},
					{Key: "state", Value: evaltest.Parse(t, emptyCloud)},
				})
			}
		}
	})
	for _, result := range evaltest.Armsim(t, jobs...) {
		assert.Equal(t, "Failed", ojson.StringAt(result, "status"), ojson.StringAt(result, "id"))
		t.Log(ojson.StringAt(result, "id"), ojson.Marshal(ojson.At(result, "error")))
	}
}
