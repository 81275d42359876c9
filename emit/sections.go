package emit

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/version"
)

// sections are the parts of a template that declarations go into.
type sections struct {
	definitions, parameters, variables, outputs, asserts, metadata *value
	functions                                                      []function
}

// function is a user's function under its name in the template.
type function struct {
	name string // with its namespace
	body *value
}

// template returns the whole template of the host.
func (u *unit) template() *value {
	language := languageOf(u.file)
	u.symbolic = language.version != ""
	u.findImports()
	s := &sections{
		definitions: u.object(0), parameters: u.object(0), variables: u.object(0),
		outputs: u.object(0), asserts: u.object(0), metadata: u.object(0),
	}
	u.addHoisted(s.variables)
	for _, symbol := range u.file.Symbols {
		u.at = symbol
		u.declare(s, symbol)
	}
	u.at = nil
	u.declareImports(s)

	whole := u.pair("$schema", u.str(schemaURL(u.file.TargetScope)))
	if u.symbolic {
		u.add(whole, "languageVersion", u.str(language.version))
	}
	u.add(whole, "contentVersion", u.str("1.0.0.0"))
	u.add(whole, "metadata", u.push(u.ownMetadata(language), s.metadata.items...))
	u.addUnlessEmpty(whole, "definitions", s.definitions)
	u.addUnlessEmpty(whole, "functions", u.namespaces(s.functions))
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
		u.push(s.metadata, u.str(symbol.Name), u.top().value(decl.Value))
	case *ast.TypeDecl:
		u.add(s.definitions, symbol.Name, u.definition(decl, isExported(decl)))
	case *ast.Func:
		s.functions = append(s.functions, function{model.FunctionNamespace + "." + symbol.Name, u.function(decl, isExported(decl))})
	case *ast.Param:
		u.add(s.parameters, symbol.Name, u.parameter(decl))
	case *ast.Var:
		if !symbol.Inline {
			u.push(s.variables, u.str(symbol.Name), u.top().named(symbol.Name, decl.Value))
		}
	case *ast.Output:
		u.add(s.outputs, symbol.Name, u.output(decl))
	case *ast.Assert:
		u.push(s.asserts, u.str(symbol.Name), u.top().value(decl.Value))
	}
}

func isExported(decl ast.Decl) bool { return model.Decorator(decl.Decorations(), "export") != nil }

func (u *unit) definition(decl *ast.TypeDecl, exported bool) *value {
	return u.constrain(u.schema(decl.Type), u.constraintsOf(decl.Decorators, exported))
}

func (u *unit) parameter(decl *ast.Param) *value {
	schema := u.schema(decl.Type)
	if decl.Default != nil {
		u.add(schema, "defaultValue", u.top().value(decl.Default))
	}
	if allowed := model.Decorator(decl.Decorators, "allowed"); allowed != nil {
		u.set(schema, "allowedValues", u.top().value(allowed.Args[0]))
	}
	return u.constrain(schema, u.constraintsOf(decl.Decorators, false))
}

func (u *unit) output(decl *ast.Output) *value {
	var schema *value
	if written, isResource := decl.Type.(*ast.ResourceType); isResource && written.Type == nil {
		schema = u.resourceSchema(u.file.TypeOf(decl.Value))
	} else {
		schema = u.schema(decl.Type)
	}
	u.constrain(schema, u.constraintsOf(decl.Decorators, false))
	if loop, isLoop := decl.Value.(*ast.For); isLoop {
		return u.add(schema, "copy", u.copyLoop("", u.top().loop(loop, u.call("copyIndex"))))
	}
	if _, isResource := decl.Type.(*ast.ResourceType); isResource {
		return u.add(schema, "value", u.idOf(u.top().operand(decl.Value)))
	}
	return u.add(schema, "value", u.top().value(decl.Value))
}

func (u *unit) function(decl *ast.Func, exported bool) *value {
	parameters := u.open(arrayKind, "", len(decl.Params))
	for _, parameter := range decl.Params {
		u.push(parameters, u.add(u.schema(parameter.Type), "name", u.str(parameter.Name.Name)))
	}
	body := u.pair("parameters", parameters)
	u.add(body, "output", u.add(u.schema(decl.Result), "value", u.top().value(decl.Body)))
	metadata := u.pair("description", u.description(decl.Decorators))
	if exported {
		u.add(metadata, model.ExportKey, trueValue)
	}
	u.addUnlessEmpty(body, "metadata", metadata)
	return body
}

// namespaces groups functions as ARM wants them.
func (u *unit) namespaces(functions []function) *value {
	groups := u.array()
	members := map[string]*value{}
	for _, f := range functions {
		namespace, name, _ := strings.Cut(f.name, ".")
		if members[namespace] == nil {
			members[namespace] = u.object(0)
			u.push(groups, u.add(u.pair("namespace", u.str(namespace)), "members", members[namespace]))
		}
		u.add(members[namespace], name, f.body)
	}
	return groups
}

// ownMetadata returns what the compiler puts before the user's metadata.
func (u *unit) ownMetadata(language language) *value {
	metadata := u.object(4)
	if language.experimental {
		features := u.array()
		for _, name := range language.features {
			u.push(features, u.str(name))
		}
		u.add(metadata, "_EXPERIMENTAL_WARNING", u.str(experimentalWarning))
		u.add(metadata, "_EXPERIMENTAL_FEATURES_ENABLED", features)
	}
	generator := u.pair("name", u.str("bicepx"))
	u.add(generator, "version", u.str(version.Bicepx))
	u.add(generator, "templateHash", u.str(blankHash))
	u.add(metadata, "_generator", generator)

	var exported []*ast.Var
	for _, decl := range u.file.Tree.Decls {
		if variable, ok := decl.(*ast.Var); ok && isExported(variable) {
			exported = append(exported, variable)
		}
	}
	slices.SortFunc(exported, func(a, b *ast.Var) int { return strings.Compare(a.Name.Name, b.Name.Name) })
	entries := u.array()
	for _, variable := range exported {
		entry := u.pair("name", u.str(variable.Name.Name))
		if description := u.description(variable.Decorators); description != nil && description.isLiteral() {
			u.add(entry, "description", description)
		}
		if variable.Type != nil {
			u.add(entry, "type", u.schema(variable.Type))
		}
		u.push(entries, entry)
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
	text := u.top().value(call.Args[0])
	if text.kind == stringKind && strings.ContainsAny(text.text, "\r\n") {
		return u.str(outdent(text.text))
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
