package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// arguments translates the params of a module, whose names the template spells out.
func (f frame) arguments(x ast.Expr, target *model.File) *value {
	object, isObject := ast.Unwrap(x).(*ast.Object)
	if !isObject {
		f.refuseNode(x, messages.NoARMForm, "anything but an object literal here")
	}
	arguments := f.Object(len(object.Members))
	for _, member := range object.Members {
		property, isProperty := member.(*ast.Property)
		if !isProperty || keyOf(property) == "" {
			f.refuseNode(member, messages.NoARMForm, "a member without a fixed name here")
		}
		name := keyOf(property)
		if written, isLoop := property.Value.(*ast.For); isLoop {
			loop := f.loop(written, f.Call("copyIndex", f.Str("value")))
			loop.Items[1] = f.asExpression(f.asInput(loop.Items[1]))
			f.add(arguments, name, f.pair("value", loop))
			continue
		}
		argument := f.operand(property.Value)
		if (argument.isResource() || types.IsAll[*types.Resource](f.file.TypeOf(property.Value))) && takesResource(target, name) {
			argument = operand{plain: f.idOf(argument)}
		}
		f.Push(arguments, f.Str(name), f.wrapArgument(f.force(argument)))
	}
	return arguments
}

func takesResource(module *model.File, parameter string) bool {
	return slices.ContainsFunc(module.Parameters, func(p model.Parameter) bool {
		_, isResource := p.Type.(*types.Resource)
		return isResource && p.Name == parameter
	})
}

// wrapArgument says whether an argument is a value or a secret. Each branch of a ternary says so for itself.
func (f frame) wrapArgument(v *value) *value {
	switch {
	case v.Kind == armexpr.Secret:
		return f.pair("reference", v.Items[0])
	case v.Ternary:
		f.spend()
		return f.Call("if", v.Items[0], f.wrapArgument(v.Items[1]), f.wrapArgument(v.Items[2]))
	}
	return f.pair("value", v)
}
