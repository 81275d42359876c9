package format

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// sequence lays out items with the lines of comments among them. It keeps one blank line where there were any, but none
// at either end.
type sequence struct {
	*walker
	first, separator piece
	started, blank   bool
}

func (s *sequence) separate() {
	next := s.separator
	if !s.started {
		next = s.first
	}
	s.pieces = append(s.pieces, next)
	s.width += len(next.text)
	if s.started && s.blank {
		s.hardLine()
	}
	s.started, s.blank = true, false
}

func (s *sequence) comment(text string) {
	s.separate()
	s.text(text)
	s.breaks++
}

func (s *sequence) gap() {
	for ownLine := false; ; ownLine = true {
		comments, ok := s.restOfLine()
		switch {
		case !ok:
			return
		case comments != "":
			s.comment(comments)
		case ownLine:
			s.blank = true
		}
	}
}

// entry comes before each item. It reports false for a comment of a draft, which it lays out itself.
func (s *sequence) entry(item ast.Node) bool {
	switch comment, isComment := item.(*builder.Comment); {
	case !isComment:
		s.gap()
		s.separate()
		return true
	case s.oneLine:
		return false
	case comment.Text == "":
		s.blank = true
	case comment.Trailing:
		s.space()
		s.pieces = append(s.pieces, piece{kind: lineComment, text: comment.Text})
	default:
		s.comment(comment.Text)
	}
	s.breaks++
	return false
}

func (s *sequence) finish() {
	s.gap()
	for s.skip(blanks); s.atComment(); s.skip(blanks) {
		s.blank = false
		s.comment(s.walker.comment())
	}
}

// brackets is the style of a list.
type brackets struct {
	open, close string
	padding     string // inside the brackets, on one line
	commas      bool   // they stay when the list is broken
	flat        bool   // width alone never breaks it
	broken      bool   // unless it is empty
	keepBroken  bool   // a line end after the opening bracket keeps it broken
}

var (
	braces      = brackets{open: "{", close: "}", padding: " "}
	armBraces   = brackets{open: "{", close: "}", broken: true}
	squares     = brackets{open: "[", close: "]"}
	parentheses = brackets{open: "(", close: ")", commas: true}
	loopNames   = brackets{open: "(", close: ")", commas: true, flat: true}
	angles      = brackets{open: "<", close: ">", commas: true, flat: true, keepBroken: true}
)

func (s brackets) keptBroken(keep bool) brackets {
	s.keepBroken = keep
	return s
}

// list lays out items in brackets. An item returns how many of its forced breaks need not break the list. The
// result tells whether the list's shape is settled, whatever the width.
func list[T ast.Node](b *walker, style brackets, nodes []T, item func(i int) (excused int)) (settled bool) {
	g, count := b.open(), len(nodes)
	b.token(style.open)
	if b.skip(blanks); count > 0 && (style.broken || style.keepBroken && b.lineEnd() != "") {
		b.breaks++
	}
	b.add(indent)
	items := sequence{walker: b, first: piece{kind: line, text: style.padding}, separator: piece{kind: line, text: ", "}}
	if style.commas {
		items.separator.text = " "
	}
	excused := 0
	for i, node := range nodes {
		if items.entry(node) {
			excused += item(i)
		}
		if style.commas && i < count-1 {
			b.comma()
		}
	}
	items.finish()
	b.add(outdent)
	if items.started {
		b.line(style.padding)
	}
	before := b.breaks
	b.word(style.close)
	broken := b.close(g, excused+b.breaks-before)
	if style.flat && !broken {
		b.pieces[g.index].kind = openFlat
	}
	return broken || !items.started
}

// comma follows an item, and goes before the comment that ends its line.
func (b *walker) comma() {
	if !b.atEnd {
		b.text(",")
		return
	}
	for i := len(b.pieces) - 1; ; i-- {
		if b.pieces[i].kind == lineComment {
			b.pieces[i-1] = piece{kind: plainText, text: ", "}
			return
		}
	}
}

// listOf lays out a list whose items are all laid out alike.
func listOf[T ast.Node](b *walker, style brackets, items []T, layOut func(T)) (settled bool) {
	return list(b, style, items, func(i int) int {
		layOut(items[i])
		return 0
	})
}

func (b *walker) arguments(call *ast.Call) {
	if b.hugs(call) {
		b.token("(")
		for _, arg := range call.Args {
			b.expr(arg)
		}
		if b.reach(); b.pieces[len(b.pieces)-1].kind == space {
			b.pieces = b.pieces[:len(b.pieces)-1]
			b.width--
		}
		b.word(")")
		return
	}
	list(b, parentheses, call.Args, func(i int) int {
		if i > 0 && i == len(call.Args)-1 {
			return b.lastArgument(call.Args[i])
		}
		b.expr(call.Args[i])
		return 0
	})
}

// hugs reports whether a call's parentheses stay against its only argument.
func (b *walker) hugs(call *ast.Call) bool {
	switch len(call.Args) {
	case 0:
		return !b.commentLineBefore(call.Range.End)
	case 1:
		if b.free {
			return true
		}
		arg := call.Args[0].Span()
		after := b.file.Source[arg.End : call.Range.End-1]
		return !b.commentLineBefore(arg.Start) && (strings.TrimSpace(after) == "" || !strings.ContainsAny(after, "\r\n"))
	}
	return false
}

// lastArgument lets an object or array hang from the line of the other arguments. Only its first character must fit.
func (b *walker) lastArgument(arg ast.Expr) (excused int) {
	if b.enters(arg) {
		defer b.leave()
	}
	lambda, isLambda := arg.(*ast.Lambda)
	if isLambda && isCollection(lambda.Body) {
		b.lambdaHead(lambda)
		arg = lambda.Body
	}
	if !isCollection(arg) {
		b.expr(arg)
		return 0
	}
	width, breaks, settled := b.width, b.breaks, true
	if isLambda && !b.staysAfterArrow(arg) {
		b.below(arg)
	} else {
		settled = b.collection(arg)
	}
	if !settled || b.atEnd {
		return 0
	}
	b.hanging = min(b.hanging, width+1)
	return b.breaks - breaks
}
