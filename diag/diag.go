// Package diag describes what the compiler has to say about a file.
package diag

import "fmt"

// Severity says how serious a diagnostic is. Only an Error stops a build.
type Severity uint8

// The severities, in rising order.
const (
	Info Severity = iota + 1
	Warning
	Error
)

// String returns Info, Warning or Error.
func (s Severity) String() string {
	switch s {
	case Info:
		return "Info"
	case Warning:
		return "Warning"
	default:
		return "Error"
	}
}

// Position is a place in a file.
type Position struct {
	Offset int // in bytes of the text as UTF-8, from 0
	Line   int // from 1
	Column int // in UTF-16 code units, from 1
}

// Diagnostic is one finding.
type Diagnostic struct {
	Path       string
	Start, End Position
	Severity   Severity
	Code       string // BCP057, BCX001, or a linter rule's name
	Message    string
	Hint       string // how to mend it; may be empty

	fixes string // encoded, so that equal diagnostics compare equal with ==
}

// String returns the one-line form: path(line,column) : Error CODE: message hint.
func (d Diagnostic) String() string {
	text := d.Message
	if d.Hint != "" {
		text += " " + d.Hint
	}
	return fmt.Sprintf("%s(%d,%d) : %s %s: %s", d.Path, d.Start.Line, d.Start.Column, d.Severity, d.Code, text)
}
