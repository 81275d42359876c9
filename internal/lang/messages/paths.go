package messages

import (
	"errors"
	"strings"
	"syscall"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/host/source"
)

var (
	pathEmpty     = newError("BCP050", "An empty string names no file.", "Name a file, relative to this one.")
	pathAbsolute  = newError("BCP051", "The path is absolute.", "Write it relative to this file.")
	pathForbidden = newError("BCP085", `The path holds the character {character}, which not every system allows.`, `Leave out " * : < > ? and |.`)
	pathEnding    = newError("BCP086", "The path ends with a space or a dot.", "Remove it: not every system allows that.")
	pathBackslash = newError("BCP098", "The path holds a backslash.", `Separate folders with "/" on every system.`)
	pathControl   = newError("BCP111", "The path holds a control character.", "Remove it.")

	pathUnreadable = newError("BCP091", `Cannot read "{path}": {reason}.`, "Check the path; one in a source file starts at that file's folder.")
	pathIsFolder   = newError("BCP275", `"{path}" is a folder.`, "Name a file in it.")
)

// CheckPath returns what is wrong with the spelling of a relative path in a source file, if anything is.
func CheckPath(path string, span ast.Span) (diag.Diagnostic, bool) {
	if path == "" {
		return pathEmpty.At(span), true
	}
	letter := path[0] | ' '
	if path[0] == '/' || len(path) > 1 && path[1] == ':' && 'a' <= letter && letter <= 'z' {
		return pathAbsolute.At(span), true
	}
	for _, r := range path {
		switch {
		case r == '\\':
			return pathBackslash.At(span), true
		case strings.ContainsRune(`"*:<>?|`, r):
			return pathForbidden.At(span, string(r)), true
		case r < ' ':
			return pathControl.At(span), true
		}
	}
	if last := path[len(path)-1]; last == ' ' || last == '.' {
		return pathEnding.At(span), true
	}
	return diag.Diagnostic{}, false
}

// Unreadable says why the file that a source names could not be read.
func Unreadable(path string, err error, span ast.Span) diag.Diagnostic {
	if errors.Is(err, source.ErrFolder) || errors.Is(err, syscall.EISDIR) {
		return pathIsFolder.At(span, path)
	}
	return pathUnreadable.At(span, path, source.Reason(err))
}
