package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// check reports the misuses of the additions. The file may have other errors.
func check(file *facts.File, meaning *condition.Table) {
	for _, symbol := range slices.Concat(file.Resources, file.Modules) {
		warnOfDeadArms(file, meaning, symbol)
		if symbol.Block.Type == nil || slices.ContainsFunc(symbol.Block.Arms, func(arm *model.Arm) bool { return arm.Body == nil }) {
			continue
		}
		for _, arm := range symbol.Block.Arms {
			checkID(file, arm)
			if arm.Mode == ast.Update {
				checkUpdate(file, arm)
			}
		}
		checkTwins(file, symbol)
		checkOnDestroy(file, symbol)
		checkStable(file, symbol)
		checkAccept(file, symbol)
	}
	warnOfNewVaults(file)
}

func checkID(file *facts.File, arm *model.Arm) {
	id := arm.ID()
	if id == nil {
		return
	}
	for _, key := range [...]string{"name", "scope", "parent"} {
		if property := arm.Body.Property(key); property != nil {
			file.Report(messages.IDWithName, property.Key, key)
		}
	}
	if arm.Owner.Block.Container != nil {
		file.Report(messages.IDInNested, arm.Body.Property("id").Key, arm.Owner.Name)
	}
	want := arm.Owner.Block.Type.Name
	if got, wellFormed := typeOfID(file, id); !wellFormed {
		file.Report(messages.MalformedID, id, want.Type)
	} else if got != "" && !want.Is(got) {
		file.Report(messages.IDOfOtherType, id, got, want.Type)
	}
}

// typeOfID returns the type of the resource that an id names, or "" if only the deployment can tell.
func typeOfID(file *facts.File, id ast.Expr) (resourceType string, wellFormed bool) {
	if text, known := file.Constant(id); known {
		_, resourceType, wellFormed = parseID(text)
		return resourceType, wellFormed
	}
	switch x := ast.Unwrap(id).(type) {
	case *ast.Select:
		if symbol, _ := file.Instance(x.X); symbol != nil && x.Name.Name == "id" && symbol.IsAzure() {
			return symbol.Block.Type.Name.Type, true
		}
	case *ast.Call:
		if file.Calls[x].Function == nil || x.Name.Name != "resourceId" && x.Name.Name != "subscriptionResourceId" && x.Name.Name != "tenantResourceId" {
			break
		}
		// The type is the first argument with a slash; those before it name a subscription and a group.
		for _, arg := range x.Args {
			if text, _ := file.Constant(arg); strings.Contains(text, "/") {
				if provider, _, _ := strings.Cut(text, "/"); strings.Contains(provider, ".") {
					return strings.TrimSuffix(text, "/"), true
				}
				break
			}
		}
	}
	return "", true
}

func checkUpdate(file *facts.File, arm *model.Arm) {
	decl := arm.Owner.Decl.(*ast.Resource)
	if !arm.Owner.IsAzure() {
		file.Report(messages.UpdateOfExtension, decl.Type)
	}
}

// checkTwins requires that a::b means one kind of thing, if anything names it.
func checkTwins(file *facts.File, symbol *model.Symbol) {
	twins := symbol.Block.Twins
	if len(twins) == 0 || twins[0] == symbol || twins[0].Block.Type == nil {
		return
	}
	first := twins[0]
	named := slices.ContainsFunc(first.Uses, func(use ast.Node) bool { _, ok := use.(*ast.Nested); return ok })
	switch decl := symbol.Decl.(*ast.Resource); {
	case !named:
	case !first.Block.Type.Name.Is(symbol.Block.Type.Name.Type):
		file.Report(messages.TwinsDiffer, decl.Type, symbol.QualifiedName(), "has the type "+first.Block.Type.Name.Type)
	case first.Block.Loop == nil && symbol.Block.Loop != nil:
		file.Report(messages.TwinsDiffer, decl.Name, symbol.QualifiedName(), "is not a loop")
	case first.Block.Loop != nil && symbol.Block.Loop == nil:
		file.Report(messages.TwinsDiffer, decl.Name, symbol.QualifiedName(), "is a loop")
	}
}

func checkOnDestroy(file *facts.File, symbol *model.Symbol) {
	call := symbol.Decorator("onDestroy")
	if call == nil || len(call.Args) != 1 {
		return
	}
	action, restore := onDestroy(file, symbol)
	object, isObject := ast.Unwrap(call.Args[0]).(*ast.Object)
	switch {
	case !hasMode(symbol, ast.Update):
		file.Report(messages.OnDestroyWithoutUpdate, call, symbol.Name)
	case restore == nil && action != annotations.Retain && action != annotations.Remove, restore != nil && !isObject:
		file.Report(messages.OnDestroyValue, call.Args[0])
	case isObject:
		checkRestore(file, object, []types.Type{symbol.Block.Type.Published}, symbol.Block.Type.Match == types.Exact, "")
	}
}

func checkRestore(file *facts.File, object *ast.Object, within []types.Type, exact bool, prefix string) {
	for _, member := range object.Members {
		property, ok := member.(*ast.Property)
		if !ok {
			continue
		}
		name, known := ast.KeyName(property.Key)
		inner, names := step(within, name)
		switch value, isObject := ast.Unwrap(property.Value).(*ast.Object); {
		case !known:
		case prefix == "" && !isContent(name):
			file.Report(messages.OnDestroyIdentity, property.Key, name)
		case len(inner) == 0 && exact:
			file.Diagnostics = append(file.Diagnostics,
				messages.Suggest(messages.OnDestroyUnknown.At(property.Key.Span(), prefix+name), messages.Closest(name, slices.Values(names))))
		case isObject && len(inner) > 0:
			checkRestore(file, value, inner, exact, prefix+name+".")
		}
	}
}

func checkStable(file *facts.File, symbol *model.Symbol) {
	call := symbol.Decorator("stable")
	if call == nil || len(call.Args) != 1 {
		return
	}
	if !symbol.IsAzure() {
		file.Report(messages.StableOnExtension, call)
		return
	}
	if _, ok := ast.Unwrap(call.Args[0]).(*ast.Array); !ok {
		file.Report(messages.StableNeedsPaths, call.Args[0])
	}
	for _, item := range stableItems(symbol) {
		path, known := file.Constant(item)
		parts := strings.Split(path, ".")
		if !known || slices.Contains(parts, "") || strings.ContainsAny(path, "[]") {
			file.Report(messages.StableNeedsPaths, item)
			continue
		}
		within := []types.Type{symbol.Block.Type.Published}
		for i, part := range parts {
			var names []string
			if within, names = step(within, part); len(within) == 0 && symbol.Block.Type.Match == types.Exact {
				unknown := messages.StableUnknownPath.At(item.Span(), symbol.Block.Type.Name.String(), strings.Join(parts[:i+1], "."))
				file.Diagnostics = append(file.Diagnostics, messages.Suggest(unknown, messages.Closest(part, slices.Values(names))))
				break
			}
		}
	}
}

// step returns the types that a property of any of some types may have, and the names of all their properties.
func step(from []types.Type, name string) (to []types.Type, names []string) {
	for _, t := range from {
		for _, member := range types.Members(t) {
			if member == types.Any {
				to = append(to, member)
			}
			for _, object := range types.Bodies(member) {
				for _, property := range object.Properties {
					names = append(names, property.Name)
				}
				if property := object.PropertyOrRest(name); property != nil {
					to = append(to, property.Type.Resolve())
				}
			}
		}
	}
	slices.Sort(names)
	return merge(to), slices.Compact(names)
}
