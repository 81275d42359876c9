package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/heap"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/report"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// Batch is what the commands that compile many files have in common.
type Batch struct {
	Args             []string // files and folders
	Pattern          string
	Exclude          []string
	NoRestore        bool
	Overlay          map[string]string // as in semantic.Options
	Format           report.Format
	WarningsAsErrors bool
	Slim             bool // templates are written, and so weighed, without what ARM does not act on
	OnlyErrors       bool // leaves warnings to lint
	Stdout, Stderr   io.Writer
	Outputs          *Outputs // through which the Action writes, if it does

	baseline *baseline // or nil
}

// Select returns the files that the batch names, of those with one of the extensions.
func (b Batch) Select(extensions ...string) ([]inputs.File, error) {
	return inputs.Choose(b.Args, b.Pattern, b.Exclude, extensions...)
}

// Action does a command's work for a program without errors. It is called from several goroutines at a time.
type Action func(index int, program *semantic.Program) error

// outcome is what there is to say about one entry.
type outcome struct {
	diagnostics []diag.Diagnostic
	err         error
}

// Run loads the files and acts on each as soon as it is checked. What it prints, diagnostics to out, is in the order
// of the files whatever the order of the work. The verb, such as "built", is for the summary in a terminal.
func (b Batch) Run(ctx context.Context, files []inputs.File, out io.Writer, verb string, act Action) error {
	heap.Expect(len(files))
	reporter := report.New(out, b.Format)
	progress := newProgress(b.Stderr, len(files))
	var (
		mutex           sync.Mutex
		outcomes        = make([]*outcome, len(files))
		printed, failed int
	)
	options := semantic.Options{NoRestore: b.NoRestore, Overlay: b.Overlay, Config: ConfigPath(ctx)}
	err := semantic.LoadAll(ctx, inputs.PathsOf(files), options, func(i int, program *semantic.Program) {
		if b.Outputs != nil {
			b.Outputs.note((*model.Program)(program))
		}
		result := b.finish(files[i].Path, program, func() error { return act(i, program) })
		mutex.Lock()
		defer mutex.Unlock()
		for outcomes[i] = &result; printed < len(files) && outcomes[printed] != nil; printed++ {
			next := outcomes[printed]
			if len(next.diagnostics) > 0 || next.err != nil {
				progress.clear()
			}
			reporter.Add(next.diagnostics)
			if next.err != nil {
				fmt.Fprintln(b.Stderr, "bicepx:", cli.Lines(next.err.Error()))
			}
			if next.err != nil || messages.HasError(next.diagnostics) {
				failed++
			}
			*next = outcome{}
		}
		progress.advance()
	})
	progress.clear()
	if b.Outputs != nil {
		for _, failure := range b.Outputs.close(err == nil) {
			fmt.Fprintln(b.Stderr, "bicepx:", cli.Lines(failure.Error()))
			failed++
		}
	}
	if err := errors.Join(err, reporter.Close()); err != nil {
		return err
	}
	progress.summarize(verb, failed, reporter)
	if failed > 0 {
		return cli.Failed
	}
	return nil
}

// finish gathers a program's diagnostics, and acts if none is an error.
func (b Batch) finish(path string, program *semantic.Program, act func() error) (result outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			fault := messages.InternalFault.At(ast.Span{}, path, messages.DescribePanic(cause))
			result.diagnostics = append(result.diagnostics, messages.AtStart(path, fault))
		}
	}()
	result.diagnostics = program.Diagnostics()
	result.diagnostics = append(result.diagnostics, emit.Check(program)...)
	if b.Slim {
		result.diagnostics = weighSlim(result.diagnostics, program)
	}
	if b.baseline != nil {
		result.diagnostics = b.baseline.sift((*model.Program)(program), result.diagnostics)
	}
	for i, d := range result.diagnostics {
		if b.WarningsAsErrors && d.Severity == diag.Warning {
			result.diagnostics[i].Severity = diag.Error
		}
	}
	if b.OnlyErrors {
		result.diagnostics = slices.DeleteFunc(result.diagnostics, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	}
	if !messages.HasError(result.diagnostics) {
		result.err = act()
	}
	return result
}
