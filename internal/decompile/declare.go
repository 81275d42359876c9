package decompile

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// todo starts the comment at a place that needs a person's eye.
const todo = "// TODO (decompiled): "

// declarations returns the whole file.
func (u *unit) declarations() []ast.Decl {
	head := u.head()
	each := func(kind string, s *section, write func(*declaration) ast.Decl) (groups [][]ast.Decl) {
		for _, d := range s.all {
			u.at = kind + " " + d.key
			groups = append(groups, u.noted(write(d)))
		}
		return groups
	}
	exported := map[string]ojson.Value{}
	for _, entry := range ojson.ArrayAt(u.json, "metadata", model.ExportedVariablesKey) {
		exported[ojson.StringAt(entry, "name")] = entry
	}
	definitions := each("type", &u.types, u.definition)
	parameters := each("parameter", &u.parameters, u.parameter)
	variables := each("variable", &u.variables, func(d *declaration) ast.Decl { return u.variable(d, exported[d.key]) })
	functions := each("function", &u.functions, u.function)
	outputs := each("output", &u.outputs, u.output)
	// Writing a resource may declare another, which then goes before those of the template.
	var implied, resources [][]ast.Decl
	for i := 0; i < len(u.resources); i++ {
		if r := u.resources[i]; r.json == nil {
			implied = append(implied, u.resource(r))
		} else if r.pair == nil || r.pair.made == r {
			resources = append(resources, u.resource(r))
		}
	}
	var asserts [][]ast.Decl
	for _, m := range u.members("asserts") {
		u.at = "assert " + m.Key
		value := scope{unit: u}.expr(reader{unit: u}.value(m.Value))
		asserts = append(asserts, u.noted(&ast.Assert{Name: builder.Name(u.names.claim("assert", identifier(m.Key))), Value: value}))
	}
	for _, decl := range u.hoisted {
		definitions = append(definitions, []ast.Decl{decl})
	}
	return spaced(head, definitions, parameters, variables, functions, implied, resources, outputs, asserts)
}

// spaced puts a blank line between sections, and around each declaration that takes several lines.
func spaced(sections ...[][]ast.Decl) (decls []ast.Decl) {
	for _, groups := range sections {
		wasTall := true
		for _, group := range groups {
			tall := len(group) > 1 || isTall(group[0])
			if tall || wasTall {
				decls = append(decls, builder.Blank())
			}
			decls, wasTall = append(decls, group...), tall
		}
	}
	return decls
}

func isTall(decl ast.Decl) (tall bool) {
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n.(type) {
		case *builder.Comment, *ast.Decorator, *ast.For, *ast.Func, *ast.ObjectType, *ast.TargetScope, *ast.Resource, *ast.Module:
			tall = true
		}
		return !tall
	})
	return tall
}

// noted returns a declaration, which may be nil, below the TODO comments that it needs.
func (u *unit) noted(decl ast.Decl) (lines []ast.Decl) {
	for _, note := range u.notes {
		lines = append(lines, builder.Note(todo+oneLine(note)))
	}
	if u.notes = nil; decl != nil {
		lines = append(lines, decl)
	}
	return lines
}

// oneLine keeps a template's text from ending a comment.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f || r == 0x85 || r == 0x2028 || r == 0x2029 }), " ")
}

func comments(text string) (lines []ast.Decl) {
	for line := range strings.Lines(text) {
		if line = oneLine(line); line != "" {
			lines = append(lines, builder.Note("// "+line))
		}
	}
	return lines
}

func (u *unit) head() (groups [][]ast.Decl) {
	for _, m := range u.json.Without("$schema", "languageVersion", "contentVersion", "metadata", "definitions", "functions", "parameters",
		"variables", "resources", "outputs", "asserts", "imports", "extensions") {
		u.flag("Bicep has no place for the template's %s: %s", m.Key, clip(ojson.Marshal(m.Value)))
	}
	if version := ojson.StringAt(u.json, "contentVersion"); version != "" && version != "1.0.0.0" && u.caller == nil {
		groups = append(groups, comments("The template's contentVersion was "+version+". Bicep always writes 1.0.0.0."))
	}
	if u.level != types.ResourceGroupScope {
		groups = append(groups, []ast.Decl{&ast.TargetScope{Value: builder.Text(u.level.String())}})
	}
	for _, m := range u.members("metadata") {
		switch {
		case m.Key == "_generator" || m.Key == model.ExportedVariablesKey || strings.HasPrefix(m.Key, "_EXPERIMENTAL_"):
		case m.Key == "bicepx":
			u.flag("What plan and request knew of arms and updates is gone: the template had it as metadata bicepx.")
		case !isUsable(m.Key) || strings.HasPrefix(m.Key, "_"):
			u.flag("Bicep takes no metadata named %s: %s", brief(m.Key), clip(ojson.Marshal(m.Value)))
		default:
			groups = append(groups, []ast.Decl{&ast.Metadata{Name: builder.Name(m.Key), Value: u.data(m.Value)}})
		}
	}
	if notes := u.noted(nil); notes != nil {
		groups = slices.Insert(groups, 0, notes)
	}
	for _, m := range u.extensions() {
		groups = append(groups, u.noted(u.extensionDecl(m)))
	}
	return groups
}

// data writes JSON that ARM does not evaluate.
func (u *unit) data(v ojson.Value) ast.Expr {
	e := armexpr.Heap.FromJSON(v, func(text string) *expr { return str(armexpr.Unescape(text)) })
	return scope{unit: u}.value(reader{unit: u}.normal(e))
}

func (u *unit) extensions() ojson.Object {
	return slices.Concat(ojson.ObjectAt(u.json, "imports"), ojson.ObjectAt(u.json, "extensions"))
}

