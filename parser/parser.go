// Package parser turns the text of a .bicep or .bicepparam file into a syntax tree.
//
// The scanner cuts the whole text into tokens. The grammar of declarations and arms is participle's (grammar.go), and
// each of its slots is filled by a hand-written function that always succeeds. Expressions and types are parsed by
// recursive descent.
//
// Before that, each bracket that the text never closes is given a closer (unclosed.go), so a list that is still being
// typed keeps its items and ends before the next declaration.
//
// A function that cannot go on calls fail and returns nil, and so do its callers, up to the nearest one that took a
// mark. That one calls skip, which reports the failure alone, moves on to a token at which parsing can resume, and gives
// a Bad node. If there was nothing to skip, the part is simply missing, and the next part does not complain again.
// Where parsing resumes decides which later errors a user sees, so it follows what Bicep's users are used to.
package parser

import (
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

const (
	// maxDepth bounds the height of a tree, since every later phase recurses over it.
	maxDepth  = 1000
	maxErrors = 1000
)

// Parse parses one file. A path that ends in .bicepparam selects the grammar of parameters files. The source is text
// without a byte-order mark, shorter than 2 GiB.
//
// There is always a tree. The diagnostics are in source order. A file that nests or chains more than 1,000 levels deep
// gives a tree without declarations, and one error.
func Parse(path, source string) (*ast.File, []diag.Diagnostic) {
	p, reused := idle.Get().(*parser)
	if !reused {
		p = new(parser)
	}
	file := &ast.File{
		Path: path, Source: source, Lines: lineStarts(source),
		Params: strings.EqualFold(filepath.Ext(path), ".bicepparam"),
	}
	diagnostics := p.parseFile(file)
	*p = parser{tokens: p.tokens[:0]}
	idle.Put(p)
	return file, diagnostics
}

// idle holds parsers between files, for their room for tokens.
var idle sync.Pool

type parser struct {
	grammarState
	nodes

	source string
	params bool
	tokens []token
	pos    int   // the next token
	reach  int32 // where the last missing part would have been

	errors  []diag.Diagnostic
	failure failure

	depth   int // of the node being parsed
	deepest int // of any node in the chain being parsed
	tooDeep *ast.Span
}

func (p *parser) parseFile(file *ast.File) []diag.Diagnostic {
	if expected := len(file.Source)/8 + 16; cap(p.tokens) < expected {
		p.tokens = make([]token, 0, expected)
	}
	s := scanner{source: file.Source, tokens: p.tokens}
	s.scan()
	s.supplyClosers(file)
	p.source, p.params, p.tokens, file.Comments = file.Source, file.Params, s.tokens, s.comments
	p.nodes.expect(p.tokens)
	defer atWork.Delete(p.startGrammar())
	file.Decls, file.Nodes = p.declarations(), int(p.count)

	diagnostics := slices.Concat(s.errors, p.errors)
	if p.tooDeep != nil {
		file.Decls = nil
		diagnostics = []diag.Diagnostic{messages.SyntaxTooDeep.At(*p.tooDeep, strconv.Itoa(maxDepth))}
	}
	if len(diagnostics) > maxErrors {
		last := diagnostics[maxErrors].Start.Offset
		diagnostics = append(diagnostics[:maxErrors], messages.SyntaxTooManyErrors.At(spanOf(last, last), strconv.Itoa(maxErrors)))
	}
	if len(diagnostics) > 0 {
		renumber(file)
		messages.Locate(file, diagnostics)
	}
	return diagnostics
}

// renumber closes the gaps that discarded nodes leave among the IDs.
func renumber(file *ast.File) {
	file.Nodes = 0
	for _, decl := range file.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			reflect.ValueOf(n).Elem().FieldByName("Number").SetInt(int64(file.Nodes))
			file.Nodes++
			return true
		})
	}
}

func (p *parser) kind() kind     { return p.tokens[p.pos].kind }
func (p *parser) at(k kind) bool { return p.tokens[p.pos].kind == k }
func (p *parser) start() int32   { return p.tokens[p.pos].start }
func (p *parser) atLineEnd() bool {
	return p.at(tNewline) || p.at(tEnd)
}

// kindAt is safe past the end.
func (p *parser) kindAt(i int) kind { return p.tokens[min(i, len(p.tokens)-1)].kind }

func (p *parser) text(t token) string { return p.source[t.start:t.end] }

// wordAt returns the name at a position, or "".
func (p *parser) wordAt(i int) string {
	if p.kindAt(i) != tName {
		return ""
	}
	return p.text(p.tokens[i])
}

func (p *parser) next() token {
	t := p.tokens[p.pos]
	if t.kind != tEnd {
		p.pos++
	}
	return t
}

func (p *parser) accept(k kind) bool {
	found := p.at(k)
	if found {
		p.pos++
	}
	return found
}

func (p *parser) acceptWord(word string) bool { return p.wordAt(p.pos) == word && p.accept(tName) }

// pastNewlines returns the first position from i on that is not a line end.
func (p *parser) pastNewlines(i int) int {
	for p.tokens[i].kind == tNewline {
		i++
	}
	return i
}

func (p *parser) skipNewlines() { p.pos = p.pastNewlines(p.pos) }

// continueWith moves to a token of kind k if only line ends come before it.
func (p *parser) continueWith(k kind) {
	if i := p.pastNewlines(p.pos); p.tokens[i].kind == k {
		p.pos = i
	}
}

// base numbers a node that runs from start to what was last read.
func (p *parser) base(start int32) ast.Base {
	end := max(start, p.reach)
	if p.pos > 0 {
		end = max(end, p.tokens[p.pos-1].end)
	}
	p.count++
	return ast.Base{Number: p.count - 1, Range: ast.Span{Start: start, End: end}}
}

// descend begins a nested expression, type or declaration. Its result goes to ascend.
func (p *parser) descend() (outer int) {
	p.depth++
	outer = p.beginChain()
	p.checkDepth()
	return outer
}

func (p *parser) ascend(outer int) {
	p.depth--
	p.endChain(outer)
}

func (p *parser) beginChain() (outer int) {
	outer, p.deepest = p.deepest, p.depth
	return outer
}

func (p *parser) endChain(outer int) { p.deepest = max(p.deepest, outer) }

// link notes that all of the chain so far has become the operand of one more operator.
func (p *parser) link() {
	p.deepest++
	p.checkDepth()
}

// checkDepth gives up on the file past the limit, by moving to its end.
func (p *parser) checkDepth() {
	if p.deepest > maxDepth && p.tooDeep == nil {
		p.tooDeep = new(p.here())
		p.pos = len(p.tokens) - 1
	}
}
