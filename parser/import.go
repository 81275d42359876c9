package parser

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

func (p *parser) importDecl(h head) ast.Decl {
	if p.atString() && !p.params {
		return p.extension(h) // its old spelling, which the checker reports
	}
	decl := &ast.Import{}
	switch {
	case p.accept(tOpenBrace):
		p.items(tCloseBrace, func() {
			if item := p.importItem(); item != nil {
				decl.Items = append(decl.Items, item)
			}
		})
	case p.at(tStar):
		decl.Wildcard = p.wildcard()
	case p.atLineEnd() || p.at(tName):
		p.report(messages.SyntaxNoImportList, p.point())
	default:
		p.report(messages.SyntaxNoImportList, p.next().span())
	}
	if p.requireWord("from") {
		decl.Path = p.stringOr(messages.SyntaxNoModulePath, false, toLineEnd)
	} else {
		decl.Path = p.skip(p.mark(), false, toLineEnd)
	}
	decl.DeclBase = p.finish(h)
	return decl
}

// wildcard parses * as name. It gives nil if that is wrong.
func (p *parser) wildcard() *ast.Ident {
	m := p.mark()
	p.next()
	if p.requireWord("as") {
		if p.at(tName) {
			return p.ident()
		}
		p.fail(messages.SyntaxNoWildcardName)
	}
	p.skip(m, false, toLineEnd)
	return nil
}

// importItem gives nil for an item that declares no name.
func (p *parser) importItem() *ast.ImportItem {
	m, start := p.mark(), p.start()
	var name ast.Expr
	switch p.kind() {
	case tName:
		name = p.ident()
	case tString:
		name = p.stringLiteral()
	case tStringHead:
		p.report(messages.SyntaxInterpolatedImport, p.stringLiteral().Span())
	default:
		p.report(messages.SyntaxNoImportName, p.here())
		p.next()
	}
	if name == nil || isBad(name) {
		name = nameless(p.bad(m))
	}
	var alias *ast.Ident
	if p.acceptWord("as") {
		alias = p.nameOr(messages.SyntaxNoTypeName, toLineEnd|orComma)
	} else if _, quoted := name.(*ast.String); quoted {
		p.report(messages.SyntaxQuotedImport, name.Span())
		return nil
	}
	return &ast.ImportItem{Base: p.base(start), Name: name, Alias: alias}
}
