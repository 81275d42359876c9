package check

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/explore"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// sources leads from the places of a template to the files that it is built from.
type sources struct {
	entry  *model.File
	traces map[*model.File]*model.Trace
}

func plain(file *model.File) *model.File { return cmp.Or(file.Lowered, file) }

// trace returns nil unless a module is built from Bicep.
func (s *sources) trace(m *explore.Module) *model.Trace {
	file := s.fileOf(m)
	if file == nil || file.Kind != model.BicepFile {
		return nil
	}
	if s.traces[file] == nil {
		s.traces[file] = file.Template.JSON.(model.Tracer).Trace(file)
	}
	return s.traces[file]
}

// fileOf returns nil for a template that is written out within another.
func (s *sources) fileOf(m *explore.Module) *model.File {
	caller := m.Caller.Module
	if caller == nil {
		return s.entry
	}
	if trace := s.trace(caller); trace != nil && trace.Entries[m.Caller.Index].Kind == model.Module {
		return plain(s.fileOf(caller)).ModuleBody(trace.Entries[m.Caller.Index])
	}
	return nil
}

// holder returns the file that has the text of a module.
func (s *sources) holder(m *explore.Module) *model.File {
	if file := s.fileOf(m); file != nil {
		return file
	}
	return s.holder(m.Caller.Module)
}

func place(file *model.File, n ast.Node) Location {
	file, span := file.Place(n.Span())
	return Location{File: file, Span: span}
}

// entryOf returns where a resource of a template is declared, and its name there.
func (s *sources) entryOf(m *explore.Module, index int) Call {
	if trace := s.trace(m); trace != nil {
		symbol := trace.Entries[index]
		at := place(plain(s.fileOf(m)), symbol.Decl)
		if written := at.File.DeclaredAround(at.Span); written != nil {
			return Call{Location{File: at.File, Span: written.At}, written.QualifiedName()}
		}
		return Call{at, symbol.Name}
	}
	var name string
	var source ojson.Value
	switch all := m.Template.GetFold("resources").(type) {
	case ojson.Array:
		source, name = all[index], ojson.StringAt(all[index], "name")
	case ojson.Object:
		source, name = all[index].Value, all[index].Key
	}
	return Call{s.inJSON(m, ojson.StringAt(source, "name")), name}
}

// inJSON returns the location of a string in a template that is not built from Bicep. What the user cannot edit is
// shown where it is called.
func (s *sources) inJSON(m *explore.Module, text string) Location {
	if file := s.holder(m); file.Kind == model.TemplateFile && file.Reference == "" {
		return Location{File: file, Text: text}
	}
	return s.entryOf(m.Caller.Module, m.Caller.Index).Location
}

func (s *sources) nameOf(m *explore.Module, d explore.Declaration) string {
	if d.Section == explore.Resources {
		return s.entryOf(m, d.Index).Name
	}
	return d.Name
}

func (s *sources) locate(p *explore.Place) (at Location, calls []Call) {
	for m := p.Module; m.Caller.Module != nil; m = m.Caller.Module {
		if file := s.fileOf(m); file == nil || file.Origin == nil {
			calls = append(calls, s.entryOf(m.Caller.Module, m.Caller.Index))
		}
	}
	slices.Reverse(calls)
	trace := s.trace(p.Module)
	if trace == nil {
		return s.inJSON(p.Module, p.Text()), calls
	}
	file := plain(s.fileOf(p.Module))
	if _, source := expressionOf(trace, p); source.Node != nil {
		return place(source.File, source.Node), calls
	}
	if p.Section != explore.Resources {
		named := func(symbol *model.Symbol) bool {
			return symbol.Name == p.Name && (symbol.Kind == model.OutputValue) == (p.Section == explore.Outputs)
		}
		if i := slices.IndexFunc(file.Symbols, named); i >= 0 {
			return place(file, cmp.Or(ast.Node(outputValue(file.Symbols[i])), file.Symbols[i].Decl)), calls
		}
		return place(file, &ast.Null{}), calls
	}
	if part := partOf(trace.Entries[p.Index], p); part != nil {
		return place(file, part), calls
	}
	return s.entryOf(p.Module, p.Index).Location, calls
}

func outputValue(symbol *model.Symbol) ast.Expr {
	if output, is := symbol.Decl.(*ast.Output); is {
		return output.Value
	}
	return nil
}

