package semantic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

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

func (c *checker) undefinedName(x *ast.Ident) types.Type {
	_, decorates := c.Parent(x).(*ast.Decorator)
	banned, isBanned := builtins.Banned(x.Name, x.Span())
	switch {
	case x.Name == "":
	case x.Name == "base" && c.Tree.Params:
		c.report(messages.BaseWithoutExtends, x)
	case types.Named(x.Name) != nil || c.isGeneric(x.Name):
		c.report(messages.TypeAsValue, x, x.Name)
	case isBanned:
		c.add(banned)
	case c.lookupFunction(x.Name) != nil || decorates && c.decoratorRule(x.Name) != nil:
		c.report(messages.NotAValue, x, x.Name)
	default:
		c.reportUndefined(x, messages.Closest(x.Name, slices.Values(builtinTypeNames[:])))
	}
	return types.Error
}

// reportUndefined reports an unknown name. Its code says whether a built-in name is close; its hint prefers a declared one.
func (c *checker) reportUndefined(name *ast.Ident, builtin string) {
	d := messages.UndefinedName.At(name.Span(), name.Name)
	if builtin != "" {
		d = messages.MisspelledName.At(name.Span(), name.Name, builtin)
	}
	call, _ := c.Parent(name).(*ast.Call)
	called := call != nil && call.Name == name
	declared := closest(c, name.Name, c.Symbols, func(symbol *model.Symbol) string {
		if canBeNamed(symbol) && called == (exportedKind(symbol) == model.Function) {
			return symbol.Name
		}
		return ""
	})
	if declared == "" && !called {
		c.add(d) // a type's name is no value, so it would be no fix
		return
	}
	c.add(messages.Respell(d, name, name.Name, cmp.Or(declared, builtin)))
}

func (c *checker) undefinedType(use ast.Node, name string) types.Type {
	known := slices.Clone(builtinTypeNames[:])
	for _, symbol := range browse(c, c.Symbols) {
		if exportedKind(symbol) == model.TypeAlias {
			known = append(known, symbol.Name)
		}
	}
	c.add(messages.Respell(messages.UndefinedType.At(use.Span(), name), use, name, messages.Closest(name, slices.Values(known))))
	return types.Error
}

func (c *checker) closestFunction(x *ast.Call, namespaces ...string) string {
	var names []string
	for _, namespace := range namespaces {
		names = slices.AppendSeq(names, builtins.Names(namespace, c.functions))
	}
	if _, decorates := c.Parent(x).(*ast.Decorator); decorates && slices.Contains(namespaces, "sys") {
		for _, rule := range decoratorRules() {
			names = append(names, rule.name)
		}
	}
	return messages.Closest(x.Name.Name, slices.Values(names))
}

// closestLiteral returns the string of want that got is likely a misspelling of, in quotes, or "".
func (c *checker) closestLiteral(got, want types.Type) string {
	if _, ok := got.(*types.StringLiteral); !ok {
		return ""
	}
	return closest(c, types.Name(got), types.Members(want), func(member types.Type) string {
		if literal, ok := member.(*types.StringLiteral); ok {
			return spelling.Quote(literal.Value)
		}
		return ""
	})
}

// offerProperties offers to add properties at the end of an object, each on a line, with their values left to fill in.
func (c *checker) offerProperties(d diag.Diagnostic, object *ast.Object, names []string) diag.Diagnostic {
	if c.Origin != nil {
		return d // a generated file has no text to mend
	}
	source, closer := c.Tree.Source, object.Range.End-1
	line := source[c.Tree.Lines[c.Tree.Line(object.Range.Start)-1]:]
	margin := messages.LineEnd(c.Tree) + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	var text strings.Builder
	for _, name := range names {
		text.WriteString(margin + "  " + types.QuoteKey(name) + ": ")
	}
	end := int32(len(strings.TrimRight(source[:closer], " \t\r\n")))
	return messages.Offer(d, "Add the required properties", ast.Span{Start: end, End: closer}, text.String()+margin)
}

// assertNonNull offers a ! after a value that may be null, where it needs no parentheses.
func assertNonNull(d diag.Diagnostic, x ast.Node) diag.Diagnostic {
	switch x.(type) {
	case *ast.Ident, *ast.Select, *ast.Index, *ast.Nested, *ast.Call, *ast.Paren:
		return messages.Offer(d, "Assert that it is not null", ast.Span{Start: x.Span().End, End: x.Span().End}, "!")
	}
	return d
}

func symbolNames(symbols []*model.Symbol) string {
	return messages.ListOf(len(symbols), func(i int) string { return symbols[i].Name })
}
