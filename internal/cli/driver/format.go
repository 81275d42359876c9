package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/report"
	"github.com/bicepx/bicepx/internal/cli/textdiff"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/parser"
)

// Format is a run of the format command.
type Format struct {
	Args    []string
	Pattern string
	Exclude []string
	To      inputs.Destination
	Check   bool

	// These override bicepconfig.json, unless they are empty or nil.
	NewlineKind, IndentKind string
	IndentSize              *int
	InsertFinalNewline      *bool
}

// formatOutcome is what there is to say about one file.
type formatOutcome struct {
	diagnostics []diag.Diagnostic
	err         error
	stdout      string // the text or the diff, if one is asked for
	changed     bool
}

// Run formats the files in parallel, and reports on them in order. One that fails does not stop the others.
func (f Format) Run(ctx context.Context, stdout, stderr io.Writer) error {
	if err := f.validate(); err != nil {
		return err
	}
	files, err := inputs.Choose(f.Args, f.Pattern, f.Exclude, ".bicep", ".bicepparam")
	if err != nil {
		return err
	}
	outputs, err := f.To.Paths(files, "")
	if err != nil {
		return err
	}
	configs, outcomes := ConfigFinder(ctx), make([]formatOutcome, len(files))
	if err := checkCopies(files, outputs, configs); err != nil {
		return err
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		workers.Go(func() error {
			if ctx.Err() == nil {
				outcomes[i] = f.file(file.Path, outputs[i], configs.For(file.Path))
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return f.report(outcomes, stdout, stderr)
}

// checkCopies refuses to write a file's text over another file that the run reads.
func checkCopies(files []inputs.File, outputs []string, configs *config.Finder) error {
	if len(outputs) == 0 || outputs[0] == "" || slices.Equal(outputs, inputs.PathsOf(files)) {
		return nil
	}
	read := readers{byPath: map[string]string{}}
	for _, file := range files {
		for _, path := range append(configs.For(file.Path).Files(), file.Path) {
			read.byPath[path] = "this run"
		}
	}
	for i, output := range outputs {
		if err := read.check(output); err != nil && !SameFile(output, files[i].Path) {
			return err
		}
	}
	return nil
}

func (f Format) validate() error {
	switch {
	case !slices.Contains([]string{"", "LF", "CRLF", "CR"}, strings.ToUpper(f.NewlineKind)):
		return fmt.Errorf("--newline-kind is LF, CRLF or CR, not %s", f.NewlineKind)
	case !slices.Contains([]string{"", "space", "tab"}, strings.ToLower(f.IndentKind)):
		return fmt.Errorf("--indent-kind is Space or Tab, not %s", f.IndentKind)
	case f.IndentSize != nil && (*f.IndentSize < 0 || *f.IndentSize > format.MaxIndentSize):
		return fmt.Errorf("--indent-size is from 0 to %d, not %d", format.MaxIndentSize, *f.IndentSize)
	case f.Check && f.To != inputs.Destination{}:
		return errors.New("--check writes nothing, so it cannot go with --stdout, --outdir or --outfile")
	}
	return nil
}

func (f Format) options(configured config.Formatting) config.Formatting {
	configured.NewlineKind = cmp.Or(f.NewlineKind, configured.NewlineKind)
	configured.IndentKind = cmp.Or(f.IndentKind, configured.IndentKind)
	configured.IndentSize = *cmp.Or(f.IndentSize, &configured.IndentSize)
	configured.InsertFinalNewline = *cmp.Or(f.InsertFinalNewline, &configured.InsertFinalNewline)
	return configured
}

func (f Format) file(path, output string, settings *config.Config) (outcome formatOutcome) {
	defer func() {
		if fault := recover(); fault != nil {
			outcome = formatOutcome{err: fmt.Errorf("internal fault while formatting %s; please report it: %v", path, fault)}
		}
	}()
	text, err := source.ReadText(host.OS{}, path)
	if err != nil {
		return formatOutcome{err: fmt.Errorf("cannot read %s: %s", path, source.Reason(err))}
	}
	tree, diagnostics := parser.Parse(path, text)
	if len(diagnostics) == 0 {
		diagnostics = formatObstacles(tree, settings)
	}
	if len(diagnostics) > 0 {
		return formatOutcome{diagnostics: diagnostics}
	}
	formatted, err := format.File(tree, f.options(settings.Formatting))
	if err != nil {
		return formatOutcome{err: fmt.Errorf("%s is left as it is: %w", path, err)}
	}
	outcome.changed = formatted != text
	switch {
	case f.Check && outcome.changed:
		outcome.stdout = cli.Lines(textdiff.Unified(path, path+" (formatted)", text, formatted))
	case f.To.Stdout:
		outcome.stdout = formatted
	case !f.Check && (outcome.changed || output != path):
		outcome.err = atomicfile.WriteFile(output, []byte(formatted))
	}
	return outcome
}

// formatObstacles returns what keeps a file without syntax errors from being formatted.
func formatObstacles(tree *ast.File, settings *config.Config) []diag.Diagnostic {
	var found []diag.Diagnostic
	if settings.Problem != nil {
		found = append(found, *settings.Problem)
	}
	if settings.Features.LegacyFormatter {
		found = append(found, messages.FormatLegacy.At(ast.Span{}, settings.Path))
	}
	for _, decl := range tree.Decls {
		if _, bad := decl.(*ast.BadDecl); bad {
			found = append(found, messages.FormatDanglingDecorator.At(decl.Span()))
		}
	}
	messages.Locate(tree, found)
	return found
}

func (f Format) report(outcomes []formatOutcome, stdout, stderr io.Writer) error {
	reporter := report.New(stderr, report.Text)
	var changed, failed int
	for _, outcome := range outcomes {
		reporter.Add(outcome.diagnostics)
		switch {
		case outcome.err != nil:
			fmt.Fprintln(stderr, "bicepx:", cli.Line(outcome.err.Error()))
			failed++
		case len(outcome.diagnostics) > 0:
			failed++
		case outcome.changed:
			changed++
		}
		if outcome.stdout != "" {
			if _, err := io.WriteString(stdout, outcome.stdout); err != nil {
				return fmt.Errorf("cannot write to standard output: %s", source.Reason(err))
			}
		}
	}
	if err := reporter.Close(); err != nil {
		return err
	}
	if f.Check && changed > 0 {
		fmt.Fprintf(stderr, "Not formatted: %d of %d. Run the same command without --check to mend that.\n", changed, len(outcomes))
		return cli.Failed
	}
	if len(outcomes) > 1 && cli.IsTerminal(stderr) {
		fmt.Fprintf(stderr, "%d files: %d changed, %d failed.\n", len(outcomes), changed, failed)
	}
	if failed > 0 {
		return cli.Failed
	}
	return nil
}