// partOf returns the property of a declaration that is at fault, or nil.
func partOf(symbol *model.Symbol, p *explore.Place) *ast.Property {
	body := symbol.Block.Arms[0].Body
	switch arguments, written := ast.Unwrap(body.Value("params")).(*ast.Object); {
	case p.Fault == explore.BadArgument && written:
		return arguments.Property(p.Argument)
	case p.Fault == explore.NoAnchor:
		return cmp.Or(body.Property("parent"), body.Property("scope"))
	}
	return nil
}

// meaning tells a read of a declaration from one of an existing resource with the same id, and a parent or scope from
// any other dependency.
func (s *sources) meaning(p *explore.Place) explore.Meaning {
	trace := s.trace(p.Module)
	if trace == nil {
		return explore.Unsure
	}
	file, other, meant := plain(s.fileOf(p.Module)), trace.Entries[p.Other], false
	if p.Fault == explore.NoAnchor {
		arm := trace.Entries[p.Index].Block.Arms[0]
		if scope := arm.Body.Value("scope"); scope != nil {
			named, _ := file.Instance(file.Resolve(scope))
			meant = named == other
		}
		meant = meant || arm.Parent == other
	} else if read, _ := expressionOf(trace, p); read != nil {
		owner := trace.IDs[read.Items[0]]
		meant = owner != nil && owner.Block.Arms[0].Mode != ast.Existing
	}
	if meant {
		return explore.Meant
	}
	return explore.NotMeant
}

// expressionOf returns the value that the emitter had for the expression of a place, and the nearest source around it.
func expressionOf(trace *model.Trace, p *explore.Place) (found *armexpr.Expr, source model.Source) {
	if p.Expr == nil {
		return nil, source
	}
	within := trace.Template.Items[trace.Template.Find(string(p.Section))]
	if at := within.Find(p.Name); within.Kind == armexpr.Object && at >= 0 {
		within = within.Items[at]
	} else if p.Section == explore.Resources {
		within = within.Items[p.Index]
	}
	// The JSON may have calls around it that the emitter adds in writing, such as length() around a loop's source.
	for path := pathTo(p.Root, p.Expr); len(path) > 0 && found == nil; path = path[1:] {
		if found = findLike(within, path[0], map[*armexpr.Expr]bool{}); found == nil {
			continue
		}
		for i, node := range path {
			if i > 0 {
				found = bare(found.Items[slices.Index(path[i-1].Items, node)])
			}
			source = cmp.Or(trace.Sources[found], source)
		}
	}
	return found, source
}

// pathTo returns the nodes from a root down to one within it.
func pathTo(root, x *armexpr.Expr) []*armexpr.Expr {
	if root == x {
		return []*armexpr.Expr{x}
	}
	for _, item := range root.Items {
		if path := pathTo(item, x); path != nil {
			return append([]*armexpr.Expr{root}, path...)
		}
	}
	return nil
}

func bare(x *armexpr.Expr) *armexpr.Expr {
	for x.Kind == armexpr.Bracketed {
		x = x.Items[0]
	}
	return x
}

// findLike prefers a value that is a whole string of the JSON to the same text within a longer one, which may be guarded.
func findLike(within, parsed *armexpr.Expr, seen map[*armexpr.Expr]bool) *armexpr.Expr {
	for queue := []*armexpr.Expr{within}; len(queue) > 0; {
		var deeper []*armexpr.Expr
		for i := 0; i < len(queue); i++ {
			x := bare(queue[i])
			switch {
			case seen[x]:
			case isLike(x, parsed):
				return x
			case x.Kind == armexpr.Call || x.Kind == armexpr.Access:
				deeper = append(deeper, x.Items...)
			default:
				queue = append(queue, x.Items...)
			}
			seen[x] = true
		}
		queue = deeper
	}
	return nil
}

// isLike reports whether a value of the emitter is written as the text that another was parsed from.
func isLike(emitted, parsed *armexpr.Expr) bool {
	if emitted = bare(emitted); emitted.Kind == armexpr.Int && parsed.IsCall("json") {
		return true
	}
	return emitted.Text == parsed.Text && emitted.Kind != armexpr.Loop && slices.EqualFunc(emitted.Items, parsed.Items, isLike)
}

// firstText returns the first string in an expression.
func firstText(x *armexpr.Expr) string {
	if x.Kind == armexpr.String {
		return x.Text
	}
	for _, item := range x.Items {
		if text := firstText(item); text != "" {
			return text
		}
	}
	return ""
}
