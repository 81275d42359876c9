package messages

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/bicepx/bicepx/diag"
)

// Closest returns the candidate that name is most likely a misspelling of, or "".
func Closest(name string, candidates iter.Seq[string]) string {
	folded := strings.ToLower(name)
	best, limit := "", len(name)*34/100+1
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > min(2, len(name)/3) {
			continue
		}
		if strings.EqualFold(candidate, name) {
			return candidate
		}
		if len(candidate) < 3 {
			continue
		}
		if distance := levenshtein.ComputeDistance(folded, strings.ToLower(candidate)); distance < limit {
			best, limit = candidate, distance
		}
	}
	return best
}

// Suggest replaces a diagnostic's hint with a "did you mean", if there is a suggestion.
func Suggest(d diag.Diagnostic, suggestion string) diag.Diagnostic {
	if suggestion != "" {
		d.Hint = `Did you mean "` + suggestion + `"?`
	}
	return d
}
