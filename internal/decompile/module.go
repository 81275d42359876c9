package decompile

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// deployment is what a nested deployment has beyond other resources.
type deployment struct {
	module    *unit  // nil unless it becomes a module
	file      string // that of the module
	arguments *expr  // or nil
}

func (r *resource) hasInnerScope() bool {
	scope := ojson.StringAt(r.json, "properties", "expressionEvaluationOptions", "scope")
	return strings.EqualFold(scope, "inner") || scope == "" && r.unit.symbolic
}

func (u *unit) readDeployment(r *resource) {
	if !r.isDeployment() {
		return
	}
	defer u.enter(r)()
	template := ojson.ObjectAt(r.json, "properties", "template")
	if r.level == types.ResourceScope && levelOf(template) == types.ManagementGroupScope {
		u.flag("The scope was %s, which is taken to name a management group.", describe(r.host))
		r.place = place{level: types.ManagementGroupScope, managementGroup: call("last", call("split", r.host, str("/")))}
	}
	isHere := r.place == place{level: u.level}
	obstacle := u.obstacleToModule(r, template)
	isEmpty := len(ojson.ArrayAt(template, "resources"))+len(ojson.ObjectAt(template, "resources")) == 0 && !hasExpression(template) &&
		ojson.At(template, "metadata", "_generator") == nil
	switch {
	case obstacle == "" && (!isEmpty || !isHere || ojson.At(r.json, "properties", "expressionEvaluationOptions") != nil):
		u.readModule(r, template)
	case r.hasInnerScope() && hasExpression(template):
		u.refuse("Bicep has templates of the inner scope only as modules, and %s", obstacle)
	case isHere || r.level == types.TenantScope || r.group != nil || r.subscription != nil:
		r.body = r.read(r.ownJSON())
	default:
		u.refuse("Bicep deploys to this scope only with a module, and %s", obstacle)
	}
}

// isAstray reports whether a resource is a deployment to another group or subscription that is no module. Bicep passes
// the keys that say so on, but works out its id as if they were not there.
func (r *resource) isAstray() bool {
	return r.isDeployment() && r.module == nil && (r.group != nil || r.subscription != nil)
}

// obstacleToModule says why a module cannot stand for a deployment, or nothing.
func (u *unit) obstacleToModule(r *resource, template ojson.Object) string {
	properties := ojson.ObjectAt(r.json, "properties")
	if template == nil {
		return "its template is not written in place"
	}
	others := slices.Concat(r.ownJSON().Without("properties", "location", "identity", "tags"),
		properties.Without("template", "mode", "parameters", "expressionEvaluationOptions", "debugSetting"))
	scope := ojson.StringAt(properties, "expressionEvaluationOptions", "scope")
	switch {
	case len(others) > 0:
		return "a module has no " + others[0].Key
	case properties.GetFold("mode") != nil && !isWord(u.meanings.of(r.reader().value(properties.GetFold("mode"))), "Incremental"):
		return "a module's mode is always Incremental"
	case armexpr.IsExpression(scope):
		return "the scope of its expressions is computed"
	case r.level == types.ResourceScope:
		return "a module's scope cannot be a resource"
	case !r.hasInnerScope() && isEvaluatedTwice(template):
		return "parts of its template are evaluated first by the outer template and then by itself"
	case !r.hasInnerScope() || ojson.IsNull(properties.GetFold("parameters")):
		return ""
	}
	arguments := r.reader().value(properties.GetFold("parameters"))
	if arguments.Kind != armexpr.Object {
		return "its parameters are computed as a whole"
	}
	for pair := range slices.Chunk(arguments.Items, 2) {
		if pair[0].Kind != armexpr.String || !isArgument(pair[1]) {
			return "its parameter " + describe(pair[0]) + " is neither a value nor a Key Vault reference"
		}
	}
	return ""
}

func isArgument(e *expr) bool {
	if e.IsCall("if") && len(e.Items) == 3 {
		return isArgument(e.Items[1]) && isArgument(e.Items[2])
	}
	secret := field(e, "reference")
	return field(e, "value") != nil && secret == nil || field(field(secret, "keyVault"), "id") != nil && field(secret, "secretName") != nil
}

func hasExpression(v ojson.Value) bool {
	switch v := v.(type) {
	case ojson.Array:
		return slices.ContainsFunc(v, hasExpression)
	case ojson.Object:
		return slices.ContainsFunc(v, func(m ojson.Member) bool {
			return armexpr.IsExpression(m.Key) || loopsIn(m) != nil || hasExpression(m.Value)
		})
	}
	return armexpr.IsExpression(ojson.StringAt(v))
}

// isEvaluatedTwice reports whether a template of the outer scope has expressions for itself too. ARM evaluates it in the
// outer template, which takes one bracket off each [[...], and then deploys the result as a template of its own.
func isEvaluatedTwice(v ojson.Value) bool {
	isEscaped := func(text string) bool { return armexpr.Unescape(text) != text }
	switch v := v.(type) {
	case ojson.Array:
		return slices.ContainsFunc(v, isEvaluatedTwice)
	case ojson.Object:
		return isOneOf(ojson.StringAt(v, "expressionEvaluationOptions", "scope"), "inner") ||
			slices.ContainsFunc(v, func(m ojson.Member) bool { return isEscaped(m.Key) || isEvaluatedTwice(m.Value) })
	}
	return isEscaped(ojson.StringAt(v))
}

