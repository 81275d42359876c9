package parser

import (
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// collection parses an object, an array or a loop.
func (p *parser) collection() ast.Expr {
	switch {
	case p.at(tOpenBrace):
		return p.object(false)
	case p.atLoop():
		return p.loop(p.item)
	}
	start, items := p.next().start, p.exprList.begin()
	p.items(tCloseBracket, func() {
		if p.at(tEllipsis) {
			p.exprList.add(p.spread(toBracket))
		} else {
			p.exprList.add(p.exprOr(anyValue, false, toBracket))
		}
	})
	return p.arrays.put(ast.Array{Base: p.base(start), Items: p.exprList.end(items)})
}

func (p *parser) atLoop() bool {
	return p.at(tOpenBracket) && p.wordAt(p.pastNewlines(p.pos+1)) == "for"
}

func (p *parser) spread(stop kinds) *ast.Spread {
	start := p.next().start
	x := p.exprOr(anyValue, false, stop|orComma)
	return &ast.Spread{Base: p.base(start), X: x}
}

func (p *parser) object(withResources bool) ast.Expr {
	start := p.start()
	if !p.require(tOpenBrace) {
		return nil
	}
	members := p.memberList.begin()
	p.items(tCloseBrace, func() { p.memberList.add(p.member(withResources)) })
	return p.objects.put(ast.Object{Base: p.base(start), Members: p.memberList.end(members)})
}

func (p *parser) member(withResources bool) ast.Member {
	if withResources && (p.at(tAt) || p.wordAt(p.pos) == "resource" && p.kindAt(p.pos+1) == tName) {
		return p.nestedResource()
	}
	if p.at(tEllipsis) {
		return p.spread(toBrace)
	}
	start := p.start()
	key := p.key(messages.SyntaxNoPropertyName)
	muted := p.expect(tColon, isAbsent(key), toBrace)
	value := p.exprOr(anyValue, muted, toBrace|orComma)
	return p.properties.put(ast.Property{Base: p.base(start), Key: key, Value: value})
}

// key parses the name of a property of an object or object type, and never fails.
func (p *parser) key(otherwise *messages.Message) ast.Expr {
	switch {
	case p.at(tName):
		return p.ident()
	case p.atString():
		return p.stringOr(messages.SyntaxNoPropertyName, false, toBrace|orColon)
	}
	return p.unwanted(otherwise, false, toBrace|orColon)
}

func (p *parser) loop(body func() ast.Expr) ast.Expr {
	start := p.next().start
	p.skipNewlines()
	if !p.requireWord("for") {
		return nil
	}
	loop, before := &ast.For{}, p.mark()
	loop.Item, loop.Index = p.loopVariables()
	muted := !p.requireWord("in") && isAbsent(p.skip(p.mark(), len(p.errors) > before.errors, toBracket))
	loop.Source = p.exprOr(anyValue, muted, toBracket|orColon)
	muted = p.expect(tColon, isAbsent(loop.Source), toBracket)
	if loop.Body = p.or(p.mark(), body(), muted, toBracket); !isBad(loop.Body) {
		p.skipNewlines()
	}
	p.expect(tCloseBracket, isAbsent(loop.Body), toBracket)
	loop.Base = p.base(start)
	return loop
}

// item parses the body of a loop of values, which may start with a filter.
func (p *parser) item() ast.Expr {
	if !p.atFilter() {
		return p.expr(anyValue)
	}
	start := p.next().start
	cond := p.paren(p.exprGroup(anyValue, true))
	value := p.exprOr(anyValue, false, toBracket)
	arm := &ast.Arm{Base: p.base(start), Cond: cond, Body: value}
	return &ast.If{Base: p.base(start), Arms: []*ast.Arm{arm}}
}

// atFilter tells a filter from a call of a function named if, which no value follows.
func (p *parser) atFilter() bool {
	if p.wordAt(p.pos) != "if" || p.kindAt(p.pos+1) != tOpenParen {
		return false
	}
	for i, open := p.pos+2, 1; i < len(p.tokens); i++ {
		switch p.kindAt(i) {
		case tOpenParen:
			open++
		case tCloseParen:
			if open--; open == 0 {
				next := p.kindAt(p.pastNewlines(i + 1))
				return next != tCloseBracket && next != tDot
			}
		}
	}
	return false
}

func (p *parser) loopVariables() (item, index *ast.Ident) {
	if !p.at(tOpenParen) {
		return p.nameOrMissing(messages.SyntaxNoLoopVariable), nil
	}
	m := p.mark()
	_, items := p.exprGroup(noCollections, false)
	names := namesAmong(items)
	if len(names) == 2 && (len(items) == 2 || len(p.errors) > m.errors) {
		return names[0], names[1]
	}
	bad := p.bad(m)
	if len(p.errors) == m.errors {
		p.report(messages.SyntaxLoopVariableCount, bad.Range, strconv.Itoa(len(names)))
	}
	return nameless(bad), nil
}
