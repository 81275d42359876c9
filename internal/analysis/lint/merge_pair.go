package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/analysis/made"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// merger writes the fix of prefer-arms: one declaration with arms, in the place of the side that deploys.
type merger struct {
	*linter
	meaning     *condition.Table
	made, found *model.Arm
	isNew       condition.Formula
	name        string        // of the one declaration
	inModule    made.Resource // where a module makes the resource
	id          ast.Expr      // that the existing side is cut out of, or nil
	edits       []diag.Edit
}

// mergePair returns the edits, or nil if some use would come to mean something else.
func (l *linter) mergePair(maker, found *model.Arm) []diag.Edit {
	m := &merger{linter: l, meaning: condition.NewTable(l.File), made: maker, found: found}
	if m.isNew = m.meaning.Of(maker.Cond); !m.canMerge() {
		return nil
	}
	if maker.CallsModule() {
		var problem *diag.Diagnostic
		if m.inModule, problem = made.Find(facts.Of(l.File), maker, found.Owner.Block.Type.Name, builder.Names{}.Fresh); problem != nil {
			return nil
		}
	}
	if m.name = m.commonName(); m.name == "" {
		return nil
	}
	m.nameByID()
	for _, decl := range l.Tree.Decls {
		if !m.rewriteUses(decl) {
			return nil
		}
	}
	m.rewriteDeclarations()
	slices.SortStableFunc(m.edits, byStart)
	return m.edits
}

func byStart(a, b diag.Edit) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

func (m *merger) canMerge() bool {
	maker, found := m.made.Owner, m.found.Owner
	switch {
	case messages.HasError(m.Diagnostics) || maker.HasAdditions() || maker.Decorator("nullIfNotFound") != nil || found.Decorator("nullIfNotFound") != nil:
	case m.found.Cond != nil && m.meaning.Of(m.found.Cond) != m.isNew.Not(), m.found.Cond == nil && len(m.found.Children) > 0:
	case !m.made.CallsModule() && !strings.EqualFold(maker.Block.Type.Name.Version, found.Block.Type.Name.Version):
	case needs(maker, found, map[*model.Symbol]bool{}) || needs(found, maker, map[*model.Symbol]bool{}):
	case slices.ContainsFunc(identityOf(m.found), func(x ast.Expr) bool { return !m.knownAtStart(x) }):
	default:
		return !slices.ContainsFunc(m.made.Children, func(child *model.Symbol) bool {
			return slices.ContainsFunc(m.found.Children, func(twin *model.Symbol) bool {
				return twin.Name == child.Name && (!strings.EqualFold(azureType(twin), azureType(child)) || twin.Block.Depth() != child.Block.Depth())
			})
		})
	}
	return false
}

func needs(reader, other *model.Symbol, seen map[*model.Symbol]bool) bool {
	if seen[reader] {
		return false
	}
	seen[reader] = true
	return slices.ContainsFunc(reader.Reads, func(read *model.Symbol) bool { return read == other || needs(read, other, seen) })
}

func identityOf(arm *model.Arm) []ast.Expr {
	return slices.DeleteFunc([]ast.Expr{arm.Body.Value("name"), arm.Body.Value("scope"), arm.Body.Value("parent")}, func(x ast.Expr) bool { return x == nil })
}

// commonName returns the name of the new side, without a word that says so, unless something else has it. It may be "".
func (m *merger) commonName() string {
	taken := map[string]int{}
	for _, decl := range m.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			for _, name := range builder.Declared(n) {
				if symbol := m.SymbolOf(n); symbol != m.made.Owner && symbol != m.found.Owner {
					taken[strings.ToLower(name.Name)]++
				}
			}
			return true
		})
	}
	own := m.made.Owner.Name
	short := strings.TrimSuffix(strings.TrimSuffix(own, "_new"), "New")
	if rest, cut := strings.CutPrefix(own, "new"); cut && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' {
		short = strings.ToLower(rest[:1]) + rest[1:]
	}
	for _, name := range [...]string{short, own, m.found.Owner.Name} {
		if taken[strings.ToLower(name)] == 0 && (name != short || name == own || m.isFreeWord(name)) {
			return name
		}
	}
	return ""
}

