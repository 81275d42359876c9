package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// fits reports whether the source shows that an index is within the array that a loop runs over.
func (f *File) fits(item *ast.Index, array ast.Expr) bool {
	return !item.FromEnd && (&proof{File: f, array: array, steps: proofSteps}).holds(item.Key, nil)
}

const (
	proofSteps = 256
	// anyItem is the step of a path that takes an item of an array. The other steps are names of properties.
	anyItem = "[]"
)

// proof follows a number back to where it counts the items of an array.
type proof struct {
	*File
	array ast.Expr
	steps int
}

// holds reports whether all that a path picks from a value fits as an index.
func (p *proof) holds(x ast.Expr, path []string) bool {
	if p.steps--; p.steps < 0 || x == nil {
		return false
	}
	if number, isKnown := p.TypeOf(x).(*types.IntLiteral); isKnown {
		return len(path) == 0 && 0 <= number.Value && number.Value < p.leastLength(p.array)
	}
	picksItem := len(path) > 0 && path[0] == anyItem
	switch x := p.Resolve(x).(type) {
	case *ast.Ident:
		array, isIndex := p.runsOver(p.SymbolOf(x))
		if isIndex {
			return len(path) == 0 && p.isNoLonger(array)
		}
		return p.holds(array, after(anyItem, path))
	case *ast.Select:
		return !x.Safe && p.holds(x.X, after(x.Name.Name, path))
	case *ast.Index:
		return !x.Safe && p.holds(x.X, after(anyItem, path))
	case *ast.Ternary:
		return p.all(path, x.Then, x.Else)
	case *ast.For:
		_, value := model.ItemOf(x)
		return picksItem && p.holds(value, path[1:])
	case *ast.Array:
		return picksItem && p.all(path[1:], x.Items...)
	case *ast.Object:
		return len(path) > 0 && !slices.ContainsFunc(x.Members, model.IsSpread) && p.holds(x.Value(path[0]), path[1:])
	case *ast.Call:
		return p.holdsForCall(x, path)
	}
	return false
}

func (p *proof) holdsForCall(call *ast.Call, path []string) bool {
	name := p.builtinName(call)
	if name == "" || len(path) == 0 {
		return false
	}
	first, last := call.Args[0], call.Args[len(call.Args)-1]
	if path[0] != anyItem {
		return name == "union" && p.holds(last, path)
	}
	switch name {
	case "range":
		return len(path) == 1 && p.rangeFromZero(call) != nil && p.isNoLonger(call)
	case "filter", "sort", "take", "skip":
		return p.holds(first, path)
	case "concat", "union":
		return p.all(path, call.Args...)
	case "flatten":
		return p.holds(first, after(anyItem, path))
	case "map":
		lambda, isLambda := ast.Unwrap(last).(*ast.Lambda)
		return isLambda && p.holds(lambda.Body, path[1:])
	}
	return false
}

func (p *proof) all(path []string, values ...ast.Expr) bool {
	return !slices.ContainsFunc(values, func(x ast.Expr) bool { return !p.holds(x, path) })
}

func after(step string, path []string) []string { return append([]string{step}, path...) }

// runsOver returns the array whose item or index a local variable is, or nil.
func (f *File) runsOver(local *model.Symbol) (array ast.Expr, isIndex bool) {
	if local == nil {
		return nil, false
	}
	switch decl := local.Decl.(type) {
	case *ast.For:
		return decl.Source, local.Kind == model.LoopIndex
	case *ast.Lambda:
		if call, isCall := f.Parent(decl).(*ast.Call); isCall && f.builtinName(call) == "map" {
			return call.Args[0], decl.Params[0].Name != local.Name
		}
	}
	return nil, false
}

// builtinName returns the name of a built-in function that is called with arguments, or nothing.
func (f *File) builtinName(call *ast.Call) string {
	if function := f.Calls[call].Function; function == nil || function.Namespace != "sys" || len(call.Args) == 0 {
		return ""
	}
	return call.Name.Name
}

// isNoLonger reports whether another array has at most as many items.
func (p *proof) isNoLonger(other ast.Expr) bool {
	if p.steps--; p.steps < 0 {
		return false
	}
	other = p.counted(other)
	if count, isKnown := p.count(other); isKnown && count <= p.leastLength(p.array) || builder.Equal(other, p.counted(p.array)) {
		return true
	}
	switch other := other.(type) {
	case *ast.Ternary:
		return p.isNoLonger(other.Then) && p.isNoLonger(other.Else)
	case *ast.Call:
		name := p.builtinName(other)
		return (name == "filter" || name == "take" || name == "skip") && p.isNoLonger(other.Args[0])
	}
	return false
}

// count returns the length that counted gives, if that is fixed.
func (f *File) count(counted ast.Expr) (int64, bool) {
	switch t := f.TypeOf(counted).(type) {
	case *types.IntLiteral:
		return t.Value, true
	case *types.Tuple:
		return int64(len(t.Items)), true
	}
	return 0, false
}

func (f *File) leastLength(array ast.Expr) int64 {
	counted := f.counted(array)
	switch t := f.TypeOf(counted).(type) {
	case *types.Array:
		return t.MinLength.Value
	case *types.Int:
		return t.Min.Value
	}
	count, _ := f.count(counted)
	return count
}

// counted returns what a loop's source is as long as, or the number that gives its length.
func (f *File) counted(source ast.Expr) ast.Expr {
	source = f.Resolve(source)
	switch source := source.(type) {
	case *ast.For:
		if filter, _ := model.ItemOf(source); filter == nil {
			return f.counted(source.Source)
		}
	case *ast.Call:
		if name := f.builtinName(source); name == "map" || name == "sort" {
			return f.counted(source.Args[0])
		}
	}
	count := f.rangeFromZero(source)
	if count == nil {
		return source
	}
	if call, isCall := f.Resolve(count).(*ast.Call); isCall && f.builtinName(call) == "length" {
		return f.counted(call.Args[0])
	}
	return f.Resolve(count)
}

// rangeFromZero returns the n of range(0, n), or nil.
func (f *File) rangeFromZero(x ast.Expr) ast.Expr {
	if call, isCall := f.Resolve(x).(*ast.Call); isCall && f.builtinName(call) == "range" && len(call.Args) == 2 {
		if start, isKnown := f.TypeOf(call.Args[0]).(*types.IntLiteral); isKnown && start.Value == 0 {
			return call.Args[1]
		}
	}
	return nil
}
