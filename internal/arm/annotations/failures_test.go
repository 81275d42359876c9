package annotations

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

func TestFailuresInPublishedTemplatesAreToldFromTheAuthors(t *testing.T) {
	for text, want := range map[string]struct {
		absentee  string
		refusesID bool
	}{
		"[fail('logs is read, but none of its arms is live')]":                           {absentee: "logs"},
		"[json('{}')['The id of an item of a::b is read, but that item is not live']]":   {absentee: "a::b"},
		"[fail(format('The id given for logs must have the form X, but it is {0}', 1))]": {refusesID: true},
		"[fail('logs is read, but it is too early')]":                                    {},
	} {
		x, err := armexpr.ParseString(text)
		require.NoError(t, err)
		assert.Equal(t, want.absentee, Absentee(x), text)
		assert.Equal(t, want.refusesID, RefusesID(x), text)
	}
}
