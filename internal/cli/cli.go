// Package cli has what the commands share about the console: exit statuses, colour and safe text.
package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Exit is an error that has been reported already. It only sets the exit status.
type Exit int

// Failed is the Exit of a command that has printed its errors.
const Failed Exit = 1

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// IsTerminal reports whether a person is reading w.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// UseColor reports whether what is written to w should be coloured.
func UseColor(w io.Writer) bool {
	return IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// Line makes users' text harmless on one line of a terminal or a log: control characters, line ends and the marks
// that reorder text are spelled out as Bicep's escapes.
// So is the start of a pipeline's logging command, which Azure Pipelines and GitHub obey anywhere in a line.
func Line(text string) string {
	if strings.Contains(text, "##") {
		text = strings.NewReplacer("##vso[", `##vso\u{5B}`, "##[", `##\u{5B}`).Replace(text)
	}
	if !strings.ContainsFunc(text, isHarmful) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case isHarmful(r):
			fmt.Fprintf(&out, `\u{%X}`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Lines is Line for text of several lines, such as a diff.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = Line(lines[i])
	}
	return strings.Join(lines, "\n")
}

func isHarmful(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Paint colours a text with the parameters of a terminal's escape sequence, such as "1;31", if color is set.
func Paint(color bool, style, text string) string {
	if !color || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// Below returns the path from a folder to a file, with slashes, and whether it stays within the folder.
func Below(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Shortened returns a path from the working directory if it lies there, and else as it is.
func Shortened(path string) string {
	cwd, _ := os.Getwd()
	if relative, inside := Below(cwd, path); inside {
		return relative
	}
	return path
}
