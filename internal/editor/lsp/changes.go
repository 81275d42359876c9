package lsp

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

// changed returns a text after some changes, each of which refers to what the one before it has left.
func changed(text string, changes []protocol.TextDocumentContentChangeEvent) string {
	var partial []*protocol.TextDocumentContentChangePartial
	room := 0
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text, partial = change.Text, nil
		case *protocol.TextDocumentContentChangePartial:
			partial, room = append(partial, change), room+len(change.Text)
		}
	}
	if partial == nil {
		return text
	}
	g := gap{text: make([]byte, room+len(text)), end: room}
	copy(g.text[room:], text)
	for _, change := range partial {
		g.replace(change.Range, change.Text)
	}
	return string(append(g.text[:g.start], g.text[g.end:]...))
}

// gap is a text with free room at the place of the last change. The next costs only its distance from there, so
// thousands at once, as from replacing a word everywhere, take one pass.
type gap struct {
	text       []byte
	start, end int
	at         protocol.Position // of start
}

func (g *gap) replace(r protocol.Range, text string) {
	for g.start > 0 && (g.at.Line > r.Start.Line || g.at.Line == r.Start.Line && g.at.Character > r.Start.Character) {
		g.stepBack()
	}
	g.advance(r.Start)
	start, at := g.start, g.at
	g.advance(r.End)
	g.start, g.at, g.end = start, at, g.end-len(text)
	copy(g.text[g.end:], text)
}

// advance stops at the end of the line or of the text, if the position lies past that.
func (g *gap) advance(to protocol.Position) {
	for g.end < len(g.text) {
		letter, size := utf8.DecodeRune(g.text[g.end:])
		width, breaks := uint32(utf16.RuneLen(letter)), letter == '\r' || letter == '\n'
		switch {
		case letter == '\n' && g.start > 0 && g.text[g.start-1] == '\r':
		case g.at.Line > to.Line, g.at.Line == to.Line && (breaks || g.at.Character+width > to.Character):
			return
		case breaks:
			g.at = protocol.Position{Line: g.at.Line + 1}
		default:
			g.at.Character += width
		}
		copy(g.text[g.start:], g.text[g.end:g.end+size])
		g.start, g.end = g.start+size, g.end+size
	}
}

func (g *gap) stepBack() {
	letter, size := utf8.DecodeLastRune(g.text[:g.start])
	if bytes.HasSuffix(g.text[:g.start], []byte("\r\n")) {
		size = 2
	}
	g.start, g.end = g.start-size, g.end-size
	copy(g.text[g.end:], g.text[g.start:g.start+size])
	if letter != '\r' && letter != '\n' {
		g.at.Character -= uint32(utf16.RuneLen(letter))
		return
	}
	before := g.text[:g.start]
	g.at = protocol.Position{Line: g.at.Line - 1, Character: widthOf(string(before[bytes.LastIndexAny(before, "\r\n")+1:]))}
}

// widthOf counts UTF-16 units.
func widthOf(text string) (width uint32) {
	for _, letter := range text {
		width += uint32(utf16.RuneLen(letter))
	}
	return width
}