// isFreeWord reports whether a new symbol of this name would hide no function or namespace that the file uses.
func (m *merger) isFreeWord(name string) bool {
	return spelling.IsBareKey(name) && !slices.Contains([]string{"sys", "az", "this", "true", "false", "null"}, name) &&
		!slices.ContainsFunc(m.Tree.Decls, func(decl ast.Decl) bool {
			return model.Contains(decl, func(n ast.Node) bool {
				call, isCall := n.(*ast.Call)
				kind, isType := n.(*ast.TypeName)
				return isCall && call.Receiver == nil && call.Name.Name == name || isType && kind.Name == name
			})
		})
}

func (m *merger) edit(span ast.Span, text string) {
	m.edits = append(m.edits, messages.Replacing(span, text)...)
}

func (m *merger) insert(at int32, text string) { m.edit(ast.Span{Start: at, End: at}, text) }

// take returns a part of the source with the edits in it, and withdraws those.
func (m *merger) take(span ast.Span) string {
	var inner []diag.Edit
	m.edits = slices.DeleteFunc(m.edits, func(e diag.Edit) bool {
		within := int(span.Start) <= e.Start && e.End <= int(span.End)
		if within {
			inner = append(inner, diag.Edit{Start: e.Start - int(span.Start), End: e.End - int(span.Start), Text: e.Text})
		}
		return within
	})
	if inner == nil {
		return m.Tree.Text(span)
	}
	slices.SortStableFunc(inner, byStart)
	return messages.Apply(m.Tree.Text(span), []diag.Fix{{Edits: inner}})
}

// rewriteDeclarations makes the existing side the else of the other. Its comments go to the top of that arm.
func (m *merger) rewriteDeclarations() {
	decl, newline := m.found.Owner.Decl.(*ast.Resource), messages.LineEnd(m.Tree)
	body, whole := m.take(m.found.Body.Span()), m.linesOf(decl)
	m.take(whole)
	var notes []string
	for _, comment := range m.Tree.Comments {
		if whole.Contains(comment.Range) && !m.found.Body.Span().Contains(comment.Range) {
			notes = append(notes, m.Tree.Text(comment.Range))
		}
	}
	for _, decorator := range decl.Decorators {
		text := m.source(decorator)
		if call := m.found.Owner.Decorator("description"); call != nil && decorator.X == ast.Expr(call) {
			description, _ := m.Constant(call.Args[0])
			text = cmp.Or(description, text)
		}
		for line := range strings.Lines(text) {
			notes = append(notes, strings.TrimSpace("// "+line))
		}
	}
	if len(notes) > 0 {
		inner := strings.TrimSpace(body[1 : len(body)-1])
		indent := cmp.Or(m.indentOf(m.found.Body), "  ")
		body = "{" + newline + indent + strings.Join(append(notes, inner), newline+indent) + newline + "}"
	}
	m.edit(whole, "")
	m.edit(m.made.Owner.At, m.name)
	if module, ok := m.made.Owner.Decl.(*ast.Module); ok {
		m.edit(module.Keyword, "resource")
		m.edit(module.Path.Span(), m.source(decl.Type))
		m.insert(m.made.Body.Span().Start, "module "+m.source(module.Path)+" ")
	}
	m.insert(m.made.Body.Span().End, " else existing "+body)
}

// indentOf returns what comes before the first member of an object, if that starts a line.
func (m *merger) indentOf(object *ast.Object) string {
	start := object.Members[0].Span().Start
	if before := m.Tree.Source[m.Tree.Lines[m.Tree.Line(start)-1]:start]; strings.TrimSpace(before) == "" {
		return before
	}
	return ""
}

// linesOf returns the lines of a declaration and of the comments right above it, and a blank line that it would leave over.
func (m *merger) linesOf(decl ast.Decl) ast.Span {
	source, span := m.Tree.Source, decl.Span()
	for _, comment := range slices.Backward(m.Tree.Comments) {
		lineStart := m.Tree.Lines[m.Tree.Line(comment.Range.Start)-1]
		switch {
		case comment.Range.Start >= span.Start:
		case comment.Kind <= ast.DisableNextLine && strings.TrimSpace(source[lineStart:comment.Range.Start]+source[comment.Range.End:span.Start]) == "" &&
			m.Tree.Line(span.Start)-m.Tree.Line(comment.Range.End) <= 1:
			span.Start = comment.Range.Start
		}
	}
	for _, comment := range m.Tree.Comments {
		if comment.Range.Start >= span.End && strings.Trim(source[span.End:comment.Range.Start], " \t") == "" {
			span.End = comment.Range.End
		}
	}
	before, after := strings.TrimRight(source[:span.Start], " \t"), cutLineEnd(strings.TrimLeft(source[span.End:], " \t"))
	followsBlank := strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n")
	if after == "" && followsBlank {
		before = strings.TrimSuffix(before[:len(before)-1], "\r")
	} else if before == "" || followsBlank {
		after = cutLineEnd(after)
	}
	return ast.Span{Start: int32(len(before)), End: int32(len(source) - len(after))}
}

