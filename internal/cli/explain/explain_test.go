package explain

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite docs/diagnostics.md")

func TestThePageIsCurrent(t *testing.T) {
	const path = "../../../docs/diagnostics.md"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(Page()), 0o666))
	}
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, Page(), string(saved), "run go test ./internal/cli/explain -update")
}
