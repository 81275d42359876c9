package lower

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// maxDeploymentStem leaves room, within ARM's 64 characters, for a hash and the suffix of an update's write.
const maxDeploymentStem = 40

// maxFileStem keeps the names of generated files within what file systems take.
const maxFileStem = 80

// moduleDeclaration returns the module that does a variant's work.
func (l *lowerer) moduleDeclaration(v *variant) ast.Decl {
	b := v.block
	id, live := v.idAt(b.index), v.live(b.index)
	members := []ast.Member{builder.Property("name", l.deploymentName(v))}
	if v.arm.Mode != ast.Existing && v.site.Foreign && v.site.Level != types.TenantScope || v.tagsGroup() {
		members = append(members, builder.Property("scope", placeOfID(id, l.levelOfModule(v)).call()))
	}
	params := []ast.Member{builder.Property(annotations.IDParameter, id)}
	pass := func(name string, value ast.Expr) { params = append(params, builder.Property(name, value)) }
	var decls []ast.Decl
	switch v.arm.Mode {
	case ast.Deploy:
		pass(annotations.BodyParameter, l.content(v))
		decls = l.writer(v, []target{{name: "target", members: mapped(contentKeys(v.arm.Body), func(key string) ast.Member {
			return builder.Property(key, builder.Select(builder.Name(annotations.BodyParameter), key))
		})}})
	case ast.Update:
		var arguments []ast.Member
		decls, arguments = l.updater(v)
		params = append(params, arguments...)
	default:
		// The module also stands for the resource in dependsOn, so it runs even if nothing needs the read.
		if demand := l.demand[b.symbol]; demand != nil {
			pass("needed", demand)
		}
		decls = l.reader(v)
	}
	for i, u := range v.actions {
		values := builder.Property("values", builder.Array(l.arguments(u.call(), v.resourceName())...))
		pass(actionArguments(v, i), under([]ast.Expr{live, v.wanted[i]}, builder.Object(values), builder.Object()))
	}
	members = slices.Concat(members, []ast.Member{builder.Property("params", builder.Block(params...))}, l.dependsOn(v))
	call := &ast.Module{Name: builder.Name(v.name), Path: l.addModule(v.arm.Body, v.name, decls), Value: l.conditional(v, builder.Block(members...))}
	return builder.Decorate(call, append(l.decorators(v, func(name string) bool { return name == "description" }), l.batchSize(v)...)...)
}

// levelOfModule returns where a variant's module is deployed. Any scope can read, and can write to the tenant.
func (l *lowerer) levelOfModule(v *variant) types.Scope {
	if v.arm.Mode == ast.Existing || v.site.Level == types.TenantScope {
		return l.file.TargetScope
	}
	if v.tagsGroup() {
		return types.ResourceGroupScope
	}
	return v.site.Level
}

// deploymentName differs between declarations, loop items, and the deployments that use this file.
func (l *lowerer) deploymentName(v *variant) ast.Expr {
	seeds := []ast.Expr{builder.Expr("az.deployment().name"), builder.Text(v.name)}
	if l.file.TargetScope != types.TenantScope {
		seeds = append(seeds, scopeID(l.file.TargetScope))
	}
	if v.block.loop != nil {
		seeds = append(seeds, builder.Sys("string", v.block.index.key))
	}
	return builder.Interpolate(builder.Text(v.name[:min(len(v.name), maxDeploymentStem)]+"-"), builder.Sys("uniqueString", seeds...))
}

// content returns what an arm writes: its body without what says where and when.
func (l *lowerer) content(v *variant) ast.Expr {
	return builder.From(v.arm.Body, builder.Block(l.properties(v.arm.Body, func(key string, value ast.Expr) ast.Expr {
		if !isContent(key) {
			return nil
		}
		return l.guardedWithin(value, v.live(v.block.index), l.file.IsLate)
	})...))
}

func isContent(key string) bool {
	return key != "id" && key != "name" && key != "parent" && key != "scope" && key != "dependsOn"
}

