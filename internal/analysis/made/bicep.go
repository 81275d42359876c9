package made

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// bicepTemplate is a module in Bicep. Only what is asked for is translated.
type bicepTemplate struct {
	file     *facts.File // plain Bicep
	declared []declared  // the variables and functions that have been named. Their names are their indexes
	list     func() []entry
	steps    int // that the expression in hand has taken
}

// declared is a variable or function, of the module or of a file that it imports from.
type declared struct {
	file   *facts.File
	symbol *model.Symbol
}

func newBicepTemplate(file *model.File, templateOf func(*model.File) template) *bicepTemplate {
	t := &bicepTemplate{file: facts.Of(cmp.Or(file.Lowered, file))}
	t.list = sync.OnceValue(func() (all []entry) {
		for _, symbol := range slices.Concat(t.file.Resources, t.file.Modules) {
			if symbol.Block.Arms[0].Mode == ast.Deploy && (symbol.IsAzure() || symbol.Kind == model.Module) {
				all = append(all, t.entryOf(symbol, templateOf))
			}
		}
		return all
	})
	return t
}

func (t *bicepTemplate) entries() []entry { return t.list() }

func (t *bicepTemplate) entryOf(symbol *model.Symbol, templateOf func(*model.File) template) entry {
	own := func() *body {
		return t.start(t.file).inside(symbol, unfollowed("it makes them in a loop"))
	}
	e := entry{
		symbol: symbol.Name, kind: typeOf(symbol).Type, loop: symbol.Block.Loop != nil,
		condition: func() *armexpr.Expr { return own().condition() },
		name:      func() *armexpr.Expr { return own().fullName() },
		scope:     func() *armexpr.Expr { return own().scope() },
	}
	if symbol.Kind == model.Module {
		e.nested = templateOf(t.file.ModuleBody(symbol))
		e.argument = func(name string) *armexpr.Expr { return own().optional(argumentOf(symbol.Block.Arms[0], name)) }
	} else if strings.EqualFold(e.kind, deploymentType) && isIdle(symbol.Block.Arms[0].Body) {
		e.nested, e.argument = jsonTemplate{}, func(string) *armexpr.Expr { return nil }
	}
	return e
}

// isIdle reports whether a deployment that is declared as a resource plainly deploys nothing, as one for telemetry does.
func isIdle(deployment ast.Expr) bool {
	for _, key := range [...]string{"properties", "template", "resources"} {
		object, _ := deployment.(*ast.Object)
		deployment = ast.Unwrap(memberOf(object, key))
	}
	resources, isList := deployment.(*ast.Array)
	return isList && len(resources.Items) == 0
}

// argumentOf returns what an arm passes for a parameter, or nil.
func argumentOf(arm *model.Arm, parameter string) ast.Expr {
	params, _ := arm.Body.Value("params").(*ast.Object)
	return memberOf(params, parameter)
}

func typeOf(symbol *model.Symbol) types.ResourceName {
	if symbol.Kind == model.Module {
		return types.ResourceName{Type: deploymentType}
	}
	return symbol.Block.Type.Name
}

func (t *bicepTemplate) find(kind model.SymbolKind, name string) ast.Node {
	for _, symbol := range t.file.Symbols {
		if symbol.Kind == kind && strings.EqualFold(symbol.Name, name) {
			return symbol.Decl
		}
	}
	return nil
}

func (t *bicepTemplate) defaultOf(name string) *armexpr.Expr {
	if decl, ok := t.find(model.Param, name).(*ast.Param); ok {
		return t.start(t.file).optional(decl.Default)
	}
	return nil
}

func (t *bicepTemplate) output(name string) *armexpr.Expr {
	if decl, ok := t.find(model.OutputValue, name).(*ast.Output); ok {
		return t.start(t.file).Value(decl.Value)
	}
	return nil
}

func (t *bicepTemplate) variable(name string) *armexpr.Expr {
	index, _ := strconv.Atoi(name)
	return t.start(t.declared[index].file).Value(t.declared[index].symbol.Value())
}

