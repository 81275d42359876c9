package emit_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// A trial is a file whose output "got" must be want, or that must fail if want is nil.
type trial struct {
	source     string
	template   ojson.Object
	want       ojson.Value
	parameters ojson.Object // a parameters file, or nil
}

const (
	table   = "'Microsoft.Network/routeTables@2023-11-01'"
	account = "'Microsoft.Storage/storageAccounts@2023-01-01'"
	echo    = "param p array\noutput p array = p\n"
)

// newTrial compiles a file. What follows --- in it is part.bicep.
func newTrial(t *testing.T, source string, want ojson.Value) trial {
	t.Helper()
	folder := t.TempDir()
	main, part, _ := strings.Cut(strings.NewReplacer("TABLE", table, "ACCOUNT", account).Replace(source), "\n---\n")
	path := filepath.Join(folder, "main.bicep")
	return trial{source: source, want: want, template: evaltest.Compile(t, path, map[string]string{
		path: main, filepath.Join(folder, "part.bicep"): part, filepath.Join(folder, "echo.bicep"): echo,
	})}
}

func (c trial) check(t *testing.T, outputs ojson.Value, failure string) {
	t.Helper()
	if c.want == nil {
		assert.NotEmpty(t, failure, c.source)
	} else if assert.Empty(t, failure, c.source) {
		assert.Equal(t, ojson.Marshal(c.want), ojson.Marshal(ojson.At(outputs, "got")), c.source)
	}
}

func evaluateAll(t *testing.T, trials []trial) {
	for _, c := range trials {
		var values ojson.Object
		for _, parameter := range ojson.ObjectAt(c.parameters, "parameters") {
			values = values.With(parameter.Key, ojson.At(parameter.Value, "value"))
		}
		outputs, err := new(evaltest.Cloud).Deploy(c.template, values)
		failure := ""
		if err != nil {
			failure = err.Error()
		}
		c.check(t, outputs, failure)
	}
}
