package semantic

import "github.com/bicepx/bicepx/internal/messages"

const (
	// mostBrowsed is how many names the hints of one file may look through in all.
	mostBrowsed = 1 << 18
	// fewBrowsed is how many each hint still looks at after that.
	fewBrowsed = 16
)

// browse returns the candidates that a hint may look through. Many mistakes among many names would be quadratic.
func browse[T any](c *checker, candidates []T) []T {
	if c.browsed += len(candidates); c.browsed > mostBrowsed {
		return candidates[:min(len(candidates), fewBrowsed)]
	}
	return candidates
}

// closest returns the name of the candidate that a word is likely a misspelling of, or "".
func closest[T any](c *checker, word string, candidates []T, name func(T) string) string {
	return messages.Closest(word, func(yield func(string) bool) {
		for _, candidate := range browse(c, candidates) {
			if !yield(name(candidate)) {
				return
			}
		}
	})
}
