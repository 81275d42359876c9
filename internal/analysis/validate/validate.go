// Package validate refuses what is well typed but has no ARM template.
//
// It runs on files with errors too, and on files with arms, where each arm counts as a declaration of its own mode.
package validate

import (
	"math"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// File adds to the diagnostics of a checked file.
func File(file *model.File) {
	v := &validator{file: facts.Of(file), collections: map[*model.Symbol]*model.Symbol{}}
	v.visit = v.node
	for _, decl := range file.Tree.Decls {
		v.at = position{decl: decl}
		v.node(decl)
	}
	v.checkIdentities()
	v.checkSymbolNames()
	v.checkRecordReads()
}

type validator struct {
	file  *facts.File
	visit func(ast.Node) // node, bound once
	at    position

	collections map[*model.Symbol]*model.Symbol
	secrets     types.Secrets

	wholeOutputs, recordReads []ast.Expr // records.go
}

// position is what the walk knows about the nodes above the current one.
type position struct {
	decl ast.Decl   // the nearest declaration
	arm  *model.Arm // the arm whose body this is in, or nil
	part string     // the property of that body that this is in

	loops        int
	lambdaParams []*ast.Ident // of the lambdas above, the innermost last
	inExpression bool         // something other than an object, array or loop lies above
	unevaluated  bool         // in the argument of nameof
	// anyTime is set where run-time values are either allowed throughout, or have been reported by a node above.
	anyTime bool
}

func (v *validator) node(node ast.Node) {
	switch n := node.(type) {
	case *ast.Ident:
		v.checkUse(n)
		return
	case *ast.Int:
		v.checkInteger(n)
		return
	case *ast.Bool, *ast.Null, *ast.TypeName, *ast.Bad:
		return
	case *ast.String:
		if len(n.Holes) == 0 {
			return
		}
	case *ast.Decorator:
		if isPlainDescription(n) {
			return
		}
	}
	above := v.at
	if v.enter(node) {
		ast.Children(node, v.visit)
	}
	v.at = above
}

// isPlainDescription is true of a fifth of the nodes in real code, where nothing can be wrong.
func isPlainDescription(decorator *ast.Decorator) bool {
	call, ok := decorator.X.(*ast.Call)
	if ok = ok && call.Receiver == nil && call.Name.Name == "description" && len(call.Args) == 1; ok {
		_, ok = ast.Literal(call.Args[0])
	}
	return ok
}

// enter checks one node and moves the position into it. It returns false if it has walked the children itself.
func (v *validator) enter(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Object:
		v.at.inExpression = v.at.inExpression || slices.ContainsFunc(n.Members, model.IsSpread)
		return true
	case *ast.Property:
		v.enterProperty(n)
		return true
	case *ast.Array:
		v.at.inExpression = v.at.inExpression || slices.ContainsFunc(n.Items, model.IsSpread)
		return true
	case *ast.For:
		v.enterLoop(n)
		return true
	case *ast.Call:
		v.enterCall(n)
	case *ast.Lambda:
		v.enterLambda(n)
	case *ast.Select:
		v.checkAccess(n, n.X, n.Name)
	case *ast.Index:
		v.checkAccess(n, n.X, n.Key)
		v.checkLoopIndex(n)
	case *ast.Nested:
		v.checkUse(n)
	case *ast.ObjectType:
		v.checkFieldNames(n)
	case *ast.GenericType:
		v.checkResourceDerived(n)
	case *ast.Resource, *ast.Module:
		v.block(node.(ast.Decl))
		return false
	case ast.Decl:
		v.checkDeclaration(n)
		return true
	}
	v.at.inExpression = true
	return true
}

func (v *validator) checkDeclaration(decl ast.Decl) {
	features := v.file.Config.Features
	switch d := decl.(type) {
	case *ast.Func:
		v.requireKnown(d.Body, messages.LateInFunction)
		v.checkParamNames(d)
	case *ast.Extension:
		if config, ok := d.Config.(*ast.Object); ok {
			v.requireKnown(config, messages.LateInExtensionConfig)
			v.refuseSpreads(config, messages.SpreadNotAllowed)
		}
	case *ast.ExtensionConfig:
		v.refuseSpreads(d.Config, messages.SpreadNotAllowed)
	case *ast.Test:
		if !features.TestFramework && !v.file.IsNamedAsTests() {
			v.file.Report(messages.TestsAreOff, d)
		}
	case *ast.Assert:
		if !features.Assertions && !v.file.IsNamedAsTests() {
			v.file.Report(messages.AssertsAreOff, d)
		}
	case *ast.Using:
		if d.Config != nil && !features.DeployCommands {
			v.file.Report(messages.UsingWithIsOff, d.Config)
		}
	}
}

func (v *validator) checkInteger(n *ast.Int) {
	if n.Value <= math.MaxInt64 {
		return
	}
	sign, signed := v.file.Parent(n).(*ast.Unary)
	if !signed || sign.Op != ast.Negate {
		v.file.Report(messages.SyntaxHugeInteger, n)
	} else if n.Value > -math.MinInt64 {
		v.file.Report(messages.SyntaxHugeInteger, sign)
	}
}

func (v *validator) checkResourceDerived(n *ast.GenericType) {
	if v.file.TypeOf(n) == types.Error {
		return
	}
	for parent := v.file.Parent(n); ; parent = v.file.Parent(parent) {
		switch parent.(type) {
		case *ast.ParenType, *ast.NonNullType, *ast.NullableType:
		case *ast.TypeSelect, *ast.TypeIndex, *ast.TypeItems, *ast.TypeValues:
			return
		default:
			v.file.Report(messages.WholeResourceAsType, n)
			return
		}
	}
}

// requireKnown reports each late read in x. The cause is the message's last argument.
func (v *validator) requireKnown(x ast.Expr, message *messages.Message, args ...string) {
	if _, literal := ast.Literal(x); !literal && !v.at.anyTime {
		v.file.LateReads(x, func(read facts.LateRead) { v.file.Report(message, read.At, append(args, read.String())...) })
	}
}

func (v *validator) reportAtName(message *messages.Message, symbol *model.Symbol, args ...string) {
	v.file.Diagnostics = append(v.file.Diagnostics, message.At(symbol.At, args...))
}
