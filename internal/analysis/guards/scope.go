package guards

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// scope translates conditions for the prover. Whatever it does not follow is a parameter, which can have any value.
type scope struct {
	*reasoner
	common translate.Translator
	// The item of this loop is the one at index. That of any other is the one in hand.
	loop  *ast.For
	index *armexpr.Expr
	// lambdas are those within the condition in hand that are being translated.
	lambdas []ast.Node
}

func (r *reasoner) newScope(loop *ast.For, index *armexpr.Expr) *scope {
	s := &scope{reasoner: r, loop: loop, index: index}
	s.common = translate.Translator{Builder: armexpr.Heap, File: r.file, Scope: s}
	return s
}

// selected returns when an arm is the live one.
func (s *scope) selected(arm *model.Arm) *armexpr.Expr {
	live := armexpr.True
	if container := arm.Owner.Block.Container; container != nil {
		live = s.selected(container)
	}
	for _, other := range arm.Owner.Block.Arms[:slices.Index(arm.Owner.Block.Arms, arm)] {
		live = and(live, not(s.Value(other.Cond)))
	}
	if arm.Cond != nil {
		live = and(live, s.Value(arm.Cond))
	}
	return live
}

func (r *reasoner) variable(name string, value func() *armexpr.Expr) *armexpr.Expr {
	r.prover.Variable(name, value)
	return armexpr.Heap.Call("variables", armexpr.Heap.Str(name))
}

func (r *reasoner) parameter(name string, t types.Type) *armexpr.Expr {
	r.prover.Parameter(name, func() ojson.Value { return schemaOf(t, maxTypeDepth) })
	return armexpr.Heap.Call("parameters", armexpr.Heap.Str(name))
}

// Value implements translate.Scope.
func (s *scope) Value(x ast.Expr) *armexpr.Expr {
	x = ast.Unwrap(x)
	if v := s.follow(x); v != nil {
		return v
	}
	if len(s.lambdas) > 0 {
		return armexpr.Heap.Call("other") // which leaves all of the lambda's call unknown
	}
	if s.loop != nil {
		// It may differ from one item to the next.
		return armexpr.Heap.Call("other", s.index, armexpr.Heap.Int(int64(x.ID())))
	}
	return s.parameter("node "+strconv.Itoa(int(x.ID())), types.Any)
}

func (s *scope) follow(x ast.Expr) *armexpr.Expr {
	symbol := s.file.SymbolOf(x)
	switch call, isCall := x.(*ast.Call); {
	case isCall && symbol != nil:
		return s.common.CallWith("user "+strconv.Itoa(symbol.Number), call.Args)
	case isCall && s.file.Calls[call].Value != nil:
		return armexpr.Heap.Constant(s.file.Calls[call].Value)
	case isCall && !isSameEverywhere(s.file.Calls[call].Function, call):
		return nil
	case symbol != nil:
		return s.name(symbol)
	}
	if base := model.BaseOf(x); base != nil {
		if ref := s.facts.RefOf(base); len(ref.Symbols) > 0 && !ref.IsLoop() {
			return s.readOf(x, ref.Symbols[0], ref.Index)
		}
	}
	switch x.(type) {
	case *ast.For:
		return nil
	case *ast.Lambda:
		s.lambdas = append(s.lambdas, x)
		defer func() { s.lambdas = s.lambdas[:len(s.lambdas)-1] }()
	}
	return s.common.Common(x)
}

// isSameEverywhere reports a call whose text tells its result, as that of a resource's function does not.
func isSameEverywhere(function *builtins.Function, call *ast.Call) bool {
	return function != nil && (function.Namespace == "sys" || function.Namespace == "az" && len(call.Args) == 0)
}

