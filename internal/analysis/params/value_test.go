package params_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestValueOfOneExpression(t *testing.T) {
	const header = `
param size int
param other int
var doubled = [for i in range(0, size): twice(i)]
func twice(n int) int => n * 2
resource group 'Microsoft.Network/networkSecurityGroups@2023-01-01' existing = { name: 'g' }
var asked = `
	for source, want := range map[string]string{
		"doubled[^1] + size":       "7",
		"other + 1":                params.ErrNotConstant.Error(),
		"group.properties":         params.ErrNotConstant.Error(),
		"resourceGroup().location": params.ErrNotConstant.Error(),
		"missing":                  params.ErrNotConstant.Error(),
		"size / doubled[0]":        "div(): cannot divide by zero",
	} {
		file := sourcetest.Check(t, header+source)
		before := slices.Clone(file.Diagnostics)
		size := file.SymbolOf(file.Tree.Decls[0])
		asked := file.Tree.Decls[len(file.Tree.Decls)-1].(*ast.Var)
		if value, err := params.Value(file, asked.Value, map[*model.Symbol]ojson.Value{size: ojson.Int(3)}); err != nil {
			assert.EqualError(t, err, want, source)
		} else {
			assert.Equal(t, want, ojson.Marshal(value), source)
		}
		require.Equal(t, before, file.Diagnostics)
	}
}
