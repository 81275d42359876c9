package parser

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// declaredType parses the whole type of a declaration, which alone may be resource 'Type'.
func (p *parser) declaredType() ast.Type {
	if !p.atResourceType() {
		return p.typeExpr()
	}
	start := p.next().start
	name := p.stringOr(messages.SyntaxNoResourceType, false, toAssign)
	return &ast.ResourceType{Base: p.base(start), Type: name}
}

// outputType is declaredType, but the value may be left to give the resource's type.
func (p *parser) outputType() ast.Type {
	if after := p.kindAt(p.pos + 1); p.atResourceType() && after != tString && after != tStringHead {
		return &ast.ResourceType{Base: p.base(p.next().start)}
	}
	return p.declaredType()
}

func (p *parser) atResourceType() bool {
	return p.wordAt(p.pos) == "resource" && p.kindAt(p.pos+1) != tLess
}

// acceptPipe reads a |, which may start the next line.
func (p *parser) acceptPipe() bool {
	if p.at(tNewline) && p.kindAt(p.pos+1) == tPipe {
		p.next()
	}
	return p.accept(tPipe)
}

func (p *parser) typeExpr() ast.Type {
	defer p.ascend(p.descend())
	start, leadingPipe := p.start(), p.acceptPipe()
	if leadingPipe {
		start = p.tokens[p.pos-1].start
	}
	first := p.unionMember()
	if first == nil {
		return nil
	}
	more := p.acceptPipe()
	if !more && !leadingPipe {
		return first
	}
	members := append(make([]ast.Type, 0, 4), first)
	for ; more; more = p.acceptPipe() {
		if p.at(tNewline) {
			members = append(members, p.missing(messages.SyntaxNoUnionMember))
		} else {
			members = append(members, p.typeOr((*parser).unionMember, false, toLineEnd))
		}
	}
	return &ast.UnionType{Base: p.base(start), Members: members}
}

func (p *parser) unionMember() ast.Type {
	defer p.endChain(p.beginChain())
	start := p.start()
	t := p.signedType()
	for t != nil {
		switch {
		case p.accept(tQuestion):
			t = &ast.NullableType{Base: p.base(start), X: t}
		case p.accept(tBang):
			t = &ast.NonNullType{Base: p.base(start), X: t}
		default:
			return t
		}
		p.link()
	}
	return nil
}

func (p *parser) signedType() ast.Type {
	m, start := p.mark(), p.start()
	op, found := p.prefixOperator()
	if !found {
		return p.postfixType()
	}
	switch operand := p.typeOr((*parser).postfixType, false, toCloser).(type) {
	case *ast.LiteralType:
		operand.Value = &ast.Unary{Base: p.base(start), Op: op, X: operand.Value}
		operand.Range.Start = start
		return operand
	case *ast.TypeName:
		signed := &ast.Unary{Base: p.base(start), Op: op, X: &ast.Ident{Base: operand.Base, Name: operand.Name}}
		return &ast.LiteralType{Base: p.base(start), Value: signed}
	case *ast.Bad:
		return p.bad(m)
	default:
		bad := p.bad(m)
		p.report(messages.SyntaxSignedType, bad.Range, op.String())
		return bad
	}
}

func (p *parser) postfixType() ast.Type {
	start := p.start()
	t := p.primaryType()
	for t != nil {
		switch {
		case p.accept(tOpenBracket):
			t = p.indexedType(start, t)
		case p.accept(tDot):
			t = p.selectedType(start, t)
		default:
			return t
		}
		p.link()
	}
	return nil
}

func (p *parser) indexedType(start int32, t ast.Type) ast.Type {
	if p.accept(tCloseBracket) {
		return &ast.ArrayType{Base: p.base(start), Item: t}
	}
	if p.accept(tStar) {
		p.closeIndex(false)
		return &ast.TypeItems{Base: p.base(start), X: t}
	}
	key := p.exprOr(noCollections, false, toBracket)
	p.closeIndex(isBad(key))
	return &ast.TypeIndex{Base: p.base(start), X: t, Key: key}
}

func (p *parser) selectedType(start int32, t ast.Type) ast.Type {
	if p.accept(tStar) {
		return &ast.TypeValues{Base: p.base(start), X: t}
	}
	name := p.nameOrMissing(messages.SyntaxNoMemberName)
	if p.at(tLess) {
		return p.genericType(start, t, name)
	}
	return &ast.TypeSelect{Base: p.base(start), X: t, Name: name}
}

func (p *parser) genericType(start int32, namespace ast.Type, name *ast.Ident) ast.Type {
	p.next()
	var args []ast.Type
	p.arguments(tGreater, func() {
		args = append(args, p.typeOr((*parser).typeExpr, false, toLineEnd|orComma|1<<tGreater))
	})
	return &ast.GenericType{Base: p.base(start), X: namespace, Name: name, Args: args}
}

func (p *parser) primaryType() ast.Type {
	start := p.start()
	switch p.kind() {
	case tName:
		if p.kindAt(p.pos+1) == tLess {
			return p.genericType(start, nil, p.ident())
		}
		name := p.text(p.next())
		return p.typeNames.put(ast.TypeName{Base: p.base(start), Name: name})
	case tString, tStringHead, tInt, tTrue, tFalse, tNull:
		return p.literalType()
	case tOpenBrace:
		fields := p.fieldList(tCloseBrace, p.objectField)
		return &ast.ObjectType{Base: p.base(start), Fields: fields}
	case tOpenBracket:
		items := p.fieldList(tCloseBracket, p.tupleItem)
		return &ast.TupleType{Base: p.base(start), Items: items}
	case tOpenParen:
		return p.parenType()
	}
	p.fail(messages.SyntaxNoType)
	return nil
}

func (p *parser) literalType() ast.Type {
	switch value := p.literal().(type) {
	case nil:
		return nil
	case *ast.Bad:
		return value
	default:
		return &ast.LiteralType{Base: p.base(value.Span().Start), Value: value}
	}
}

func (p *parser) parenType() ast.Type {
	var inner ast.Type
	g := p.group(false, func() bool {
		inner = p.typeOr((*parser).typeExpr, false, toCloser|orComma)
		return isAbsent(inner)
	})
	if !p.single(g) {
		inner = &ast.Bad{Base: p.base(g.open.end)}
	}
	return &ast.ParenType{Base: p.base(g.open.start), X: inner}
}

func (p *parser) fieldList(closer kind, field func() ast.Field) []*ast.Field {
	p.next()
	var fields []*ast.Field
	p.items(closer, func() { fields = append(fields, p.fields.put(field())) })
	return fields
}

func (p *parser) objectField() ast.Field {
	start := p.start()
	field := ast.Field{Decorators: p.decoratorLines()}
	if !p.accept(tStar) {
		field.Key = p.key(messages.SyntaxNoFieldName)
	}
	muted := p.expect(tColon, field.Key != nil && isAbsent(field.Key), toBrace)
	field.Type = p.typeOr((*parser).typeExpr, muted, toBrace|orComma)
	field.Base = p.base(start)
	return field
}

func (p *parser) tupleItem() ast.Field {
	m, start := p.mark(), p.start()
	field := ast.Field{Decorators: p.decoratorLines(), Type: p.typeExpr()}
	if field.Type == nil {
		field = ast.Field{Type: p.skip(m, false, toBracket)}
	}
	field.Base = p.base(start)
	return field
}