func (u *unit) extensionDecl(m ojson.Member) ast.Decl {
	u.at = "extension " + m.Key
	provider := ojson.StringAt(m.Value, "provider") + ojson.StringAt(m.Value, "name")
	spec, isBuiltIn := map[string]string{"AzureResourceManager": "az", "System": "sys", "Kubernetes": "kubernetes"}[provider]
	if !isBuiltIn {
		spec = identifier(camelCase(provider))
		u.flag("Say in bicepconfig.json where the extension %s, version %s, is published.", spec, ojson.StringAt(m.Value, "version"))
	}
	decl := &ast.Extension{Spec: builder.Name(spec)}
	if u.aliases[m.Key] != spec {
		decl.Alias = builder.Name(u.aliases[m.Key])
	}
	if settings := ojson.ObjectAt(m.Value, "config"); settings != nil {
		if ojson.At(u.json, "extensions", m.Key) != nil {
			u.refuse("Bicep has no stable form of its configuration")
		}
		decl.Config = scope{unit: u}.value(reader{unit: u}.value(settings))
	}
	return decl
}

func (u *unit) flagRename(kind string, d *declaration) {
	if d.name != d.key && u.caller == nil {
		u.flag("The %s %s is now %s, as Bicep does not take its name. Change what uses it.", kind, brief(d.key), d.name)
	}
}

func (u *unit) definition(d *declaration) ast.Decl {
	t, decorators := u.typeOf(d.json, d.name, false)
	if isExported(d.json) {
		decorators = slices.Insert(decorators, 0, u.decorator("export"))
	}
	return builder.Decorate(&ast.TypeDecl{Name: builder.Name(d.name), Type: t}, decorators...)
}

func isExported(v ojson.Value) bool {
	return ojson.At(v, "metadata", model.ExportKey) == ojson.Bool(true)
}

func (u *unit) parameter(d *declaration) ast.Decl {
	u.flagRename("parameter", d)
	t, decorators := u.typeOf(d.json.Without("defaultValue"), d.name, true)
	decl := &ast.Param{Name: builder.Name(d.name), Type: t}
	if d.value != nil && (d.value.Kind != armexpr.Null || d.json.GetFold("nullable") != ojson.Bool(true)) {
		decl.Default = scope{unit: u}.value(d.value)
	}
	return builder.Decorate(decl, decorators...)
}

func (u *unit) variable(d *declaration, export ojson.Value) ast.Decl {
	decl := &ast.Var{Name: builder.Name(d.name), Value: scope{unit: u, isVariable: true}.whole(d.value)}
	if export == nil {
		return decl
	}
	if schema := ojson.ObjectAt(export, "type"); schema != nil {
		decl.Type = u.bareType(schema, d.name)
	}
	return builder.Decorate(decl, append([]ast.Expr{u.decorator("export")}, u.description(export)...)...)
}

func (u *unit) function(d *declaration) ast.Decl {
	s := scope{unit: u}
	decl := &ast.Func{Name: builder.Name(d.name), Result: u.bareType(ojson.ObjectAt(d.json, "output").Without("value"), d.name+"Result")}
	parameters := u.array(d.json.GetFold("parameters"), "its parameters")
	if len(parameters) > maxDepth {
		u.exceed("it has more than the limit of %d parameters", maxDepth)
	}
	for _, parameter := range parameters {
		key := ojson.StringAt(parameter, "name")
		// A function sees no parameter or resource of its file, so its own may have their names.
		if isUsable(key) && !s.isLocal(key) && !u.isMentioned(key, d.value) {
			s.locals = &local{function: "parameters", key: key, name: key, outer: s.locals}
		} else {
			s.bind("parameters", key, identifier(key), identifier(key)+"Param")
		}
		t := u.bareType(ojson.ObjectAt(parameter).Without("name"), s.locals.name)
		decl.Params = append(decl.Params, &ast.FuncParam{Name: builder.Name(s.locals.name), Type: t})
	}
	decl.Body = s.value(d.value)
	decorators := u.description(d.json.GetFold("metadata"))
	if isExported(d.json) {
		decorators = slices.Insert(decorators, 0, u.decorator("export"))
	}
	return builder.Decorate(decl, decorators...)
}

// isMentioned reports whether a value uses the variable or function that has a name in Bicep.
func (u *unit) isMentioned(name string, within *expr) bool {
	return u.names.taken[name] && within.Contains(func(e *expr) bool {
		u.spend(1)
		d := u.functions.find(e.Text)
		if key, isVariable := nameIn(e, "variables"); isVariable {
			d = u.variables.find(key)
		}
		return d != nil && d.name == name
	})
}

func (u *unit) output(d *declaration) ast.Decl {
	u.flagRename("output", d)
	t, decorators := u.typeOf(d.json.Without("value", "copy", "condition"), d.name, false)
	value := d.value
	if d.condition != nil {
		u.flag("Bicep has no conditional outputs. This one gives an empty value where the template left it out.")
		value = call("if", d.condition, value, emptyValue(ojson.StringAt(d.json, "type")))
	}
	decl := &ast.Output{Name: builder.Name(d.name), Type: t, Value: scope{unit: u, isOutput: true}.whole(value)}
	return builder.Decorate(decl, decorators...)
}

func emptyValue(kind string) *expr {
	switch strings.TrimPrefix(strings.ToLower(kind), "secure") {
	case "string":
		return str("")
	case "int":
		return armexpr.Heap.Int(0)
	case "bool":
		return armexpr.False
	case "array":
		return armexpr.Heap.Array(0)
	case "object":
		return armexpr.Heap.Object(0)
	}
	return armexpr.NullValue
}
