package lower

import (
	"cmp"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// references is every place where the file names a resource or module.
type references struct {
	uses   map[ast.Node]*use // by the outermost node of each
	usesOf map[*model.Symbol][]*use
	byID   map[*ast.Call]*use // reference(x.id) and listKeys(x.id, ...), each as if it were a function of x
}

// use is a use together with the whole chain of accesses that follows it.
type use struct {
	facts.Use
	top ast.Expr // the last access, or the instance
}

func (u *use) call() *ast.Call { return u.Accessor.(*ast.Call) }

func (l *lowerer) collectUses() {
	l.references = references{map[ast.Node]*use{}, map[*model.Symbol][]*use{}, map[*ast.Call]*use{}}
	var reads []*ast.Call
	for _, decl := range l.file.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Call:
				if l.isRunTimeCall(n) && len(n.Args) > 0 {
					reads = append(reads, n)
				}
				return !l.file.FlagsOf(n).Has(builtins.IgnoresArgumentValue)
			case *ast.Ident, *ast.Nested:
				if found, ok := l.file.UseAt(n.(ast.Expr)); ok {
					u := l.addUse(found, l.topOf(found))
					l.uses[u.top] = u
				}
				return false
			}
			return true
		})
	}
	// A call that reads a resource by its id waits only for a write in the same template.
	for _, call := range reads {
		if id := l.uses[l.file.Resolve(call.Args[0])]; id != nil && id.Kind == facts.IdentityUse && id.Property == "id" && !id.Safe {
			method := *call
			method.Args = call.Args[1:]
			l.byID[call] = l.addUse(facts.Use{Ref: id.Ref, Kind: facts.ActionUse, Instance: call, Accessor: &method}, call)
		}
	}
}

func (l *lowerer) addUse(found facts.Use, top ast.Expr) *use {
	u := &use{found, top}
	for _, symbol := range u.Symbols {
		l.usesOf[symbol] = append(l.usesOf[symbol], u)
	}
	return u
}

// topOf extends a use over the accesses after its first. A chain must stay in one piece for safe access to skip its
// rest, and for the compiler to see a module's outputs. Parentheses end it only after safe access, where they matter.
func (l *lowerer) topOf(u facts.Use) ast.Expr {
	if u.Accessor == nil || u.Kind == facts.IdentityUse {
		return cmp.Or(u.Accessor, u.Instance)
	}
	for top, safe := u.Accessor, u.Safe; ; {
		base := top
		if !safe {
			base = l.file.Wrapped(top)
		}
		switch next := l.file.Parent(base).(type) {
		case *ast.NonNull:
			top = next
		case *ast.Select:
			top, safe = next, safe || next.Safe
		case *ast.Index:
			// A key is written once for each variant, so one that may hold further reads is left outside.
			picksOutput := u.Symbols[0].Kind == model.Module && ast.Unwrap(top) == u.Accessor
			if next.X != base || !safe && !picksOutput && !isAtom(ast.Unwrap(next.Key)) {
				return top
			}
			top, safe = next, safe || next.Safe
		default:
			return top
		}
	}
}

func isAtom(x ast.Expr) bool {
	switch x.(type) {
	case *ast.Int, *ast.Ident:
		return true
	}
	_, literal := ast.Literal(x)
	return literal
}

// ownerOf returns the resource or module whose body an object is, or nil.
func (l *lowerer) ownerOf(body ast.Node) *model.Symbol {
	for n := l.file.Parent(body); ; n = l.file.Parent(n) {
		switch n.(type) {
		case *ast.Arm, *ast.If, *ast.For:
		case *ast.Resource, *ast.Module:
			return l.file.SymbolOf(n)
		default:
			return nil
		}
	}
}

// eachRead visits the uses below a node, and the variables and parameters that it names. It leaves nested resources out.
func (l *lowerer) eachRead(root ast.Node, onUse func(*use), onValue func(*model.Symbol)) {
	if root == nil {
		return
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if u := l.uses[n]; u != nil {
			onUse(u)
		}
		switch n := n.(type) {
		case *ast.Resource:
			return n == root
		case *ast.Call:
			return !l.file.FlagsOf(n).Has(builtins.IgnoresArgumentValue)
		case *ast.Ident:
			symbol := l.file.Named(n)
			if symbol == nil || symbol.Kind != model.Variable && symbol.Kind != model.Param {
				break
			}
			if alias := l.file.RefOf(n); len(alias.Symbols) == 0 {
				onValue(symbol)
			} else if alias.Index != nil {
				l.eachRead(alias.Index.Key, onUse, onValue)
			}
		}
		return true
	})
}
