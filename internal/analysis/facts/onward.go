package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// maxTrail ends a search where a value is wrapped ever more deeply, as by reduce.
const maxTrail = 8

// Holder is an expression that may hold some value, and the trail that leads from it to that value.
type Holder struct {
	At    ast.Expr
	Trail model.Trail
}

// Holders remembers where a search has been.
type Holders map[holderKey]bool

type holderKey struct {
	at    ast.Expr
	trail string
}

// Add reports whether a holder is new.
func (seen Holders) Add(h Holder) bool {
	key := holderKey{h.At, h.Trail.String()}
	isNew := !seen[key]
	seen[key] = true
	return isNew
}

// Onward returns the holders that a value goes to in one step. It reports false where the value is used up, or leaves
// by an output, a function of the user's, or a resource or module.
func (f *File) Onward(h Holder) (next []Holder, goesOn bool) {
	switch parent := f.Parent(h.At).(type) {
	case *ast.Paren, *ast.NonNull:
		return holding(parent, h.Trail), true
	case *ast.Select, *ast.Index:
		if model.BaseOf(parent) == h.At {
			return holding(parent, h.Trail.After(f.KeyOf(parent.(ast.Expr)))), true
		}
	case *ast.Ternary:
		if parent.Cond != h.At {
			return holding(parent, h.Trail), true
		}
	case *ast.Binary:
		if parent.Op == ast.Coalesce {
			return holding(parent, h.Trail), true
		}
	case *ast.Array:
		return holding(parent, h.Trail.Under("")), true
	case *ast.Spread, *ast.Arm: // the arm of a filtered loop
		return holding(f.Parent(parent), h.Trail), true
	case *ast.Property:
		if key, _ := ast.KeyName(parent.Key); parent.Value == h.At {
			return holding(f.Parent(parent), h.Trail.Under(key)), true
		}
	case *ast.For:
		if parent.Source == h.At {
			return UsesOf(f.SymbolOf(parent.Item), h.Trail.After("")), true
		}
		return holding(parent, h.Trail.Under("")), true
	case *ast.Var:
		return UsesOf(f.SymbolOf(parent), h.Trail), true
	case *ast.Lambda:
		next = f.outOfLambda(parent, h.Trail)
	case *ast.Call:
		if at := slices.Index(parent.Args, h.At); at >= 0 && f.SymbolOf(parent) == nil {
			next = f.throughCall(parent, at, h.Trail)
		}
	}
	return next, next != nil
}

// TakerOf returns the arm that passes x to its module as a whole argument, or nil.
func (f *File) TakerOf(x ast.Expr) *model.Arm {
	if property, ok := f.Parent(x).(*ast.Property); ok && property.Value == x {
		if arm := f.Locate(x).Arm; arm != nil && arm.CallsModule() && ast.Node(arm.Body.Value("params")) == f.Parent(property) {
			return arm
		}
	}
	return nil
}

// KeyOf returns the one property that a Select or Index reads, or "".
func (f *File) KeyOf(access ast.Expr) string {
	if names, fixed := f.KeysOf(access); fixed && len(names) == 1 {
		return names[0]
	}
	return ""
}

func holding(at ast.Node, trail model.Trail) []Holder {
	if x, isValue := at.(ast.Expr); isValue && trail != nil && len(trail) <= maxTrail {
		return []Holder{{x, trail}}
	}
	return nil
}

// UsesOf returns each use of a symbol as a holder. The symbol may be nil.
func UsesOf(symbol *model.Symbol, trail model.Trail) (uses []Holder) {
	if symbol != nil {
		for _, use := range symbol.Uses {
			uses = append(uses, holding(use, trail)...)
		}
	}
	return uses
}

// ThroughFunction returns the trail from the result of one of ARM's functions, given that from one of its arguments.
func ThroughFunction(name string, at, count int, trail model.Trail) model.Trail {
	switch name {
	case "any", "string", "json", "union", "intersection", "concat", "coalesce", "filter", "sort", "take", "skip", "distinct":
		return trail
	case "first", "last", "flatten", "shallowMerge":
		return trail.After("")
	case "items":
		return trail.After("").Under("value").Under("")
	case "array":
		if len(trail) > 0 && trail[0] == "" {
			return trail
		}
		return trail.Under("")
	case "groupBy":
		return trail.Under("")
	case "toObject":
		if count == 2 {
			return trail
		}
	case "reduce":
		if at == 1 {
			return trail
		}
	}
	return nil
}

// throughCall adds the parameters of lambdas, which take the items of the first argument and what reduce has so far.
func (f *File) throughCall(call *ast.Call, at int, trail model.Trail) []Holder {
	name := call.Name.Name
	next := holding(call, ThroughFunction(name, at, len(call.Args), trail))
	for _, arg := range call.Args {
		lambda, ok := ast.Unwrap(arg).(*ast.Lambda)
		for i := 0; ok && i < len(lambda.Params); i++ {
			switch param := f.SymbolOf(lambda.Params[i]); {
			case name == "reduce" && i == 0:
				if at == 1 {
					next = append(next, UsesOf(param, trail)...)
				}
			case at == 0 && (i == 0 || i == 1 && (name == "reduce" || name == "sort")):
				next = append(next, UsesOf(param, trail.After(""))...)
			}
		}
	}
	return next
}

func (f *File) outOfLambda(lambda *ast.Lambda, trail model.Trail) []Holder {
	call, ok := f.Parent(f.Wrapped(lambda)).(*ast.Call)
	if !ok {
		return nil
	}
	switch name := call.Name.Name; {
	case name == "reduce":
		return f.throughCall(call, 1, trail)
	case name == "map" || name == "mapValues" || name == "toObject" && len(call.Args) == 3 && ast.Unwrap(call.Args[2]) == ast.Expr(lambda):
		return holding(call, trail.Under(""))
	}
	return nil
}
