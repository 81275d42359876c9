// Package tests carries out bicepx test.
package tests

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/deploy/test"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/parser"
	"github.com/bicepx/bicepx/semantic"
)

// Formats are those of --format.
func Formats() []string { return []string{"text", "junit", "github"} }

// Options are the flags that only test has.
type Options struct {
	Run, Format string
	Coverage    bool
}

// suite is the outcome of one file.
type suite struct {
	path    string
	ran     bool
	results []test.Result
}

// Run runs the tests of the selected files, and passes over the files that have none.
func Run(ctx context.Context, batch driver.Batch, options Options) error {
	format := strings.ToLower(options.Format)
	if !slices.Contains(Formats(), format) {
		return fmt.Errorf("--format is text, junit or github, not %q", options.Format)
	}
	runner, err := options.runner()
	if err != nil {
		return err
	}
	if len(batch.Args) == 0 && batch.Pattern == "" {
		batch.Args = []string{"."}
	}
	files, err := batch.Select(".bicep")
	if err != nil {
		return err
	}
	if files = slices.DeleteFunc(files, func(f inputs.File) bool { return !mayHaveTests(f.Path) }); len(files) == 0 {
		return errNoTest
	}
	outcome := outcome{suites: make([]suite, len(files)), coverage: runner.Coverage}
	for i, file := range files {
		outcome.suites[i].path = file.Path
	}
	batch.OnlyErrors = true
	failure := batch.Run(ctx, files, batch.Stderr, "", func(i int, program *semantic.Program) (err error) {
		s := &outcome.suites[i]
		s.results, err = runner.Run(ctx, (*model.Program)(program).Entry())
		s.ran = err == nil
		return err
	})
	switch total := count(outcome.suites...); {
	case ctx.Err() != nil:
		return ctx.Err()
	case total == tally{} && options.Run != "":
		return fmt.Errorf("no test matches --run %s", options.Run)
	case total == tally{}:
		return errNoTest
	case failure == nil && total.failed > 0:
		failure = cli.Failed
	}
	if err := outcome.print(batch.Stdout, batch.Stderr, format); err != nil {
		return err
	}
	return failure
}

var errNoTest = errors.New("no test was found; declare one in a file named *.test.bicep")

func (o Options) runner() (r test.Runner, err error) {
	if o.Run != "" {
		if r.Only, err = regexp.Compile(o.Run); err != nil {
			return r, fmt.Errorf("--run takes a regular expression: %w", err)
		}
	}
	if o.Coverage {
		r.Coverage = new(test.Coverage)
	}
	r.Azure, err = catalog.Open(host.OS{})
	return r, err
}

// mayHaveTests also holds where a mistake could hide them, so that it is reported.
func mayHaveTests(path string) bool {
	text, err := source.ReadText(host.OS{}, path)
	if err != nil {
		return true
	}
	tree, problems := parser.Parse(path, text)
	isNamed := (&model.File{Path: path}).IsNamedAsTests()
	return isNamed && len(problems) > 0 || slices.ContainsFunc(tree.Decls, func(decl ast.Decl) bool {
		_, isTest := decl.(*ast.Test)
		_, isAssertion := decl.(*ast.Assert)
		return isTest || isAssertion && isNamed
	})
}
