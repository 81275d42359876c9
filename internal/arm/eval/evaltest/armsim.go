//go:build integration

package evaltest

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Armsim runs jobs through armsim, a host of Microsoft's deployment engine, and returns a result for each. The program
// is $ARMSIM, or else on the PATH.
func Armsim(t *testing.T, jobs ...ojson.Object) []ojson.Value {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("ARMSIM"), "armsim"))
	if err != nil {
		t.Skip("armsim is not installed")
	}
	var input strings.Builder
	for _, job := range jobs {
		input.WriteString(ojson.Marshal(job) + "\n")
	}
	cmd := exec.CommandContext(t.Context(), program, "--batch")
	cmd.Stdin = strings.NewReader(input.String())
	out, err := cmd.Output()
	require.NoError(t, err)
	var results []ojson.Value
	for line := range strings.Lines(string(out)) {
		result, err := ojson.Parse(line)
		require.NoError(t, err, line)
		results = append(results, result)
	}
	require.Len(t, results, len(jobs))
	return results
}

// ArmsimWrites returns the last body that a job wrote to each id, nested deployments aside.
func ArmsimWrites(result ojson.Value) ojson.Object {
	var writes ojson.Object
	for _, call := range ojson.ArrayAt(result, "calls") {
		if id := ojson.StringAt(call, "id"); ojson.StringAt(call, "method") == "PUT" && !strings.Contains(id, "Microsoft.Resources/deployments/") {
			writes = writes.With(id, ojson.At(call, "body"))
		}
	}
	return writes
}
