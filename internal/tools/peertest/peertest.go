//go:build integration

// Package peertest runs Microsoft's compiler, for tests.
package peertest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Build returns the template that Microsoft's compiler makes of a file, with only the modules that are cached. The
// program is $PEER, or else bicep on the PATH.
func Build(t *testing.T, path string) (string, error) {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("PEER"), "bicep"))
	if err != nil {
		t.Skip("Microsoft's compiler is not installed")
	}
	var diagnostics strings.Builder
	build := exec.CommandContext(t.Context(), program, "build", "--no-restore", "--stdout", path)
	build.Stderr = &diagnostics
	template, err := build.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, &diagnostics)
	}
	return string(template), nil
}
