// Package report prints diagnostics for people, for logs and for code review tools.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
)

// Format is the value of --diagnostics-format.
type Format uint8

// The formats. Text is one line each, or with the source line where a person is reading.
const (
	Text Format = iota
	SARIF
	GitHub
)

// Set reads a format's name, in any letter case.
func (f *Format) Set(name string) error {
	switch strings.ToLower(name) {
	case "default", "text":
		*f = Text
	case "sarif":
		*f = SARIF
	case "github":
		*f = GitHub
	default:
		return fmt.Errorf("the formats are default, sarif and github, not %s", name)
	}
	return nil
}

func (f *Format) String() string { return [...]string{"default", "sarif", "github"}[*f] }

// Type names the value in --help.
func (*Format) Type() string { return "format" }

// Reporter prints each diagnostic once. It is not safe for concurrent use.
type Reporter struct {
	out      *bufio.Writer
	format   Format
	terminal *terminal // or nil
	seen     map[diag.Diagnostic]bool
	held     []diag.Diagnostic // for SARIF, which is one document
	counts   [diag.Error + 1]int
}

// New returns a Reporter that prints to out.
func New(out io.Writer, format Format) *Reporter {
	r := &Reporter{out: bufio.NewWriter(out), format: format, seen: map[diag.Diagnostic]bool{}}
	if format == Text && cli.IsTerminal(out) {
		r.terminal = &terminal{color: cli.UseColor(out)}
	}
	return r
}

// Add prints those of the diagnostics that are new, at once where the format allows it.
func (r *Reporter) Add(diagnostics []diag.Diagnostic) {
	for _, d := range diagnostics {
		if r.seen[d] {
			continue
		}
		r.seen[d] = true
		r.counts[d.Severity]++
		switch {
		case r.format == SARIF:
			r.held = append(r.held, d)
		case r.format == GitHub:
			fmt.Fprintln(r.out, Annotation(d))
		case r.terminal != nil:
			r.terminal.print(r.out, d)
		default:
			fmt.Fprintln(r.out, cli.Line(d.String()))
		}
	}
	_ = r.out.Flush() // an error is kept for Close
}

// Count returns how many diagnostics of a severity were added.
func (r *Reporter) Count(severity diag.Severity) int { return r.counts[severity] }

// Close ends the report.
func (r *Reporter) Close() error {
	if r.format == SARIF {
		if err := writeSARIF(r.out, r.held); err != nil {
			return err
		}
	}
	return r.out.Flush()
}

func textOf(d diag.Diagnostic) string { return strings.TrimSpace(d.Message + " " + d.Hint) }
