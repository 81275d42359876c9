package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Ref is a resource or module that an expression stands for, through any variables.
type Ref struct {
	Symbols []*model.Symbol // several where arms declare a nested resource each; none if it is something else
	Index   *ast.Index      // picks the item of a loop
	Partial bool            // an arm on the way to it does not declare it
}

// IsLoop reports whether the ref is a loop as a whole.
func (r Ref) IsLoop() bool {
	return len(r.Symbols) > 0 && r.Index == nil && r.Symbols[0].Loop() != nil
}

// depth returns how many indexes pick one item.
func (r Ref) depth() int {
	if !r.IsLoop() {
		return 0
	}
	return r.Symbols[0].Block.Depth()
}

// RefOf returns what x stands for. x may be nil.
func (f *File) RefOf(x ast.Expr) Ref {
	if x == nil {
		return Ref{}
	}
	x, index := f.Picked(x, f.Resolve)
	symbol := f.Named(x)
	if symbol == nil || symbol.Block == nil || index != nil && symbol.Block.Loop == nil {
		return Ref{}
	}
	found := Ref{Symbols: []*model.Symbol{symbol}}
	if nested, ok := x.(*ast.Nested); ok && f.UsesAdditions {
		found = f.inEachArm(nested)
	}
	found.Index = index
	return found
}

func (f *File) inEachArm(x *ast.Nested) Ref {
	containers := f.RefOf(x.X)
	found := Ref{Partial: containers.Partial}
	for _, container := range containers.Symbols {
		for _, arm := range container.Block.Arms {
			at := slices.IndexFunc(arm.Children, func(child *model.Symbol) bool { return child.Name == x.Name.Name })
			switch {
			case at < 0:
				found.Partial = true
			case arm.Body.Span().Contains(x.Span()):
				return Ref{Symbols: arm.Children[at : at+1], Partial: true}
			default:
				found.Symbols = append(found.Symbols, arm.Children[at])
			}
		}
	}
	return found
}

// UseKind says what a Use takes from its resource or module.
type UseKind uint8

// The kinds of Use.
const (
	WholeUse    UseKind = iota // the resource as a value
	LoopUse                    // all items of a loop as a value
	AliasUse                   // the whole value of a variable
	IdentityUse                // id, name, type or apiVersion
	ReadUse                    // any other property
	ActionUse                  // a list function
	SecretUse                  // getSecret
	AnchorUse                  // parent or scope
	OrderUse                   // anything in dependsOn
)

// Use is a Ref together with the access that follows it.
type Use struct {
	Ref
	Location
	Kind     UseKind
	Instance ast.Expr // what stands for the ref, with its index, parentheses and !
	Accessor ast.Expr // the Select, Index or Call that is applied to it, or nil
	Property string   // of the accessor, if it is fixed
	Safe     bool     // the accessor is .? or [?]
}

// UseAt returns the use that starts at an Ident or Nested, if that stands for a resource or module.
func (f *File) UseAt(name ast.Expr) (Use, bool) {
	if ref := f.RefOf(name); len(ref.Symbols) > 0 && f.Named(name) != nil {
		return f.use(name, ref), true
	}
	return Use{}, false
}

func (f *File) use(name ast.Expr, ref Ref) Use {
	u := Use{Ref: ref, Location: f.Locate(name), Instance: f.Wrapped(name)}
	for left := ref.depth(); left > 0; left-- {
		index, ok := f.Parent(u.Instance).(*ast.Index)
		if !ok || index.X != u.Instance {
			break
		}
		if u.Instance = f.Wrapped(index); left == 1 {
			u.Index = index
		}
	}
	switch parent := f.Parent(u.Instance); {
	case model.BaseOf(parent) == u.Instance:
		f.access(&u, parent.(ast.Expr))
	case u.Part == "dependsOn":
		u.Kind = OrderUse
	case u.InPlace() && f.Parent(parent) == ast.Node(u.Arm.Body):
		u.Kind = AnchorUse
	case u.Reader.Value() == u.Instance && ref.Symbols[0].Block != nil:
		u.Kind = AliasUse
	case u.IsLoop():
		u.Kind = LoopUse
	}
	return u
}

func (f *File) access(u *Use, accessor ast.Expr) {
	u.Accessor, u.Kind = accessor, ReadUse
	switch accessor := accessor.(type) {
	case *ast.Select:
		u.Property, u.Safe = accessor.Name.Name, accessor.Safe
	case *ast.Index:
		u.Property, _ = f.Constant(accessor.Key)
		u.Safe = accessor.Safe
	case *ast.Call:
		if u.Kind = ActionUse; f.FlagsOf(accessor).Has(builtins.SecureParamOnly) {
			u.Kind = SecretUse
		}
	}
	symbol := u.Symbols[0]
	if symbol.Kind == model.Module && u.Property == "name" || (symbol.IsAzure() || symbol.Kind == model.Param) && model.IsIdentity(u.Property) {
		u.Kind = IdentityUse
	}
}

// Location says in which declaration a node is written.
type Location struct {
	Reader      *model.Symbol // the nearest resource, module or variable, or nil
	Arm         *model.Arm    // whose condition or body holds the node, or nil
	Part        string        // the property of that body that holds it, or ""
	Unevaluated bool          // it is in the argument of nameof
}

// InPlace reports whether the node is in a parent or scope, where a resource stands for its identity alone.
func (l Location) InPlace() bool { return l.Part == "parent" || l.Part == "scope" }

// Locate returns where a node is written.
func (f *File) Locate(node ast.Node) (at Location) {
	var outermost *ast.Property
	for n := node; n != nil && at.Reader == nil; n = f.Parent(n) {
		switch n := n.(type) {
		case *ast.Property:
			outermost = n
		case *ast.Call:
			at.Unevaluated = at.Unevaluated || f.FlagsOf(n).Has(builtins.IgnoresArgumentValue)
		case *ast.Var, *ast.Resource, *ast.Module:
			at.Reader = f.SymbolOf(n)
		}
	}
	if at.Reader == nil || at.Reader.Block == nil {
		return at
	}
	for _, arm := range at.Reader.Block.Arms {
		if outermost != nil && f.Parent(outermost) == ast.Node(arm.Body) {
			at.Arm = arm
			at.Part, _ = ast.KeyName(outermost.Key)
		} else if arm.Cond != nil && arm.Cond.Span().Contains(node.Span()) {
			at.Arm = arm
		}
	}
	return at
}
