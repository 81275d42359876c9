package lower

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// maxDeploymentStem leaves room, within ARM's 64 characters, for a hash and the suffix of an update's write.
const maxDeploymentStem = 40

// maxFileStem keeps the names of generated files within what file systems take.
const maxFileStem = 80

// moduleDeclaration returns the module that does a variant's work.
func (l *lowerer) moduleDeclaration(v *variant) string {
	b := v.block
	id, live := v.idAt(b.index), v.live(b.index)
	lines := "\nname: " + l.deploymentName(v)
	if v.arm.Mode != ast.Existing && !v.site.local && v.site.level != types.TenantScope {
		lines += "\nscope: " + l.scopeCall(l.placeOfID(id, v.site.level))
	}
	params := "\n" + annotations.IDParameter + ": " + id
	var file string
	switch v.arm.Mode {
	case ast.Deploy:
		params += "\n" + annotations.BodyParameter + ": " + l.content(v)
		file = l.addModule(v.name, l.writerSource(v))
	case ast.Update:
		params += "\n" + annotations.PatchParameter + ": " + l.content(v)
		if _, restore := onDestroy(l.file, b.symbol); restore != nil {
			params += "\n" + annotations.RestoreParameter + ": " + l.guardedWithin(restore, live, l.isLate)
		}
		file = l.addModule(v.name, l.updaterSource(v))
	default:
		// The module also stands for the resource in dependsOn, so it runs even if nothing needs the read.
		if demand := l.demand[b.symbol]; demand != "" {
			params += "\nneeded: " + demand
		}
		file = l.addModule(v.name, l.readerSource(v))
	}
	for i, u := range v.actions {
		params += "\n" + actionOutput(v, i) + "Arguments: " + guard(live, "{ values: "+list(l.arguments(u.accessor.(*ast.Call), v.resourceName()))+" }", "{}")
	}
	lines += "\nparams: {" + params + "\n}" + l.dependsOn(v)
	head := l.decorators(v, func(name string) bool { return name == "description" }) + l.batchSize(v)
	return head + "module " + v.name + " " + types.Quote(file) + " = " + l.conditional(v, lines)
}

// levelOfModule returns where a variant's module is deployed. Any scope can read, and can write to the tenant.
func (l *lowerer) levelOfModule(v *variant) types.Scope {
	if v.arm.Mode == ast.Existing || v.site.level == types.TenantScope {
		return l.file.TargetScope
	}
	return v.site.level
}

// deploymentName differs between declarations, loop items, and the deployments that use this file.
func (l *lowerer) deploymentName(v *variant) string {
	seeds := []string{l.az("deployment") + ".name", types.Quote(v.name)}
	if l.file.TargetScope != types.TenantScope {
		seeds = append(seeds, l.az(l.file.TargetScope.String())+".id")
	}
	if v.block.header != "" {
		seeds = append(seeds, l.sys("string", v.block.index))
	}
	return l.interpolate(v.name[:min(len(v.name), maxDeploymentStem)]+"-", l.sys("uniqueString", seeds...))
}

// content returns what an arm writes: its body without what says where and when.
func (l *lowerer) content(v *variant) string {
	return "{" + l.members(v.arm.Body, func(member ast.Member, _ int32) string {
		property, ok := member.(*ast.Property)
		if !ok || !isContent(property) {
			return ""
		}
		return l.text(property.Key) + ": " + l.guardedWithin(property.Value, v.live(v.block.index), l.isLate)
	}) + "\n}"
}

func isContent(property *ast.Property) bool {
	switch key, _ := ast.KeyName(property.Key); key {
	case "id", "name", "parent", "scope", "dependsOn":
		return false
	}
	return true
}

func contentKeys(body *ast.Object) (keys []string) {
	for _, member := range body.Members {
		if property, ok := member.(*ast.Property); ok && isContent(property) {
			key, _ := ast.KeyName(property.Key)
			keys = append(keys, key)
		}
	}
	return keys
}

// addModule returns the name of a generated file. They lie beside the lowered file, and are named after it.
func (l *lowerer) addModule(name, source string) string {
	file, known := l.modulePaths[source]
	if !known {
		file = l.freeFileName(name)
		l.modulePaths[source] = file
		l.modules = append(l.modules, Module{file, source})
	}
	return file
}

