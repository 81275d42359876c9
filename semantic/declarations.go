package semantic

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// typeOfSymbol checks a symbol's declaration, once, and returns the symbol's type.
func (c *checker) typeOfSymbol(symbol *model.Symbol) types.Type {
	state := c.state(symbol)
	switch state.progress {
	case finished:
		return symbol.Type
	case underway:
		// Only a type that looks into itself through another type gets here; all other cycles were found before.
		c.Diagnostics = append(c.Diagnostics, messages.TypeContainsItself.At(symbol.At, symbol.Name))
		return types.Error
	}
	state.progress = underway
	outer, reported := c.position, len(c.Diagnostics)
	if !isLocal(symbol) {
		c.position = position{current: symbol}
	}
	symbol.Type = c.checkSymbol(symbol)
	if own := c.Diagnostics[reported:]; symbol.Type == types.Error && (symbol.Kind == model.Variable || symbol.Kind == model.Param) {
		state.secondhand = state.secondhand || len(own) > 0 &&
			!slices.ContainsFunc(own, func(d diag.Diagnostic) bool { return d.Code != messages.BrokenReference.Code })
	}
	c.position, state.progress = outer, finished
	if symbol.Decl != nil && c.SymbolOf(symbol.Decl) == symbol {
		c.fact(symbol.Decl).Type = symbol.Type
	}
	return symbol.Type
}

func (c *checker) checkSymbol(symbol *model.Symbol) types.Type {
	switch symbol.Kind {
	case model.Imported, model.Wildcard:
		return importedType(symbol)
	case model.This:
		return types.AnyObject
	case model.Namespace:
		return c.checkExtension(symbol)
	case model.LoopItem, model.LoopIndex:
		return c.loopVariable(symbol)
	case model.Resource:
		return c.checkResource(symbol)
	case model.Module:
		return c.checkModule(symbol)
	}
	switch decl := symbol.Decl.(type) {
	case *ast.Param:
		return c.checkParam(decl)
	case *ast.Var:
		return c.checkVar(decl)
	case *ast.TypeDecl:
		return c.checkAlias(symbol, decl)
	case *ast.Output:
		return c.checkOutput(decl)
	case *ast.Func:
		return c.checkFunc(symbol, decl)
	case *ast.FuncParam:
		return c.typeExpr(decl.Type)
	case *ast.Metadata:
		return c.checkMetadata(decl)
	case *ast.Assert:
		return c.checkAssert(decl)
	case *ast.Test:
		return c.checkTest(decl)
	case *ast.Assignment:
		return c.checkAssignment(decl)
	}
	return types.Any // a parameter of a lambda that no function takes
}

func (c *checker) settle(symbol *model.Symbol, t types.Type) {
	symbol.Type, c.state(symbol).progress = t, finished
}

// checkUnnamed checks the declarations that have no symbol.
func (c *checker) checkUnnamed(decl ast.Decl) {
	switch d := decl.(type) {
	case *ast.TargetScope:
		c.refuseDecorators(d)
		c.requireConstant(d.Value)
		c.assign(d.Value, c.expr(d.Value), c.targetScopes())
	case *ast.Using:
		c.refuseDecorators(d)
		c.checkUsingWith(d)
	case *ast.Extends:
		c.refuseDecorators(d)
	case *ast.ExtensionConfig:
		c.expr(d.Config)
	case *ast.Import:
		c.decorate(d, onOther, types.Any)
	case *ast.BadDecl:
		c.checkDangling(d)
	}
}

var scopeKeywords = [...]types.Scope{
	types.TenantScope, types.ManagementGroupScope, types.SubscriptionScope, types.ResourceGroupScope, types.LocalScope,
}

func (c *checker) targetScope() types.Scope {
	for _, decl := range c.Tree.Decls {
		if using, ok := decl.(*ast.Using); ok && c.Targets[using] != nil {
			return c.Targets[using].TargetScope
		}
		if d, ok := decl.(*ast.TargetScope); ok {
			keyword, _ := ast.Literal(d.Value)
			if at := slices.IndexFunc(scopeKeywords[:], func(s types.Scope) bool { return s.String() == keyword }); at >= 0 {
				return scopeKeywords[at]
			}
			break
		}
	}
	return types.ResourceGroupScope
}

