package lower

import (
	"cmp"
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

// maxDepth is how many objects deep an update looks. ARM's functions cannot recur, so each level has its own.
const maxDepth = 10

// onDestroy returns what @onDestroy says, and its object if it has one.
func onDestroy(file *facts.File, symbol *model.Symbol) (annotations.OnDestroy, ast.Expr) {
	call := symbol.Decorator("onDestroy")
	if call == nil || len(call.Args) != 1 {
		return annotations.Retain, nil
	}
	if word, isWord := file.Constant(call.Args[0]); isWord {
		return annotations.OnDestroy(word), nil
	}
	return annotations.Merge, call.Args[0]
}

// updater returns the module that reads a resource and merges a patch into it. Being a module, it reads only after
// what it depends on. It writes through another, since reading and writing one id in one template is a cycle.
func (l *lowerer) updater(v *variant) []ast.Decl {
	action, restore := onDestroy(l.file, v.block.symbol)
	decls := append(l.preamble(v, "// Reads a resource, merges a patch into it, and writes it back.", annotations.Generated{Mode: annotations.Update, OnDestroy: action}),
		secureParameter(annotations.PatchParameter))
	if restore != nil {
		decls = append(decls, builder.Decorate(secureParameter(annotations.RestoreParameter), builder.Note("#disable-next-line no-unused-params // It is for bicepx undo.")))
	}
	params, outputs := l.results(v, func(name string, _ int) ast.Expr { return builder.Expr("write.outputs._0", builder.Name(name)) })
	decls = slices.Concat(decls, params, mergeFunctions(l.depthOf(v.arm.Body)))

	id := builder.Name(annotations.IDParameter)
	body := builder.Expr("merge1(_0, patch)", reference(id, v.resourceName()))
	if table, depth := readOnlyTable(v.block.symbol.Block.Type.Published); depth > 0 {
		decls = append(decls, stripFunctions(table, depth)...)
		body = builder.Expr("writable1(_0, kinds[0], kinds)", body)
	}
	arguments := []ast.Member{builder.Property(annotations.IDParameter, id), builder.Property(annotations.BodyParameter, body)}
	for i := range v.actions {
		arguments = append(arguments, builder.Property(actionArguments(v, i), builder.Name(actionArguments(v, i))))
	}
	variables, targets := updateTargets(v)
	write := &ast.Module{Name: builder.Name("write"), Path: l.addModule(v, v.name+".write", l.writer(v, variables, targets)), Value: builder.Block(
		builder.Property("name", builder.Expr("'${deployment().name}-write'")), builder.Property("params", builder.Block(arguments...)))}
	return append(append(decls, write), outputs...)
}

func numbered(stem string, level int) *ast.Ident { return builder.Name(stem + strconv.Itoa(level)) }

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
				if key, _ := ast.KeyName(member.Key); l.ownerOf(x) == nil || isContent(key) {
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
func mergeFunctions(depth int) []ast.Decl {
	decls := []ast.Decl{builder.Decl("func isObject(boxed array) bool => startsWith(string(boxed), '[{')")}
	for level := 1; level <= depth; level++ {
		next := numbered("merge", level+1)
		if level == maxDepth {
			next = builder.Name("union")
		}
		value := builder.Expr("isObject([patch[?entry.key]]) ? _0(isObject([current[?entry.key]]) ? current[entry.key] : {}, entry.value) : entry.value", next)
		if level == depth && level < maxDepth {
			value = builder.Expr("entry.value")
		}
		decls = append(decls, builder.Decl(`func _0(current object, patch object) object => toObject(
			filter(items(shallowMerge([current, patch])), entry => entry.value != null || !contains(patch, entry.key)),
			entry => entry.key, entry => _1)`, numbered("merge", level), value))
	}
	decls[1] = builder.Decorate(decls[1], builder.Note("// Objects merge, and null removes. Each level of depth has a function of its own."))
	return decls
}

// stripFunctions leave out what a table of kinds marks read-only.
func stripFunctions(table ast.Expr, depth int) []ast.Decl {
	decls := []ast.Decl{builder.Decorate(builder.Decl("var kinds = _0", table),
		builder.Note("// For each kind of object in the type: its read-only properties, and the kinds of the objects in it."))}
	if depth > 1 {
		decls = append(decls, builder.Decl("func kindAt(kind object, key string) int => kind.?inside[?key] ?? kind.?rest ?? -1"))
	}
	for level := 1; level <= depth; level++ {
		value := builder.Expr("entry.value")
		if level < depth {
			value = builder.Expr(`_1 < 0 ? entry.value
				: isObject([entry.value]) ? _0(entry.value, kinds[_1], kinds)
				: startsWith(string([entry.value]), '[[') ? map(entry.value, item => isObject([item]) ? _0(item, kinds[_1], kinds) : item)
				: entry.value`, numbered("writable", level+1), builder.Expr("kindAt(kind, entry.key)"))
		}
		decls = append(decls, builder.Decl(`func _0(value object, kind object, kinds array) object => toObject(
			filter(items(value), entry => !contains(kind.?readOnly ?? [], toLower(entry.key))),
			entry => entry.key, entry => _1)`, numbered("writable", level), value))
	}
	return decls
}

// updateTargets returns the declarations that write a merged body. ARM leaves some properties out when they are null,
// but refuses or sends the others, so there is a declaration for each set of those that the body may have.
func updateTargets(v *variant) (variables []ast.Decl, targets []target) {
	resource, patched, body := v.block.symbol.Block.Type, contentKeys(v.arm.Body), builder.Name(annotations.BodyParameter)
	has := func(name string, readOnly bool) bool {
		return slices.ContainsFunc(types.Bodies(resource.Published), func(body *types.Object) bool {
			property := body.Property(name)
			return property != nil && property.Flags.Has(types.ReadOnly) == readOnly
		})
	}
	// Azure returns some of these although the type leaves them out.
	with := func(members []ast.Member, name string, value ast.Expr) []ast.Member {
		if !has(name, false) {
			members = append(members, builder.Note("#disable-next-line BCP187"))
		}
		return append(members, builder.Property(name, value))
	}

	var tag string
	var always []ast.Member
	var optional []string
	envelope := []string{"location", "kind", "managedBy", "managedByExtended", "tags", "sku", "identity", "zones", "plan", "extendedLocation", "properties"}
	if tagged, ok := resource.Published.(*types.Tagged); ok && tagged.Tag != "name" {
		tag, always = tagged.Tag, append(always, builder.Property(tagged.Tag, builder.Select(body, tagged.Tag)))
	}
	for _, name := range merge(envelope, patched) {
		_, isObject := ast.Unwrap(v.arm.Body.Value(name)).(*ast.Object)
		switch {
		case has(name, true) && !has(name, false) || name == tag:
		case name == "properties" && isObject:
			always = append(always, builder.Property(name, builder.Select(body, name)))
		case name == "location" || name == "properties":
			optional = append(optional, name)
		case name == "kind" || name == "managedBy" || name == "managedByExtended":
			if slices.Contains(patched, name) || has(name, false) && (resource.Match != types.Unknown || name != "managedByExtended") {
				optional = append(optional, name)
			}
		default:
			always = with(always, name, builder.TrySelect(body, name))
		}
	}
	if len(optional) == 0 {
		return nil, []target{{name: "target", members: always}}
	}
	for set := range 1 << len(optional) {
		var chosen []string
		var members []ast.Member
		for i, name := range optional {
			if set>>i&1 == 1 {
				fallback := cmp.Or(map[string]ast.Expr{"properties": builder.Object(), "managedByExtended": builder.Array()}[name], builder.Text(""))
				chosen, members = append(chosen, name), with(members, name, builder.Expr("any(_0 ?? _1)", builder.TrySelect(body, name), fallback))
			}
		}
		name := strings.Join(append([]string{"target"}, chosen...), "_")
		targets = append(targets, target{name, builder.Expr("present == _0", builder.Text(strings.Join(chosen, ","))), append(members, always...)})
	}
	present := builder.Decl("var present = join(filter(_0, key => body[?key] != null), ',')", builder.Array(mapped(optional, builder.Text)...))
	return []ast.Decl{builder.Decorate(present, builder.Note("// ARM cannot leave these out by their value, so each set of them has a declaration."))}, targets
}
