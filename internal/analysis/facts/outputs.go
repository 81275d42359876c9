package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// ARM gives each output of a module as a record of its type and value, and a null one without the value.

// ModuleOf returns the module in module.outputs, or nil if x is something else.
func (f *File) ModuleOf(x ast.Expr) ast.Expr {
	module, key := model.AccessOf(ast.Unwrap(x))
	if key != "outputs" {
		return nil
	}
	for _, member := range f.modulesAt(module) {
		if _, ok := member.(*types.Module); ok {
			return module
		}
	}
	return nil
}

// modulesAt returns the types that x may have, given that its outputs are read.
func (f *File) modulesAt(x ast.Expr) []types.Type {
	if f.TypeOf(x) == types.Any && len(f.Modules) > 0 {
		return f.untypedModules()[x]
	}
	return types.Members(types.NonNull(f.TypeOf(x)))
}

// findUntypedModules finds the modules whose outputs are read where their type is lost, as in modules[key].outputs.
// any() is the way to ask for the records, so it ends the search.
func (f *File) findUntypedModules() map[ast.Expr][]types.Type {
	found := map[ast.Expr][]types.Type{}
	for _, module := range f.Modules {
		t := module.Type
		if module.Loop() != nil {
			t = types.ItemOf(t)
		}
		s := search{visit: func(in *File, h Holder) bool {
			if base, key := model.AccessOf(in.Parent(h.At)); base == h.At && key == "outputs" && len(h.Trail) == 0 {
				found[base] = append(found[base], t)
			}
			call, isArgument := in.Parent(h.At).(*ast.Call)
			return in == f && (!isArgument || call.Name.Name != "any")
		}}
		s.from(f, UsesOf(module, itself(module.Loop() != nil))...)
	}
	return found
}

// DeclaredOutputs returns the outputs of each module that x may be.
func (f *File) DeclaredOutputs(x ast.Expr) (outputs []types.Property) {
	for _, member := range f.modulesAt(x) {
		if all := types.FindProperty(types.BodyOf(member), "outputs"); all != nil {
			if declared, ok := types.NonNull(all.Type.Resolve()).(*types.Object); ok {
				outputs = append(outputs, declared.Properties...)
			}
		}
	}
	return outputs
}

// OpensRecord reports whether an access is the last of module.outputs['name'].value, on an output that may be any
// object. In Microsoft's compiler that is a working way to write module.outputs.name, so it keeps that meaning.
func (f *File) OpensRecord(access ast.Node) bool {
	base, key := model.AccessOf(access)
	output, isIndex := base.(*ast.Index)
	if key != "value" || !isIndex {
		return false
	}
	if _, isNamed := ast.Literal(output.Key); !isNamed {
		return false
	}
	modules := f.RefOf(f.ModuleOf(output.X)).Symbols
	if len(modules) == 0 || modules[0].HasAdditions() || modules[0].HasSecureOutput() {
		return false
	}
	object, isObject := f.TypeOf(output).(*types.Object)
	return isObject && object.Rest != nil && object.Property("value") == nil
}

// AwaitsNull reports whether module.outputs.name may be null, in a place that is ready for that.
func (f *File) AwaitsNull(output *ast.Select) bool {
	return mayBeNull(f.TypeOf(output)) && slices.ContainsFunc(f.DeclaredOutputs(model.BaseOf(output.X)), func(declared types.Property) bool {
		return declared.Name == output.Name.Name && mayBeNull(declared.Type.Resolve())
	}) && f.takesNull(Holder{output, model.Trail{}}, true, Holders{})
}

func mayBeNull(t types.Type) bool { return t == types.Any || t == types.Null || types.IsNullable(t) }

// takesNull reports whether a value goes to some place that is ready for null. untyped is the answer for a place that
// takes anything.
func (f *File) takesNull(h Holder, untyped bool, seen Holders) bool {
	if !seen.Add(h) {
		return false
	}
	if len(h.Trail) == 0 {
		if takes, says := f.saysOfNull(h.At); says {
			return takes
		}
		// Beside a value that is never null, the condition is taken to rule null out.
		if choice, ok := f.Parent(h.At).(*ast.Ternary); ok {
			untyped = untyped && mayBeNull(f.TypeOf(choice.Then)) && mayBeNull(f.TypeOf(choice.Else))
		}
	} else if _, isName := h.At.(*ast.Ident); isName && f.TakerOf(h.At) != nil {
		return false // only the module knows
	}
	next, goesOn := f.Onward(h)
	return !goesOn && untyped || slices.ContainsFunc(next, func(h Holder) bool { return f.takesNull(h, untyped, seen) })
}

// saysOfNull reports whether the place of x takes null, if the source says so either way.
func (f *File) saysOfNull(x ast.Expr) (takes, says bool) {
	switch parent := f.Parent(x).(type) {
	case *ast.NonNull:
		return false, true
	case *ast.Select, *ast.Index:
		return model.BaseOf(parent) == x && model.IsSafe(parent), true
	case *ast.Paren, *ast.Ternary:
		return false, false
	case *ast.Binary:
		return parent.Op == ast.Coalesce || parent.Op == ast.Equal || parent.Op == ast.NotEqual, parent.Op != ast.Coalesce || parent.X == x
	case *ast.Call:
		takes = parent.Name.Name == "empty"
	case *ast.Property:
		takes = f.isOptional(parent)
	}
	expected := f.Expected(x)
	return takes || expected != nil && mayBeNull(expected), takes || expected != nil && expected != types.Any
}

// isOptional reports whether a property is one that its object's type declares and does not require.
func (f *File) isOptional(property *ast.Property) bool {
	expected := f.Expected(f.Parent(property).(ast.Expr))
	if expected == nil {
		return false
	}
	name, _ := ast.KeyName(property.Key)
	declared := types.FindProperty(types.BodyOf(types.NonNull(expected)), name)
	return declared != nil && !declared.Flags.Has(types.Required)
}