func (u *unit) readModule(r *resource, template ojson.Object) {
	if arguments := ojson.At(r.json, "properties", "parameters"); r.hasInnerScope() && !ojson.IsNull(arguments) {
		r.arguments = r.read(arguments)
	}
	r.body = r.read(r.ownJSON().Without("properties", "location", "tags"))
	for _, path := range [...][]string{{"tags"}, {"properties", "debugSetting"}} {
		if v := ojson.At(r.json, path...); v != nil {
			u.flag("A module has no place for the deployment's %s: %s", path[len(path)-1], clip(ojson.Marshal(v)))
		}
	}
	if location := r.read(r.json.GetFold("location")); location != nil && r.level != types.ResourceGroupScope {
		source := "deployment"
		if u.level == types.ResourceGroupScope {
			source = "resourceGroup"
		}
		if u.meanings.of(location) != u.meanings.of(member(call(source), "location")) {
			u.flag("The deployment's location was %s. That of a module is always %s().location.", describe(location), source)
		}
	}
	var text string
	files := len(u.files)
	err := attempt(func() {
		r.module = u.newUnit(template, r)
		text = r.module.print(u.modulePath("module.bicep"))
	})
	extension := ".bicep"
	if refused, failed := errors.AsType[refusal](err); failed {
		if refused.isLimit || !r.hasInnerScope() {
			panic(refused)
		}
		u.forget(files)
		u.flag("This module is left as JSON: %v.", err)
		r.module, extension, text = u.interfaceOf(template, r), ".json", ojson.MarshalIndent(template)+"\n"
	}
	r.file = u.pathTo(u.addModule(u.titleOf(r, template), extension, text))
}

// interfaceOf returns what a caller knows of a module that stays JSON.
func (u *unit) interfaceOf(template ojson.Object, r *resource) *unit {
	module := &unit{program: u.program, json: template, caller: r}
	for key, section := range map[string]*section{"definitions": &module.types, "parameters": &module.parameters, "outputs": &module.outputs} {
		for _, m := range ojson.ObjectAt(template, key) {
			if section.find(m.Key) == nil {
				module.add(section, &declaration{key: m.Key, name: m.Key, json: ojson.ObjectAt(m.Value)})
			}
		}
	}
	return module
}

func (u *unit) pathTo(module string) string {
	if u.caller != nil {
		return module
	}
	return path.Join(u.folder, module)
}

// titleOf returns what the file of a nested template is named after.
func (u *unit) titleOf(r *resource, template ojson.Object) string {
	if title := ojson.StringAt(template, "metadata", "name"); camelCase(title) != "" {
		return title
	}
	if r.key != "" {
		return r.key
	}
	return u.stemsOf(r)[0]
}

// hasGeneratedName reports whether a module has the name that Bicep gives one without.
func (r *resource) hasGeneratedName() bool {
	unique := call("uniqueString", str(r.symbol), member(call("deployment"), "name"))
	if r.loop != nil {
		return same(r.name, call("format", str(r.symbol[:min(len(r.symbol), 46)]+"-{0}-{1}"), call("copyIndex"), unique))
	}
	return same(r.name, call("format", str(r.symbol[:min(len(r.symbol), 50)]+"-{0}"), unique))
}

func (s scope) params(r *resource) ast.Expr {
	var members []ast.Member
	for pair := range slices.Chunk(r.arguments.Items, 2) {
		name := pair[0].Text
		if d := r.module.parameters.find(name); d != nil {
			name = d.name
		}
		members = append(members, builder.Property(name, s.argument(pair[1])))
	}
	return block(members)
}

func (s scope) argument(e *expr) ast.Expr {
	if e.IsCall("if") {
		return ternary(s.expr(e.Items[0]), s.argument(e.Items[1]), s.argument(e.Items[2]))
	}
	secret := field(e, "reference")
	if secret == nil {
		return s.value(field(e, "value"))
	}
	id := field(field(secret, "keyVault"), "id")
	vault := s.declared(s.reader, id)
	if vault.resource == nil {
		const kind = "Microsoft.KeyVault/vaults"
		at := place{level: types.ResourceGroupScope, subscription: nthSegment(id, 2), group: nthSegment(id, 4)}
		vault = s.imply(identity{at, kind, []*expr{nthSegment(id, 8)}}, s.someVersion(kind), s.reader.loop)
	}
	args := []ast.Expr{s.expr(field(secret, "secretName"))}
	if version := field(secret, "secretVersion"); version != nil {
		args = append(args, s.expr(version))
	}
	return &ast.Call{Receiver: s.present(vault), Name: builder.Name("getSecret"), Args: args}
}
