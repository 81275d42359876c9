package parser

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// armPlace says whose body is being parsed.
type armPlace struct {
	resource bool   // and not a module
	mode     string // the keyword before =
	stop     kinds  // where skipping stops: inside a loop, at its bracket too
}

func (p *parser) resource(h head) ast.Decl {
	r := produce(p, headProduction, form{noName: messages.SyntaxNoResourceName, afterName: toString, noTarget: messages.SyntaxNoResourceType})
	place := armPlace{resource: true}
	mode, modeSpan := p.mode(r.Modes, place)
	place.mode = p.source[modeSpan.Start:modeSpan.End]
	value := p.assignedBody(place)
	return &ast.Resource{DeclBase: p.finish(h), Name: r.Name.node, Type: r.Target.node, Mode: mode, ModeSpan: modeSpan, Value: value}
}

func (p *parser) nestedResource() ast.Member {
	defer p.ascend(p.descend())
	m := p.mark()
	h := head{start: p.start(), decorators: p.decoratorLines(), keyword: p.here()}
	if p.acceptWord("resource") {
		return p.resource(h).(*ast.Resource)
	}
	if len(h.decorators) > 0 && len(p.errors) == m.errors {
		last, message := h.decorators[len(h.decorators)-1], messages.SyntaxDanglingDecorator
		if call, ok := last.X.(*ast.Call); ok && call.Name.Name == "batchSize" {
			message = messages.SyntaxDanglingBatchSize
		}
		p.report(message, last.Range)
	}
	return p.bad(m)
}

func (p *parser) module(h head) ast.Decl {
	r := produce(p, headProduction, form{noName: messages.SyntaxNoModuleName, afterName: toString, noTarget: messages.SyntaxNoModulePath})
	p.mode(r.Modes, armPlace{})
	value := p.assignedBody(armPlace{})
	return &ast.Module{DeclBase: p.finish(h), Name: r.Name.node, Path: r.Target.node, Value: value}
}

func (p *parser) test(h head) ast.Decl {
	r := produce(p, headProduction, form{noName: messages.SyntaxNoTestName, afterName: toString, noTarget: messages.SyntaxNoTestPath})
	if len(r.Modes) > 0 {
		p.report(messages.SyntaxNoCharacter, p.tokens[r.Modes[0].Pos.Offset].span(), "=")
	}
	value := p.objectOr(false, p.expect(tAssign, p.muted, toOpening), toLineEnd)
	return &ast.Test{DeclBase: p.finish(h), Name: r.Name.node, Path: r.Target.node, Value: value}
}

// mode returns the mode that the words name. One that is not allowed in the place is reported and left out.
func (p *parser) mode(words []lexer.Token, place armPlace) (ast.Mode, ast.Span) {
	if len(words) == 0 {
		return ast.Deploy, ast.Span{}
	}
	word, span := words[0].Value, p.tokens[words[0].Pos.Offset].span()
	switch {
	case !place.resource:
		p.report(messages.SyntaxModuleMode, span, word)
		return ast.Deploy, ast.Span{}
	case place.mode != "":
		p.report(messages.SyntaxModeTwice, span, place.mode)
		return ast.Deploy, ast.Span{}
	case len(words) > 1:
		p.report(messages.SyntaxTwoModes, p.tokens[words[1].Pos.Offset].span(), words[1].Value, word)
	}
	if word == "update" {
		return ast.Update, span
	}
	return ast.Existing, span
}

// assignedBody parses = and the body of a resource or module, and never fails.
func (p *parser) assignedBody(place armPlace) ast.Expr {
	assigned := p.at(tAssign)
	muted := p.expect(tAssign, p.muted, toOpening)
	if after := p.pastNewlines(p.pos); assigned && p.wordAt(after) == "if" {
		p.pos = after
	}
	m := p.mark()
	var x ast.Expr
	if p.at(tOpenBracket) {
		place.stop = toBracket
		x = p.bodyLoop(place)
	} else {
		place.stop = toLineEnd
		x = p.body(place, messages.SyntaxNoBody)
	}
	if x == nil {
		return p.skip(m, muted, toLineEnd)
	}
	p.strayArms(place, messages.SyntaxElseWithoutIf)
	return x
}

