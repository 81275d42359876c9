package emit

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func (f frame) invocation(x *ast.Call) operand {
	if function := f.file.SymbolOf(x); function != nil {
		return operand{plain: f.common.CallWith(model.QualifiedFunction(f.nameOf(function)), x.Args)}
	}
	if inner := f.common.InsideAny(x); inner != nil {
		return f.operand(inner)
	}
	return operand{plain: f.builtIn(x, f.file.Calls[x])}
}

func (f frame) builtIn(x *ast.Call, resolved model.Call) *value {
	name := x.Name.Name
	switch {
	case resolved.Value != nil:
		if _, isHoisted := f.hoisted[x]; isHoisted {
			return f.Call("variables", f.Str(f.hoistedName(x)))
		}
		return f.Constant(resolved.Value)
	case resolved.Function == nil || resolved.Function.Namespace == "":
		return f.resourceFunction(x)
	case resolved.Function.Namespace == "this":
		return f.thisFunction(x)
	case resolved.Function.Namespace == "az" && len(x.Args) > 0 &&
		(name == "resourceGroup" || name == "subscription" || name == "managementGroup"):
		// Another scope has no properties. Its arguments go wherever it is used as a scope.
		return f.Object(0)
	}
	return f.withRecords(f.common.Common(x))
}

func (f frame) thisFunction(x *ast.Call) *value {
	full := f.Call("target", f.Str("full"))
	if x.Name.Name == "exists" {
		return f.Call("not", f.Call("empty", full))
	}
	if resource := f.facts.Locate(x).Reader; !resource.IsAzure() {
		return f.Call("target")
	}
	return full
}

// resourceFunction translates r.listKeys() and its kin.
func (f frame) resourceFunction(x *ast.Call) *value {
	var resource operand
	if x.Receiver != nil {
		resource = f.receiver(x.Receiver)
	}
	if !resource.isResource() {
		f.refuseNode(x, messages.NoARMForm, "a call of "+x.Name.Name+"() on this value")
	}
	if resource.symbol != nil && !resource.symbol.IsAzure() {
		arguments := f.common.Append(f.Array(0), x.Args)
		return f.Call("invokeResourceMethod", f.entryName(resource.pick), f.Str(x.Name.Name), arguments)
	}
	if x.Name.Name == "getSecret" {
		reference := f.pair("keyVault", f.pair("id", f.idOf(resource)))
		f.add(reference, "secretName", f.Value(x.Args[0]))
		if len(x.Args) > 1 {
			f.add(reference, "secretVersion", f.Value(x.Args[1]))
		}
		return f.Node(armexpr.Secret, "", reference)
	}
	call := f.Open(armexpr.Call, x.Name.Name, 3)
	if resource.symbol != nil {
		f.Push(call, f.address(resource.pick))
	} else {
		f.Push(call, resource.plain)
	}
	if len(x.Args) == 0 {
		return f.Push(call, f.Str(resource.typeName().Version))
	}
	return f.common.Append(call, x.Args)
}

// receiver translates what a function is called on. An index there always picks one resource, however it is wrapped.
func (f frame) receiver(x ast.Expr) operand {
	if ref := f.facts.RefOf(x); len(ref.Symbols) > 0 {
		return operand{pick: pick{ref.Symbols[0], f.itemIndex(ref.Symbols[0], ref.Index)}}
	}
	return f.operand(x)
}
