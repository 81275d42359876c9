package emit

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/version"
)

// sections are the parts of a template that declarations go into.
type sections struct {
	definitions, functions, parameters, variables, outputs, asserts, metadata *value

	namespaces map[string]*value // the members of each group in functions
	// outputLoops get their form last, once it is known what the variables hold.
	outputLoops                       []outputLoop
	variablesByName, parametersByName map[string]*value
}

type outputLoop struct {
	symbol       *model.Symbol
	schema, loop *value
}

// template returns the whole template of the host.
func (u *unit) template() *value {
	language := languageOf(u.file)
	u.symbolic = language.version != ""
	u.findImports()
	s := &sections{
		definitions: u.Object(0), functions: u.Array(0), parameters: u.Object(0), variables: u.Object(0),
		outputs: u.Object(0), asserts: u.Object(0), metadata: u.Object(0), namespaces: map[string]*value{},
	}
	u.addHoisted(s.variables)
	for _, symbol := range u.file.Symbols {
		if u.at = symbol; !u.file.OnlyForTests(symbol) {
			u.declare(s, symbol)
		}
	}
	u.at = nil
	u.declareImports(s)
	u.declared, u.text.Declarations = s, s
	u.settleSections(s)

	whole := u.pair("$schema", u.Str(schemaURL(u.file.TargetScope)))
	if u.symbolic {
		u.add(whole, "languageVersion", u.Str(language.version))
	}
	u.add(whole, "contentVersion", u.Str("1.0.0.0"))
	u.add(whole, "metadata", u.Push(u.ownMetadata(language), s.metadata.Items...))
	u.addUnlessEmpty(whole, "definitions", s.definitions)
	u.addUnlessEmpty(whole, "functions", s.functions)
	u.addUnlessEmpty(whole, "parameters", s.parameters)
	u.addUnlessEmpty(whole, "variables", s.variables)
	u.addExtensions(whole)
	u.add(whole, "resources", u.resources())
	u.addUnlessEmpty(whole, "outputs", s.outputs)
	u.addUnlessEmpty(whole, "asserts", s.asserts)
	return whole
}

func schemaURL(scope types.Scope) string {
	const root = "https://schema.management.azure.com/schemas/"
	switch scope {
	case types.TenantScope:
		return root + "2019-08-01/tenantDeploymentTemplate.json#"
	case types.ManagementGroupScope:
		return root + "2019-08-01/managementGroupDeploymentTemplate.json#"
	case types.SubscriptionScope:
		return root + "2018-05-01/subscriptionDeploymentTemplate.json#"
	}
	return root + "2019-04-01/deploymentTemplate.json#"
}

func (u *unit) declare(s *sections, symbol *model.Symbol) {
	switch decl := symbol.Decl.(type) {
	case *ast.Metadata:
		u.Push(s.metadata, u.Str(symbol.Name), u.top().Value(decl.Value))
	case *ast.TypeDecl:
		u.add(s.definitions, symbol.Name, u.definition(decl, isExported(decl)))
	case *ast.Func:
		u.addFunction(s, symbol.Name, u.function(decl, isExported(decl)))
	case *ast.Param:
		u.add(s.parameters, symbol.Name, u.parameter(decl))
	case *ast.Var:
		if !u.facts.IsInline(symbol) {
			u.Push(s.variables, u.Str(symbol.Name), u.top().named(symbol.Name, decl.Value))
		}
	case *ast.Output:
		u.add(s.outputs, symbol.Name, u.output(s, decl))
	case *ast.Assert:
		u.Push(s.asserts, u.Str(symbol.Name), u.top().Value(decl.Value))
	}
}

func isExported(decl ast.Decl) bool { return model.Decorator(decl.Decorations(), "export") != nil }

func (u *unit) definition(decl *ast.TypeDecl, exported bool) *value {
	return u.constrain(u.schema(decl.Type), u.constraintsOf(decl.Decorators, exported))
}

func (u *unit) parameter(decl *ast.Param) *value {
	schema := u.schema(decl.Type)
	u.add(schema, "defaultValue", u.top().optional(decl.Default))
	if allowed := model.Decorator(decl.Decorators, "allowed"); allowed != nil {
		u.set(schema, "allowedValues", u.top().Value(allowed.Args[0]))
	}
	return u.constrain(schema, u.constraintsOf(decl.Decorators, false))
}

