package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// references is every place where the file names a resource or module.
type references struct {
	uses    map[ast.Node]*use // by the outermost node of each
	usesOf  map[*model.Symbol][]*use
	aliases map[*model.Symbol]ref
	byID    map[*ast.Call]*use // reference(x.id) and listKeys(x.id, ...), each as if it were a function of x
}

// ref is a resource or module that an expression stands for, through any variables.
type ref struct {
	symbols []*model.Symbol // several where arms declare a nested resource each; none if it is something else
	index   *ast.Index      // picks the item of a loop
	partial bool            // an arm on the way to it does not declare it
}

type useKind uint8

const (
	wholeUse    useKind = iota // the resource as a value
	loopUse                    // all items of a loop as a value
	aliasUse                   // the whole value of a variable
	identityUse                // id, name, type or apiVersion
	readUse                    // any other property
	actionUse                  // a list function
	secretUse                  // getSecret
	anchorUse                  // parent or scope
	orderUse                   // anything in dependsOn
)

// use is a ref together with the chain of accesses that follows it.
type use struct {
	ref
	kind     useKind
	instance ast.Expr // what stands for the ref
	accessor ast.Expr // the first access, or nil
	top      ast.Expr // the last
	property string   // of the accessor, if it is fixed
	safe     bool     // the accessor is .? or [?]
}

func (l *lowerer) resolve(x ast.Expr) ref {
	switch x := ast.Unwrap(x).(type) {
	case *ast.Ident:
		symbol := l.file.SymbolOf(x)
		switch {
		case symbol == nil || symbol.At == x.Span():
		case symbol.Block != nil:
			return ref{symbols: []*model.Symbol{symbol}}
		case symbol.Kind == model.Variable:
			return l.aliased(symbol)
		}
	case *ast.Nested:
		return l.resolveNested(x)
	case *ast.Index:
		if base := l.resolve(x.X); base.isLoop() {
			base.index = x
			return base
		}
	}
	return ref{}
}

// aliased returns what a variable is another name for.
func (l *lowerer) aliased(variable *model.Symbol) ref {
	found, seen := l.aliases[variable]
	if decl, ok := variable.Decl.(*ast.Var); ok && !seen {
		found = l.resolve(decl.Value)
		l.aliases[variable] = found
	}
	return found
}

func (l *lowerer) resolveNested(x *ast.Nested) ref {
	containers := l.resolve(x.X)
	found := ref{partial: containers.partial}
	for _, container := range containers.symbols {
		for _, arm := range container.Block.Arms {
			at := slices.IndexFunc(arm.Children, func(child *model.Symbol) bool { return child.Name == x.Name.Name })
			switch {
			case at < 0:
				found.partial = true
			case arm.Body.Span().Contains(x.Span()):
				return ref{symbols: arm.Children[at : at+1], partial: true}
			default:
				found.symbols = append(found.symbols, arm.Children[at])
			}
		}
	}
	return found
}

// isLoop reports whether the ref is a loop as a whole.
func (r ref) isLoop() bool {
	return len(r.symbols) > 0 && r.index == nil && r.symbols[0].Block.Loop != nil
}

func (l *lowerer) collectUses() {
	l.references = references{map[ast.Node]*use{}, map[*model.Symbol][]*use{}, map[*model.Symbol]ref{}, map[*ast.Call]*use{}}
	var dependsOn ast.Span
	var reads []*ast.Call
	for _, decl := range l.tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Call:
				if l.flagsOf(n).Has(builtins.RunTime) && len(n.Args) > 0 {
					reads = append(reads, n)
				}
				return !l.flagsOf(n).Has(builtins.IgnoresArgumentValue)
			case *ast.Property:
				if l.bodyKey(n) == "dependsOn" {
					dependsOn = n.Span()
				}
			case *ast.Ident, *ast.Nested:
				if found := l.resolve(n.(ast.Expr)); len(found.symbols) > 0 {
					l.addUse(n.(ast.Expr), found, dependsOn.Contains(n.Span()))
				}
				return false
			}
			return true
		})
	}
	for _, call := range reads {
		l.addUseByID(call)
	}
}

// addUseByID notes a call that reads a resource by its id. It waits only for a write in the same template.
func (l *lowerer) addUseByID(call *ast.Call) {
	given := ast.Unwrap(call.Args[0])
	for symbol := l.file.SymbolOf(given); l.uses[given] == nil && symbol != nil && symbol.Kind == model.Variable; symbol = l.file.SymbolOf(given) {
		decl, ok := symbol.Decl.(*ast.Var)
		if !ok {
			return
		}
		given = ast.Unwrap(decl.Value)
	}
	id := l.uses[given]
	if id == nil || id.kind != identityUse || id.property != "id" || id.safe {
		return
	}
	method := *call
	method.Args = call.Args[1:]
	u := &use{ref: id.ref, kind: actionUse, instance: call, accessor: &method, top: call}
	l.byID[call] = u
	for _, symbol := range u.symbols {
		l.usesOf[symbol] = append(l.usesOf[symbol], u)
	}
}

