package facts

import (
	"cmp"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// timing is 0 for a value that is known at the start of a deployment. There are three ways not to be, because
// Microsoft's compiler goes by spelling, and its errors and templates must be ours. Most late values have all three.
type timing uint8

const (
	late    timing = 1 << iota // the template reads it from the running deployment
	inlined                    // a variable that holds it is written out at each use, as a['id'] and (a).id are too
	refused                    // it is an error where ARM needs a value at the start
)

// LateRead is one use of something that cannot stand where ARM needs a value at the start.
type LateRead struct {
	At       ast.Node
	what     string // empty unless the timing has refused
	variable string // the one at At, if the read lies behind it
	timing   timing
}

func (r LateRead) String() string {
	if r.variable != "" {
		return `"` + r.variable + `" needs ` + r.what + ", which comes later"
	}
	return r.what + " comes later"
}

// LateReads visits each LateRead in x, and returns the first. visit may be nil.
func (f *File) LateReads(x ast.Expr, visit func(LateRead)) (first LateRead, found bool) {
	first = f.scan(x, visit)
	return first, first.timing&refused != 0
}

// KnownAtStart reports whether x may stand where ARM needs a value at the start.
func (f *File) KnownAtStart(x ast.Expr) bool { return f.scan(x, nil).timing&refused == 0 }

// IsLate reports whether the template needs the running deployment for a node, leaving nested resources out.
func (f *File) IsLate(n ast.Node) bool { return f.scan(n, nil).timing&late != 0 }

// HasLateID reports whether a resource is an existing one whose id needs the running deployment.
func (f *File) HasLateID(resource *model.Symbol) bool { return f.timingOf(resource).timing&late != 0 }

// ReadsLateID reports whether a use reads a resource that HasLateID, in a way that Bicep does not refuse.
func (f *File) ReadsLateID(u Use) bool {
	if len(u.Symbols) == 0 || u.Unevaluated || !u.Symbols[0].IsAzure() || !f.HasLateID(u.Symbols[0]) || f.IsLowered(u.Symbols[0].Block.Arms[0]) {
		return false
	}
	if u.Kind == WholeUse {
		_, passesID := f.Expected(u.Instance).(*types.Resource)
		return !passesID && !f.TakenFrom(u.Instance, false).OnlyIdentity()
	}
	return u.Kind == ReadUse || u.Kind == ActionUse || u.Kind == LoopUse
}

// IsInline is true of a variable that ARM cannot hold as one, so that its value stands at each use, and of an
// assignment that needs an external input. Of an existing Azure resource it says that its name or parent comes late,
// so that it has no entry in the template and is addressed by its id.
func (f *File) IsInline(symbol *model.Symbol) bool { return f.timingOf(symbol).inline }

// LatePart returns the first of name, scope and parent that has a LateRead in an inline resource, or "".
func (f *File) LatePart(resource *model.Symbol) string { return f.timingOf(resource).part }

// symbolTiming is that of a variable's value, or of an existing resource's id.
type symbolTiming struct {
	LateRead
	inline bool
	name   timing
	part   string
}

func (f *File) timingOf(symbol *model.Symbol) symbolTiming {
	value := symbol.Value()
	if value == nil && (!symbol.IsAzure() || symbol.Cyclic || len(symbol.Block.Arms) > 1 || symbol.Block.Arms[0].Mode != ast.Existing) {
		return symbolTiming{}
	}
	t := f.timings[symbol]
	if t != nil {
		return *t
	}
	t = new(symbolTiming)
	f.timings[symbol] = t
	if value == nil {
		*t = f.timeExisting(symbol.Block.Arms[0])
		return *t
	}
	t.LateRead = f.scan(value, nil)
	if _, isLoop := value.(*ast.For); isLoop && len(symbol.Uses) > 0 && t.timing&late == 0 {
		t.timing &^= inlined // a loop cannot stand everywhere, and this one need not
	}
	t.inline = t.timing&inlined != 0 || len(f.RefOf(value).Symbols) > 0
	return *t
}

// timeExisting works out when the id of an existing resource is known. Bicep drops such a resource from the template,
// and limits what can be read from it, only if its body is a plain object and the late value is not in its scope.
func (f *File) timeExisting(arm *model.Arm) (t symbolTiming) {
	for _, part := range [...]string{"name", "scope", "parent"} {
		if value := arm.Body.Value(part); value != nil {
			own := f.scan(value, nil).timing
			if t.timing |= own &^ refused; part == "name" {
				t.name = own
			}
			if own&refused != 0 {
				t.part = cmp.Or(t.part, part)
			}
		}
	}
	t.inline = t.name&inlined != 0 && arm.Cond == nil && arm.Owner.Block.Loop == nil
	if above := f.Above(arm); above != nil {
		t.timing |= f.timingOf(above).timing &^ refused
		t.inline = t.inline || f.IsInline(above)
	}
	if !t.inline {
		t.name, t.part = t.name&^refused, ""
		return t
	}
	t.name |= t.timing
	t.timing |= refused
	return t
}

// scan returns the first refused read below a node, with the timing of all its reads together.
func (f *File) scan(root ast.Node, visit func(LateRead)) (first LateRead) {
	found := func(read LateRead) {
		if read.timing&refused != 0 && visit != nil {
			visit(read)
		}
		if read.timing |= first.timing; first.timing&refused == 0 {
			first = read
		}
		first.timing = read.timing
	}
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Resource:
			return n == root
		case *ast.Call:
			flags := f.FlagsOf(n)
			if flags.Has(builtins.RunTime) {
				found(LateRead{At: n, what: n.Name.Name + "()", timing: late | inlined | refused})
			} else if flags.Has(builtins.ExternalInput) {
				found(LateRead{timing: late | inlined})
			}
			return !flags.Has(builtins.IgnoresArgumentValue)
		case *ast.Ident, *ast.Nested:
			f.scanName(n.(ast.Expr), found)
			return false
		}
		return true
	})
	return first
}

