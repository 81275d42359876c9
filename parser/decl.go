package parser

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

func (p *parser) declarations() []ast.Decl {
	var decls []ast.Decl
	for p.skipNewlines(); !p.at(tEnd); p.skipNewlines() {
		decl := p.declaration()
		decls = append(decls, decl)
		if _, bad := decl.(*ast.BadDecl); !bad {
			p.endLine(messages.SyntaxNoLineEnd, false)
		}
	}
	return decls
}

// endLine reports and skips whatever is left on the line.
func (p *parser) endLine(message *messages.Message, muted bool) {
	if !p.atLineEnd() {
		p.unwanted(message, muted, toLineEnd)
	}
}

// head is what comes before the part of a declaration that its keyword decides.
type head struct {
	start      int32
	decorators []*ast.Decorator
	keyword    ast.Span
}

func (p *parser) finish(h head) ast.DeclBase {
	return ast.DeclBase{Base: p.base(h.start), Decorators: h.decorators, Keyword: h.keyword}
}

func (p *parser) declaration() ast.Decl {
	m := p.mark()
	h := head{start: p.start(), decorators: p.decoratorLines(), keyword: p.here()}
	parse, inParams := declarationParsers(p.wordAt(p.pos))
	unknown := messages.SyntaxNoDeclaration
	if p.params {
		parse, unknown = inParams, messages.SyntaxNoParamsDeclaration
	}
	switch {
	case parse != nil:
		p.next()
		return parse(p, h)
	case len(h.decorators) > 0 && !p.params:
		// The checker says which declaration the decorators call for.
		h.keyword = ast.Span{}
		return &ast.BadDecl{DeclBase: p.finish(h)}
	}
	p.fail(unknown)
	return &ast.BadDecl{DeclBase: ast.DeclBase{Base: p.skip(m, false, toLineEnd).Base}}
}

type declarationParser func(*parser, head) ast.Decl

func isKeyword(word string) bool {
	inTemplate, inParams := declarationParsers(word)
	return inTemplate != nil || inParams != nil
}

// declarationParsers returns what parses a keyword's declaration in each kind of file, or nil where it has none.
func declarationParsers(keyword string) (inTemplate, inParams declarationParser) {
	switch keyword {
	case "param":
		return (*parser).param, (*parser).assignment
	case "var":
		return (*parser).variable, (*parser).variable
	case "type":
		return (*parser).typeDecl, (*parser).typeDecl
	case "import":
		return (*parser).importDecl, (*parser).importDecl
	case "extension":
		return (*parser).extension, (*parser).extension
	case "resource":
		return (*parser).resource, nil
	case "module":
		return (*parser).module, nil
	case "output":
		return (*parser).output, nil
	case "metadata":
		return (*parser).metadata, nil
	case "func":
		return (*parser).funcDecl, nil
	case "targetScope":
		return (*parser).targetScope, nil
	case "assert":
		return (*parser).assert, nil
	case "test":
		return (*parser).test, nil
	case "using":
		return nil, (*parser).using
	case "extends":
		return nil, (*parser).extends
	case "extensionConfig":
		return nil, (*parser).extensionConfig
	}
	return nil, nil
}

func (p *parser) decoratorLines() []*ast.Decorator {
	list := p.decoratorList.begin()
	for p.at(tAt) {
		start := p.next().start
		x := p.decoratorCall()
		p.decoratorList.add(p.decorators.put(ast.Decorator{Base: p.base(start), X: x}))
		if !p.at(tNewline) && !p.tokens[p.pos].supplied {
			p.unwanted(messages.SyntaxNoLineEnd, false, toLineEnd)
		}
		p.skipNewlines()
	}
	return p.decoratorList.end(list)
}

func (p *parser) decoratorCall() ast.Expr {
	if !p.at(tName) {
		return p.unwanted(messages.SyntaxNoDecoratorName, false, toLineEnd)
	}
	defer p.endChain(p.beginChain())
	start, name := p.start(), p.ident()
	var x ast.Expr = name
	if p.at(tOpenParen) {
		x = p.call(start, nil, name, anyValue)
	}
	for p.accept(tDot) {
		x = p.selection(start, x, false, anyValue)
		p.link()
	}
	return x
}

