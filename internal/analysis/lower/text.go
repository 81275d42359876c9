package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// replacer gives the text that stands for a node, if it is not the node's own.
type replacer func(ast.Node) (string, bool)

// text returns a node as plain Bicep.
func (l *lowerer) text(n ast.Node) string {
	if text, replaced := l.rewrite(n); replaced {
		return text
	}
	return l.splice(n, n.Span().Start, l.rewrite)
}

// splice returns the source of a node from an offset on, with replacements for what lies below the node.
func (l *lowerer) splice(root ast.Node, from int32, replace replacer) string {
	var out strings.Builder
	ast.Inspect(root, func(n ast.Node) bool {
		span := n.Span()
		if n == root || span.Start < from {
			return span.End > from
		}
		text, replaced := replace(n)
		if replaced {
			out.WriteString(l.source(from, span.Start))
			out.WriteString(text)
			from = span.End
		}
		return !replaced
	})
	out.WriteString(l.source(from, root.Span().End))
	return out.String()
}

// source returns a range of the file, and notes that its comments are kept.
func (l *lowerer) source(from, to int32) string {
	first, last := l.commentsIn(from, to)
	for i := first; i < last; i++ {
		l.copied[i] = true
	}
	return l.tree.Source[from:to]
}

func (l *lowerer) commentsIn(from, to int32) (first, last int) {
	byStart := func(c ast.Comment, offset int32) int { return cmp.Compare(c.Range.Start, offset) }
	first, _ = slices.BinarySearchFunc(l.tree.Comments, from, byStart)
	last, _ = slices.BinarySearchFunc(l.tree.Comments, to, byStart)
	return first, last
}

// strayComments returns, each on a line, the comments in a span that have not been written.
func (l *lowerer) strayComments(span ast.Span) string {
	var out strings.Builder
	first, last := l.commentsIn(span.Start, span.End)
	for i := first; i < last; i++ {
		if comment := l.tree.Comments[i].Range; !l.copied[i] {
			out.WriteString(l.source(comment.Start, comment.End) + "\n")
		}
	}
	return out.String()
}

// members returns the lines of an object, with its comments and blank lines. member gives the text for each member, or
// "" to leave it out. It is told where the comments before the member begin.
func (l *lowerer) members(object *ast.Object, member func(m ast.Member, from int32) string) string {
	var out strings.Builder
	from := object.Span().Start
	for _, m := range object.Members {
		text := member(m, from)
		// A nested resource that leaves takes the comments above it along.
		if _, nested := m.(*ast.Resource); text != "" || !nested {
			l.writeGap(&out, from, m.Span().Start, text != "")
		}
		if text != "" {
			out.WriteString("\n" + text)
		}
		from = m.Span().End
	}
	l.writeGap(&out, from, object.Span().End, false)
	return out.String()
}

func (l *lowerer) writeGap(out *strings.Builder, from, to int32, keepBlankLine bool) {
	first, last := l.commentsIn(from, to)
	for _, comment := range l.tree.Comments[first:last] {
		breaks := min(2, l.tree.Line(comment.Range.Start)-l.tree.Line(from))
		if breaks == 0 && out.Len() > 0 && from > 0 && comment.Kind <= ast.BlockComment {
			out.WriteByte(' ')
		} else {
			out.WriteString("\n\n"[:max(1, breaks)])
		}
		out.WriteString(l.source(comment.Range.Start, comment.Range.End))
		from = comment.Range.End
	}
	if keepBlankLine && l.tree.Line(to)-l.tree.Line(from) > 1 {
		out.WriteByte('\n')
	}
}

// choice is one branch of a chain of ternaries. An empty test always holds.
type choice struct{ test, value string }

// choose returns the value of the first choice that holds. Without a fallback, the last is taken untested.
func choose(choices []choice, fallback string) string {
	if fallback != "" {
		choices = append(slices.Clip(choices), choice{value: fallback})
	}
	if always := slices.IndexFunc(choices, func(c choice) bool { return c.test == "" }); always >= 0 {
		choices = choices[:always+1]
	}
	last := choices[len(choices)-1].value
	for len(choices) > 0 && choices[len(choices)-1].value == last {
		choices = choices[:len(choices)-1]
	}
	var out strings.Builder
	for _, c := range choices {
		out.WriteString(c.test + " ? " + c.value + " : ")
	}
	return out.String() + last
}

// guard returns value if test holds, and otherwise fallback.
func guard(test, value, fallback string) string { return choose([]choice{{test, value}}, fallback) }

// both joins two tests, neither of which can fail. An empty test always holds.
func both(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + " && " + b
}

func either(tests []string) string {
	if slices.Contains(tests, "") {
		return ""
	}
	if len(tests) == 1 {
		return tests[0]
	}
	return "(" + strings.Join(tests, " || ") + ")"
}

// operand returns an expression in a form that can be indexed or tested.
func operand(x string) string {
	if strings.Contains(x, " ? ") {
		return "(" + x + ")"
	}
	return x
}

func subscript(index string) string {
	if index == "" {
		return ""
	}
	return "[" + index + "]"
}

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func numbers(values []int) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = strconv.Itoa(value)
	}
	return list(items)
}

// interpolate returns a string made of literal text and expressions, by turns. The text has no braces.
func (l *lowerer) interpolate(parts ...string) string {
	var joined, pattern strings.Builder
	var args []string
	fitsHoles := true
	for i, part := range parts {
		if i%2 == 0 {
			quoted := types.Quote(part)
			joined.WriteString(quoted[1 : len(quoted)-1])
			pattern.WriteString(part)
			continue
		}
		if inner := part[1:max(1, len(part)-1)]; part[0] == '\'' && part[len(part)-1] == '\'' && !strings.ContainsAny(inner, "'$") {
			joined.WriteString(inner)
		} else {
			joined.WriteString("${" + part + "}")
		}
		pattern.WriteString("{" + strconv.Itoa(len(args)) + "}")
		args = append(args, part)
		// A hole takes no line end, and no object or array.
		plain := " " + strings.ReplaceAll(part, "${", "")
		fitsHoles = fitsHoles && !strings.ContainsAny(plain, "\r\n{") && !strings.Contains(plain, " [") && !strings.Contains(plain, "([") && !strings.Contains(plain, ",[")
	}
	if fitsHoles {
		return "'" + joined.String() + "'"
	}
	return l.sys("format", append([]string{types.Quote(pattern.String())}, args...)...)
}

// failure returns an expression that fails the deployment with a message. Older compilers have no fail().
func (n *names) failure(message string) string {
	return n.sys("any", n.sys("json", "'{}'")) + "[" + message + "]"
}
