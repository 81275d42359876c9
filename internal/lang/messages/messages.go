// Package messages is the catalogue of diagnostics. Each is defined once, in the file of the phase that reports it;
// bicepx explain and the table in the docs read the same definitions.
package messages

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
)

// Message is one entry of the catalogue. Several may share a code.
//
// In Text and Hint, {name} stands for an argument. Arguments are given in the order in which their names first appear.
type Message struct {
	Code     string
	Severity diag.Severity
	Text     string // what is wrong
	Hint     string // how to mend it
}

var catalogue []*Message

func define(code string, severity diag.Severity, text, hint string) *Message {
	message := &Message{code, severity, text, hint}
	catalogue = append(catalogue, message)
	return message
}

func newError(code, text, hint string) *Message   { return define(code, diag.Error, text, hint) }
func newWarning(code, text, hint string) *Message { return define(code, diag.Warning, text, hint) }

// All returns the catalogue, ordered by code.
func All() []*Message {
	return slices.SortedStableFunc(slices.Values(catalogue), func(a, b *Message) int { return cmp.Compare(a.Code, b.Code) })
}

// At returns the message as a diagnostic that has only offsets. Locate adds the rest.
func (m *Message) At(span ast.Span, args ...string) diag.Diagnostic {
	names := make([]string, 0, len(args))
	return diag.Diagnostic{
		Start:    diag.Position{Offset: int(span.Start)},
		End:      diag.Position{Offset: int(span.End)},
		Severity: m.Severity,
		Code:     m.Code,
		Message:  fill(m.Text, &names, args),
		Hint:     fill(m.Hint, &names, args),
	}
}

// fill replaces the placeholders of a template. Braces around anything but a lower-case word are text.
func fill(template string, names *[]string, args []string) string {
	if len(args) == 0 {
		return template
	}
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(template, "{")
		out.WriteString(before)
		if !opened {
			return out.String()
		}
		name, after, closed := strings.Cut(rest, "}")
		isWord := closed && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
		if isWord && len(*names) < len(args) && !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
		if i := slices.Index(*names, name); isWord && i >= 0 {
			out.WriteString(args[i])
			template = after
		} else {
			out.WriteByte('{')
			template = rest
		}
	}
}

// Locate gives diagnostics their path, lines and columns, and sorts them by place.
func Locate(file *ast.File, diagnostics []diag.Diagnostic) {
	slices.SortStableFunc(diagnostics, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Start.Offset, b.Start.Offset) })
	last := diag.Position{Line: 1, Column: 1}
	for i := range diagnostics {
		d := &diagnostics[i]
		d.Path = file.Path
		d.Start = locateAfter(file, last, d.Start.Offset)
		d.End = locateAfter(file, d.Start, d.End.Offset)
		last = d.Start
	}
}

// locateAfter counts columns from a known position where it can, so that a long line is not read again for each finding.
func locateAfter(file *ast.File, known diag.Position, offset int) diag.Position {
	at := diag.Position{Offset: offset, Line: file.Line(int32(offset)), Column: known.Column}
	if at.Line != known.Line || offset < known.Offset {
		known.Offset, at.Column = int(file.Lines[at.Line-1]), 1
	}
	for _, r := range file.Source[known.Offset:offset] {
		at.Column += utf16.RuneLen(r)
	}
	return at
}

// HasError reports whether any diagnostic is an error.
func HasError(diagnostics []diag.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
}

// Rule defines a message of a linter rule, from the rule's own file. Its severity is 0 if the rule is off by default.
func Rule(name string, severity diag.Severity, text, hint string) *Message {
	return define(name, severity, text, hint)
}
