package complete

import (
	"maps"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/describe"
	"github.com/bicepx/bicepx/internal/editor/navigate"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// template adds an item of several words, in which _ stands for a Stop.
func (c *completer) template(label, text string) {
	c.add(Item{Label: label, Kind: Template, Text: strings.ReplaceAll(text, "_", Stop)})
}

func (c *completer) betweenDeclarations() {
	if c.before() != "" {
		return
	}
	if c.Tree.Params {
		c.keywords("using", "extends", "param", "var", "type", "import")
		c.missingAssignments()
		return
	}
	c.keywords("param", "var", "resource", "module", "output", "type", "func", "import", "metadata", "targetScope", "extension", "assert", "test")
	c.add(Item{Label: "resource, new or existing", Kind: Template, Filter: "resource-new-or-existing",
		Text: strings.ReplaceAll("resource _ '_' = if (_) {\n\tname: _\n} else existing {\n\tid: _\n}", "_", Stop)})
}

func (c *completer) declaration(decl ast.Decl, part ast.Node) {
	keyword := cursor.Keyword(decl)
	if keyword == (ast.Span{}) || c.offset <= keyword.End {
		if decorators := decl.Decorations(); len(decorators) > 0 && c.before() == "@" {
			c.decorators(decorators[0], nil)
		} else if c.Parent(decl) == nil {
			c.betweenDeclarations()
		}
		return
	}
	assigned := strings.HasSuffix(c.before(), "=")
	if path := model.PathOf(decl); path != nil && part == path && c.offset >= path.Span().Start && c.startsPath(decl) {
		c.paths(decl, c.Tree.Text(c.span))
		return
	}
	switch d := decl.(type) {
	case *ast.TargetScope:
		if assigned {
			c.literals(cursor.Expected(c.File, d.Value))
		}
	case *ast.Param:
		c.typedValue(d.Name, d.Default, assigned)
	case *ast.Var:
		c.typedValue(d.Name, d.Value, assigned)
	case *ast.Output:
		c.typedValue(d.Name, d.Value, assigned)
	case *ast.TypeDecl:
		if assigned {
			c.types()
		}
	case *ast.Func:
		if strings.HasSuffix(c.before(), "=>") || part == d.Body && c.passed(d.Result, "=>") {
			c.value(d.Body)
		} else if part == d.Result && c.passed(d.Name, ")") {
			c.types()
		}
	case *ast.Assignment:
		if assigned {
			c.value(d.Value)
		} else if part == d.Name {
			c.parameters(d)
		}
	case *ast.Assert:
		if assigned {
			c.values(types.AnyBool)
		}
	case *ast.Resource:
		c.resource(d, assigned)
	case *ast.Module, *ast.Test:
		if assigned {
			c.bodies(d)
		}
	case *ast.Import:
		c.inImport(d)
	case *ast.Extension:
		if part == d.Spec {
			for _, name := range slices.Sorted(maps.Keys(c.Config.Extensions)) {
				c.add(Item{Label: name, Kind: Namespace})
			}
		}
	}
}

// startsPath reports whether the word at the cursor is where a declaration's path should start.
func (c *completer) startsPath(decl ast.Decl) bool {
	if _, imports := decl.(*ast.Import); imports {
		return strings.HasSuffix(c.before(), "from")
	}
	return c.span.Start == model.PathOf(decl).Span().Start && !cursor.IsWordByte(c.Tree.Source[c.span.Start-1])
}

func (c *completer) typedValue(name *ast.Ident, value ast.Expr, assigned bool) {
	switch {
	case assigned && value != nil:
		c.value(value)
	case name.Name != "" && c.span.Start > name.Range.End && strings.Trim(c.Tree.Source[name.Range.End:c.span.Start], " \t") == "":
		c.types()
	}
}

func (c *completer) resource(decl *ast.Resource, assigned bool) {
	_, typed := decl.Type.(*ast.String)
	switch {
	case assigned:
		c.bodies(decl)
	case typed && c.span.Start > decl.Type.Span().End && strings.HasSuffix(c.before(), "'"):
		c.keywords("existing", "update")
	case !typed && decl.Name.Name != "" && c.span.Start > decl.Name.Range.End && c.span.Start <= decl.Type.Span().Start:
		c.resourceTypes(c.SymbolOf(decl), c.Tree.Text(c.span))
	}
}

func (c *completer) inImport(decl *ast.Import) {
	before, head := c.before(), c.Tree.Source[decl.Keyword.End:c.span.Start]
	switch {
	case strings.TrimSpace(head) == "":
		c.template("{ } from", "{ _ } from '_'")
		c.template("* as", "* as _ from '_'")
	case strings.Contains(head, "{") && !strings.Contains(head, "}"):
		c.exports(decl, nil)
	case strings.HasSuffix(before, "*"):
		c.keywords("as")
	case strings.HasSuffix(before, "}") || decl.Wildcard != nil && strings.HasSuffix(before, " "+decl.Wildcard.Name):
		c.keywords("from")
	}
}

// exports offers what an import does not have yet, besides the item being written.
func (c *completer) exports(decl *ast.Import, own *ast.ImportItem) {
	target := c.Targets[decl]
	for i := 0; target != nil && i < len(target.Exports); i++ {
		export := target.Exports[i]
		if slices.ContainsFunc(decl.Items, func(item *ast.ImportItem) bool { return item != own && cursor.Name(item.Name) == export.Name }) {
			continue
		}
		item := Item{Label: export.Name, Kind: kindOf(export.Kind), Doc: describe.Target(navigate.Exported(target, export))}
		if !spelling.IsBareKey(export.Name) {
			item.Text = spelling.Quote(export.Name) + " as " + Stop
		}
		c.add(item)
	}
}

// unassigned returns the template of a parameters file, and the parameters that no other assignment of the file sets.
func (c *completer) unassigned(own *ast.Assignment) (template *model.File, parameters []model.Parameter) {
	_, template = c.Using()
	assignments := navigate.Members(c.File, model.Assignment)
	for i := 0; template != nil && i < len(template.Parameters); i++ {
		if set := assignments[template.Parameters[i].Name]; set == nil || set.Symbol.Decl == ast.Node(own) {
			parameters = append(parameters, template.Parameters[i])
		}
	}
	return template, parameters
}

func (c *completer) parameters(own *ast.Assignment) {
	template, parameters := c.unassigned(own)
	declared := navigate.Members(template, model.Param)
	for _, required := range [...]bool{true, false} {
		for _, parameter := range parameters {
			if parameter.Required == required {
				item := Item{Label: parameter.Name, Kind: Parameter, Doc: describe.Target(declared[parameter.Name])}
				if c.after() == "" {
					item.Text = parameter.Name + " = "
				}
				c.add(item)
			}
		}
	}
}

func (c *completer) missingAssignments() {
	var lines []string
	_, parameters := c.unassigned(nil)
	for _, parameter := range parameters {
		if parameter.Required && !slices.ContainsFunc(c.Inherited(), func(a model.Assigned) bool { return a.Name == parameter.Name }) {
			lines = append(lines, "param "+parameter.Name+" = "+newSkeleton().value(parameter.Type, ""))
		}
	}
	if lines != nil {
		c.add(Item{Label: "required-parameters", Kind: Template, Text: strings.Join(lines, "\n")})
	}
}

// decorators offers those for what a decorator stands on, in a namespace if one is given.
func (c *completer) decorators(decorator *ast.Decorator, namespace ast.Expr) {
	if namespace != nil && cursor.Namespace(c.File, namespace) != "sys" {
		return
	}
	for _, known := range describe.Decorators {
		if known.Fits(c.File, c.Parent(decorator)) {
			signature := known.Signature()
			item := c.callItem(known.Name, []describe.Signature{signature})
			if hidden := c.global(known.Name); hidden != nil && namespace == nil {
				item.Label, item.Text, item.Filter = "sys."+item.Label, "sys."+item.Text, item.Label
			}
			c.add(item)
		}
	}
	if namespace == nil {
		c.add(Item{Label: "sys", Kind: Namespace, Doc: describe.Keyword("sys")})
	}
}

// directives completes the name of a directive, or the codes that it could switch off, and reports whether it is in one.
func (c *completer) directives() bool {
	line := strings.TrimLeft(c.Tree.Source[c.Tree.Lines[c.Tree.Line(c.offset)-1]:c.offset], " \t")
	if _, inText := cursor.Node(c.Tree, c.offset).(*ast.String); inText || !strings.HasPrefix(line, "#") || strings.Contains(line, "/") {
		return false
	}
	c.span.Start = c.offset - int32(len(line)-strings.LastIndexByte(line, ' ')-1)
	directive, _, hasName := strings.Cut(line, " ")
	if !hasName {
		c.keywords("#disable-next-line", "#disable-diagnostics", "#restore-diagnostics")
		return true
	}
	next, seen := c.Tree.Line(c.offset)+1, map[string]bool{}
	for _, d := range c.Diagnostics {
		applies := d.Start.Line == next || directive == "#disable-diagnostics" && d.Start.Line > next
		if applies && !seen[d.Code] && (d.Severity != diag.Error || !messages.IsCompilerCode(d.Code)) {
			seen[d.Code] = true
			c.add(Item{Label: d.Code, Kind: Value, Doc: describe.Doc{Text: d.Message}})
		}
	}
	return true
}
