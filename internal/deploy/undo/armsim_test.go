//go:build integration

package undo_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestStoriesOnArmsim(t *testing.T) {
	tell(t, stories, func(all []*deployment) {
		var jobs []ojson.Object
		for _, d := range all {
			jobs = append(jobs, ojson.Object{{Key: "template", Value: d.template}, {Key: "state", Value: d.state}})
		}
		for i, result := range evaltest.Armsim(t, jobs...) {
			require.Equal(t, "Succeeded", ojson.StringAt(result, "status"), ojson.Marshal(ojson.At(result, "error")))
			all[i].state, all[i].writes = ojson.ObjectAt(result, "state"), evaltest.ArmsimWrites(result)
		}
	})
}
