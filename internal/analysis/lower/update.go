package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// maxDepth is how many objects deep an update looks. ARM's functions cannot recur, so each level has its own.
const maxDepth = 10

// onDestroy returns what @onDestroy says, and its object if it has one.
func onDestroy(file *model.File, symbol *model.Symbol) (annotations.OnDestroy, ast.Expr) {
	call := symbol.Decorator("onDestroy")
	if call == nil || len(call.Args) != 1 {
		return annotations.Retain, nil
	}
	if word, isWord := literalOf(file, call.Args[0]); isWord {
		return annotations.OnDestroy(word), nil
	}
	return annotations.Merge, call.Args[0]
}

// updaterSource returns the module that reads a resource and merges a patch into it. Being a module, it reads only
// after what it depends on. It writes through another, since reading and writing one id in one template is a cycle.
func (l *lowerer) updaterSource(v *variant) string {
	action, restore := onDestroy(l.file, v.block.symbol)
	text := l.preamble(v, "Reads a resource, merges a patch into it, and writes it back.", annotations.Generated{Mode: annotations.Update, OnDestroy: action}) +
		secureParameter(annotations.PatchParameter)
	if restore != nil {
		text += "\n// For bicepx undo.\n@secure()\n#disable-next-line no-unused-params\nparam " + annotations.RestoreParameter + " object\n"
	}
	params, outputs := l.results(v, func(name string, _ *ast.Call) string { return "write.outputs." + name })
	text += params + "\nfunc isObject(boxed array) bool => startsWith(string(boxed), '[{')\n" + mergeFunctions(l.depthOf(v.arm.Body))

	body := "merge1(reference(id, " + types.Quote(v.resourceName().Version) + ", 'Full'), patch)"
	if table, depth := readOnlyTable(publishedBody(v.block.symbol)); depth > 0 {
		text += "\n// For each kind of object in the type: its read-only properties, and the kinds of the objects in it.\nvar kinds = " +
			table + "\n" + stripFunctions(depth)
		body = "writable1(" + body + ", kinds[0], kinds)"
	}
	arguments := "\nid: id\nbody: " + body
	for i := range v.actions {
		arguments += "\n" + actionOutput(v, i) + "Arguments: " + actionOutput(v, i) + "Arguments"
	}
	variables, targets := updateTargets(v)
	writer := l.addModule(v.name+".write", l.writer(v, variables, targets))
	return text + "\nmodule write " + types.Quote(writer) + " = {\nname: '${deployment().name}-write'\nparams: {" + arguments + "\n}\n}\n" + outputs
}

// depthOf returns how many objects deep a value may be.
func (l *lowerer) depthOf(x ast.Expr) int {
	switch x := ast.Unwrap(x).(type) {
	case *ast.Ternary:
		return max(l.depthOf(x.Then), l.depthOf(x.Else))
	case *ast.Object:
		depth := 0
		for _, member := range x.Members {
			switch member := member.(type) {
			case *ast.Spread:
				return maxDepth
			case *ast.Property:
				if l.ownerOf(x) == nil || isContent(member) {
					depth = max(depth, l.depthOf(member.Value))
				}
			}
		}
		return min(maxDepth, depth+1)
	}
	isFlat := func(t types.Type) bool {
		return t == types.Null || types.IsString(t) || types.IsInt(t) || types.IsBool(t) || types.IsArray(t)
	}
	if slices.ContainsFunc(types.Members(l.file.TypeOf(x)), func(t types.Type) bool { return !isFlat(t) }) {
		return maxDepth
	}
	return 0
}

// mergeFunctions merge objects, replace arrays and remove what is null. union() would ignore null.
func mergeFunctions(depth int) string {
	text := "\n// Objects merge, and null removes. Each level of depth has a function of its own.\n"
	const inner = "isObject([current[?entry.key]]) ? current[entry.key] : {}, entry.value)"
	for level := 1; level <= depth; level++ {
		value := "isObject([patch[?entry.key]]) ? merge" + strconv.Itoa(level+1) + "(" + inner + " : entry.value"
		switch level {
		case maxDepth:
			value = "isObject([patch[?entry.key]]) ? union(" + inner + " : entry.value"
		case depth:
			value = "entry.value"
		}
		text += "func merge" + strconv.Itoa(level) + "(current object, patch object) object => toObject(" +
			"filter(items(shallowMerge([current, patch])), entry => entry.value != null || !contains(patch, entry.key)), " +
			"entry => entry.key, entry => " + value + ")\n"
	}
	return text
}

