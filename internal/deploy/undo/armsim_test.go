//go:build integration

package undo_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestStoriesOnArmsim(t *testing.T) {
	tell(t, stories, func(t *testing.T, template, state ojson.Object) (after, writes ojson.Object) {
		result := evaltest.Armsim(t, ojson.Object{{Key: "template", Value: template}, {Key: "state", Value: state}})[0]
		require.Equal(t, "Succeeded", ojson.StringAt(result, "status"), ojson.Marshal(ojson.At(result, "error")))
		return ojson.ObjectAt(result, "state"), evaltest.ArmsimWrites(result)
	})
}
