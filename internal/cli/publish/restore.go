package publish

import (
	"context"
	"io"
	"slices"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/report"
	"github.com/bicepx/bicepx/semantic"
)

// Restore fills the module cache with what the selected files need. It prints only the errors that stand in its way.
func Restore(ctx context.Context, args []string, pattern string, exclude []string, force bool, stderr io.Writer) error {
	files, err := inputs.Choose(args, pattern, exclude, ".bicep", ".bicepparam")
	if err != nil {
		return err
	}
	found := make([][]diag.Diagnostic, len(files))
	err = semantic.LoadAll(ctx, inputs.PathsOf(files), semantic.Options{ForceRestore: force, Config: driver.ConfigPath(ctx)}, func(i int, program *semantic.Program) {
		found[i] = slices.DeleteFunc(program.Diagnostics(), func(d diag.Diagnostic) bool { return !hindersRestoring(d.Code) })
	})
	if err != nil {
		return err
	}
	reporter := report.New(stderr, report.Text)
	reporter.Add(slices.Concat(found...))
	if err := reporter.Close(); err != nil {
		return err
	}
	if reporter.Count(diag.Error) > 0 {
		return cli.Failed
	}
	return nil
}

// hindersRestoring reports whether a code is about a reference, a download, or a file that could not be read.
func hindersRestoring(code string) bool {
	return slices.ContainsFunc([][2]string{
		{"BCP091", "BCP091"}, {"BCP189", "BCP200"}, {"BCP204", "BCP204"}, {"BCP211", "BCP224"}, {"BCP271", "BCP275"},
		{"BCP380", "BCP380"}, {"BCP396", "BCP398"}, {"BCP446", "BCP448"}, {"BCP453", "BCP455"}, {"BCP458", "BCP459"},
	}, func(codes [2]string) bool { return codes[0] <= code && code <= codes[1] })
}
