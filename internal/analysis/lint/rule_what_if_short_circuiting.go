package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("what-if-short-circuiting", config.Off,
		`The module "{module}" names or switches a resource by "{name}", which is not known before the deployment, so what-if skips that resource.`,
		"Pass a value that is known at the start."),
	module: func(p *pass, arm *model.Arm) {
		p.eachDecidingArgument(p.File, arm, func(name string, value ast.Expr) {
			if !p.knownAtStart(value) {
				p.report(value.Span(), arm.Owner.Name, name)
			}
		})
	},
})

// eachDecidingArgument visits the values from which a module takes the id or condition of a resource.
func (p *pass) eachDecidingArgument(file *model.File, arm *model.Arm, visit func(name string, value ast.Expr)) {
	params, given := arm.Body.Value("params"), map[string]bool{}
	for name := range propertiesOf(params) {
		given[parameterKey(name)] = true
	}
	if len(given) == 0 || arm.Target == nil {
		return
	}
	deciding := p.flowOf(file.ArmBody(arm)).deciding(given)
	for name, property := range propertiesOf(params) {
		if deciding[parameterKey(name)] {
			visit(name, property.Value)
		}
	}
}

// dataFlow is how a template's parameters and variables feed its resources' ids and conditions.
type dataFlow struct {
	roots []string
	reads map[string][]string // of each variable, and each parameter's default
}

func parameterKey(name string) string { return "parameters:" + strings.ToLower(name) }

func variableKey(name string) string { return "variables:" + strings.ToLower(name) }

// deciding returns all that the roots come from. A parameter that is given does not come from its default.
func (f *dataFlow) deciding(given map[string]bool) map[string]bool {
	reached := map[string]bool{}
	for pending := slices.Clone(f.roots); len(pending) > 0; pending = pending[1:] {
		if key := pending[0]; !reached[key] {
			if reached[key] = true; !given[key] {
				pending = append(pending, f.reads[key]...)
			}
		}
	}
	return reached
}

func (p *pass) flowOf(file *model.File) *dataFlow {
	flows := state(p, newMap[*model.File, *dataFlow])
	if flows[file] == nil {
		flows[file] = &dataFlow{}
		if file.Tree == nil {
			flows[file] = templateFlow(file.JSON())
		} else {
			flows[file] = p.bicepFlow(file)
		}
	}
	return flows[file]
}

func (p *pass) bicepFlow(file *model.File) *dataFlow {
	keysIn := func(x ast.Expr) (keys []string) {
		if x != nil {
			(&linter{File: file}).eachUse(x, func(_ ast.Node, symbol *model.Symbol) { keys = append(keys, flowKey(symbol)) })
		}
		return keys
	}
	flow := &dataFlow{reads: map[string][]string{}}
	for _, symbol := range file.Symbols {
		if value := cmp.Or(symbol.Value(), defaultValue(symbol)); value != nil {
			flow.reads[flowKey(symbol)] = keysIn(value)
		}
	}
	add := func(_ string, x ast.Expr) { flow.roots = append(flow.roots, keysIn(x)...) }
	eachArm(slices.Concat(file.Resources, file.Modules), func(arm *model.Arm) {
		add("", arm.Cond)
		add("", arm.Body.Value("scope"))
		if arm.CallsModule() {
			p.eachDecidingArgument(file, arm, add)
		} else {
			add("", cmp.Or(arm.Body.Value("name"), arm.Body.Value("id")))
		}
	})
	return flow
}

func flowKey(symbol *model.Symbol) string {
	switch symbol.Kind {
	case model.Param:
		return parameterKey(symbol.Name)
	case model.Variable:
		return variableKey(symbol.Name)
	}
	return ""
}

func templateFlow(template ojson.Value) *dataFlow {
	flow := &dataFlow{reads: map[string][]string{}}
	for _, parameter := range membersOf(ojson.At(template, "parameters")) {
		flow.reads[parameterKey(parameter.Key)] = keysInJSON(ojson.At(parameter.Value, "defaultValue"))
	}
	for _, variable := range membersOf(ojson.At(template, "variables")) {
		flow.reads[variableKey(variable.Key)] = keysInJSON(variable.Value)
	}
	for _, loop := range membersOf(ojson.At(template, "variables", "copy")) {
		flow.reads[variableKey(ojson.StringAt(loop.Value, "name"))] = keysInJSON(loop.Value)
	}
	flow.addResources(template)
	return flow
}

func (f *dataFlow) addResources(holder ojson.Value) {
	for _, resource := range membersOf(ojson.At(holder, "resources")) {
		for _, name := range [...]string{"name", "condition", "apiVersion", "scope", "resourceGroup", "subscriptionId"} {
			f.roots = append(f.roots, keysInJSON(ojson.At(resource.Value, name))...)
		}
		f.addResources(resource.Value)
		nested := ojson.At(resource.Value, "properties", "template")
		if nested == nil {
			continue
		}
		arguments, given := membersOf(ojson.At(resource.Value, "properties", "parameters")), map[string]bool{}
		for _, argument := range arguments {
			given[parameterKey(argument.Key)] = true
		}
		deciding := templateFlow(nested).deciding(given)
		for _, argument := range arguments {
			if deciding[parameterKey(argument.Key)] {
				f.roots = append(f.roots, keysInJSON(argument.Value)...)
			}
		}
	}
}

// membersOf returns the members of an object, or the items of an array without keys.
func membersOf(value ojson.Value) ojson.Object {
	members, _ := value.(ojson.Object)
	items, _ := value.(ojson.Array)
	for _, item := range items {
		members = append(members, ojson.Member{Value: item})
	}
	return members
}

var templateReads = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(parameters|variables)\('([^']*)'\)`) })

func keysInJSON(value ojson.Value) (keys []string) {
	if text, ok := value.(ojson.String); ok && strings.HasPrefix(string(text), "[") {
		for _, match := range templateReads().FindAllStringSubmatch(strings.ToLower(string(text)), -1) {
			keys = append(keys, match[1]+":"+match[2])
		}
	}
	for _, member := range membersOf(value) {
		keys = append(keys, keysInJSON(member.Value)...)
	}
	return keys
}