func contentKeys(body *ast.Object) (keys []string) {
	for _, member := range body.Members {
		if property, ok := member.(*ast.Property); ok {
			if key, _ := ast.KeyName(property.Key); isContent(key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// addModule returns the path of a generated file. They lie beside the lowered file, and are named after it.
func (l *lowerer) addModule(original ast.Node, name string, decls []ast.Decl) ast.Expr {
	return builder.Text(remember(&l.moduleNames, builder.Key(decls...), func() string {
		file := l.freeFileName(name)
		l.modules = append(l.modules, module{builder.NewFile(filepath.Join(filepath.Dir(l.file.Path), file), nil, builder.Apart(decls...)...), original})
		return file
	}))
}

// freeFileName returns a name that no module of the file has, in any letter case.
func (l *lowerer) freeFileName(name string) string {
	if l.fileNames == nil {
		l.fileNames = map[string]bool{}
		for _, link := range model.Links(l.file.Tree.Decls...) {
			written, _ := ast.Literal(link)
			l.fileNames[strings.ToLower(path.Clean(written))] = true
		}
	}
	stem := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`"*:<>?\|`, r) {
			return '_'
		}
		return r
	}, strings.TrimSuffix(filepath.Base(l.file.Path), ".bicep")) + ".generated." + name[:min(len(name), maxFileStem)]
	file := stem + ".bicep"
	for i := 2; l.fileNames[strings.ToLower(file)]; i++ {
		file = stem + "." + strconv.Itoa(i) + ".bicep"
	}
	l.fileNames[strings.ToLower(file)] = true
	return file
}

// preamble returns the start of a generated file, up to the parameter with the id.
func (l *lowerer) preamble(v *variant, purpose string, note annotations.Generated) []ast.Decl {
	return append(heading(l.levelOfModule(v), purpose, v.block.symbol, note), builder.Decl("param _0 string", builder.Name(annotations.IDParameter)))
}

// heading returns the declarations that say what a generated file is.
func heading(level types.Scope, purpose string, resource *model.Symbol, note annotations.Generated) []ast.Decl {
	note.Symbol, note.Type = resource.QualifiedName(), resource.Block.Type.Name.String()
	return []ast.Decl{
		builder.Decorate(&ast.TargetScope{Value: builder.Text(level.String())}, builder.Note(purpose)),
		metadata(annotations.Key, annotations.Template{Format: note.Format(), Generated: &note}),
	}
}

func secureParameter(name string) ast.Decl {
	return builder.Decl("@secure()\nparam _0 object", builder.Name(name))
}

// results returns the parameters and outputs by which a module hands back a resource and the answers of its list
// functions. value gives each output, by its name and the number of its action, or -1.
func (l *lowerer) results(v *variant, value func(name string, action int) ast.Expr) (params, outputs []ast.Decl) {
	output := func(name string, action int) {
		decl := builder.Decl("output _0 object = _1", builder.Name(name), value(name, action))
		if action >= 0 || l.hasSecretOutput(v) {
			decl = builder.Decorate(decl, builder.Sys("secure"))
		}
		outputs = append(outputs, decl)
	}
	if l.hasUse(v.block.symbol, facts.ReadUse, facts.WholeUse, facts.LoopUse) {
		output(annotations.ResourceOutput, -1)
	}
	for i := range v.actions {
		params = append(params, secureParameter(actionArguments(v, i)))
		output(actionOutput(v, i), i)
	}
	return params, outputs
}

// actionOutput returns the name of the output with the answer of a list function.
func actionOutput(v *variant, i int) string    { return v.actions[i].call().Name.Name + strconv.Itoa(i+1) }
func actionArguments(v *variant, i int) string { return actionOutput(v, i) + "Arguments" }

// actionCall returns the call of one of a variant's list functions, as its module makes it if it is given arguments.
func actionCall(v *variant, action int, id ast.Expr) ast.Expr {
	call, args := v.actions[action].call(), []ast.Expr{id}
	for i := range max(1, len(call.Args)) {
		args = append(args, builder.Expr("_0.values[_1]", builder.Name(actionArguments(v, action)), builder.Int(i)))
	}
	return builder.Expr("empty(_0) ? {} : _1", builder.Name(actionArguments(v, action)), builder.Az(call.Name.Name, args...))
}

// reader returns the module that reads a variant's resource.
func (l *lowerer) reader(v *variant) []ast.Decl {
	decls := l.preamble(v, "// Reads a resource once what makes it is done: a read by id would not wait.", annotations.Generated{Mode: annotations.Existing})
	var needed ast.Expr
	if l.demand[v.block.symbol] != nil {
		needed, decls = builder.Name("needed"), append(decls, builder.Decl("param needed bool"))
	}
	id := builder.Name(annotations.IDParameter)
	params, outputs := l.results(v, func(_ string, action int) ast.Expr {
		if action < 0 {
			return l.returned(v, guard(needed, reference(id, v.resourceName()), builder.Object()))
		}
		return guard(needed, actionCall(v, action, id), builder.Object())
	})
	if outputs == nil {
		outputs = append(outputs, builder.Decl("output id string = id"))
	}
	return slices.Concat(decls, params, outputs)
}

// target is one declaration of the resource in a module that writes it. Exactly one is live.
type target struct {
	name      string
	condition ast.Expr
	members   []ast.Member
}

// writer returns a module that writes the resource with a given id.
func (l *lowerer) writer(v *variant, targets []target) []ast.Decl {
	params, outputs := l.results(v, func(_ string, action int) ast.Expr {
		if action < 0 {
			return l.returned(v, choose(mapped(targets, func(t target) choice { return choice{t.condition, builder.Name(t.name)} }), nil))
		}
		return choose(mapped(targets, func(t target) choice {
			return choice{t.condition, actionCall(v, action, builder.Select(builder.Name(t.name), "id"))}
		}), nil)
	})
	above, scope, ownName := l.located(v)
	decls := slices.Concat(l.preamble(v, "// Writes a resource in the scope where it lies.", annotations.Generated{Mode: annotations.Deploy}),
		[]ast.Decl{secureParameter(annotations.BodyParameter)}, params, above)
	for _, t := range targets {
		name := guard(t.condition, ownName, builder.Text(strings.Repeat("unused/", v.resourceName().Depth()-1)+t.name))
		decorators := l.decorators(v, func(name string) bool { return name != "description" })
		if t.condition != nil {
			decorators = append(decorators, builder.Note("#disable-next-line BCP035"))
		}
		write := &ast.Resource{Name: builder.Name(t.name), Type: builder.Text(v.resourceName().String()), Value: builder.If(t.condition, named(scope, name, t.members))}
		decls = append(decls, builder.Decorate(write, decorators...))
	}
	return append(decls, outputs...)
}

// located returns the scope and name of a variant's resource within its module, and the declarations that they need.
func (l *lowerer) located(v *variant) (decls []ast.Decl, scope []ast.Member, name ast.Expr) {
	want := v.shape()
	decls = append(decls, builder.Decl("var parts = length(split(id, '/')) == _0 ? split(id, '/') : _1", builder.Int(len(want)), failure(builder.Expr("'A name in ${id} has too many slashes'"))))

	// The id ends with the names of the hosts, and then those of the resource.
	segments := mapped(want.names(), func(position int) ast.Expr { return builder.Expr("parts[_0]", builder.Int(position)) })
	chain := append(slices.Clip(v.site.Hosts), v.resourceName())
	names := make([]ast.Expr, len(chain))
	for i, resource := range slices.Backward(chain) {
		first := len(segments) - resource.Depth()
		names[i], segments = slashed(segments[first:]), segments[:first]
	}
	if v.site.Level == types.TenantScope && l.file.TargetScope != types.TenantScope {
		scope = append(scope, builder.Property("scope", builder.Az("tenant")))
	}
	for i, host := range v.site.Hosts {
		name := builder.Name("host" + strconv.Itoa(i+1))
		decls = append(decls, &ast.Resource{Name: name, Type: builder.Text(host.String()), Mode: ast.Existing, Value: named(scope, names[i], nil)})
		scope = []ast.Member{builder.Property("scope", name)}
	}
	return decls, scope, names[len(names)-1]
}

func named(scope []ast.Member, name ast.Expr, members []ast.Member) ast.Expr {
	return builder.Block(slices.Concat(scope, []ast.Member{builder.Property("name", builder.Sys("any", name))}, members)...)
}
