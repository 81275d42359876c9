// Package textdiff shows how a file differs from what it should hold.
package textdiff

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const maxLines = 200

// Unified returns a unified diff, cut short after 200 lines, or "" if the texts are equal.
func Unified(oldLabel, newLabel, oldText, newText string) string {
	lines := strings.SplitAfter(udiff.Unified(oldLabel, newLabel, oldText, newText), "\n")
	if extra := len(lines) - 1 - maxLines; extra > 0 {
		lines = append(lines[:maxLines], fmt.Sprintf("... and %d more lines\n", extra))
	}
	return strings.Join(lines, "")
}