func (c *checker) targetScopes() types.Type {
	var keywords []types.Type
	for _, scope := range scopeKeywords {
		if scope != types.LocalScope || c.Config.Features.LocalDeploy {
			keywords = append(keywords, &types.StringLiteral{Value: scope.String()})
		}
	}
	return types.UnionOf(keywords...)
}

func (c *checker) checkParam(decl *ast.Param) types.Type {
	t, decorations := c.decoratedType(decl, decl.Decorators, decl.Type, onParam)
	t = c.narrowToAllowed(t, decorations)
	if decl.Default == nil {
		return t
	}
	ast.Inspect(decl.Default, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			if symbol := c.SymbolOf(name); symbol != nil && name.Span() != symbol.At && !readableInDefault(symbol) {
				c.report(messages.DefaultReadsSymbol, name, name.Name)
			}
		}
		return true
	})
	if types.IsNullable(t) {
		c.report(messages.NullableWithDefault, decl.Default)
	}
	c.muted = t == types.Error
	c.assign(decl.Default, c.in(asDefault, decl.Default), t)
	return t
}

func readableInDefault(symbol *model.Symbol) bool {
	switch symbol.Kind {
	case model.Param, model.Function, model.Namespace, model.Wildcard:
		return true
	case model.Imported:
		return symbol.Export == nil || symbol.Export.Kind == model.Function
	}
	return isLocal(symbol)
}

func (c *checker) checkVar(decl *ast.Var) types.Type {
	if decl.Type == nil {
		t := c.in(atRunTime, decl.Value)
		if t != types.Error {
			c.decorate(decl, onVariable, t)
		}
		return t
	}
	t, _ := c.decoratedType(decl, decl.Decorators, decl.Type, onVariable)
	c.assign(decl.Value, c.in(atRunTime, decl.Value), t)
	return t
}

func (c *checker) checkOutput(decl *ast.Output) types.Type {
	value := c.in(atRunTime, decl.Value)
	t, _ := c.decoratedType(decl, decl.Decorators, decl.Type, onOutput)
	c.assign(decl.Value, value, t)
	return t
}

func (c *checker) checkFunc(symbol *model.Symbol, decl *ast.Func) types.Type {
	signature := &model.Signature{Params: make([]model.Parameter, len(decl.Params))}
	lambda := &types.Lambda{Params: make([]types.Type, len(decl.Params))}
	for i, param := range decl.Params {
		lambda.Params[i] = c.typeOfSymbol(c.SymbolOf(param))
		signature.Params[i] = model.Parameter{Name: param.Name.Name, Type: lambda.Params[i], Required: true}
	}
	lambda.Result = c.typeExpr(decl.Result)
	signature.Result, symbol.Signature = lambda.Result, signature
	c.assign(decl.Body, c.in(atRunTime, decl.Body), lambda.Result)
	c.decorate(decl, onFunction, lambda)
	return lambda
}

func (c *checker) checkMetadata(decl *ast.Metadata) types.Type {
	if strings.HasPrefix(decl.Name.Name, "_") {
		c.report(messages.ReservedMetadata, decl.Name, decl.Name.Name)
	}
	t := c.expr(decl.Value)
	if t != types.Error {
		c.decorate(decl, onMetadata, t)
		c.requireConstant(decl.Value)
	}
	return t
}

// metadataType returns the file's metadata as an object, which deployment() gives access to.
func (c *checker) metadataType() types.Ref {
	var properties []types.Property
	for _, symbol := range c.Symbols {
		if decl, ok := symbol.Decl.(*ast.Metadata); ok {
			t := types.Any
			if len(model.ComputedParts(decl.Value)) == 0 {
				t = c.typeOfSymbol(symbol)
			}
			properties = append(properties, types.Property{Name: symbol.Name, Type: t})
		}
	}
	if properties == nil {
		return nil
	}
	return &types.Object{Name: "metadata", Properties: properties}
}

func (c *checker) checkAssert(decl *ast.Assert) types.Type {
	if t := c.expr(decl.Value); !types.Assignable(t, types.AnyBool) {
		return c.fail(messages.AssertionMismatch, decl.Value, types.Name(t))
	}
	c.decorate(decl, onOther, types.AnyBool)
	return types.AnyBool
}

func (c *checker) requireConstant(x ast.Expr) {
	for _, part := range model.ComputedParts(x) {
		c.report(messages.ConstantRequired, part)
	}
}
