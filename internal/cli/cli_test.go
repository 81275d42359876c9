package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"Grüße\tand ## more":       "Grüße\tand ## more",
		"a\r\nb":                   `a\r\nb`,
		"\x1b[2J\u009b\x7f":        `\u{1B}[2J\u{9B}\u{7F}`,
		"a\u202eb\u2028":           `a\u{202E}b\u{2028}`,
		"##vso[task.x]y ##[error]": `##vso\u{5B}task.x]y ##\u{5B}error]`,
	} {
		assert.Equal(t, want, Line(text))
	}
}
