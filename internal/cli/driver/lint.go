package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/report"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/parser"
	"github.com/bicepx/bicepx/semantic"
)

// Fixes says which findings lint mends.
type Fixes struct {
	Safe   bool // those whose fix never changes what is deployed
	Unsafe bool // the others too
}

// Lint reports on the selected files, after any fixes in those files alone.
func Lint(ctx context.Context, batch Batch, fixes Fixes, baselines Baselines) error {
	if fixes.Unsafe && !fixes.Safe {
		return errors.New("--unsafe-fixes goes with --fix")
	}
	files, err := batch.Select(".bicep", ".bicepparam")
	if err != nil {
		return err
	}
	if batch.baseline, err = baselines.open(); err != nil {
		return err
	}
	if fixes.Safe {
		if err := fixFiles(ctx, batch, inputs.PathsOf(files), fixes.Unsafe); err != nil {
			return err
		}
	}
	out := batch.Stdout
	if batch.Format == report.Text {
		out = batch.Stderr
	}
	err = batch.Run(ctx, files, out, "passed", func(int, *semantic.Program) error { return nil })
	switch {
	case baselines.Write == "":
		return err
	case errors.Is(err, cli.Failed):
		return fmt.Errorf("%s is not written: a baseline cannot hold the compiler's errors, so mend or --exclude those files", baselines.Write)
	case err != nil:
		return err
	}
	return batch.baseline.save()
}

// fixFiles mends in memory, round after round, since one mend can uncover the next. A text is saved only once it has
// been compiled again. A file that was formatted stays so.
func fixFiles(ctx context.Context, batch Batch, paths []string, unsafe bool) error {
	const maxRounds = 50
	var read readers
	proven, proposed := map[string]string{}, map[string]string{}
	layouts := map[string]*config.Formatting{}
	for round := 0; round < maxRounds && len(paths) > 0; round++ {
		overlay := maps.Clone(proven)
		maps.Copy(overlay, proposed)
		compiles, mended := make([]bool, len(paths)), make([]*string, len(paths))
		laidOut := make([]*config.Formatting, len(paths))
		options := semantic.Options{NoRestore: batch.NoRestore, Overlay: overlay, Config: ConfigPath(ctx)}
		if err := semantic.LoadAll(ctx, paths, options, func(i int, program *semantic.Program) {
			read.note((*model.Program)(program))
			file := (*model.Program)(program).Entry()
			if compiles[i] = !slices.ContainsFunc(file.Diagnostics, isCompilerError); !compiles[i] {
				return
			}
			if text := lint.Mend(file, unsafe); text != file.Tree.Source {
				if mended[i] = &text; round == 0 && isFormatted(file) {
					laidOut[i] = &file.Config.Formatting
				}
			}
		}); err != nil {
			return err
		}
		var again []string
		for i, path := range paths {
			if text, changed := proposed[path]; changed && compiles[i] {
				proven[path] = text
			}
			delete(proposed, path)
			layouts[path] = cmp.Or(layouts[path], laidOut[i])
			if mended[i] != nil {
				proposed[path], again = *mended[i], append(again, path)
			}
		}
		paths = again
	}
	for _, path := range slices.Sorted(maps.Keys(proven)) {
		if !unsafe && slices.ContainsFunc(read.find(path), func(as string) bool { return read.loaded[as] }) {
			continue // its very text is deployed
		}
		text := proven[path]
		if layout := layouts[path]; layout != nil {
			tree, _ := parser.Parse(path, text)
			if formatted, err := format.File(tree, *layout); err == nil {
				text = formatted
			}
		}
		if err := atomicfile.WriteFile(path, []byte(text)); err != nil {
			return err
		}
		fmt.Fprintln(batch.Stderr, "fixed", cli.Line(path))
	}
	return nil
}

func isFormatted(file *model.File) bool {
	formatted, err := format.File(file.Tree, file.Config.Formatting)
	return err == nil && formatted == file.Tree.Source
}

// isCompilerError leaves out the one that a module's lint findings cause, when their level is error.
func isCompilerError(d diag.Diagnostic) bool {
	return d.Severity == diag.Error && messages.IsCompilerCode(d.Code) && d.Code != messages.TargetHasErrors.Code
}
