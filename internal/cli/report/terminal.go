package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
)

// terminal shows a diagnostic with its source line, a caret and the hint.
type terminal struct {
	color      bool
	path, text string // the file last shown
}

const bold, dim = "1", "2"

func (t *terminal) paint(style, text string) string { return cli.Paint(t.color, style, text) }

func (t *terminal) print(out io.Writer, d diag.Diagnostic) {
	style := [...]string{diag.Info: "1;36", diag.Warning: "1;33", diag.Error: "1;31"}[d.Severity]
	place := fmt.Sprintf("%s(%d,%d)", cli.Line(cli.Shortened(d.Path)), d.Start.Line, d.Start.Column)
	fmt.Fprintf(out, "%s : %s: %s\n", t.paint(bold, place), t.paint(style, d.Severity.String()+" "+d.Code), cli.Line(d.Message))

	if t.path != d.Path {
		t.path = d.Path
		t.text, _ = source.ReadText(host.OS{}, d.Path) // without it there is just no excerpt
	}
	number := strconv.Itoa(d.Start.Line)
	margin := strings.Repeat(" ", len(number))
	if d.End.Offset > 0 && d.Start.Offset <= d.End.Offset && d.End.Offset <= len(t.text) {
		before, marked, after := excerpt(t.text, d.Start.Offset, d.End.Offset)
		carets := strings.Repeat("^", max(1, utf8.RuneCountInString(marked)))
		fmt.Fprintf(out, " %s %s%s%s\n", t.paint(dim, number+" |"), before, marked, after)
		fmt.Fprintf(out, " %s %*s%s\n", t.paint(dim, margin+" |"), utf8.RuneCountInString(before), "", t.paint(style, carets))
	}
	if d.Hint != "" {
		fmt.Fprintf(out, " %s %s\n", t.paint(dim, margin+" ="), cli.Line(d.Hint))
	}
	fmt.Fprintln(out)
}

// excerpt cuts the first line of a span into three harmless parts, each shortened if it is long.
func excerpt(text string, start, end int) (before, marked, after string) {
	const reach = 100
	before = text[max(0, start-reach):start]
	if i := strings.LastIndexAny(before, "\r\n"); i >= 0 {
		before = before[i+1:]
	} else if start > reach {
		before = "..." + before
	}
	line := text[start:min(len(text), start+reach)]
	if i := strings.IndexAny(line, "\r\n"); i >= 0 {
		line = line[:i]
	} else if start+reach < len(text) {
		line += "..."
	}
	cut := min(end-start, len(line))
	show := func(part string) string {
		return cli.Line(strings.ReplaceAll(strings.ToValidUTF8(part, "?"), "\t", "  "))
	}
	return show(before), show(line[:cut]), show(line[cut:])
}
