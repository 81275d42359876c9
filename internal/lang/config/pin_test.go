package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pin(t *testing.T, text string) (p Pin) {
	if text != "" {
		require.NoError(t, p.UnmarshalText([]byte(text)), text)
	}
	return p
}

func TestWhatAPinAllows(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "0.49.2": true, "=0.49.2": true, ">0.49": true, " < 1 , >= 0.49.2 ": true, ">=0.49.2,<=0.49.2": true, ">=0.5": true,
		"0.49": false, "<=0.49": false, ">0.49.2": false, "<0.49.2": false, ">=1, <0.5": false, ">=0.100": false,
	} {
		assert.Equal(t, want, pin(t, text).Allows("0.49.2"), text)
	}
}

func TestWrongPins(t *testing.T) {
	for _, text := range []string{
		"", "==1", "=>1", "v1", "^1", "1.*", "01", "+1", "1.2.3.4", "1.2.3-beta", ">=1 <2", ">=1,", ">1,>2", "1,<2", "<2,1", "99999999999",
	} {
		problem := find(t.TempDir(), `{"bicep": {"version": "`+text+`"}}`).Problem
		require.NotNil(t, problem, text)
		assert.Contains(t, problem.Message, "bicep.version")
	}
}

func TestPinsAgainstEachOther(t *testing.T) {
	for _, c := range []struct {
		a, b             string
		covers, excludes bool
	}{
		{"", "1", true, false},
		{">=1", "", false, false},
		{">=1", ">1, <2", true, false},
		{">1", ">=1", false, false},
		{"<2", "<=2", false, false},
		{"<=2", "2", true, false},
		{"<2", ">=2", false, true},
		{"<=2", ">=2", false, false},
		{">1.0.0", "<1.0.1", false, true},
		{"1", "2", false, true},
	} {
		a, b := pin(t, c.a), pin(t, c.b)
		assert.Equal(t, []bool{c.covers, c.excludes, c.excludes}, []bool{a.Covers(b), a.Excludes(b), b.Excludes(a)}, "%q and %q", c.a, c.b)
	}
}
