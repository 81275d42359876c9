package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Timing tells the values that are known at the start of a deployment from those that come later. It reads
// Symbol.Inline of resources, and looks at each variable once.
type Timing struct {
	file       *model.File
	variables  map[*model.Symbol]*lateRead
	identities map[*model.Symbol][]string
}

// NewTiming returns the Timing of a file.
func NewTiming(file *model.File) *Timing {
	return &Timing{file, map[*model.Symbol]*lateRead{}, map[*model.Symbol][]string{}}
}

// KnownAtStart reports whether x needs nothing that the deployment has yet to read or make.
func (t *Timing) KnownAtStart(x ast.Expr) bool { return t.first(x, false) == nil }

// lateRead is one use of something that has no value at the start.
type lateRead struct {
	at       ast.Node
	what     string
	variable string // the variable at at, if the read lies behind one
}

func (r lateRead) String() string {
	if r.variable != "" {
		return `"` + r.variable + `" needs ` + r.what + ", which comes later"
	}
	return r.what + " comes later"
}

func (t *Timing) first(x ast.Expr, isPlace bool) (first *lateRead) {
	t.scan(x, isPlace, func(read lateRead) {
		if first == nil {
			first = &read
		}
	})
	return first
}

// scan finds each late read in x. In a place, that is a scope or parent, a resource stands for its identity alone.
func (t *Timing) scan(x ast.Expr, isPlace bool, found func(lateRead)) {
	ast.Inspect(x, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			flags := flagsOf(t.file, n)
			if flags.Has(builtins.RunTime) {
				found(lateRead{at: n, what: n.Name.Name + "()"})
			}
			return !flags.Has(builtins.IgnoresArgumentValue)
		case *ast.Select:
			t.scanAccess(n, n.X, n.Name, found)
		case *ast.Index:
			t.scanAccess(n, n.X, n.Key, found)
		case *ast.Ident:
			t.scanUse(n, isPlace, found)
		case *ast.Nested:
			t.scanUse(n, isPlace, found)
			return false
		}
		return true
	})
}

func (t *Timing) scanAccess(access, base, key ast.Expr, found func(lateRead)) {
	symbol := instance(t.file, base)
	if symbol == nil {
		return
	}
	names, fixed := keyNames(t.file, access, key)
	if !fixed {
		found(lateRead{at: access, what: `the whole of "` + symbol.Name + `"`})
	}
	for _, name := range names {
		if hasProperty(symbol, name) && !t.readable(symbol, name) {
			found(lateRead{at: access, what: symbol.Name + "." + name})
			return
		}
	}
}

func (t *Timing) scanUse(use ast.Expr, isPlace bool, found func(lateRead)) {
	symbol := usedSymbol(t.file, use)
	if symbol == nil {
		return
	}
	if aliased, index := t.file.Instance(use); symbol.Kind == model.Variable && aliased != nil {
		if symbol = aliased; index != nil {
			t.scan(index.Key, false, found)
			if parent, child := holder(t.file, use); !isPlace && !isAccessOn(parent, child) {
				found(lateRead{at: use, what: `the whole of "` + symbol.Name + `"`})
			}
			return
		}
	}
	if symbol.Kind == model.Variable {
		if read := t.behind(symbol); read != nil {
			found(lateRead{use, read.what, symbol.Name})
		}
		return
	}
	if bodyOf(symbol) == nil {
		return
	}
	parent, child := holder(t.file, use)
	if symbol.Block != nil && symbol.Block.Loop != nil {
		index, indexed := parent.(*ast.Index)
		if !indexed || index.X != child {
			return
		}
		parent, child = holder(t.file, index)
	}
	if isAccessOn(parent, child) {
		return
	}
	if !isPlace {
		if call, called := parent.(*ast.Call); !called || call.Receiver != child || !flagsOf(t.file, call).Has(builtins.RunTime) {
			found(lateRead{at: use, what: `the whole of "` + symbol.Name + `"`})
		}
	} else if late := t.lateIdentity(symbol); len(late) > 0 {
		found(lateRead{at: use, what: "the " + late[0] + ` of "` + symbol.Name + `"`})
	}
}

// behind returns the first late read in a variable's value, or nil.
func (t *Timing) behind(variable *model.Symbol) *lateRead {
	read, seen := t.variables[variable]
	if value := variable.Value(); !seen && value != nil {
		t.variables[variable] = nil
		read = t.first(value, false)
		t.variables[variable] = read
	}
	return read
}

// lateIdentity returns those of name, scope and parent that an existing resource takes from run-time values.
func (t *Timing) lateIdentity(symbol *model.Symbol) []string {
	if !symbol.Inline || symbol.Block == nil {
		return nil
	}
	late, seen := t.identities[symbol]
	if seen {
		return late
	}
	t.identities[symbol] = nil
	for _, name := range [...]string{"name", "scope", "parent"} {
		if value := symbol.Block.Arms[0].Body.Value(name); value != nil && t.first(value, name != "name") != nil {
			late = append(late, name)
		}
	}
	t.identities[symbol] = late
	return late
}

func (t *Timing) readable(symbol *model.Symbol, name string) bool {
	if symbol.IsAzure() && symbol.Inline && (name == "id" || slices.Contains(t.lateIdentity(symbol), name)) {
		return false
	}
	return propertyFlags(bodyOf(symbol), name).Has(types.ReadableAtStart)
}

// requireKnown reports each late read in x. The cause is the message's last argument.
func (v *validator) requireKnown(x ast.Expr, message *messages.Message, args ...string) {
	v.requireKnownAs(x, false, message, args...)
}

func (v *validator) requireKnownAs(x ast.Expr, isPlace bool, message *messages.Message, args ...string) {
	if _, literal := ast.Literal(x); literal || v.at.anyTime {
		return
	}
	v.timing.scan(x, isPlace, func(read lateRead) {
		v.file.Report(message, read.at, append(args, read.String())...)
	})
}
