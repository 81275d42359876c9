package emit

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// frame is where an expression is translated: its file, and what the variables of the loops around it stand for.
//
// ARM has no local variables, so an item is always source[index]. Inside its own loop the index is copyIndex(). When
// r[2].name moves the name of r to its reader, the same syntax is translated with the index 2.
type frame struct {
	*unit
	*binding
}

// binding is the innermost loop of a frame. That of the top frame has no loop.
type binding struct {
	over   *ast.For
	index  *value
	item   *value // on first use
	outer  *binding
	common translate.Translator // with the frame as its scope
}

func (u *unit) top() frame { return u.outside }

func (f frame) bind(loop *ast.For, index *value) frame {
	inner := frame{f.unit, &binding{over: loop, index: index, outer: f.binding}}
	inner.common = translate.Translator{Builder: &f.Builder, File: f.file, Scope: inner}
	return inner
}

// bindingOf returns the binding of a loop's variable, or nil outside that loop.
func (f frame) bindingOf(local *model.Symbol) *binding {
	bound := f.binding
	for bound != nil && ast.Node(bound.over) != local.Decl {
		bound = bound.outer
	}
	return bound
}

// operand is a translated expression that may still be a resource or module, since what follows one decides its form.
type operand struct {
	pick         // a declared resource or module, if symbol is set
	plain *value // anything else; for a resource that came as a parameter or output, its id
	given *byID  // set for such a resource
}

// pick is a resource or module, or one item of a loop of them.
type pick struct {
	symbol *model.Symbol
	index  *value // nil for the whole loop, or without one
}

// byID describes a resource of which only the id and type are known.
type byID struct {
	name     types.ResourceName
	isOutput bool
	// For an output: its id, which after .? may be null; when it is not, or nil for always; and its id in that case.
	id, when, present *value
}

// Value implements translate.Scope.
func (f frame) Value(x ast.Expr) *value { return f.valueAt(x, f.operand(x)) }

// optional is Value, but nil for what is not written.
func (f frame) optional(x ast.Expr) *value {
	if x == nil {
		return nil
	}
	return f.Value(x)
}

// named translates the value of a property or variable, whose name a loop takes.
func (f frame) named(name string, x ast.Expr) *value {
	if loop, isLoop := x.(*ast.For); isLoop && !f.file.IsMapped(loop) {
		return f.loop(loop, f.Call("copyIndex", f.Str(name)))
	}
	return f.Value(x)
}

// memberLoop translates a loop that is the value of a member with a fixed name. It is nil for any other.
func (f frame) memberLoop(loop *ast.For) *value {
	if property, isMember := f.file.Parent(loop).(*ast.Property); isMember {
		if name, known := ast.KeyName(property.Key); known {
			return f.named(name, loop)
		}
	}
	return nil
}

func (f frame) loop(loop *ast.For, index *value) *value {
	return f.Node(armexpr.Loop, "", f.Value(loop.Source), f.bind(loop, index).Value(loop.Body))
}

func (f frame) operand(x ast.Expr) (result operand) {
	f.spend()
	if f.nest++; f.nest > maxNesting {
		f.refuseAsTooLarge()
	}
	switch x := ast.Unwrap(x).(type) {
	case *ast.Ident, *ast.Nested:
		result = f.symbol(f.file.SymbolOf(x))
	case *ast.Select:
		result = f.selection(x)
	case *ast.Index:
		result = f.indexing(x)
	case *ast.Call:
		result = f.invocation(x)
	case *ast.For:
		if f.file.IsMapped(x) { // only in what is imported: that is taken from the file as it is written
			result.plain = f.common.Common(x)
		} else {
			result.plain = f.memberLoop(x)
		}
	case *ast.Binary:
		if x.Op == ast.Coalesce {
			result.plain = f.fallback(x)
		} else {
			result.plain = f.withRecords(f.common.Common(x))
		}
	default:
		result.plain = f.withRecords(f.common.Common(x))
	}
	if result == (operand{}) {
		f.refuseNode(x, messages.NoARMForm, "this expression in this place")
	}
	if result.plain != nil && result.plain.Size > maxTemplateSize {
		f.refuseAsTooLarge()
	}
	if f.tracing != nil {
		f.noteSource(result.plain, x)
	}
	f.nest--
	return result
}

func (f frame) symbol(symbol *model.Symbol) operand {
	var v *value
	switch symbol.Kind {
	case model.Resource, model.Module:
		return operand{pick: pick{symbol: symbol}}
	case model.Param:
		v = f.Call("parameters", f.Str(symbol.Name))
		if resource, isResource := symbol.Type.(*types.Resource); isResource {
			return operand{plain: v, given: &byID{name: resource.Name}}
		}
	case model.Variable, model.Imported:
		if f.facts.IsInline(symbol) {
			return f.inline(symbol)
		}
		v = f.Call("variables", f.Str(f.nameOf(symbol)))
	case model.FuncParam, model.LambdaParam:
		v = f.common.Local(symbol)
	case model.LoopItem, model.LoopIndex:
		v = f.local(symbol)
	default:
		f.refuse(messages.NoARMForm, symbol.Name+" as a value")
	}
	return operand{plain: v}
}

// inline returns the value of a variable that ARM cannot hold. All its uses share one translation.
func (f frame) inline(variable *model.Symbol) operand {
	result, known := f.inlined[variable]
	if !known {
		result = f.top().operand(variable.Value())
		f.inlined[variable] = result
	}
	return result
}

func (f frame) local(symbol *model.Symbol) *value {
	if f.file.IsMapped(symbol.Decl) {
		return f.common.Local(symbol)
	}
	bound := f.bindingOf(symbol)
	if bound == nil {
		f.refuse(messages.NoARMForm, "the loop variable "+symbol.Name+" outside its loop")
	}
	if symbol.Kind == model.LoopIndex {
		return bound.index
	}
	if bound.item == nil {
		bound.item = f.Index(frame{f.unit, bound.outer}.Value(bound.over.Source), bound.index)
	}
	return bound.item
}

// keyOf returns the name of a property, or nothing if it is interpolated.
func keyOf(property *ast.Property) string {
	name, _ := ast.KeyName(property.Key)
	return name
}