// freeFileName returns a name that no module of the file has, in any letter case.
func (l *lowerer) freeFileName(name string) string {
	if l.fileNames == nil {
		l.fileNames = map[string]bool{}
		for _, symbol := range l.file.Modules {
			written, _ := ast.Literal(symbol.Decl.(*ast.Module).Path)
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
func (l *lowerer) preamble(v *variant, purpose string, note annotations.Generated) string {
	note.Symbol, note.Type = v.block.symbol.QualifiedName(), v.resourceName().String()
	return "// " + purpose + "\ntargetScope = " + types.Quote(l.levelOfModule(v).String()) + "\n\n" +
		metadata(annotations.Key, annotations.Template{Format: annotations.Format, Generated: &note}) +
		"\nparam " + annotations.IDParameter + " string\n"
}

func secureParameter(name string) string { return "\n@secure()\nparam " + name + " object\n" }

// results returns the parameters and outputs by which a module hands back a resource and the answers of its list
// functions. Each output is given for a name: resource, or that of an action.
func (l *lowerer) results(v *variant, output func(name string, call *ast.Call) string) (params, outputs string) {
	if l.isRead(v) {
		if outputs = "\n"; l.hasSecretOutput(v) {
			outputs += "@secure()\n"
		}
		outputs += "output " + annotations.ResourceOutput + " object = " + output(annotations.ResourceOutput, nil) + "\n"
	}
	for i, u := range v.actions {
		name := actionOutput(v, i)
		params += secureParameter(name + "Arguments")
		outputs += "\n@secure()\noutput " + name + " object = " + output(name, u.accessor.(*ast.Call)) + "\n"
	}
	return params, outputs
}

// directResults are the results of the module that has the resource itself. targets tell its declarations apart; a
// module that only reads has none.
func (l *lowerer) directResults(v *variant, targets []choice) (params, outputs string) {
	return l.results(v, func(name string, call *ast.Call) string {
		var needed string
		if l.demand[v.block.symbol] != "" {
			needed = "needed"
		}
		if call == nil && len(targets) == 0 {
			return guard(needed, "reference(id, "+types.Quote(v.resourceName().Version)+", 'Full')", "{}")
		}
		if call == nil {
			return choose(targets, "")
		}
		var args string
		for i := range max(1, len(call.Args)) {
			args += ", " + name + "Arguments.values[" + strconv.Itoa(i) + "]"
		}
		if len(targets) == 0 {
			return guard(needed, call.Name.Name+"(id"+args+")", "{}")
		}
		return choose(mapped(targets, func(c choice) choice { return choice{c.test, call.Name.Name + "(" + c.value + ".id" + args + ")"} }), "")
	})
}

func (l *lowerer) readerSource(v *variant) string {
	params, outputs := l.directResults(v, nil)
	if l.demand[v.block.symbol] != "" {
		params = "param needed bool\n" + params
	}
	if outputs == "" {
		outputs = "\noutput id string = id\n"
	}
	return l.preamble(v, "Reads a resource once what makes it is done: a read by id would not wait.", annotations.Generated{Mode: annotations.Existing}) + params + outputs
}

// target is one declaration of the resource in a module that writes it. Exactly one is live.
type target struct{ name, condition, lines string }

// writerSource returns the module that writes a variant's body as it is.
func (l *lowerer) writerSource(v *variant) string {
	var lines string
	for _, name := range contentKeys(v.arm.Body) {
		lines += "\n" + key(name) + ": " + annotations.BodyParameter + member(name)
	}
	return l.writer(v, "", []target{{name: "target", lines: lines}})
}

func member(name string) string {
	if key(name) == name {
		return "." + name
	}
	return "[" + types.Quote(name) + "]"
}

// writer returns a module that writes the resource with a given id.
func (l *lowerer) writer(v *variant, variables string, targets []target) string {
	params, outputs := l.directResults(v, mapped(targets, func(t target) choice { return choice{t.condition, t.name} }))
	want := v.site.shape(v.resourceName())
	text := l.preamble(v, "Writes a resource in the scope where it lies.", annotations.Generated{Mode: annotations.Deploy}) +
		secureParameter(annotations.BodyParameter) + params +
		"\nvar parts = length(split(id, '/')) == " + strconv.Itoa(len(want)) + " ? split(id, '/') : " +
		(&names{}).failure("'A name in ${id} has too many slashes'") + "\n" + variables

	nameOf := namesFromParts(want, append(slices.Clip(v.site.hosts), v.resourceName()))
	var scope string
	if v.site.level == types.TenantScope && l.file.TargetScope != types.TenantScope {
		scope = "\nscope: tenant()"
	}
	for i, host := range v.site.hosts {
		name := "host" + strconv.Itoa(i+1)
		text += "\nresource " + name + " " + types.Quote(host.String()) + " existing = {" + scope + "\nname: any(" + nameOf[i] + ")\n}\n"
		scope = "\nscope: " + name
	}
	decorators := l.decorators(v, func(name string) bool { return name != "description" })
	for _, t := range targets {
		name := guard(t.condition, nameOf[len(v.site.hosts)], types.Quote(strings.Repeat("unused/", v.resourceName().Depth()-1)+t.name))
		head := "resource " + t.name + " " + types.Quote(v.resourceName().String()) + " = "
		if t.condition != "" {
			head = "#disable-next-line BCP035\n" + head + "if (" + t.condition + ") "
		}
		text += "\n" + decorators + head
		text += "{" + scope + "\nname: any(" + name + ")" + t.lines + "\n}\n"
	}
	return text + outputs
}

// namesFromParts returns the full names of the resources whose types end an id, in terms of the variable parts.
func namesFromParts(id shape, chain []types.ResourceName) []string {
	positions, names := id.names(), make([]string, len(chain))
	for i, resource := range slices.Backward(chain) {
		first := len(positions) - resource.Depth()
		segments := mapped(positions[first:], func(position int) string { return "parts[" + strconv.Itoa(position) + "]" })
		if names[i], positions = segments[0], positions[:first]; len(segments) > 1 {
			names[i] = "'${" + strings.Join(segments, "}/${") + "}'"
		}
	}
	return names
}
