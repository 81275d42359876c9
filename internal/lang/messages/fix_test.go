package messages

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/diag"
)

func TestApplyLeavesOutAnOverlappingFixWhole(t *testing.T) {
	assert.Equal(t, "0a2b5678z", Apply("0123456789", []diag.Fix{
		{Edits: []diag.Edit{{Start: 9, End: 10, Text: "z"}}},
		{Edits: []diag.Edit{{Start: 4, End: 6, Text: "lost"}, {Start: 7, End: 8, Text: "lost"}}},
		{Edits: []diag.Edit{{Start: 1, End: 2, Text: "a"}, {Start: 3, End: 5, Text: "b"}}},
	}))
}