// stripFunctions leave out what a table of kinds marks read-only.
func stripFunctions(depth int) string {
	var text string
	if depth > 1 {
		text = "\nfunc kindAt(kind object, key string) int => kind.?inside[?key] ?? kind.?rest ?? -1\n"
	}
	for level := 1; level <= depth; level++ {
		value := "entry.value"
		if level < depth {
			next := "writable" + strconv.Itoa(level+1) + "(%, kinds[kindAt(kind, entry.key)], kinds)"
			value = "kindAt(kind, entry.key) < 0 ? entry.value : isObject([entry.value]) ? " + strings.Replace(next, "%", "entry.value", 1) +
				" : startsWith(string([entry.value]), '[[') ? map(entry.value, item => isObject([item]) ? " + strings.Replace(next, "%", "item", 1) +
				" : item) : entry.value"
		}
		text += "func writable" + strconv.Itoa(level) + "(value object, kind object, kinds array) object => toObject(" +
			"filter(items(value), entry => !contains(kind.?readOnly ?? [], toLower(entry.key))), entry => entry.key, entry => " + value + ")\n"
	}
	return text
}

// updateTargets returns the declarations that write a merged body. ARM leaves some properties out when they are null,
// but refuses or sends the others, so there is a declaration for each set of those that the body may have.
func updateTargets(v *variant) (variables string, targets []target) {
	published, patched := types.Bodies(publishedBody(v.block.symbol)), contentKeys(v.arm.Body)
	has := func(name string, readOnly bool) bool {
		return slices.ContainsFunc(published, func(body *types.Object) bool {
			property := body.Property(name)
			return property != nil && property.Flags.Has(types.ReadOnly) == readOnly
		})
	}
	isReadOnly := func(name string) bool { return has(name, true) && !has(name, false) }
	// Azure returns some of these although the type leaves them out.
	line := func(name, value string) string {
		if has(name, false) {
			return "\n" + key(name) + ": " + value
		}
		return "\n#disable-next-line BCP187\n" + key(name) + ": " + value
	}
	unknown := v.block.symbol.Block.Type.Match == types.Unknown

	var tag, always string
	var optional []string
	envelope := []string{"location", "kind", "managedBy", "managedByExtended", "tags", "sku", "identity", "zones", "plan", "extendedLocation", "properties"}
	if tagged, ok := publishedBody(v.block.symbol).(*types.Tagged); ok && tagged.Tag != "name" {
		tag, always = tagged.Tag, "\n"+key(tagged.Tag)+": body"+member(tagged.Tag)
	}
	for _, name := range merge(envelope, patched) {
		_, isObject := v.arm.Body.Value(name).(*ast.Object)
		switch {
		case isReadOnly(name) || name == tag:
		case name == "properties" && isObject:
			always += "\nproperties: body.properties"
		case name == "location" || name == "properties":
			optional = append(optional, name)
		case name == "kind" || name == "managedBy" || name == "managedByExtended":
			if slices.Contains(patched, name) || has(name, false) && (!unknown || name != "managedByExtended") {
				optional = append(optional, name)
			}
		default:
			always += line(name, "body"+member(name)[:1]+"?"+member(name)[1:])
		}
	}
	if len(optional) == 0 {
		return "", []target{{name: "target", lines: always}}
	}
	variables = "\n// ARM cannot leave these out by their value, so each set of them has a declaration.\nvar present = join(filter(" +
		list(mapped(optional, types.Quote)) + ", key => body[?key] != null), ',')\n"
	for set := range 1 << len(optional) {
		var chosen []string
		lines := ""
		for i, name := range optional {
			if set>>i&1 == 1 {
				chosen = append(chosen, name)
				fallback := map[string]string{"properties": "{}", "managedByExtended": "[]"}[name]
				if fallback == "" {
					fallback = "''"
				}
				lines += line(name, "any(body.?"+name+" ?? "+fallback+")")
			}
		}
		name := strings.Join(append([]string{"target"}, chosen...), "_")
		targets = append(targets, target{name, "present == " + types.Quote(strings.Join(chosen, ",")), lines + always})
	}
	return variables, targets
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = convert(item)
	}
	return result
}

// publishedBody returns a resource's type as its owner describes it, whatever the mode of the declaration.
func publishedBody(symbol *model.Symbol) types.Type { return symbol.Block.Type.Published }
