package docs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
)

// keepIfWrittenByHand copies a page that cannot be generated again, before it is replaced.
func keepIfWrittenByHand(path string, notes io.Writer) error {
	old, err := source.Read(host.OS{}, path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, source.ErrNotRegular) || err == nil && isGenerated(source.Decode(old)) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", path, source.Reason(err))
	}
	backup := path + ".bak"
	if kept, err := source.Read(host.OS{}, backup); !errors.Is(err, fs.ErrNotExist) && string(kept) != string(old) {
		return fmt.Errorf("%s was not generated, and cannot be kept as %s, which exists; move either", path, backup)
	}
	if err := atomicfile.WriteFile(backup, old); err != nil {
		return err
	}
	_, err = fmt.Fprintln(notes, cli.Line(fmt.Sprintf("bicepx: %s was not generated, so it is kept as %s", path, backup)))
	return err
}

// isGenerated knows a page of ours or of Microsoft's by the start of its contents list. An empty one loses nothing either.
func isGenerated(page string) bool {
	words := strings.Join(strings.Fields(page), " ")
	return words == "" || strings.Contains(words, "## Navigation - [Resource Types](#resource-types)")
}