func (f *File) scanName(name ast.Expr, found func(LateRead)) {
	symbol := f.Named(name)
	if symbol == nil {
		return
	}
	if symbol.Kind == model.Param && symbol.Body() != nil {
		found(f.timeUse(name, f.use(name, Ref{Symbols: []*model.Symbol{symbol}})))
		return
	}
	if symbol.Value() != nil {
		behind := f.timingOf(symbol)
		found(LateRead{name, behind.what, symbol.Name, behind.timing})
	}
	if u, ok := f.UseAt(name); ok {
		read := f.timeUse(name, u)
		if symbol.Block == nil && !u.Symbols[0].HasAdditions() {
			// Bicep does not see through the variable, and has refused that already.
			if read.timing &^= refused; u.Kind != AnchorUse && u.Kind != AliasUse {
				read.timing |= inlined
			}
		}
		found(read)
	}
}

func (f *File) timeUse(name ast.Expr, u Use) LateRead {
	symbol := u.Symbols[0]
	read := LateRead{At: name, timing: late | inlined | refused}
	call, isCall := u.Accessor.(*ast.Call)
	switch {
	case u.Kind == AliasUse && symbol.HasAdditions():
		return LateRead{} // lowering removes the variable
	case f.Additions[f.Parent(u.Instance)] == model.ScopeOfResource:
		return LateRead{At: name, timing: f.timingOf(symbol).timing &^ refused}
	case u.Accessor != nil && !isCall && !u.IsLoop():
		return f.timeAccess(u)
	case u.Kind == AliasUse || u.Kind == OrderUse:
		read.timing = refused
	case u.InPlace() && !isCall:
		id := f.timingOf(symbol)
		if u.Kind == AnchorUse {
			read.timing = id.timing
		}
		if read.timing &^= refused; id.part != "" {
			read.timing, read.what = read.timing|refused, "the "+id.part+` of "`+symbol.Name+`"`
		}
		return read
	}
	// Each of these has an error of its own.
	if u.IsLoop() || symbol.Body() == nil || isCall && (u.InPlace() || f.FlagsOf(call).Has(builtins.RunTime)) {
		read.timing &^= refused
	} else {
		read.what = wholeOf(symbol)
	}
	return read
}

func wholeOf(symbol *model.Symbol) string { return `the whole of "` + symbol.Name + `"` }

func (f *File) timeAccess(u Use) LateRead {
	symbol, body := u.Symbols[0], u.Symbols[0].Body()
	read := LateRead{At: u.Accessor, timing: f.timeProperty(symbol, u.Property) &^ refused}
	if u.Kind != IdentityUse {
		read.timing = late | inlined
		if symbol.Kind == model.Resource && !symbol.IsAzure() && types.PropertyFlagsOf(body, u.Property).Has(types.DeployTimeConstant) {
			read.timing = late
		}
	}
	_, byKey := u.Accessor.(*ast.Index)
	if _, inParentheses := u.Instance.(*ast.Paren); byKey || inParentheses {
		read.timing |= inlined
	}
	names, fixed := f.KeysOf(u.Accessor)
	if !fixed && body != nil {
		read.what = wholeOf(symbol)
	}
	for _, name := range names {
		property := types.FindProperty(body, name)
		if name == "outputs" && symbol.Block != nil && symbol.Block.Outputs != nil || property != nil && (!property.Flags.Has(types.ReadableAtStart) || f.timeProperty(symbol, name)&refused != 0) {
			read.what = symbol.Name + "." + name
			break
		}
	}
	if read.what != "" {
		read.timing |= refused
	}
	return read
}

// timeProperty returns when a part of a resource's identity is known.
func (f *File) timeProperty(symbol *model.Symbol, name string) timing {
	switch name {
	case "id":
		return f.timingOf(symbol).timing
	case "name":
		return f.timingOf(symbol).name
	}
	return 0
}