func (t *bicepTemplate) function(name string) (parameters []string, body *armexpr.Expr) {
	index, err := strconv.Atoi(name)
	if err != nil {
		return nil, nil
	}
	decl := t.declared[index].symbol.Decl.(*ast.Func)
	for _, parameter := range decl.Params {
		parameters = append(parameters, parameter.Name.Name)
	}
	return parameters, t.start(t.declared[index].file).Value(decl.Body)
}

// body translates the expressions of one declaration.
type body struct {
	translate.Translator
	template *bicepTemplate
	file     *facts.File
	owner    *model.Symbol // a resource or module, or nil
	index    *armexpr.Expr // of the item of its loop
}

func (t *bicepTemplate) start(file *facts.File) *body {
	t.steps = 0
	return (&body{template: t, file: file}).inside(nil, nil)
}

func (b *body) inside(owner *model.Symbol, index *armexpr.Expr) *body {
	inner := &body{template: b.template, file: b.file, owner: owner, index: index}
	inner.Translator = translate.Translator{Builder: armexpr.Heap, File: b.file.File, Scope: inner}
	return inner
}

// item returns the body of a resource or module that this one names, with an index or nil.
func (b *body) item(symbol *model.Symbol, index *ast.Index) *body {
	switch {
	case index == nil:
		return b.inside(symbol, nil)
	case index.FromEnd:
		return b.inside(symbol, b.Call("sub", b.Call("length", b.Value(symbol.Block.Loop.Source)), b.Value(index.Key)))
	}
	return b.inside(symbol, b.Value(index.Key))
}

func (b *body) optional(x ast.Expr) *armexpr.Expr {
	if x == nil {
		return nil
	}
	return b.Value(x)
}

// Value implements translate.Scope.
func (b *body) Value(x ast.Expr) *armexpr.Expr {
	if b.template.steps++; b.template.steps > maxSteps {
		return unfollowed(tooLong)
	}
	x = ast.Unwrap(x)
	if symbol := b.file.SymbolOf(x); symbol != nil {
		return b.named(symbol, x)
	}
	switch x := x.(type) {
	case *ast.For:
		return b.Call("map", b.Value(x.Source), b.Lambda(x.Body, x.Item, x.Index))
	case *ast.Call:
		if value := b.file.Calls[x].Value; value != nil {
			return b.Constant(value)
		} else if function := b.file.Calls[x].Function; function == nil || function.Flags.Has(builtins.RunTime) || function.Namespace != "sys" && function.Namespace != "az" {
			return unfollowed("it needs " + x.Name.Name + "(), which comes later")
		}
	case *ast.Select, *ast.Index:
		if read := b.read(x); read != nil {
			return read
		}
	}
	return cmp.Or(b.Common(x), unfollowed("it has an expression that the compiler cannot follow"))
}

// named returns the value of a name, or of a call of a user's function.
func (b *body) named(symbol *model.Symbol, use ast.Expr) *armexpr.Expr {
	file := b.file
	if symbol.Kind == model.Imported && symbol.Export.Symbol != nil {
		file, symbol = facts.Of(symbol.Target), symbol.Export.Symbol
	}
	key := func() string {
		if !slices.Contains(b.template.declared, declared{file, symbol}) {
			b.template.declared = append(b.template.declared, declared{file, symbol})
		}
		return strconv.Itoa(slices.Index(b.template.declared, declared{file, symbol}))
	}
	isOwnLoop := b.owner != nil && symbol.Decl == ast.Node(b.owner.Block.Loop)
	switch {
	case symbol.Kind == model.Param && symbol.Body() == nil:
		return b.Call("parameters", b.Str(symbol.Name))
	case symbol.Kind == model.Variable:
		return b.Call("variables", b.Str(key()))
	case symbol.Kind == model.Function:
		return b.CallWith(key(), use.(*ast.Call).Args)
	case isOwnLoop && symbol.Kind == model.LoopIndex:
		return b.index
	case isOwnLoop:
		return b.Index(b.Value(b.owner.Block.Loop.Source), b.index)
	}
	return cmp.Or(b.Local(symbol), unfollowed(`it needs "`+symbol.Name+`", which the caller cannot work out`))
}