// readOf returns a property of a resource or module, which is the same wherever it is read.
func (s *scope) readOf(x ast.Expr, symbol *model.Symbol, index *ast.Index) *armexpr.Expr {
	selection, named := x.(*ast.Select)
	if !named || index != nil {
		return nil
	}
	read := s.parameter("read "+strconv.Itoa(symbol.Number)+" "+strconv.Itoa(s.spelling(selection.Name.Name)), types.Any)
	if selection.Safe && len(symbol.Block.Twins) < 2 && !s.mayBeMissing(symbol) {
		key := armexpr.Heap.Str(selection.Name.Name)
		whole := armexpr.Heap.Call("if", s.deployed(s.facts.RefOf(selection.X)), armexpr.Heap.Call("createObject", key, read), armexpr.NullValue)
		return armexpr.Heap.Call("tryGet", whole, key)
	}
	return read
}

// spelling numbers the names of properties, as the prover's own names have no letter case.
func (r *reasoner) spelling(name string) int {
	if !slices.Contains(r.spellings, name) {
		r.spellings = append(r.spellings, name)
	}
	return slices.Index(r.spellings, name)
}

func (s *scope) name(symbol *model.Symbol) *armexpr.Expr {
	number := strconv.Itoa(symbol.Number)
	switch symbol.Kind {
	case model.Variable:
		return s.variable(number, func() *armexpr.Expr { return s.top.Value(symbol.Value()) })
	case model.LoopIndex:
		return s.indexOf(symbol.Decl.(*ast.For))
	case model.LoopItem:
		loop := symbol.Decl.(*ast.For)
		return armexpr.Heap.Index(s.Value(loop.Source), s.indexOf(loop))
	case model.Param, model.FuncParam, model.Imported:
		return s.parameter(number, symbol.Type)
	case model.LambdaParam:
		if slices.Contains(s.lambdas, symbol.Decl) {
			return s.common.Local(symbol)
		}
		return s.parameter(number, types.Any) // a guard and a read in one lambda see one value
	}
	return nil
}

func (s *scope) indexOf(loop *ast.For) *armexpr.Expr {
	if loop == s.loop {
		return s.index
	}
	return s.parameter("index "+strconv.Itoa(int(loop.ID())), types.AnyInt)
}

// maxTypeDepth is how far into an object its type is followed.
const maxTypeDepth = 2

// schemaOf returns what ARM makes sure of about a value of a type, or less.
func schemaOf(t types.Type, depth int) ojson.Object {
	schema := ojson.Object{}
	if types.IsNullable(t) {
		schema, t = schema.With("nullable", ojson.Bool(true)), types.NonNull(t)
	}
	var allowed ojson.Array
	for _, member := range types.Members(t) {
		if v, known := types.ValueOf(member); known {
			allowed = append(allowed, v)
		}
	}
	switch object, isObject := t.(*types.Object); {
	case types.IsBool(t):
		return schema.With("type", ojson.String("bool"))
	case len(allowed) > 0 && len(allowed) == len(types.Members(t)) && !isObject && !types.IsArray(t):
		return schema.With("allowedValues", allowed).With("type", ojson.String(kindName(t)))
	case types.IsInt(t):
		bounds := types.ValuesOf(t)
		schema = schema.With("minValue", ojson.Int(bounds.Low)).With("maxValue", ojson.Int(bounds.High))
	case isObject && depth > 0:
		schema = schema.With("properties", ojson.Object(slices.Collect(func(yield func(ojson.Member) bool) {
			for _, property := range object.Properties {
				part := schemaOf(property.Type.Resolve(), depth-1)
				if !property.Flags.Has(types.Required) {
					part = part.With("nullable", ojson.Bool(true))
				}
				yield(ojson.Member{Key: property.Name, Value: part})
			}
		})))
	}
	return schema.With("type", ojson.String(kindName(t)))
}

func kindName(t types.Type) string {
	switch {
	case types.IsString(t):
		return "string"
	case types.IsInt(t):
		return "int"
	case types.IsArray(t):
		return "array"
	case types.IsObject(t):
		return "object"
	}
	return ""
}
