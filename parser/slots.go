package parser

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// The slots. Each holds its node, or nil if it is optional and was left out.
type (
	nameSlot         struct{ node *ast.Ident }
	typeSlot         struct{ node ast.Type }
	defaultSlot      struct{ node ast.Expr }
	assignedSlot     struct{ node ast.Expr }
	assignedTypeSlot struct{ node ast.Type }
	functionSlot     struct{ node *ast.Func }
	targetSlot       struct{ node ast.Expr }
	conditionSlot    struct{ node ast.Expr }
	armPathSlot      struct{ node ast.Expr }
	armBodySlot      struct{ node ast.Expr }
	specSlot         struct{ node ast.Expr }
	configSlot       struct{ node ast.Expr }
	usingSlot        struct{ node ast.Expr }
)

type cursor = *lexer.PeekingLexer

func (s *nameSlot) Parse(c cursor) error         { return fill(c, &s.node, (*parser).declaredName) }
func (s *typeSlot) Parse(c cursor) error         { return fill(c, &s.node, (*parser).typeOfValue) }
func (s *defaultSlot) Parse(c cursor) error      { return fill(c, &s.node, (*parser).defaultValue) }
func (s *assignedSlot) Parse(c cursor) error     { return fill(c, &s.node, (*parser).assignedValue) }
func (s *assignedTypeSlot) Parse(c cursor) error { return fill(c, &s.node, (*parser).assignedType) }
func (s *functionSlot) Parse(c cursor) error     { return fill(c, &s.node, (*parser).function) }
func (s *targetSlot) Parse(c cursor) error       { return fill(c, &s.node, (*parser).target) }
func (s *conditionSlot) Parse(c cursor) error    { return fill(c, &s.node, (*parser).condition) }
func (s *armPathSlot) Parse(c cursor) error      { return fill(c, &s.node, (*parser).armPath) }
func (s *armBodySlot) Parse(c cursor) error      { return fill(c, &s.node, (*parser).armBody) }
func (s *specSlot) Parse(c cursor) error         { return fill(c, &s.node, (*parser).extensionSpec) }
func (s *configSlot) Parse(c cursor) error       { return fill(c, &s.node, (*parser).config) }
func (s *usingSlot) Parse(c cursor) error        { return fill(c, &s.node, (*parser).usingPath) }

// form holds what differs between declarations that share a slot.
type form struct {
	noName       *messages.Message
	afterName    kinds
	parseType    func(*parser) ast.Type
	afterType    kinds
	optionalType bool
	noTarget     *messages.Message
	place        armPlace
}

func (p *parser) declaredName() *ast.Ident {
	name := p.nameOr(p.form.noName, p.form.afterName)
	p.muted = isAbsent(name)
	return name
}

func (p *parser) typeOfValue() ast.Type {
	if p.form.optionalType && (p.atLineEnd() || p.at(tAssign)) {
		return nil
	}
	t := p.typeOr(p.form.parseType, p.muted, p.form.afterType)
	p.muted = isAbsent(t)
	return t
}

func (p *parser) assignedValue() ast.Expr {
	return p.exprOr(anyValue, p.expect(tAssign, p.muted, toLineEnd), toLineEnd)
}

// defaultValue gives nil for a parameter that has none.
func (p *parser) defaultValue() ast.Expr {
	if p.accept(tAssign) {
		return p.exprOr(anyValue, false, toLineEnd)
	}
	p.endLine(messages.SyntaxAfterParamType, p.muted)
	return nil
}

func (p *parser) assignedType() ast.Type {
	p.expect(tAssign, p.muted, toLineEnd)
	return p.typeOr((*parser).declaredType, p.muted, toAssign|toOpening)
}

// target parses a resource's type, or the path of a module or test.
func (p *parser) target() ast.Expr {
	x := p.stringOr(p.form.noTarget, p.muted, toAssign)
	p.muted = isAbsent(x)
	return x
}

// function parses what follows a function's name.
func (p *parser) function() *ast.Func {
	fn := &ast.Func{}
	if !p.at(tOpenParen) {
		p.require(tOpenParen)
		fn.Result = p.skip(p.mark(), p.muted, toLineEnd)
		fn.Body = p.bad(p.mark())
		return fn
	}
	p.group(true, func() bool {
		start := p.start()
		name := p.nameOrMissing(messages.SyntaxNoVariableName)
		t := p.typeOr((*parser).declaredType, false, toParen|orComma)
		fn.Params = append(fn.Params, &ast.FuncParam{Base: p.base(start), Name: name, Type: t})
		return false
	})
	fn.Result = p.typeOr((*parser).declaredType, false, toParen)
	if p.require(tArrow) {
		p.continueAfterArrow()
	} else {
		p.skip(p.mark(), false, toParen)
	}
	fn.Body = p.exprOr(anyValue, false, toParen)
	return fn
}

func (p *parser) extensionSpec() ast.Expr {
	if p.at(tName) {
		return p.ident()
	}
	return p.stringOr(messages.SyntaxNoExtension, false, toLineEnd)
}

func (p *parser) config() ast.Expr { return p.objectOr(false, false, toLineEnd) }

// usingPath gives nil for none.
func (p *parser) usingPath() ast.Expr {
	switch {
	case p.at(tString):
		return p.stringOr(messages.SyntaxNoFilePath, false, toLineEnd)
	case !p.at(tName):
		return p.missing(messages.SyntaxNoUsingPath)
	case p.requireWord("none"):
		return nil
	}
	return p.skip(p.mark(), false, toLineEnd)
}