// bodyLoop parses the loop of a resource or module, which may hold another.
func (p *parser) bodyLoop(place armPlace) ast.Expr {
	return p.loop(func() ast.Expr {
		if !p.atLoop() {
			return p.body(place, messages.SyntaxNoLoopBody)
		}
		defer p.ascend(p.descend())
		return p.bodyLoop(place)
	})
}

func (p *parser) body(place armPlace, otherwise *messages.Message) ast.Expr {
	if p.atArm() {
		return p.arms(place)
	}
	if !p.at(tOpenBrace) {
		p.fail(otherwise)
		return nil
	}
	x := p.object(place.resource)
	p.strayArms(place, messages.SyntaxElseWithoutIf)
	return x
}

// atArm reports whether a body starts with more than its brace.
func (p *parser) atArm() bool {
	switch word, next := p.wordAt(p.pos), p.kindAt(p.pos+1); word {
	case "module":
		return next == tString || next == tStringHead
	case "existing", "update":
		return next == tOpenBrace
	default:
		return word == "if"
	}
}

func (p *parser) arms(place armPlace) ast.Expr {
	start := p.start()
	arms := []*ast.Arm{p.arm(place)}
	for arms[len(arms)-1].Cond != nil && p.acceptElse() {
		arms = append(arms, p.arm(place))
	}
	x := &ast.If{Base: p.base(start), Arms: arms}
	if arms[0].Cond == nil {
		p.strayArms(place, messages.SyntaxElseWithoutIf)
	}
	p.strayArms(place, messages.SyntaxArmAfterElse)
	return x
}

// strayArms reports an else that cannot be there, and reads its arms so that they cause no further errors.
func (p *parser) strayArms(place armPlace, message *messages.Message) {
	if !p.acceptElse() {
		return
	}
	p.report(message, p.tokens[p.pos-1].span())
	for p.arm(place); p.acceptElse(); {
		p.arm(place)
	}
}

// acceptElse reads an else on this line or a later one, unless it is the name of the next property.
func (p *parser) acceptElse() bool {
	i := p.pastNewlines(p.pos)
	found := p.wordAt(i) == "else" && p.kindAt(i+1) != tColon
	if found {
		p.pos = i + 1
	}
	return found
}

func (p *parser) arm(place armPlace) *ast.Arm {
	start := p.start()
	r := produce(p, armProduction, form{place: place})
	mode, modeSpan := p.mode(r.Modes, place)
	switch {
	case r.Path.node == nil:
	case mode != ast.Deploy:
		p.report(messages.SyntaxModuleMode, modeSpan, r.Modes[0].Value)
		mode, modeSpan = ast.Deploy, ast.Span{}
	case place.mode != "":
		p.report(messages.SyntaxModeTwice, r.Path.node.Span(), place.mode)
	}
	return &ast.Arm{Base: p.base(start), Cond: r.Cond.node, Mode: mode, ModeSpan: modeSpan, Path: r.Path.node, Body: r.Body.node}
}

// armPath parses the path after module. The body that follows is a module's.
func (p *parser) armPath() ast.Expr {
	if p.form.place.resource = false; p.at(tOpenBrace) {
		return p.missing(messages.SyntaxNoModulePath)
	}
	x := p.stringOr(messages.SyntaxNoModulePath, false, p.form.place.stop|toOpening)
	p.muted = isAbsent(x)
	return x
}

func (p *parser) condition() ast.Expr {
	if !p.at(tOpenParen) {
		p.require(tOpenParen)
		p.muted = true
		return p.skip(p.mark(), false, p.form.place.stop|toOpening)
	}
	g, items := p.exprGroup(anyValue, true)
	p.muted = !g.closed
	return p.paren(g, items)
}

func (p *parser) armBody() ast.Expr {
	return p.objectOr(p.form.place.resource, p.muted, p.form.place.stop)
}