func (u *unit) output(s *sections, decl *ast.Output) *value {
	var schema *value
	if written, isResource := decl.Type.(*ast.ResourceType); isResource && written.Type == nil {
		schema = u.resourceSchema(u.file.TypeOf(decl.Value))
	} else {
		schema = u.schema(decl.Type)
	}
	u.constrain(schema, u.constraintsOf(decl.Decorators, false))
	if loop, isLoop := decl.Value.(*ast.For); isLoop {
		s.outputLoops = append(s.outputLoops, outputLoop{u.at, schema, u.top().loop(loop, u.Call("copyIndex"))})
		return schema
	}
	if _, isResource := decl.Type.(*ast.ResourceType); isResource {
		return u.add(schema, "value", u.idOf(u.top().operand(decl.Value)))
	}
	return u.add(schema, "value", u.top().Value(decl.Value))
}

func (u *unit) function(decl *ast.Func, exported bool) *value {
	parameters := u.Array(len(decl.Params))
	for _, parameter := range decl.Params {
		u.Push(parameters, u.add(u.schema(parameter.Type), "name", u.Str(parameter.Name.Name)))
	}
	body := u.pair("parameters", parameters)
	u.add(body, "output", u.add(u.schema(decl.Result), "value", u.top().Value(decl.Body)))
	metadata := u.pair("description", u.description(decl.Decorators))
	if exported {
		u.add(metadata, model.ExportKey, armexpr.True)
	}
	u.addUnlessEmpty(body, "metadata", metadata)
	return body
}

// addFunction adds a function to the group of its namespace.
func (a *arena) addFunction(s *sections, name string, body *value) {
	namespace, name, _ := strings.Cut(model.QualifiedFunction(name), ".")
	if s.namespaces[namespace] == nil {
		s.namespaces[namespace] = a.Object(0)
		a.Push(s.functions, a.add(a.pair("namespace", a.Str(namespace)), "members", s.namespaces[namespace]))
	}
	a.add(s.namespaces[namespace], name, body)
}

// ownMetadata returns what the compiler puts before the user's metadata.
func (u *unit) ownMetadata(language language) *value {
	metadata := u.Object(4)
	if language.experimental {
		u.add(metadata, "_EXPERIMENTAL_WARNING", u.Str(experimentalWarning))
		u.add(metadata, "_EXPERIMENTAL_FEATURES_ENABLED", u.Constant(ojson.Strings(language.features)))
	}
	name, release := version.Generator()
	generator := u.pair("name", u.Str(name))
	u.add(generator, "version", u.Str(release))
	u.add(generator, "templateHash", u.Str(blankHash))
	u.add(metadata, "_generator", generator)

	var exported []*ast.Var
	for _, decl := range u.file.Tree.Decls {
		if variable, ok := decl.(*ast.Var); ok && isExported(variable) {
			exported = append(exported, variable)
		}
	}
	slices.SortFunc(exported, func(a, b *ast.Var) int { return strings.Compare(a.Name.Name, b.Name.Name) })
	entries := u.Array(0)
	for _, variable := range exported {
		entry := u.pair("name", u.Str(variable.Name.Name))
		if description := u.description(variable.Decorators); description != nil && description.Kind == armexpr.String {
			u.add(entry, "description", description)
		}
		if variable.Type != nil {
			u.add(entry, "type", u.schema(variable.Type))
		}
		u.Push(entries, entry)
	}
	u.addUnlessEmpty(metadata, model.ExportedVariablesKey, entries)
	return metadata
}

// description returns the argument of @description, or nil.
func (u *unit) description(decorators []*ast.Decorator) *value {
	call := model.Decorator(decorators, "description")
	if call == nil {
		return nil
	}
	text := u.top().Value(call.Args[0])
	if text.Kind == armexpr.String && (strings.Contains(text.Text, "\n") || strings.Contains(text.Text, "\r")) {
		return u.Str(outdent(text.Text))
	}
	return text
}

// outdent takes off the indentation that all lines after the first share, and ends each line with \n.
func outdent(text string) string {
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
	shared := len(text)
	for _, line := range lines[1:] {
		if line != "" {
			shared = min(shared, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i, line := range lines[1:] {
		lines[i+1] = line[min(shared, len(line)):]
	}
	return strings.Join(lines, "\n")
}
