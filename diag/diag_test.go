package diag_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/diag"
)

func TestString(t *testing.T) {
	d := diag.Diagnostic{Path: "a.bicep", Start: diag.Position{Line: 2, Column: 3}, Code: "BCP057", Message: "Wrong."}
	for severity, name := range map[diag.Severity]string{diag.Info: "Info", diag.Warning: "Warning", diag.Error: "Error"} {
		d.Severity = severity
		assert.Equal(t, "a.bicep(2,3) : "+name+" BCP057: Wrong.", d.String())
	}
	d.Severity, d.Hint = diag.Error, "Mend it."
	assert.Equal(t, "a.bicep(2,3) : Error BCP057: Wrong. Mend it.", d.WithFix(diag.Fix{Title: "Mend"}).String())
}

func TestFixesAreValues(t *testing.T) {
	first := diag.Fix{Title: "One", Safe: true, Edits: []diag.Edit{{Start: 1, End: 2, Text: "'<é😀>\\\r\n'"}, {Start: 4, End: 4}}}
	second := diag.Fix{Title: "Two", Edits: []diag.Edit{{End: 3}}}
	plain := diag.Diagnostic{Code: "BCP057"}
	fixed := plain.WithFix(first).WithFix(second)
	fixed.Fixes()[0].Edits[0].Text = "changed"

	assert.Empty(t, plain.Fixes())
	assert.Equal(t, []diag.Fix{first, second}, fixed.Fixes())
	seen := map[diag.Diagnostic]bool{fixed: true}
	assert.True(t, seen[plain.WithFix(first).WithFix(second)])
	assert.False(t, seen[plain.WithFix(first)])
}
