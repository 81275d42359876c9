// Package migrate runs decompile and decompile-params.
package migrate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/report"
	"github.com/bicepx/bicepx/internal/decompile"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/parser"
)

// Job is one JSON file, and where its Bicep goes.
type Job struct {
	File           string
	To             inputs.Destination
	Force          bool
	Stdout, Stderr io.Writer
}

// Template decompiles a template.
func (j Job) Template(ctx context.Context, plain bool) error {
	return j.run(".bicep", "", func(text, path string) (*decompile.Result, error) {
		return decompile.Template(ctx, text, decompile.Options{Path: path, Plain: plain})
	})
}

// Parameters decompiles a parameters file. bicepFile may be empty, and need not exist yet.
func (j Job) Parameters(bicepFile string) error {
	var using *ast.File
	if bicepFile != "" {
		path, err := filepath.Abs(bicepFile)
		if err != nil {
			return err
		}
		text, err := source.ReadText(host.OS{}, path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot read %s: %s", bicepFile, source.Reason(err))
		}
		using, _ = parser.Parse(path, text)
	}
	return j.run(".bicepparam", bicepFile, func(text, path string) (*decompile.Result, error) {
		return decompile.Parameters(text, path, using)
	})
}

func (j Job) run(extension, otherInput string, convert func(text, path string) (*decompile.Result, error)) error {
	input, err := filepath.Abs(j.File)
	if err != nil {
		return err
	}
	files := []inputs.File{{Path: input, Relative: filepath.Base(input)}}
	paths, err := j.To.Paths(files, extension)
	if err != nil {
		return err
	}
	// The name decides how the text is compiled, so any other is taken as if it had the right extension.
	output := paths[0]
	if j.To.Stdout {
		output = input
	}
	asCompiled := output
	if filepath.Ext(output) != extension {
		asCompiled = strings.TrimSuffix(output, filepath.Ext(output)) + extension
	}
	text, err := source.ReadText(host.OS{}, input)
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", j.File, source.Reason(err))
	}
	result, err := convert(text, asCompiled)
	if err != nil {
		return fmt.Errorf("cannot decompile %s: %w", j.File, err)
	}
	if j.To.Stdout {
		err = j.print(result.Files)
	} else {
		result.Files[0].Path = output
		err = j.write(result.Files, input, otherInput)
	}
	if err != nil {
		return err
	}
	reporter := report.New(j.Stderr, report.Text)
	reporter.Add(result.Diagnostics)
	if err := reporter.Close(); err != nil {
		return err
	}
	if messages.HasError(result.Diagnostics) {
		return errors.New("the Bicep does not build yet; mend the errors above by hand")
	}
	return nil
}

// print writes the entry, and then each module below a comment with its path.
func (j Job) print(files []decompile.File) error {
	var all strings.Builder
	for i, file := range files {
		name, _ := cli.Below(filepath.Dir(files[0].Path), file.Path)
		if filepath.Ext(name) == ".json" {
			return fmt.Errorf("a nested template has to stay JSON, as %s, so the result cannot be printed; give --outdir", name)
		}
		if i > 0 {
			all.WriteString("\n// ---- " + name + "\n")
		}
		all.WriteString(file.Text)
	}
	text := all.String()
	if cli.IsTerminal(j.Stdout) {
		text = cli.Lines(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	_, err := io.WriteString(j.Stdout, text)
	return err
}

func (j Job) write(files []decompile.File, sources ...string) error {
	folder := filepath.Dir(files[0].Path)
	all := make([]atomicfile.File, len(files))
	for i, file := range files {
		all[i] = atomicfile.File{Path: file.Path, Text: file.Text}
		for _, input := range sources {
			if driver.SameFile(file.Path, input) {
				return fmt.Errorf("%s is an input, and would be replaced; give --outfile or --outdir", file.Path)
			}
		}
		if _, err := os.Lstat(file.Path); err == nil && !j.Force {
			return fmt.Errorf("%s is there already; give --force to replace it", file.Path)
		}
		// The user named the entry, but the template names its modules, and must not reach through a link.
		for path := file.Path; i > 0 && path != folder; path = filepath.Dir(path) {
			if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return fmt.Errorf("%s is a link, which may lead out of %s; give another --outdir", path, folder)
			}
		}
	}
	return atomicfile.WriteAll(all)
}
