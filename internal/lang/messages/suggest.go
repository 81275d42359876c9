package messages

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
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

// Respell is Suggest with a fix, if the node is the misspelled name or string itself.
func Respell(d diag.Diagnostic, at ast.Node, word, suggestion string) diag.Diagnostic {
	x, _ := at.(ast.Expr)
	written, _ := ast.KeyName(x)
	text, fits := suggestion, spelling.IsIdentifier(suggestion)
	switch n := at.(type) {
	case *ast.TypeName:
		written = n.Name
	case *ast.String:
		text, fits = spelling.Quote(suggestion), suggestion != ""
	}
	if fits && written == word {
		d = Offer(d, "Change to "+text, at.Span(), text)
	}
	return Suggest(d, suggestion)
}
