package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// entry is a resource or module, and what the template says about it.
type entry struct {
	symbol *model.Symbol
	value  *value
}

// resources returns the entries of the template: an array, or in language version 2.0 an object.
func (u *unit) resources() *value {
	entries := u.Array(0)
	if u.symbolic {
		entries = u.Object(0)
	}
	u.shortcuts = map[*model.Symbol]*facts.Mention{}
	for _, symbol := range slices.Concat(nestedFirst(u.file), u.file.Modules) {
		if symbol.StartsExisting() && !u.hasEntry(symbol) {
			continue
		}
		u.at = symbol
		if u.tracing != nil {
			u.tracing.Entries = append(u.tracing.Entries, symbol)
		}
		written := u.entry(symbol)
		u.entries = append(u.entries, entry{symbol, written})
		if u.symbolic {
			u.add(entries, symbol.QualifiedName(), written)
		} else {
			u.Push(entries, written)
		}
	}
	return entries
}

// nestedFirst orders resources as Microsoft's compiler does: all nested ones, the deepest of each family first, and
// then those at the top level.
func nestedFirst(file *model.File) []*model.Symbol {
	ordered := make([]*model.Symbol, 0, len(file.Resources))
	var addLevel func(level []*model.Symbol)
	addLevel = func(level []*model.Symbol) {
		for _, resource := range level {
			addLevel(armOf(resource).Children)
		}
		ordered = append(ordered, level...)
	}
	addLevel(slices.DeleteFunc(slices.Clone(file.Resources), func(s *model.Symbol) bool { return s.Block.Container != nil }))
	return ordered
}

// entry returns what the template says about a resource or module.
func (u *unit) entry(symbol *model.Symbol) *value {
	self := pick{symbol: symbol}
	entry := u.Object(12)
	if loop := symbol.Block.Loop; loop != nil {
		self.index = u.Call("copyIndex")
		copies := u.pair("name", u.Str(symbol.QualifiedName()))
		u.add(copies, "count", u.Call("length", u.top().Value(loop.Source)))
		if size := symbol.Decorator("batchSize"); size != nil {
			u.add(copies, "mode", u.Str("serial"))
			u.add(copies, "batchSize", u.top().Value(size.Args[0]))
		}
		u.add(entry, "copy", copies)
	}
	f := u.inside(self)
	u.add(entry, "condition", f.condition(symbol))
	if symbol.Kind == model.Module {
		f.addModule(entry, self)
	} else {
		f.addResource(entry, self)
	}
	u.addUnlessEmpty(entry, "dependsOn", u.dependsOn(self))
	if description := u.description(decoratorsOf(symbol)); description != nil {
		u.merge(entry, "metadata", u.pair("description", description))
	}
	return entry
}

func (f frame) addResource(entry *value, self pick) {
	resource := self.symbol
	if resource.StartsExisting() {
		f.add(entry, "existing", armexpr.True)
	}
	if alias := f.extensionAlias(resource); alias != "" {
		f.add(entry, "import", f.Str(alias))
	}
	f.addOptions(entry, decoratorsOf(resource))

	name := typeOf(resource)
	if !resource.IsAzure() {
		f.add(entry, "type", f.Str(name.String()))
		f.add(entry, "properties", f.body(resource, "dependsOn"))
		return
	}
	f.add(entry, "type", f.Str(name.Type))
	f.add(entry, "apiVersion", f.Str(name.Version))
	f.addPlace(entry, f.placeOf(self))
	f.add(entry, "name", f.fullName(self))
	f.addBody(entry, f.body(resource, "name", "scope", "parent", "dependsOn"))
}

func (f frame) addOptions(entry *value, decorators []*ast.Decorator) {
	options := f.Object(1)
	for _, decorator := range decorators {
		switch call := decorator.X.(*ast.Call); call.Name.Name {
		case "onlyIfNotExists", "retryOn", "waitUntil", "nullIfNotFound":
			f.add(options, call.Name.Name, f.common.Append(f.Array(0), call.Args))
		}
	}
	f.addUnlessEmpty(entry, "@options", options)
}

// body translates the properties of a resource or module, but for those that the compiler handles.
func (f frame) body(symbol *model.Symbol, handled ...string) *value {
	members := armOf(symbol).Body.Members
	body := f.Object(len(members))
	for _, member := range members {
		switch member := member.(type) {
		case *ast.Property:
			if !slices.Contains(handled, keyOf(member)) {
				f.common.AddProperty(body, member)
			}
		case *ast.Spread:
			f.refuseNode(member, messages.NoARMForm, "a spread at the top of a body")
		}
	}
	return body
}

// addBody adds the user's properties to an entry. One that repeats a key of ours takes its place.
func (f frame) addBody(entry, body *value) {
	ours := &value{Items: entry.Items}
	for member := range slices.Chunk(body.Items, 2) {
		if at := ours.Find(member[0].Text); at >= 0 && member[0].Kind == armexpr.String && member[0].Text != "copy" {
			ours.Items[at], entry.Items[at] = member[1], member[1]
		} else {
			f.Push(entry, member...)
		}
	}
}

func (f frame) addModule(entry *value, self pick) {
	module := self.symbol
	f.add(entry, "type", f.Str(deploymentType))
	f.add(entry, "apiVersion", f.Str(deploymentVersion))
	f.addBody(entry, f.body(module, "name", "params", "scope", "dependsOn"))
	f.add(entry, "name", f.name(self))
	where := f.placeOf(self)
	f.addPlace(entry, where)
	if where.level != types.ResourceGroupScope {
		// A deployment in a resource group has no location of its own.
		source := "deployment"
		if f.file.TargetScope == types.ResourceGroupScope {
			source = "resourceGroup"
		}
		f.add(entry, "location", f.Member(f.Call(source), "location"))
	}

	properties := f.Object(5)
	f.add(properties, "expressionEvaluationOptions", f.pair("scope", f.Str("inner")))
	f.add(properties, "mode", f.Str("Incremental"))
	if params := armOf(module).Body.Value("params"); params != nil {
		f.add(properties, "parameters", f.arguments(params, module.Target))
	}
	nested := f.Leaf(armexpr.Template, module.Name)
	if module.Target.Kind == model.TemplateSpecFile {
		f.add(properties, "templateLink", nested)
	} else {
		f.add(properties, "template", nested)
	}
	f.add(entry, "properties", properties)
}