// read returns an access that gives the identity of a resource or an output of a module. It is nil for any other.
func (b *body) read(access ast.Expr) *armexpr.Expr {
	base := model.BaseOf(access)
	names, _ := b.file.KeysOf(access)
	if len(names) != 1 {
		return nil
	}
	step, name := translate.StepOf(access), names[0]
	outputs, isOutput := base.(*ast.Select)
	if _, byName := access.(*ast.Select); isOutput && byName && outputs.Name.Name == "outputs" {
		base, step = outputs.X, translate.StepOf(outputs)
	} else {
		isOutput = false
	}
	ref := b.file.RefOf(base)
	if len(ref.Symbols) == 0 || ref.IsLoop() {
		return nil
	}
	symbol := ref.Symbols[0]
	named := b.item(symbol, ref.Index)
	var value *armexpr.Expr
	switch {
	case isOutput && symbol.Kind == model.Module:
		value = b.Member(b.Member(b.Member(b.Call("reference", b.Str(symbol.Name)), "outputs"), name), "value")
	case isOutput || !symbol.IsAzure() && symbol.Kind != model.Module:
		return nil
	case name == "name":
		value = named.ownName()
	case name == "id":
		value = named.id()
	case name == "type":
		return b.Str(typeOf(symbol).Type)
	default:
		return nil
	}
	if step.Safe {
		return b.Call("if", named.condition(), value, armexpr.NullValue)
	}
	return value
}

func (b *body) arm() *model.Arm { return b.owner.Block.Arms[0] }

func (b *body) condition() *armexpr.Expr {
	own := cmp.Or(b.optional(b.arm().Cond), armexpr.True)
	if container := b.owner.Container(); container != nil {
		return b.Call("and", b.inside(container, nil).condition(), own)
	}
	return own
}

func (b *body) ownName() *armexpr.Expr {
	return cmp.Or(b.optional(b.arm().Body.Value("name")), unfollowed(differs("deployment().name")))
}

func (b *body) fullName() *armexpr.Expr {
	if parent := b.arm().Parent; parent != nil {
		return joined(b.item(parent, b.arm().ParentIndex).fullName(), b.ownName())
	}
	return b.ownName()
}

// names returns one for each level of a resource's type.
func (b *body) names() (names []*armexpr.Expr) {
	if parent := b.arm().Parent; parent != nil {
		return append(b.item(parent, b.arm().ParentIndex).names(), b.ownName())
	}
	name, depth := b.ownName(), typeOf(b.owner).Depth()
	if depth == 1 {
		return []*armexpr.Expr{name}
	}
	for i := range depth {
		names = append(names, b.Index(b.Call("split", name, b.Str("/")), b.Int(int64(i))))
	}
	return names
}

func (b *body) id() *armexpr.Expr {
	return b.Push(b.Call("extensionResourceId", b.scope(), b.Str(typeOf(b.owner).Type)), b.names()...)
}

// scope returns the id of what a resource or module lies in.
func (b *body) scope() *armexpr.Expr {
	if parent := b.arm().Parent; parent != nil {
		return b.item(parent, b.arm().ParentIndex).scope()
	}
	scope := b.file.Scope(b.arm())
	switch level := cmp.Or(scope.Level, b.file.TargetScope); {
	case scope.Resource != nil:
		return b.item(scope.Resource, scope.Index).id()
	case level == types.TenantScope:
		return b.Str("/")
	case scope.ManagementGroup != nil:
		return b.Call("tenantResourceId", b.Str(types.ManagementGroupType), b.Value(scope.ManagementGroup))
	case scope.Subscription != nil || scope.Group != nil:
		return scopeID(b.optional(scope.Subscription), b.optional(scope.Group))
	default:
		return b.Member(b.Call(level.String()), "id")
	}
}
