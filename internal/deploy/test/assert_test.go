package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestNoSpellingOfASecretIsShown(t *testing.T) {
	for _, secret := range []string{"hunter", "hunter's", `hun"ter\`, "hunter\n${x}", "[hunter]"} {
		clean := cleaner([]string{"hunt", secret})
		assert.Equal(t, "{ a: (secure), b: 'is (secure)!' }", clean(show(ojson.Object{ojson.Text("a", secret), ojson.Text("b", "is "+secret+"!")})))
	}
}

func TestAShortSecretHidesOnlyWholeStrings(t *testing.T) {
	assert.Equal(t, "value: (secure)", cleaner([]string{"a"})("value: 'a'"))
}

func TestASecretIsTakenOutBeforeALineIsCut(t *testing.T) {
	line := cleaner([]string{"hunter2"})(strings.Repeat("é", longestLine-4) + "hunter2")
	assert.True(t, strings.HasSuffix(line, "é(sec... (4 more characters)"), line)
}
