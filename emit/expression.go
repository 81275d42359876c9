package emit

import (
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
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
	loops *binding
}

type binding struct {
	loop  *ast.For
	index *value
	item  *value // on first use
	outer *binding
}

func (u *unit) top() frame { return frame{unit: u} }

func (f frame) bind(loop *ast.For, index *value) frame {
	return frame{f.unit, &binding{loop: loop, index: index, outer: f.loops}}
}

// bindingOf returns the binding of a loop's variable, or nil outside that loop.
func (f frame) bindingOf(local *model.Symbol) *binding {
	bound := f.loops
	for bound != nil && ast.Node(bound.loop) != local.Decl {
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
	optional bool // an output that was read with .?
}

func (f frame) value(x ast.Expr) *value { return f.force(f.operand(x)) }

// named translates the value of a property or variable, whose name a loop takes.
func (f frame) named(name string, x ast.Expr) *value {
	if loop, isLoop := x.(*ast.For); isLoop {
		return f.loop(loop, f.call("copyIndex", f.str(name)))
	}
	return f.value(x)
}

func (f frame) loop(loop *ast.For, index *value) *value {
	return f.node(loopKind, "", f.value(loop.Source), f.bind(loop, index).value(loop.Body))
}

func (f frame) values(into *value, xs []ast.Expr) *value {
	for _, x := range xs {
		f.push(into, f.value(x))
	}
	return into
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
	default:
		result.plain = f.plain(x)
	}
	if result.plain != nil && result.plain.size > maxTemplateSize {
		f.refuseAsTooLarge()
	}
	f.nest--
	return result
}

// plain translates an expression that is never a resource.
func (f frame) plain(x ast.Expr) *value {
	switch x := x.(type) {
	case *ast.String:
		return f.interpolation(x)
	case *ast.Int:
		return f.leaf(intKind, strconv.FormatUint(x.Value, 10))
	case *ast.Bool:
		return boolean(x.Value)
	case *ast.Null:
		return null
	case *ast.Array:
		return f.arrayLiteral(x)
	case *ast.Object:
		return f.objectLiteral(x)
	case *ast.Unary:
		return f.unary(x)
	case *ast.Binary:
		return model.Operation(f.call, x.Op, f.value(x.X), f.value(x.Y))
	case *ast.Ternary:
		choice := f.call("if", f.value(x.Cond), f.value(x.Then), f.value(x.Else))
		choice.ternary = true
		return choice
	case *ast.Lambda:
		lambda := f.open(callKind, "lambda", len(x.Params)+1)
		for _, parameter := range x.Params {
			f.push(lambda, f.str(parameter.Name))
		}
		return f.push(lambda, f.value(x.Body))
	}
	f.refuseNode(x, messages.NoARMForm, "this expression in this place")
	return nil
}

func (f frame) symbol(symbol *model.Symbol) operand {
	var v *value
	switch symbol.Kind {
	case model.Resource, model.Module:
		return operand{pick: pick{symbol: symbol}}
	case model.Param:
		v = f.call("parameters", f.str(symbol.Name))
		if resource, isResource := symbol.Type.(*types.Resource); isResource {
			return operand{plain: v, given: &byID{name: resource.Name}}
		}
	case model.FuncParam:
		v = f.call("parameters", f.str(symbol.Name))
	case model.Variable, model.Imported:
		if symbol.Inline {
			return f.inline(symbol)
		}
		v = f.call("variables", f.str(f.nameOf(symbol)))
	case model.LambdaParam:
		v = f.call("lambdaVariables", f.str(symbol.Name))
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
	bound := f.bindingOf(symbol)
	if bound == nil {
		f.refuse(messages.NoARMForm, "the loop variable "+symbol.Name+" outside its loop")
	}
	if symbol.Kind == model.LoopIndex {
		return bound.index
	}
	if bound.item == nil {
		bound.item = f.index(frame{f.unit, bound.outer}.value(bound.loop.Source), bound.index)
	}
	return bound.item
}

func (f frame) interpolation(x *ast.String) *value {
	if len(x.Holes) == 0 {
		return f.str(x.Head)
	}
	format := appendFormatText(make([]byte, 0, 128), x.Head)
	for i, hole := range x.Holes {
		format = appendFormatText(appendPlaceholder(format, i), hole.After)
	}
	call := f.push(f.open(callKind, "format", len(x.Holes)+1), f.str(string(format)))
	for _, hole := range x.Holes {
		f.push(call, f.value(hole.X))
	}
	return call
}

func appendPlaceholder(format []byte, i int) []byte {
	return append(strconv.AppendInt(append(format, '{'), int64(i), 10), '}')
}

// appendFormatText adds text to a format string, where a brace is written twice.
func appendFormatText(format []byte, text string) []byte {
	for {
		brace := strings.IndexAny(text, "{}")
		if brace < 0 {
			return append(format, text...)
		}
		format = append(append(format, text[:brace+1]...), text[brace])
		text = text[brace+1:]
	}
}

// spreading gathers the items or members of a literal. With a spread among them, they fall into runs that a function
// joins.
type spreading struct {
	run    *value
	pieces *value // nil until the first spread
}

func (f frame) spread(s *spreading, spread *ast.Spread) {
	if s.pieces == nil {
		s.pieces = f.array()
	}
	if len(s.run.items) > 0 {
		f.push(s.pieces, s.run)
		s.run = f.open(s.run.kind, "", 0)
	}
	f.push(s.pieces, f.value(spread.X))
}

func (f frame) join(s *spreading, function string) *value {
	if s.pieces == nil {
		return s.run
	}
	if len(s.run.items) > 0 {
		f.push(s.pieces, s.run)
	}
	return f.call(function, s.pieces)
}

func (f frame) arrayLiteral(x *ast.Array) *value {
	s := spreading{run: f.open(arrayKind, "", len(x.Items))}
	for _, item := range x.Items {
		if spread, isSpread := item.(*ast.Spread); isSpread {
			f.spread(&s, spread)
		} else {
			f.push(s.run, f.value(item))
		}
	}
	return f.join(&s, "flatten")
}

func (f frame) objectLiteral(x *ast.Object) *value {
	s := spreading{run: f.object(len(x.Members))}
	for _, member := range x.Members {
		switch member := member.(type) {
		case *ast.Spread:
			f.spread(&s, member)
		case *ast.Property:
			f.addProperty(s.run, member)
		}
	}
	return f.join(&s, "shallowMerge")
}

func (f frame) addProperty(object *value, property *ast.Property) {
	if name, known := ast.KeyName(property.Key); known {
		f.push(object, f.str(name), f.named(name, property.Value))
	} else {
		f.push(object, f.value(property.Key), f.value(property.Value))
	}
}

// keyOf returns the name of a property, or nothing if it is interpolated.
func keyOf(property *ast.Property) string {
	name, _ := ast.KeyName(property.Key)
	return name
}

func (f frame) unary(x *ast.Unary) *value {
	if x.Op == ast.Not {
		return f.call("not", f.value(x.X))
	}
	if number, isLiteral := x.X.(*ast.Int); isLiteral {
		return f.integer(int64(-number.Value))
	}
	return f.call("sub", f.integer(0), f.value(x.X))
}
