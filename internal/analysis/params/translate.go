package params

import (
	"math"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// translator turns the source of one definition into an ARM expression, and notes on it what that reaches.
type translator struct {
	*evaluator
	into *definition
}

func call(name string, args ...armexpr.Expr) armexpr.Expr { return armexpr.NewCall(name, args...) }

func (t translator) fail() armexpr.Expr {
	t.into.broken = true
	return call("null")
}

func (t translator) exprs(sources []ast.Expr) []armexpr.Expr {
	out := make([]armexpr.Expr, len(sources))
	for i, source := range sources {
		out[i] = t.expr(source)
	}
	return out
}

func (t translator) expr(source ast.Expr) armexpr.Expr {
	file := t.into.file
	if file.Facts[source.ID()].Type == types.Error {
		t.fail()
	}
	switch x := source.(type) {
	case *ast.Null:
		return call("null")
	case *ast.Bool:
		return call(strconv.FormatBool(x.Value))
	case *ast.Int:
		if x.Value <= math.MaxInt64 {
			return integer(int64(x.Value))
		}
	case *ast.String:
		return t.text(x)
	case *ast.Array:
		return t.array(x)
	case *ast.Object:
		return t.object(x)
	case *ast.Paren:
		return t.expr(x.X)
	case *ast.NonNull:
		return t.expr(x.X)
	case *ast.Unary:
		if x.Op == ast.Not {
			return call("not", t.expr(x.X))
		}
		if n, ok := x.X.(*ast.Int); ok && n.Value <= -math.MinInt64 {
			return integer(-int64(n.Value))
		}
		return call("sub", armexpr.Int(0), t.expr(x.X))
	case *ast.Binary:
		return model.Operation(call, x.Op, t.expr(x.X), t.expr(x.Y))
	case *ast.Ternary:
		return call("if", t.expr(x.Cond), t.expr(x.Then), t.expr(x.Else))
	case *ast.Lambda:
		return t.lambda(x.Body, x.Params...)
	case *ast.For:
		return call("map", t.expr(x.Source), t.lambda(x.Body, x.Item, x.Index))
	case *ast.Ident:
		return t.name(x)
	case *ast.Select, *ast.Index:
		translated, _ := t.access(x)
		return translated
	case *ast.Call:
		return t.call(x)
	}
	return t.fail()
}

// integer spells a number as ARM can read it: its expressions have literals of 32 bits only.
func integer(n int64) armexpr.Expr {
	if n < math.MinInt32 || n > math.MaxInt32 {
		return call("json", armexpr.String(strconv.FormatInt(n, 10)))
	}
	return armexpr.Int(n)
}

func (t translator) text(x *ast.String) armexpr.Expr {
	if len(x.Holes) == 0 {
		return armexpr.String(x.Head)
	}
	escape := func(text string) string { return strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}") }
	var pattern strings.Builder
	pattern.WriteString(escape(x.Head))
	args := make([]armexpr.Expr, 1, 1+len(x.Holes))
	for i, hole := range x.Holes {
		pattern.WriteString("{" + strconv.Itoa(i) + "}" + escape(hole.After))
		args = append(args, t.expr(hole.X))
	}
	args[0] = armexpr.String(pattern.String())
	return call("format", args...)
}

// runs gathers the parts of an array or an object: runs of plain items, with spreads between them.
type runs struct {
	create, combine string
	run, parts      []armexpr.Expr
}

func (r *runs) spread(parts ...armexpr.Expr) {
	if r.run != nil {
		r.parts, r.run = append(r.parts, call(r.create, r.run...)), nil
	}
	r.parts = append(r.parts, parts...)
}

func (r *runs) expr() armexpr.Expr {
	if r.parts == nil {
		return call(r.create, r.run...)
	}
	r.spread()
	return call(r.combine, call("createArray", r.parts...))
}

func (t translator) array(x *ast.Array) armexpr.Expr {
	r := runs{create: "createArray", combine: "flatten"}
	for _, item := range x.Items {
		if spread, ok := item.(*ast.Spread); ok {
			r.spread(t.expr(spread.X))
		} else {
			r.run = append(r.run, t.expr(item))
		}
	}
	return r.expr()
}

func (t translator) object(x *ast.Object) armexpr.Expr {
	r := runs{create: "createObject", combine: "shallowMerge"}
	keys := map[string]bool{}
	for _, member := range x.Members {
		switch member := member.(type) {
		case *ast.Spread:
			r.spread(t.expr(member.X))
		case *ast.Property:
			name, known := ast.KeyName(member.Key)
			if !known {
				r.run = append(r.run, t.expr(member.Key), t.expr(member.Value))
				continue
			}
			if keys[name] {
				t.fail()
			}
			keys[name] = true
			r.run = append(r.run, armexpr.String(name), t.expr(member.Value))
		default:
			t.fail()
		}
	}
	return r.expr()
}

func (t translator) lambda(body ast.Expr, params ...*ast.Ident) armexpr.Expr {
	var args []armexpr.Expr
	for _, param := range params {
		if param != nil {
			args = append(args, armexpr.String(param.Name))
		}
	}
	return call("lambda", append(args, t.expr(body))...)
}

// link returns the expression that stands for another definition, or for a call of it.
func (t translator) link(d *definition, args ...armexpr.Expr) armexpr.Expr {
	t.into.broken = t.into.broken || d.broken
	t.into.deferred = t.into.deferred || d.deferred
	t.into.impure = merge(t.into.impure, d.impure...)
	return call(linkName, append([]armexpr.Expr{armexpr.Int(d.number)}, args...)...)
}

func (t translator) name(x *ast.Ident) armexpr.Expr {
	file := t.into.file
	symbol := file.SymbolOf(x)
	if symbol == nil {
		return t.fail()
	}
	var members []armexpr.Expr
	switch symbol.Kind {
	case model.LoopItem, model.LoopIndex, model.LambdaParam, model.FuncParam:
		return call("lambdaVariables", armexpr.String(x.Name))
	case model.Variable, model.Imported:
		return t.link(t.define(file, symbol))
	case model.Assignment:
		return t.parameter(x, t.define(file, symbol))
	case model.Base:
		for _, a := range file.Inherited() {
			members = append(members, armexpr.String(a.Name), t.link(t.define(a.File, a.Symbol)))
		}
		return call("createObject", members...)
	}
	return t.fail()
}

// parameter reads another assignment, unless only the deployment will know its value.
func (t translator) parameter(x *ast.Ident, d *definition) armexpr.Expr {
	var refusal *messages.Message
	if t.secretOf(d) != nil {
		refusal = messages.ParamsReadsSecret
	} else if !d.broken && !d.deferred {
		switch value, err := t.valueOf(d); {
		case err != nil:
			return t.fail() // it is reported where it is assigned
		case ojson.IsNull(value):
			refusal = messages.ParamsReadsDefault
		}
	}
	if refusal == nil {
		return t.link(d)
	}
	if t.into.file == t.file {
		t.file.Report(refusal, x, x.Name)
	}
	return t.fail()
}

// access translates x.name or x[key]. Once a chain has had a safe access, the rest of it become further arguments of
// that call, which is returned as open, so that a null ends the whole chain.
func (t translator) access(source ast.Expr) (translated armexpr.Expr, open *armexpr.Call) {
	file := t.into.file
	var base ast.Expr
	var key armexpr.Expr
	var safe, fromEnd bool
	switch x := source.(type) {
	case *ast.Select:
		base, key, safe = x.X, armexpr.String(x.Name.Name), x.Safe
	case *ast.Index:
		base, key, safe, fromEnd = x.X, t.expr(x.Key), x.Safe, x.FromEnd
	case *ast.NonNull:
		return t.access(x.X)
	default:
		return t.expr(source), nil
	}
	if symbol := file.SymbolOf(source); symbol != nil {
		return t.link(t.define(file, symbol)), nil
	}
	if name, literal := key.(armexpr.String); literal && file.SymbolOf(base) != nil && file.SymbolOf(base).Kind == model.Base {
		if d := t.inherit(file, string(name)); d.file != nil {
			if !safe {
				return t.link(d), nil
			}
			open = armexpr.NewCall("tryGet", call("createArray", t.link(d)), armexpr.Int(0))
			return open, open
		}
	}
	translated, open = t.access(base)
	switch {
	case safe && fromEnd:
		open = armexpr.NewCall("tryIndexFromEnd", translated, key)
	case safe:
		open = armexpr.NewCall("tryGet", translated, key)
	case open != nil && fromEnd:
		open.Args = append(open.Args, call("createObject", armexpr.String("value"), key, armexpr.String("fromEnd"), call("true")))
	case open != nil:
		open.Args = append(open.Args, key)
	case fromEnd:
		return call("indexFromEnd", translated, key), nil
	default:
		return &armexpr.Access{Base: translated, Key: key}, nil
	}
	return open, open
}

func (t translator) call(x *ast.Call) armexpr.Expr {
	file := t.into.file
	resolved := file.Calls[x]
	function := resolved.Function
	switch symbol := file.SymbolOf(x); {
	case function == nil && symbol != nil:
		return t.link(t.define(file, symbol), t.exprs(x.Args)...)
	case function == nil:
		return t.fail()
	case function.Flags.Has(builtins.ExternalInput):
		return t.input(x)
	case !function.Flags.Has(builtins.Pure) && file.Kind != model.ParamsFile && !namesItsScope(file, x):
		t.into.impure = merge(t.into.impure, function.Name)
		t.fail()
	case function.Flags.Has(builtins.ParamDefaultsOnly):
		t.fail()
	case resolved.Value != nil:
		return t.link(t.add(&definition{done: true, value: resolved.Value}))
	case function.Name == "any" && len(x.Args) == 1:
		return t.expr(x.Args[0])
	case function.Flags.Has(builtins.DirectAssignment):
		if ast.Unwrap(t.into.source) != x {
			t.fail()
		}
	}
	return call(function.Name, t.exprs(x.Args)...)
}
