package docs

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/overview"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

type page struct {
	file *model.File
	root schema
}

// Page returns the page of a .bicep file without errors. Its headings are those of Microsoft's, so links to them hold.
func Page(file *model.File) (string, error) {
	s, err := settingsOf(file.Config)
	if err != nil {
		return "", err
	}
	examples, err := s.examplesOf(file.Path)
	if err != nil {
		return "", err
	}
	text, err := driver.TemplateOf(file)
	if err != nil {
		return "", err
	}
	template, err := ojson.Parse(text)
	if err != nil {
		return "", err
	}
	p := page{file, schemaOfTemplate(template)}
	var links, sections []string
	for _, section := range [...]struct{ title, body string }{
		{"Resource Types", cmp.Or(p.resourceTypes(), "_None._")},
		{"Usage Examples", usage(examples)},
		{"Parameters", cmp.Or(p.parameters(), "_None._")},
		{"Exported Types", p.exportedTypes()},
		{"Exported Variables", p.exportedVariables()},
		{"Exported Functions", p.exportedFunctions()},
		{"Outputs", cmp.Or(p.outputs(), "_None._")},
		{"Cross-referenced Modules", p.modules()},
	} {
		if section.body != "" {
			links = append(links, fmt.Sprintf("- [%s](#%s)", section.title, strings.ReplaceAll(strings.ToLower(section.title), " ", "-")))
			sections = append(sections, "## "+section.title, section.body)
		}
	}
	name := cmp.Or(phrase(metadata(file.Tree, "name")), phrase(filepath.Base(filepath.Dir(file.Path))))
	return paragraphs("# "+name, prose(metadata(file.Tree, "description")), "## Navigation", strings.Join(links, "\n"), paragraphs(sections...)) + "\n", nil
}

// sorted returns the symbols of a kind by name; of a kind that can be exported, only those that are.
func (p page) sorted(kind model.SymbolKind) (symbols []*model.Symbol) {
	exportable := kind == model.TypeAlias || kind == model.Variable || kind == model.Function
	for _, symbol := range p.file.Symbols {
		if symbol.Kind == kind && (!exportable || symbol.Decorator("export") != nil) {
			symbols = append(symbols, symbol)
		}
	}
	slices.SortStableFunc(symbols, func(a, b *model.Symbol) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return symbols
}

func (p page) schemaOf(section string, symbol *model.Symbol) schema {
	return p.root.at(p.root.declared[[2]string{section, symbol.Name}])
}

func (p page) describe(symbol *model.Symbol) string {
	return phrase(overview.Description(p.file, symbol))
}

func (p page) resourceTypes() string {
	written := map[string]bool{}
	for _, resource := range p.file.Resources {
		if t := resource.Block.Type; t != nil {
			written[t.Name.String()] = written[t.Name.String()] || !overview.IsExisting(resource)
		}
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(written)) {
		rows = append(rows, []string{code(name), yesOrNo(!written[name])})
	}
	return table(rows, "Resource Type", "Existing")
}

func usage(examples []example) string {
	var parts []string
	for i, e := range examples {
		parts = append(parts, fmt.Sprintf("### Example %d: _%s_", i+1, phrase(e.name)), prose(e.description), codeBlock(e.text))
	}
	return paragraphs(parts...)
}

func (p page) parameters() string {
	var rows [][]string
	var parts []string
	byName := map[string]model.Parameter{}
	for _, parameter := range p.file.Parameters {
		byName[parameter.Name] = parameter
	}
	for _, symbol := range p.sorted(model.Param) {
		s := p.schemaOf("parameters", symbol)
		parameter := byName[symbol.Name]
		rows = append(rows, []string{code(symbol.Name), code(s.typeName()), yesOrNo(parameter.Required), s.description()})
		var preset string
		if value := symbol.Decl.(*ast.Param).Default; value != nil && !parameter.HoldsSecret(&types.Secrets{InVariants: true}) {
			if text := p.file.Tree.Text(value.Span()); strings.Contains(text, "\n") {
				preset = "- Default value:\n\n" + codeBlock(text)
			} else {
				preset = "- Default value: " + code(text)
			}
		}
		parts = append(parts, subsection(symbol, preset, s))
	}
	return paragraphs(table(rows, "Name", "Type", "Required", "Description"), paragraphs(parts...))
}

// subsection is empty if there is nothing to add to a declaration's row.
func subsection(symbol *model.Symbol, preset string, s schema) string {
	body := paragraphs(preset, strings.Join(s.details("", new(mostProperties)), "\n"))
	if body == "" {
		return ""
	}
	return paragraphs("### "+code(symbol.Name), body)
}

func (p page) exportedTypes() string {
	var rows [][]string
	var parts []string
	for _, symbol := range p.sorted(model.TypeAlias) {
		s := p.root.at(ojson.Object{ojson.Text("$ref", "#/definitions/"+symbol.Name)})
		rows, parts = append(rows, []string{code(symbol.Name), code(s.typeName()), s.description()}), append(parts, subsection(symbol, "", s))
	}
	return paragraphs(table(rows, "Name", "Type", "Description"), paragraphs(parts...))
}

func (p page) exportedVariables() string {
	var rows [][]string
	for _, symbol := range p.sorted(model.Variable) {
		name := "any"
		switch t := types.NonNull(symbol.Type); {
		case types.IsString(t):
			name = "string"
		case types.IsInt(t):
			name = "int"
		case types.IsBool(t):
			name = "bool"
		case types.IsArray(t):
			name = "array"
		case types.IsObject(t):
			name = "object"
		}
		rows = append(rows, []string{code(symbol.Name), code(name), p.describe(symbol)})
	}
	return table(rows, "Name", "Type", "Description")
}

func (p page) exportedFunctions() string {
	spell := func(t ast.Type) string { return code(strings.Join(strings.Fields(p.file.Tree.Text(t.Span())), " ")) }
	var parts []string
	for _, symbol := range p.sorted(model.Function) {
		function := symbol.Decl.(*ast.Func)
		var rows [][]string
		for _, parameter := range function.Params {
			rows = append(rows, []string{code(parameter.Name.Name), spell(parameter.Type)})
		}
		parts = append(parts, "### "+code(symbol.Name), p.describe(symbol), "Returns: "+spell(function.Result), table(rows, "Name", "Type"))
	}
	return paragraphs(parts...)
}

func (p page) outputs() string {
	var rows [][]string
	for _, symbol := range p.sorted(model.OutputValue) {
		s := p.schemaOf("outputs", symbol)
		rows = append(rows, []string{code(symbol.Name), code(s.typeName()), s.description()})
	}
	return table(rows, "Name", "Type", "Description")
}

func (p page) modules() string {
	var rows [][]string
	for _, symbol := range slices.Concat(p.sorted(model.Module), p.sorted(model.Resource)) {
		for _, link := range model.Links(symbol.Decl.(ast.Decl)) {
			path, _ := ast.Literal(link)
			rows = append(rows, []string{code(symbol.Name), code(path), p.describe(symbol)})
		}
	}
	return table(rows, "Symbolic Name", "Path", "Description")
}
