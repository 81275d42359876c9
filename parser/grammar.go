package parser

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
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

// The productions are built when a file first needs them, which keeps a small file's start-up short.
var (
	valueProduction           = production[valueRule]()
	paramProduction           = production[paramRule]()
	typedValueProduction      = production[typedValueRule]()
	typeProduction            = production[typeRule]()
	funcProduction            = production[funcRule]()
	headProduction            = production[headRule]()
	armProduction             = production[armRule]()
	extensionProduction       = production[extensionRule]()
	extensionConfigProduction = production[extensionConfigRule]()
	usingProduction           = production[usingRule]()
)

func production[Rule any]() func() *participle.Parser[Rule] {
	return sync.OnceValue(func() *participle.Parser[Rule] { return participle.MustBuild[Rule]() })
}

// grammarState is what the slots of a production share.
type grammarState struct {
	outline *lexer.PeekingLexer
	form    form
	muted   bool // the slot before was absent, and has said so
}

// atWork has the parsers by the number that the tokens of their outlines bear as Line, since participle gives a slot
// nothing but tokens. Binding slots to a parser instead would have each called through reflection.
var (
	atWork  sync.Map
	started atomic.Int32
)

// startGrammar makes the outline, and returns the number under which the parser is at work.
func (p *parser) startGrammar() int {
	number := int(started.Add(1))
	atWork.Store(number, p)
	p.outline, _ = lexer.Upgrade(&outline{p: p, number: number}) // an outline never fails
	return number
}

// fill parses a slot with the parser whose outline the cursor is in.
func fill[T any](cursor *lexer.PeekingLexer, slot *T, parse func(*parser) T) error {
	found, _ := atWork.Load(cursor.Peek().Pos.Line)
	p := found.(*parser)
	p.follow(cursor)
	*slot = parse(p)
	p.lead(cursor)
	return nil
}

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// produce parses one production at the parser's position.
func produce[Rule any](p *parser, production func() *participle.Parser[Rule], f form) *Rule {
	p.form, p.muted = f, false
	p.lead(p.outline)
	rule, err := production().ParseFromLexer(p.outline, allowTrailing...)
	if err != nil {
		panic(fmt.Errorf("a production failed, though slots never do and words are optional: %w", err))
	}
	p.follow(p.outline)
	return rule
}

// outline is the source as participle sees it: the words that the grammar spells out, and one blank token for each run
// of other tokens, which only slots read. A token's Offset is the position of the last token that it stands for.
type outline struct {
	p      *parser
	number int
	pos    int
}

// Next implements [lexer.Lexer].
func (o *outline) Next() (lexer.Token, error) {
	tokens, first := o.p.tokens, o.pos
	if tokens[first].kind == tEnd {
		return lexer.EOFToken(lexer.Position{Offset: first, Line: o.number}), nil
	}
	for t := &tokens[first]; t.kind != tEnd && (t.kind != tName || !spelledOut(o.p.text(*t))); t = &tokens[o.pos] {
		o.pos++
	}
	if o.pos > first {
		return lexer.Token{Pos: lexer.Position{Offset: o.pos - 1, Line: o.number}}, nil
	}
	o.pos++
	return lexer.Token{Value: o.p.text(tokens[first]), Pos: lexer.Position{Offset: first, Line: o.number}}, nil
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
