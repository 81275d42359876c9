package messages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
)

// Replacing returns the edits of a fix that replaces one span.
func Replacing(span ast.Span, text string) []diag.Edit {
	return []diag.Edit{{Start: int(span.Start), End: int(span.End), Text: text}}
}

// Offer adds a fix that guesses what the author meant, and so is unsafe.
func Offer(d diag.Diagnostic, title string, span ast.Span, text string) diag.Diagnostic {
	return d.WithFix(diag.Fix{Title: title, Edits: Replacing(span, text)})
}

// LineEnd returns what ends the first line of a file, for the lines that a fix adds.
func LineEnd(file *ast.File) string {
	if len(file.Lines) > 1 && strings.HasSuffix(file.Source[:file.Lines[1]], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Apply returns a source after the fixes. Of two that overlap, the one that starts later is left out whole.
func Apply(source string, fixes []diag.Fix) string {
	var out strings.Builder
	done := 0
	for _, fix := range slices.SortedStableFunc(slices.Values(fixes), func(a, b diag.Fix) int { return cmp.Compare(a.Edits[0].Start, b.Edits[0].Start) }) {
		for i := 0; i < len(fix.Edits) && fix.Edits[i].Start >= done; i++ {
			out.WriteString(source[done:fix.Edits[i].Start] + fix.Edits[i].Text)
			done = fix.Edits[i].End
		}
	}
	return out.String() + source[done:]
}
