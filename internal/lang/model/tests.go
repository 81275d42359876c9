package model

import "strings"

// IsNamedAsTests reports whether the file is a *.test.bicep, in which test and assert need no setting.
func (f *File) IsNamedAsTests() bool {
	return strings.HasSuffix(strings.ToLower(f.Path), ".test.bicep")
}

// OnlyForTests reports whether a variable or an assertion is left out of the file's template.
func (f *File) OnlyForTests(symbol *Symbol) bool {
	return symbol.ReadsTest || symbol.Kind == Assertion && !f.Config.Features.Assertions && f.IsNamedAsTests()
}