func (l *lowerer) addUse(name ast.Expr, found ref, inDependsOn bool) {
	u := &use{ref: found, instance: l.wrapped(name)}
	if index, ok := l.file.Parent(u.instance).(*ast.Index); ok && index.X == u.instance && found.isLoop() {
		u.index, u.instance = index, l.wrapped(index)
	}
	u.top = u.instance
	switch parent := l.file.Parent(u.instance).(type) {
	case *ast.Var:
		u.kind = aliasUse
	case *ast.Property:
		if key := l.bodyKey(parent); key == "parent" || key == "scope" {
			u.kind = anchorUse
		}
	case *ast.Select, *ast.Index, *ast.Call:
		if baseOf(parent) == u.instance {
			l.follow(u, parent.(ast.Expr))
		}
	}
	switch {
	case inDependsOn && u.accessor == nil:
		u.kind = orderUse
	case u.kind == wholeUse && u.isLoop():
		u.kind = loopUse
	}
	l.uses[u.top] = u
	for _, symbol := range u.symbols {
		l.usesOf[symbol] = append(l.usesOf[symbol], u)
	}
}

// follow classifies a use by its first access, and extends it over the later ones. A chain must stay in one piece for
// safe access to skip its rest, and for the compiler to see a module's outputs.
func (l *lowerer) follow(u *use, accessor ast.Expr) {
	u.accessor, u.top, u.kind = accessor, accessor, readUse
	switch accessor := accessor.(type) {
	case *ast.Select:
		u.property, u.safe = accessor.Name.Name, accessor.Safe
	case *ast.Index:
		u.property, _ = literalOf(l.file, accessor.Key)
		u.safe = accessor.Safe
	case *ast.Call:
		if u.kind = actionUse; l.flagsOf(accessor).Has(builtins.SecureParamOnly) {
			u.kind = secretUse
		}
	}
	symbol := u.symbols[0]
	if u.property == "name" && symbol.Kind == model.Module ||
		symbol.IsAzure() && model.IsIdentity(u.property) {
		u.kind = identityUse
		return
	}
	for safe := u.safe; ; {
		switch next := l.file.Parent(u.top).(type) {
		case *ast.NonNull:
			u.top = next
		case *ast.Select:
			u.top, safe = next, safe || next.Safe
		case *ast.Index:
			// A key is written once for each variant, so one that may hold further reads is left outside.
			picksOutput := symbol.Kind == model.Module && ast.Unwrap(u.top) == accessor
			if _, computed := next.Key.(*ast.Select); next.X != u.top || !safe && !picksOutput && (computed || !isAtom(next.Key)) {
				return
			}
			u.top, safe = next, safe || next.Safe
		default:
			return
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

func baseOf(access ast.Node) ast.Expr {
	switch access := access.(type) {
	case *ast.Select:
		return access.X
	case *ast.Index:
		return access.X
	case *ast.Call:
		return access.Receiver
	}
	return nil
}

// wrapped returns x with the parentheses and assertions around it.
func (l *lowerer) wrapped(x ast.Expr) ast.Expr { return wrapped(l.file, x) }

func wrapped(file *model.File, x ast.Expr) ast.Expr {
	for {
		switch parent := file.Parent(x).(type) {
		case *ast.Paren, *ast.NonNull:
			x = parent.(ast.Expr)
		default:
			return x
		}
	}
}

// bodyKey returns the key of a property that is directly in the body of a resource or module, and otherwise "".
func (l *lowerer) bodyKey(property *ast.Property) string {
	if l.ownerOf(l.file.Parent(property)) == nil {
		return ""
	}
	key, _ := ast.KeyName(property.Key)
	return key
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
	ast.Inspect(root, func(n ast.Node) bool {
		if u := l.uses[n]; u != nil {
			onUse(u)
		}
		switch n := n.(type) {
		case *ast.Resource:
			return n == root
		case *ast.Call:
			return !l.flagsOf(n).Has(builtins.IgnoresArgumentValue)
		case *ast.Ident:
			symbol := l.file.SymbolOf(n)
			if symbol == nil || symbol.At == n.Span() || symbol.Kind != model.Variable && symbol.Kind != model.Param {
				break
			}
			if alias := l.aliased(symbol); len(alias.symbols) == 0 {
				onValue(symbol)
			} else if alias.index != nil {
				l.eachRead(alias.index.Key, onUse, onValue)
			}
		}
		return true
	})
}

func (l *lowerer) flagsOf(call *ast.Call) builtins.Flags {
	if function := l.file.Calls[call].Function; function != nil {
		return function.Flags
	}
	return 0
}

// literalOf returns the string that an expression is known to be.
func literalOf(file *model.File, x ast.Expr) (string, bool) {
	if x == nil {
		return "", false
	}
	if literal, ok := file.TypeOf(x).(*types.StringLiteral); ok {
		return literal.Value, true
	}
	return ast.Literal(x)
}
