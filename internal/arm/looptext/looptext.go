// Package looptext keeps text in square brackets from being run in a copy loop.
//
// ARM evaluates the input of such a loop twice, so text in brackets that comes out of the first round is run in the
// second. Only an expression that reads a resource is left for the second round alone.
//
// A loop that such text may reach gets a form that is evaluated once, with one exception. Authors who know of the second
// round escape expressions for it, as in [[parameters('effect')]. Where all the text is of that kind, the loop is right
// as it is.
package looptext

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// Verdict is what the second round does to the input of a loop.
type Verdict struct {
	// Harms is set if it may run or change text that was not escaped for it.
	Harms bool
	// Doubled is then a text with an opening bracket too many, if there is one. Its author may count on losing it.
	Doubled string
}

// Judge returns the verdict on the input of a loop.
func (f *Finder) Judge(input *expr) Verdict {
	if all := f.twice(input).texts(); all.found && all.escapes == 0 {
		return Verdict{true, all.doubled}
	}
	return Verdict{}
}

// twice returns the shape of what the first round hands to the second.
func (f *Finder) twice(e *expr) *Shape {
	s := f.ShapeOf(e)
	switch {
	case s == nil:
		return nil
	case e.Kind == armexpr.Object:
		return f.object(e, f.twice)
	case e.Kind == armexpr.Array:
		return listOf(f.eitherTwice(e.Items))
	case surelyReads(e):
		return nil
	case e.IsCall("if"):
		return f.eitherTwice(e.Items[1:])
	}
	return s
}

func (f *Finder) eitherTwice(values []*expr) (s *Shape) {
	for _, v := range values {
		s = Join(s, f.twice(v))
	}
	return s
}

// afterLoop returns the shape of an item of a loop, once that is mended.
func (f *Finder) afterLoop(input *expr) *Shape {
	s := f.ShapeOf(input)
	if s != nil && f.twice(input).texts().escapes > 0 {
		return s.unescaped()
	}
	return s
}

// surelyReads reports whether an expression reads a resource, whatever its conditions.
func surelyReads(e *expr) bool {
	switch {
	case e.IsCall("if") && len(e.Items) == 3:
		return surelyReads(e.Items[0]) || surelyReads(e.Items[1]) && surelyReads(e.Items[2])
	case (e.IsCall("and") || e.IsCall("or") || e.IsCall("coalesce")) && len(e.Items) > 0:
		return surelyReads(e.Items[0])
	}
	return e.IsRead() || !e.IsCall("lambda") && slices.ContainsFunc(e.Items, surelyReads)
}

// Mend returns an input in which each expression that ARM would get wrong is evaluated once. It is nil if there is none.
func (f *Finder) Mend(b *armexpr.Builder, input *expr, verdict Verdict) *expr {
	if !verdict.Harms && !input.Contains(isFragile) {
		return nil
	}
	var mend func(*expr) *expr
	changed := false
	mend = func(e *expr) *expr {
		switch {
		case e.Kind == armexpr.Object || e.Kind == armexpr.Array:
			return b.Map(e, mend)
		case verdict.Harms && f.twice(e) != nil || isMisprinted(e):
			changed = true
			return quoted(b, e)
		}
		return e
	}
	if input = mend(input); !changed {
		return nil
	}
	return input
}

// isMisprinted reports whether ARM breaks an expression that waits for the second round. It writes the index into its
// text, and on that occasion takes each string in brackets for code, and forgets to double quotes.
func isMisprinted(e *expr) bool {
	return e.Contains((*expr).IsRead) && e.Contains(isIndex) && e.Contains(isFragile)
}

func isFragile(e *expr) bool {
	return e.Kind == armexpr.String && (armexpr.IsBracketed(e.Text) || strings.Contains(e.Text, "'"))
}

func isIndex(e *expr) bool { return e.IsCall("copyIndex") }
