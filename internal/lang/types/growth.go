package types

import "slices"

// A chain of variables can make each inferred type larger than the last, at a cost that is quadratic or worse. Past
// these sizes the checker knows less about a value instead, which never causes an error.
const (
	// MostCopied is how many items or properties a type may take over from others, as by a spread or concat().
	MostCopied = 1 << 8
	// mostAlternatives is how many members or variants a choice between values may have.
	mostAlternatives = 1 << 7
	// mostMerges is how many earlier merges a merged object may rest on.
	mostMerges = 1 << 7
)

// Bounded returns an inferred type, or Any if it has too many alternatives. A choice of resources, modules or scopes
// stays as it is, since the form of a template depends on it.
func Bounded(t Type) Type {
	if tagged, ok := NonNull(t).(*Tagged); ok && len(tagged.Variants) > mostAlternatives {
		return Any
	}
	if union, ok := t.(*Union); ok && len(union.Members) > mostAlternatives {
		if union.isEnumeration() || !slices.ContainsFunc(union.Members, IsPlace) {
			return Any
		}
	}
	return t
}
