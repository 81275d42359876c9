package report

import (
	"fmt"
	"os"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
)

// Annotation returns the workflow command that puts a diagnostic on a pull request.
func Annotation(d diag.Diagnostic) string {
	path, inside := cli.Below(os.Getenv("GITHUB_WORKSPACE"), d.Path)
	if !inside {
		path = cli.Shortened(d.Path)
	}
	place := fmt.Sprintf("line=%d,endLine=%d", d.Start.Line, d.End.Line)
	if d.Start.Line == d.End.Line { // GitHub takes columns on one line only
		place += fmt.Sprintf(",col=%d,endColumn=%d", d.Start.Column, d.End.Column)
	}
	level := [...]string{diag.Info: "notice", diag.Warning: "warning", diag.Error: "error"}[d.Severity]
	return fmt.Sprintf("::%s file=%s,%s,title=%s::%s", level, escapeProperty(path), place, d.Code, escapeData(textOf(d)))
}

func escapeData(text string) string { return strings.ReplaceAll(cli.Line(text), "%", "%25") }

func escapeProperty(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(escapeData(text), ":", "%3A"), ",", "%2C")
}
