package driver

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Formatted returns the text that format would give a file, or else what keeps it from that.
func Formatted(ctx context.Context, path string) (string, []diag.Diagnostic, error) {
	outcome := Format{To: inputs.Destination{Stdout: true}}.file(path, "", ConfigFinder(ctx).For(path))
	return outcome.stdout, outcome.diagnostics, outcome.err
}

// FilesOf returns, in order, the user's files on which a program depends, those that are missing too.
func FilesOf(program *model.Program) []string {
	var r readers
	r.note(program)
	for file := range program.Files() {
		if file.Reference != "" {
			delete(r.byPath, file.Path)
		}
		if file.Tree == nil {
			continue
		}
		for link, written := range model.Links(file.Tree.Decls...) {
			if path, _ := ast.Literal(written); file.Targets[link] == nil && isLocal(path) {
				r.add(filepath.Join(filepath.Dir(file.Path), path), file)
			}
		}
	}
	return slices.Sorted(maps.Keys(r.byPath))
}

// isLocal tells a path from a reference to a registry.
func isLocal(path string) bool { return path != "" && !strings.Contains(path, ":") }
