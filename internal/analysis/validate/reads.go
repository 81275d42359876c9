package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// checkUse checks a name in an expression.
func (v *validator) checkUse(use ast.Expr) {
	symbol := v.file.Named(use)
	switch {
	case symbol == nil || v.at.unevaluated:
	case symbol.Kind == model.LambdaParam:
		v.checkLambdaParam(use, symbol.Name)
	case symbol.Kind == model.Namespace && symbol.Decl != nil: // an extension
		if call, called := v.file.Parent(use).(*ast.Call); !called || call.Receiver != use {
			v.file.Report(messages.ExtensionAsValue, use)
		}
	case symbol.Block != nil && len(symbol.Block.Inner) > 0:
		v.checkItemOfLoops(use, symbol)
	case !v.takesCollections():
		if collection := v.wholeCollection(use, symbol); collection != nil {
			v.file.Report(messages.WholeCollection, use, collection.Name)
		}
	}
}

// takesCollections reports whether a resource or module loop can stand here without an index.
func (v *validator) takesCollections() bool {
	switch v.at.decl.(type) {
	case *ast.Var, *ast.Output:
		return v.at.loops == 0
	}
	if v.at.arm != nil && v.at.arm.CallsModule() {
		return v.at.part == "dependsOn" || v.at.part == "params" && v.at.loops == 0
	}
	return v.at.part == "dependsOn" || v.at.part == "properties" && v.at.loops == 0
}

// wholeCollection returns the resource or module loop that a name stands for as a whole, maybe through variables.
func (v *validator) wholeCollection(use ast.Expr, symbol *model.Symbol) *model.Symbol {
	if symbol.Block != nil && symbol.Block.Loop != nil {
		if parent, child := v.holder(use); model.BaseOf(parent) == child {
			return nil
		}
		return symbol
	}
	value := symbol.Value()
	if value == nil || !v.file.IsInline(symbol) {
		return nil
	}
	collection, seen := v.collections[symbol]
	if seen {
		return collection
	}
	v.collections[symbol] = nil
	ast.Inspect(value, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			return !v.file.FlagsOf(n).Has(builtins.IgnoresArgumentValue)
		case *ast.Ident, *ast.Nested:
			if used := v.file.Named(n.(ast.Expr)); used != nil && collection == nil {
				collection = v.wholeCollection(n.(ast.Expr), used)
			}
		}
		return collection == nil
	})
	v.collections[symbol] = collection
	return collection
}

func (v *validator) checkLoopIndex(index *ast.Index) {
	symbol := v.file.SymbolOf(ast.Unwrap(index.X))
	if symbol == nil || symbol.Block == nil {
		return
	}
	if index.Safe && symbol.Block.Loop != nil {
		v.file.Report(messages.SafeIndexOnLoop, index)
	}
	if param := v.lambdaParamIn(index.Key); param != nil {
		v.file.Report(messages.LambdaInLoopIndex, index.Key, param.Name)
	}
	v.checkReadInMap(index, symbol)
}

func (v *validator) checkAccess(access, base, key ast.Expr) {
	if v.at.unevaluated {
		return
	}
	v.noteRecords(access)
	if symbol := v.instance(base); symbol != nil {
		if v.file.IsInline(symbol) {
			names, fixed := v.file.KeysOf(access)
			if !fixed || slices.ContainsFunc(names, func(name string) bool { return !model.IsIdentity(name) }) {
				v.refuseLateIdentity(access, symbol)
			}
		}
		return
	}
	if name, _ := ast.KeyName(key); !model.IsIdentity(name) && v.isOutputResource(base) {
		v.file.Report(messages.OutputResourceRead, access)
	}
	v.checkWholeOutputs(access, key)
	if module := v.file.ModuleOf(base); module != nil && v.instance(module) == nil {
		if v.isSecureOutput(access, module, v.file.KeyOf(access)) {
			v.file.Report(messages.SecureOutputIndirect, key)
		}
	}
}

// isSecureOutput reports whether an access may give a secure output of a module: the one with a name, or for "" any.
func (v *validator) isSecureOutput(access, module ast.Expr, name string) bool {
	isSecure := func(t types.Type) bool { _, secure := v.secrets.Path(t); return secure }
	if types.IsAll[*types.Module](v.file.TypeOf(module)) {
		return isSecure(v.file.TypeOf(access))
	}
	return slices.ContainsFunc(v.file.DeclaredOutputs(module), func(output types.Property) bool {
		return (name == "" || name == output.Name) && isSecure(output.Type.Resolve())
	})
}

// checkWholeOutputs refuses all outputs of a module that has become a value, if some are secure and so left out.
func (v *validator) checkWholeOutputs(access, key ast.Expr) {
	module := v.file.ModuleOf(access)
	if parent, child := v.holder(access); module == nil || model.BaseOf(parent) == child || len(v.file.RefOf(module).Symbols) > 0 {
		return
	}
	if v.isSecureOutput(access, module, "") {
		v.file.Report(messages.SecureOutputIndirect, key)
	}
}

func (v *validator) refuseLateIdentity(read ast.Node, symbol *model.Symbol) {
	if symbol == nil {
		return
	}
	if part := v.file.LatePart(symbol); part != "" {
		v.file.Report(messages.LateIdentityRead, read, symbol.Name, part)
	}
}

// isOutputResource reports whether x is a resource that a module outputs, of which only the id is at hand.
func (v *validator) isOutputResource(x ast.Expr) bool {
	if !v.file.Config.Features.ResourceTypedParamsAndOutputs {
		return false
	}
	if _, ok := types.NonNull(v.file.TypeOf(x)).(*types.Resource); !ok {
		return false
	}
	output, ok := v.file.Resolve(x).(*ast.Select)
	return ok && v.file.ModuleOf(output.X) != nil
}
