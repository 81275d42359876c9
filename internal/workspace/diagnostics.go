package workspace

import (
	"math"
	"sort"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/version"
)

// configProblems reports a configuration that cannot be read, or that asks for another release, or for an experimental
// feature which bicepx lacks. Some of those change every template. The others only allow more, so they matter only to a
// file with errors.
func configProblems(file *model.File) (problems []diag.Diagnostic) {
	on, hasErrors := file.Config.Features, messages.HasError(file.Diagnostics)
	for _, feature := range [...]struct {
		name    string
		matters bool
	}{
		{"moduleExtensionConfigs", on.ModuleExtensionConfigs},
		{"localDeploy", on.LocalDeploy},
		{"runtimeValuesInTagsAndSku", on.RuntimeValuesInTagsAndSku},
		{"patch", on.Patch && hasErrors},
		{"azExtensionConfig", on.AzExtensionConfig && hasErrors},
	} {
		if feature.matters {
			problems = append(problems, messages.FeatureMissing.At(ast.Span{}, file.Config.Path, feature.name))
		}
	}
	if pin := file.Config.Bicep.Version; !pin.Allows(version.Language) {
		problems = append(problems, messages.ConfigPinsOther.At(ast.Span{}, file.Config.Path, pin.String(), version.Language))
	}
	if file.Config.Problem != nil {
		problems = append(problems, *file.Config.Problem)
	}
	return append(problems, file.Config.Distrust...)
}

// Settled drops repeats and what is switched off, gives the compiler's warnings their configured levels, and
// locates the rest. Nothing switches off one of the compiler's errors.
func Settled(file *model.File, found []diag.Diagnostic) []diag.Diagnostic {
	if len(found) == 0 {
		return nil
	}
	disabled := disabledSpans(file.Tree)
	seen := make(map[diag.Diagnostic]bool, len(found))
	kept := found[:0]
	for _, d := range found {
		fromCompiler := messages.IsCompilerCode(d.Code)
		if !fromCompiler || d.Severity != diag.Error {
			if covers(disabled[d.Code], int32(d.Start.Offset)) {
				continue
			}
			if fromCompiler {
				d.Severity = file.Config.Level(d.Code, d.Severity)
			}
		}
		if d.Severity != config.Off && !seen[d] {
			seen[d] = true
			kept = append(kept, d)
		}
	}
	messages.Locate(file.Tree, kept)
	return kept
}

// disabledSpans returns where directives switch each code off. A code's spans are in order and do not overlap.
func disabledSpans(tree *ast.File) map[string][]ast.Span {
	const open = math.MaxInt32
	disabled := map[string][]ast.Span{}
	for _, comment := range tree.Comments {
		if comment.Kind == ast.LineComment || comment.Kind == ast.BlockComment {
			continue
		}
		span := ast.Span{Start: comment.Range.Start, End: open}
		if afterNext := tree.Line(span.Start) + 1; comment.Kind == ast.DisableNextLine {
			span.End = int32(len(tree.Source)) + 1
			if afterNext < len(tree.Lines) {
				span.End = tree.Lines[afterNext]
			}
		}
		for _, code := range strings.Fields(tree.Text(comment.Range))[1:] {
			spans := disabled[code]
			last := len(spans) - 1
			switch overlaps := last >= 0 && spans[last].End >= span.Start; {
			case comment.Kind == ast.RestoreDiagnostics:
				if overlaps && spans[last].End == open {
					spans[last].End = comment.Range.End
				}
			case overlaps:
				spans[last].End = max(spans[last].End, span.End)
			default:
				disabled[code] = append(spans, span)
			}
		}
	}
	return disabled
}

func covers(spans []ast.Span, offset int32) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}
