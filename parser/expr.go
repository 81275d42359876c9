package parser

import (
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// context says whether an expression may hold arrays and objects.
type context bool

const (
	anyValue      context = true
	noCollections context = false // in an interpolation, a type's index or a loop's variables
)

func (p *parser) expr(where context) ast.Expr {
	outer := p.descend()
	start := p.start()
	x := p.binary(where, 0)
	if x != nil {
		if p.continueWith(tQuestion); p.accept(tQuestion) {
			x = p.ternary(start, x, where)
		}
	}
	p.ascend(outer)
	return x
}

func (p *parser) ternary(start int32, cond ast.Expr, where context) ast.Expr {
	p.link()
	then := p.exprOr(where, false, toCloser|orColon)
	if !isBad(then) {
		p.continueWith(tColon)
	}
	muted := p.expect(tColon, isAbsent(then), toCloser)
	otherwise := p.exprOr(where, muted, toCloser)
	return &ast.Ternary{Base: p.base(start), Cond: cond, Then: then, Else: otherwise}
}

// binary parses operands joined by operators that bind more strongly than floor.
func (p *parser) binary(where context, floor int) ast.Expr {
	outer, start := p.beginChain(), p.start()
	x := p.unary(where)
	for x != nil {
		op, strength := binaryOperator(p.kind())
		if strength <= floor {
			break
		}
		p.next()
		y := p.or(p.mark(), p.binary(where, strength), false, toCloser)
		x = &ast.Binary{Base: p.base(start), Op: op, X: x, Y: y}
		p.link()
	}
	p.endChain(outer)
	return x
}

func (p *parser) prefixOperator() (op ast.Operator, found bool) {
	if p.accept(tMinus) {
		return ast.Negate, true
	}
	return ast.Not, p.accept(tBang)
}

func (p *parser) unary(where context) ast.Expr {
	start := p.start()
	op, found := p.prefixOperator()
	if !found {
		return p.postfix(where)
	}
	x := p.or(p.mark(), p.postfix(where), false, toCloser)
	return &ast.Unary{Base: p.base(start), Op: op, X: x}
}

func (p *parser) postfix(where context) ast.Expr {
	start := p.start()
	x := p.primary(where)
	for x != nil {
		switch {
		case p.accept(tDot):
			x = p.selection(start, x, p.accept(tQuestion), where)
		case p.accept(tOpenBracket):
			x = p.index(start, x, where)
		case p.accept(tDoubleColon):
			name := p.nameOrMissing(messages.SyntaxNoMemberName)
			x = &ast.Nested{Base: p.base(start), X: x, Name: name}
		case p.accept(tBang):
			x = &ast.NonNull{Base: p.base(start), X: x}
		default:
			return x
		}
		p.link()
	}
	return nil
}

// selection parses what follows a dot.
func (p *parser) selection(start int32, x ast.Expr, safe bool, where context) ast.Expr {
	before := p.tokens[p.pos-1]
	name := p.nameOrMissing(messages.SyntaxNoMemberName)
	if !p.at(tOpenParen) {
		return p.selects.put(ast.Select{Base: p.base(start), Safe: safe, X: x, Name: name})
	}
	if safe {
		p.report(messages.SyntaxSafeCall, before.span())
		name.Name = ""
	}
	return p.call(start, x, name, where)
}

func (p *parser) index(start int32, x ast.Expr, where context) ast.Expr {
	index := &ast.Index{X: x, Safe: p.accept(tQuestion), FromEnd: p.accept(tCaret)}
	if p.at(tCloseBracket) {
		index.Key = p.missing(messages.SyntaxEmptyIndex)
	} else {
		index.Key = p.exprOr(where, false, toBracket)
	}
	p.closeIndex(isBad(index.Key))
	index.Base = p.base(start)
	return index
}

// closeIndex reads a ], past whatever stands before it on its line.
func (p *parser) closeIndex(muted bool) {
	if !p.require(tCloseBracket) {
		p.skip(p.mark(), muted, toBracket)
		p.accept(tCloseBracket)
	}
}

func (p *parser) call(start int32, receiver ast.Expr, name *ast.Ident, where context) ast.Expr {
	p.next()
	args := p.exprList.begin()
	p.arguments(tCloseParen, func() { p.exprList.add(p.exprOr(where, false, toParen|orComma)) })
	return p.calls.put(ast.Call{Base: p.base(start), Receiver: receiver, Name: name, Args: p.exprList.end(args)})
}

func (p *parser) primary(where context) ast.Expr {
	switch p.kind() {
	case tName:
		name := p.ident()
		if p.at(tOpenParen) {
			return p.call(name.Range.Start, nil, name, where)
		}
		if p.at(tArrow) {
			return p.lambda(name.Range.Start, []*ast.Ident{name})
		}
		return name
	case tString, tStringHead, tInt, tTrue, tFalse, tNull:
		return p.literal()
	case tOpenParen:
		return p.parenOrLambda(where)
	case tOpenBrace, tOpenBracket:
		if where == anyValue || p.atLoop() {
			return p.collection()
		}
		p.fail(messages.SyntaxCollectionInHole)
	default:
		p.fail(messages.SyntaxNoValue)
	}
	return nil
}

func (p *parser) ident() *ast.Ident {
	t := p.next()
	return p.idents.put(ast.Ident{Base: p.base(t.start), Name: p.text(t)})
}

func (p *parser) literal() ast.Expr {
	if p.atString() {
		return p.stringLiteral()
	}
	t := p.next()
	if t.kind == tNull {
		return &ast.Null{Base: p.base(t.start)}
	}
	if t.kind != tInt {
		return &ast.Bool{Base: p.base(t.start), Value: t.kind == tTrue}
	}
	value, err := strconv.ParseUint(p.text(t), 10, 64)
	if err != nil {
		p.failure = failure{message: messages.SyntaxHugeInteger, span: t.span()}
		return nil
	}
	return &ast.Int{Base: p.base(t.start), Value: value}
}

func (p *parser) exprGroup(where context, multiline bool) (group, []ast.Expr) {
	items := p.exprList.begin()
	g := p.group(multiline, func() bool {
		x := p.exprOr(where, false, toCloser|orComma)
		p.exprList.add(x)
		return isAbsent(x)
	})
	return g, p.exprList.end(items)
}

func (p *parser) paren(g group, items []ast.Expr) *ast.Paren {
	if !p.single(g) {
		items = []ast.Expr{&ast.Bad{Base: p.base(g.open.end)}}
	}
	return &ast.Paren{Base: p.base(g.open.start), X: items[0]}
}

func (p *parser) parenOrLambda(where context) ast.Expr {
	g, items := p.exprGroup(where, true)
	if !p.at(tArrow) {
		return p.paren(g, items)
	}
	for _, item := range items {
		if _, isName := item.(*ast.Ident); !isName && !isBad(item) {
			p.report(messages.SyntaxNoVariableName, item.Span())
		}
	}
	return p.lambda(g.open.start, namesAmong(items))
}

func namesAmong(items []ast.Expr) []*ast.Ident {
	var names []*ast.Ident
	for _, item := range items {
		if name, ok := item.(*ast.Ident); ok {
			names = append(names, name)
		}
	}
	return names
}

func (p *parser) lambda(start int32, params []*ast.Ident) ast.Expr {
	p.next()
	p.continueAfterArrow()
	body := p.exprOr(anyValue, false, toParen)
	return &ast.Lambda{Base: p.base(start), Params: params, Body: body}
}

// continueAfterArrow lets a body start on a later line, unless that line looks like the next declaration.
func (p *parser) continueAfterArrow() {
	switch p.wordAt(p.pastNewlines(p.pos)) {
	case "assert", "import", "metadata", "param", "var", "resource", "output", "module", "type":
	default:
		p.skipNewlines()
	}
}
