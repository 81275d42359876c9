package parser

import (
	"fmt"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/bicepx/bicepx/ast"
)

// The grammar of declarations. Each production starts after the keyword that chose it.
type (
	// metadata, assert, and param in a parameters file.
	valueRule struct {
		Name  nameSlot     `parser:"@@"`
		Value assignedSlot `parser:"@@"`
	}
	paramRule struct {
		Name    nameSlot    `parser:"@@"`
		Type    typeSlot    `parser:"@@"`
		Default defaultSlot `parser:"@@"`
	}
	// var and output.
	typedValueRule struct {
		Name  nameSlot     `parser:"@@"`
		Type  typeSlot     `parser:"@@"`
		Value assignedSlot `parser:"@@"`
	}
	typeRule struct {
		Name nameSlot         `parser:"@@"`
		Type assignedTypeSlot `parser:"@@"`
	}
	funcRule struct {
		Name     nameSlot     `parser:"@@"`
		Function functionSlot `parser:"@@"`
	}
	// resource, module and test. The body follows.
	headRule struct {
		Name   nameSlot      `parser:"@@"`
		Target targetSlot    `parser:"@@"`
		Modes  []lexer.Token `parser:"@( ( 'existing' | 'update' )+ )?"`
	}
	// The first arm, or what follows an else.
	armRule struct {
		Cond  conditionSlot `parser:"( 'if' @@ )?"`
		Modes []lexer.Token `parser:"@( ( 'existing' | 'update' )+ )?"`
		Path  armPathSlot   `parser:"( 'module' @@ )?"`
		Body  armBodySlot   `parser:"@@"`
	}
	extensionRule struct {
		Spec   specSlot   `parser:"@@"`
		Config configSlot `parser:"( 'with' @@ )?"`
		Alias  nameSlot   `parser:"( 'as' @@ )?"`
	}
	extensionConfigRule struct {
		Alias  nameSlot   `parser:"@@"`
		Config configSlot `parser:"( 'with' @@ )?"`
	}
	usingRule struct {
		Path   usingSlot  `parser:"@@"`
		Config configSlot `parser:"( 'with' @@ )?"`
	}
)

// The slots. participle tells them apart by type; slots.go fills them.
type (
	nameSlot         ast.Expr
	typeSlot         ast.Type
	defaultSlot      ast.Expr
	assignedSlot     ast.Expr
	assignedTypeSlot ast.Type
	functionSlot     ast.Decl
	targetSlot       ast.Expr
	conditionSlot    ast.Expr
	armPathSlot      ast.Expr
	armBodySlot      ast.Expr
	specSlot         ast.Expr
	configSlot       ast.Expr
	usingSlot        ast.Expr
)

// productions are built when a file first needs them, which keeps a small file's start-up short.
type productions struct {
	slots               []participle.Option
	valueRule           *participle.Parser[valueRule]
	paramRule           *participle.Parser[paramRule]
	typedValueRule      *participle.Parser[typedValueRule]
	typeRule            *participle.Parser[typeRule]
	funcRule            *participle.Parser[funcRule]
	headRule            *participle.Parser[headRule]
	armRule             *participle.Parser[armRule]
	extensionRule       *participle.Parser[extensionRule]
	extensionConfigRule *participle.Parser[extensionConfigRule]
	usingRule           *participle.Parser[usingRule]
}

// grammarState is what the slots of a production share.
type grammarState struct {
	outline *lexer.PeekingLexer
	form    form
	muted   bool // the slot before was absent, and has said so
}

func (p *parser) startGrammar() {
	p.outline, _ = lexer.Upgrade(&outline{p: p}) // an outline never fails
	if p.slots != nil {
		return
	}
	p.slots = []participle.Option{
		slot(p, func() nameSlot { return p.declaredName() }),
		slot(p, func() typeSlot { return p.typeOfValue() }),
		slot(p, func() defaultSlot { return p.defaultValue() }),
		slot(p, func() assignedSlot { return p.assignedValue() }),
		slot(p, func() assignedTypeSlot { return p.assignedType() }),
		slot(p, func() functionSlot { return p.function() }),
		slot(p, func() targetSlot { return p.target() }),
		slot(p, func() conditionSlot { return p.condition() }),
		slot(p, func() armPathSlot { return p.armPath() }),
		slot(p, func() armBodySlot { return p.armBody() }),
		slot(p, func() specSlot { return p.extensionSpec() }),
		slot(p, func() configSlot { return p.config() }),
		slot(p, func() usingSlot { return p.usingPath() }),
	}
}

func slot[T any](p *parser, fill func() T) participle.Option {
	return participle.ParseTypeWith(func(cursor *lexer.PeekingLexer) (T, error) {
		p.follow(cursor)
		value := fill()
		p.lead(cursor)
		return value, nil
	})
}

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// produce parses one production at the parser's position.
func produce[Rule any](p *parser, production **participle.Parser[Rule], f form) *Rule {
	if *production == nil {
		*production = participle.MustBuild[Rule](p.slots...)
	}
	p.form, p.muted = f, false
	p.lead(p.outline)
	rule, err := (*production).ParseFromLexer(p.outline, allowTrailing...)
	if err != nil {
		panic(fmt.Errorf("a production failed, though slots never do and words are optional: %w", err))
	}
	p.follow(p.outline)
	return rule
}

// outline is the source as participle sees it: the words that the grammar spells out, and one blank token for each run
// of other tokens, which only slots read. A token's Offset is the position of the last token that it stands for.
type outline struct {
	p   *parser
	pos int
}

// Next implements [lexer.Lexer].
func (o *outline) Next() (lexer.Token, error) {
	tokens, first := o.p.tokens, o.pos
	if tokens[first].kind == tEnd {
		return lexer.EOFToken(lexer.Position{Offset: first}), nil
	}
	for t := &tokens[first]; t.kind != tEnd && (t.kind != tName || !spelledOut(o.p.text(*t))); t = &tokens[o.pos] {
		o.pos++
	}
	if o.pos > first {
		return lexer.Token{Pos: lexer.Position{Offset: o.pos - 1}}, nil
	}
	o.pos++
	return lexer.Token{Value: o.p.text(tokens[first]), Pos: lexer.Position{Offset: first}}, nil
}

func spelledOut(word string) bool {
	return word == "if" || word == "existing" || word == "update" || word == "module" || word == "with" || word == "as"
}

// lead moves a cursor of the outline up to the parser's position.
func (p *parser) lead(cursor *lexer.PeekingLexer) {
	for cursor.Peek().Pos.Offset < p.pos {
		cursor.Next()
	}
}

// follow moves the parser past the words that participle has read.
func (p *parser) follow(cursor *lexer.PeekingLexer) {
	if at := cursor.RawCursor(); at > 0 {
		p.pos = max(p.pos, cursor.Range(at-1, at)[0].Pos.Offset+1)
	}
}
