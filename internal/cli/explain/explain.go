// Package explain presents the catalogue of diagnostics: one code for bicepx explain, and all of them for the docs.
package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/diag"
	_ "github.com/bicepx/bicepx/internal/analysis/lint" // each rule adds its own messages to the catalogue
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// Codes returns every code and rule name, in order.
func Codes() []string {
	var codes []string
	for _, message := range messages.All() {
		codes = append(codes, message.Code)
	}
	return slices.Compact(codes)
}

// Code writes what a code means, how to mend it, and how to switch it off if that can be done.
func Code(out io.Writer, code string) error {
	var text strings.Builder
	silenceable := ""
	for _, message := range messages.All() {
		if !strings.EqualFold(message.Code, code) {
			continue
		}
		fmt.Fprintf(&text, "%s (%s): %s\n", message.Code, level(message), message.Text)
		if message.Hint != "" {
			fmt.Fprintf(&text, "  %s\n", message.Hint)
		}
		if message.Severity != diag.Error || !messages.IsCompilerCode(message.Code) {
			silenceable = message.Code
		}
	}
	if text.Len() == 0 {
		if closest := messages.Closest(code, slices.Values(Codes())); closest != "" && !messages.IsCompilerCode(closest) {
			return fmt.Errorf("there is no rule named %s; did you mean %s?", code, closest)
		}
		return fmt.Errorf("no diagnostic has the code %s; a code looks like BCP318 or no-unused-params", code)
	}
	if silenceable != "" {
		fmt.Fprintf(&text, "\nTo silence it once:   #disable-next-line %s\n", silenceable)
		fmt.Fprintf(&text, "In bicepconfig.json:  analyzers.core.rules.%s.level (off, info, warning or error)\n", silenceable)
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func level(message *messages.Message) string {
	if message.Severity == config.Off {
		return "off by default"
	}
	return strings.ToLower(message.Severity.String())
}