// nameByID has the existing side take an id whole, where its name and scope are cut out of one.
func (m *merger) nameByID() {
	name, scope := m.found.Body.Property("name"), m.found.Body.Property("scope")
	if name == nil || scope == nil || m.found.Owner.HasAdditions() || m.found.Owner.Block.Type.Name.Depth() > 1 || m.hasComment(name.Span()) || m.hasComment(scope.Span()) {
		return
	}
	group := m.callOf(m.whenExisting(scope.Value), "resourceGroup")
	if group == nil || len(group.Args) != 2 {
		return
	}
	id, position := m.segmentOf(name.Value)
	for i, arg := range group.Args {
		if other, at := m.segmentOf(arg); id == nil || other == nil || at != 2+2*i || !m.meaning.Same(other, id) {
			return
		}
	}
	if position != -1 {
		return // a name at a fixed position may be cut out of the id of a child
	}
	first, second := name, scope
	if scope.Span().Start < name.Span().Start {
		first, second = scope, name
	}
	text := m.source(id)
	if types.IsNullable(m.TypeOf(id)) {
		text = format.Line(&ast.NonNull{X: id})
	}
	m.id = id
	m.edit(first.Span(), "id: "+text)
	m.edit(m.withSeparator(second), "")
}

// withSeparator returns a member or item that is not the first, with the comma or the line end before it.
func (m *merger) withSeparator(n ast.Node) ast.Span {
	before := strings.TrimRight(m.Tree.Source[:n.Span().Start], " \t")
	if trimmed := strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r"); trimmed != before {
		if rest := strings.TrimLeft(m.Tree.Source[n.Span().End:], " \t"); cutLineEnd(rest) == rest { // more follows on its line
			return ast.Span{Start: n.Span().Start, End: int32(len(m.Tree.Source) - len(strings.TrimLeft(strings.TrimPrefix(rest, ","), " \t")))}
		}
		before = trimmed
	} else {
		before = strings.TrimSuffix(before, ",")
	}
	return ast.Span{Start: int32(len(before)), End: n.Span().End}
}

// whenExisting returns what x stands for while the existing side is live, past the guards for when it is not.
func (m *merger) whenExisting(x ast.Expr) ast.Expr {
	switch x := m.Resolve(x).(type) {
	case *ast.Ternary:
		if test := m.meaning.Of(x.Cond); m.meaning.Implies(m.isNew.Not(), test) {
			return m.whenExisting(x.Then)
		} else if m.meaning.Implies(m.isNew.Not(), test.Not()) {
			return m.whenExisting(x.Else)
		}
	case *ast.Binary:
		if _, isFiller := ast.Literal(ast.Unwrap(x.Y)); x.Op == ast.Coalesce && isFiller && (m.isSegment(x.X) || strings.Trim(m.source(x.Y), "'/") == "") {
			return m.whenExisting(x.X)
		}
	}
	return m.Resolve(x)
}

func (m *merger) isSegment(x ast.Expr) bool { id, _ := m.segmentOf(x); return id != nil }

// segmentOf returns the id and the position in split(id, '/')[position]. That of the last is -1. Anything else gives nil.
func (m *merger) segmentOf(x ast.Expr) (id ast.Expr, position int) {
	var parts ast.Expr
	switch x := m.whenExisting(x).(type) {
	case *ast.Index:
		key, literal := ast.Unwrap(x.Key).(*ast.Int)
		if !literal {
			return nil, 0
		}
		if parts, position = x.X, int(key.Value); x.FromEnd {
			position = -position
		}
	case *ast.Call:
		if m.callOf(x, "last") == nil {
			return nil, 0
		}
		parts, position = x.Args[0], -1
	default:
		return nil, 0
	}
	split := m.callOf(m.whenExisting(parts), "split")
	if split == nil {
		return nil, 0
	}
	if separator, _ := m.Constant(split.Args[1]); separator != "/" {
		return nil, 0
	}
	if id = m.whenExisting(split.Args[0]); id == m.Resolve(split.Args[0]) {
		id = ast.Unwrap(split.Args[0]) // a variable keeps its name
	}
	return id, position
}
