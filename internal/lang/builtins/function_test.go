package builtins

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func TestEveryEntryIsComplete(t *testing.T) {
	for f := range all {
		for _, o := range f.forms() {
			assert.NotEqual(t, o.returns == nil, o.value == nil, "%s needs one of returns and value", f.Name)
			if o.folds {
				assert.Positive(t, o.least, f.Name)
			}
			if f.Flags.Has(Pure) && o.value == nil && f.Name != "any" {
				assert.NotNil(t, armfn.Lookup(f.Name), "a parameters file cannot evaluate %s", f.Name)
			}
		}
	}
}

func TestFixedResultsAllocateNothing(t *testing.T) {
	ctx := Context{TargetScope: types.ResourceGroupScope}
	text := types.AnyString
	for _, c := range []struct {
		namespace, name string
		args            []types.Type
	}{
		{"sys", "empty", []types.Type{types.AnyArray}},
		{"sys", "contains", []types.Type{text, &types.StringLiteral{Value: "a"}}},
		{"sys", "uniqueString", []types.Type{text, text}},
		{"az", "resourceId", []types.Type{text, text, text}},
		{"az", "resourceGroup", nil},
	} {
		call := &Call{Args: c.args}
		assert.Zero(t, testing.AllocsPerRun(10, func() { Lookup(c.namespace, c.name, ctx).Check(call) }), c.name)
	}
}

func BenchmarkCheck(b *testing.B) {
	call := &Call{Args: []types.Type{types.AnyArray, types.AnyString}}
	b.ReportAllocs()
	for b.Loop() {
		Lookup("sys", "contains", Context{}).Check(call)
	}
}
