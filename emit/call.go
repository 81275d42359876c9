package emit

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func isBuiltIn(call model.Call, namespace, name string) bool {
	return call.Function != nil && call.Function.Name == name && call.Function.Namespace == namespace
}

func (f frame) invocation(x *ast.Call) operand {
	if function := f.file.SymbolOf(x); function != nil {
		return operand{plain: f.callWith(qualified(f.nameOf(function)), x.Args)}
	}
	resolved := f.file.Calls[x]
	if isBuiltIn(resolved, "sys", "any") {
		return f.operand(x.Args[0])
	}
	return operand{plain: f.builtIn(x, resolved)}
}

func (f frame) callWith(name string, args []ast.Expr) *value {
	return f.values(f.open(callKind, name, len(args)), args)
}

func (f frame) builtIn(x *ast.Call, resolved model.Call) *value {
	name := x.Name.Name
	switch {
	case resolved.Value != nil:
		if _, isHoisted := f.hoisted[x]; isHoisted {
			return f.call("variables", f.str(f.hoistedName(x)))
		}
		return f.constant(resolved.Value)
	case resolved.Function == nil || resolved.Function.Namespace == "":
		return f.resourceFunction(x)
	case resolved.Function.Namespace == "this":
		return f.thisFunction(x)
	case resolved.Function.Namespace == "az" && len(x.Args) > 0 &&
		(name == "resourceGroup" || name == "subscription" || name == "managementGroup"):
		// Another scope has no properties. Its arguments go wherever it is used as a scope.
		return f.object(0)
	}
	return f.callWith(name, x.Args)
}

func (f frame) thisFunction(x *ast.Call) *value {
	full := f.call("target", f.str("full"))
	if x.Name.Name == "exists" {
		return f.call("not", f.call("empty", full))
	}
	if resource, _ := readerOf(f.file, x); !resource.IsAzure() {
		return f.call("target")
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
		arguments := f.values(f.array(), x.Args)
		return f.call("invokeResourceMethod", f.entryName(resource.pick), f.str(x.Name.Name), arguments)
	}
	if x.Name.Name == "getSecret" {
		reference := f.pair("keyVault", f.pair("id", f.idOf(resource)))
		f.add(reference, "secretName", f.value(x.Args[0]))
		if len(x.Args) > 1 {
			f.add(reference, "secretVersion", f.value(x.Args[1]))
		}
		return f.node(secretKind, "", reference)
	}
	call := f.open(callKind, x.Name.Name, 3)
	if resource.symbol != nil {
		f.push(call, f.address(resource.pick))
	} else {
		f.push(call, resource.plain)
	}
	if len(x.Args) == 0 {
		return f.push(call, f.str(resource.typeName().Version))
	}
	return f.values(call, x.Args)
}

// receiver translates what a function is called on. An index there always picks one resource, however it is wrapped.
func (f frame) receiver(x ast.Expr) operand {
	if symbol, index := f.file.Instance(x); symbol != nil {
		return operand{pick: pick{symbol, f.itemIndex(symbol, index)}}
	}
	return f.operand(x)
}