func (p *parser) targetScope(h head) ast.Decl {
	p.expect(tAssign, false, toLineEnd)
	value := p.exprOr(anyValue, false, toLineEnd)
	return &ast.TargetScope{DeclBase: p.finish(h), Value: value}
}

func (p *parser) metadata(h head) ast.Decl {
	r := produce(p, valueProduction, form{noName: messages.SyntaxNoMetadataName, afterName: toAssign})
	return &ast.Metadata{DeclBase: p.finish(h), Name: r.Name.node, Value: r.Value.node}
}

func (p *parser) assert(h head) ast.Decl {
	r := produce(p, valueProduction, form{noName: messages.SyntaxNoAssertName, afterName: toAssign})
	return &ast.Assert{DeclBase: p.finish(h), Name: r.Name.node, Value: r.Value.node}
}

func (p *parser) assignment(h head) ast.Decl {
	r := produce(p, valueProduction, form{noName: messages.SyntaxNoParamName, afterName: toName})
	return &ast.Assignment{DeclBase: p.finish(h), Name: r.Name.node, Value: r.Value.node}
}

func (p *parser) param(h head) ast.Decl {
	r := produce(p, paramProduction, form{
		noName: messages.SyntaxNoParamName, afterName: toName,
		parseType: (*parser).declaredType, afterType: toAssign | toOpening,
	})
	return &ast.Param{DeclBase: p.finish(h), Name: r.Name.node, Type: r.Type.node, Default: r.Default.node}
}

func (p *parser) variable(h head) ast.Decl {
	r := produce(p, typedValueProduction, form{
		noName: messages.SyntaxNoVariableName, afterName: toName,
		parseType: (*parser).declaredType, afterType: toAssign, optionalType: true,
	})
	return &ast.Var{DeclBase: p.finish(h), Name: r.Name.node, Type: r.Type.node, Value: r.Value.node}
}

func (p *parser) output(h head) ast.Decl {
	r := produce(p, typedValueProduction, form{noName: messages.SyntaxNoOutputName, afterName: toName, parseType: (*parser).outputType, afterType: toAssign})
	return &ast.Output{DeclBase: p.finish(h), Name: r.Name.node, Type: r.Type.node, Value: r.Value.node}
}

func (p *parser) typeDecl(h head) ast.Decl {
	r := produce(p, typeProduction, form{noName: messages.SyntaxNoTypeName, afterName: toAssign})
	return &ast.TypeDecl{DeclBase: p.finish(h), Name: r.Name.node, Type: r.Type.node}
}

func (p *parser) funcDecl(h head) ast.Decl {
	r := produce(p, funcProduction, form{noName: messages.SyntaxNoVariableName, afterName: toAssign})
	fn := r.Function.node
	fn.DeclBase, fn.Name = p.finish(h), r.Name.node
	return fn
}

func (p *parser) extension(h head) ast.Decl {
	r := produce(p, extensionProduction, form{noName: messages.SyntaxNoExtensionAlias, afterName: toLineEnd})
	if r.Alias.node == nil {
		p.endLine(messages.SyntaxAfterExtension, false)
	}
	return &ast.Extension{DeclBase: p.finish(h), Spec: r.Spec.node, Config: r.Config.node, Alias: r.Alias.node}
}

func (p *parser) extensionConfig(h head) ast.Decl {
	r := produce(p, extensionConfigProduction, form{noName: messages.SyntaxNoExtensionAlias, afterName: toName})
	if r.Config.node == nil {
		p.requireWord("with")
		r.Config.node = p.skip(p.mark(), p.muted, toLineEnd)
	}
	return &ast.ExtensionConfig{DeclBase: p.finish(h), Alias: r.Alias.node, Config: r.Config.node}
}

func (p *parser) using(h head) ast.Decl {
	r := produce(p, usingProduction, form{})
	if r.Config.node == nil {
		p.endLine(messages.SyntaxAfterUsing, r.Path.node != nil && isAbsent(r.Path.node))
	}
	return &ast.Using{DeclBase: p.finish(h), Path: r.Path.node, Config: r.Config.node}
}

func (p *parser) extends(h head) ast.Decl {
	path := p.stringOr(messages.SyntaxNoExtendsPath, false, toLineEnd)
	return &ast.Extends{DeclBase: p.finish(h), Path: path}
}
