// Package docs writes the Markdown page of a module.
package docs

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// settings are those under "documentation" in bicepconfig.json.
type settings struct {
	Output, Template struct{ File string }
	Examples         struct {
		Sources       []exampleSource
		Reassignments []reassignment
	}
}

func settingsOf(c *config.Config) (s settings, err error) {
	s.Output.File = "README.md"
	if c.Documentation != nil {
		if err := json.Unmarshal(c.Documentation, &s); err != nil {
			return s, fmt.Errorf("cannot use \"documentation\" in %s: %w", c.Path, err)
		}
	}
	switch name := s.Output.File; {
	case s.Template.File != "":
		return s, fmt.Errorf("%s sets documentation.template.file, and bicepx runs no Scriban templates; remove it to get the built-in page", c.Path)
	case !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, `/\`) || strings.HasPrefix(strings.ToLower(filepath.Ext(name)), ".bicep"):
		return s, fmt.Errorf("documentation.output.file in %s must be the name of a page, without a folder, not %q", c.Path, name)
	}
	return s, nil
}

// Generate writes the page of each selected file. One with errors keeps its old page, and stops no other.
func Generate(ctx context.Context, batch driver.Batch, to inputs.Destination) error {
	files, err := batch.Select(".bicep")
	if err != nil {
		return err
	}
	outputs, err := pagePaths(files, to, driver.ConfigFinder(ctx))
	if err != nil {
		return err
	}
	batch.Outputs = &driver.Outputs{}
	notes := make([]strings.Builder, len(files))
	defer func() {
		for i := range notes {
			fmt.Fprint(batch.Stderr, notes[i].String())
		}
	}()
	return batch.Run(ctx, files, batch.Stderr, "documented", func(i int, program *semantic.Program) error {
		text, err := Page((*model.Program)(program).Entry())
		if err != nil {
			return err
		}
		write := func(w io.Writer, _ *semantic.Program) error {
			_, err := io.WriteString(w, text)
			return err
		}
		if to.Stdout {
			return write(batch.Stdout, program)
		}
		if to.OutFile == "" {
			if err := keepIfWrittenByHand(outputs[i], &notes[i]); err != nil {
				return err
			}
		}
		return batch.Outputs.Save(outputs[i], program, write)
	})
}

func pagePaths(files []inputs.File, to inputs.Destination, configs *config.Finder) ([]string, error) {
	pages, owners := make([]inputs.File, len(files)), map[string]string{}
	for i, file := range files {
		s, err := settingsOf(configs.For(file.Path))
		if err != nil {
			return nil, err
		}
		beside := func(path string) string { return filepath.Join(filepath.Dir(path), s.Output.File) }
		pages[i] = inputs.File{Path: beside(file.Path), Relative: beside(file.Relative)}
		if other, taken := owners[pages[i].Path]; taken {
			return nil, fmt.Errorf("%s and %s would share one %s; choose one file of each folder, as with --pattern '**/main.bicep'", other, file.Path, s.Output.File)
		}
		owners[pages[i].Path] = file.Path
	}
	return to.Paths(pages, "")
}
