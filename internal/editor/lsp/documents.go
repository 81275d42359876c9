package lsp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cespare/xxhash/v2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// document is one version of an open file. It never changes.
type document struct {
	uri        uri.URI
	path, text string
	version    int32
}

const (
	byteOrderMark = "\ufeff"
	// unsavedParameters ends the path of a parameters file that has no name yet.
	unsavedParameters = ".bicepparam"
)

// pathOf gives a document that is no file, such as a new one, a folder of its own that does not exist.
func pathOf(address uri.URI) string {
	if address.IsFile() {
		return filepath.Clean(address.FsPath())
	}
	return host.OS{}.Abs(filepath.FromSlash(fmt.Sprintf("/unsaved/%x/%s", xxhash.Sum64String(string(address)), uri.Basename(address))))
}

// find returns an open document, or nil.
func (s *server) find(address uri.URI) *document {
	path := pathOf(address)
	for _, path := range [...]string{path, path + unsavedParameters} {
		if d := s.documentAt(path); d != nil && d.uri == address {
			return d
		}
	}
	return nil
}

func (s *server) documentAt(path string) (d *document) {
	s.locked(func() { d = s.documents[path] })
	return d
}

func (s *server) countOpen() (count int) {
	s.locked(func() { count = len(s.documents) })
	return count
}

func (s *server) openDocuments() (all map[string]*document) {
	s.locked(func() { all = maps.Clone(s.documents) })
	return all
}

func (s *server) open(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	path := pathOf(item.URI)
	if !item.URI.IsFile() && !project.IsBicep(path) && strings.Contains(string(item.LanguageID), "param") {
		path += unsavedParameters
	}
	d, isNew := &document{item.URI, path, item.Text, item.Version}, s.documentAt(path) == nil
	if s.store(d); isNew && d.isSaved() {
		s.pending.affected(path)
	} else {
		s.pending.edited(path)
	}
}

// isSaved reports whether the disk has the same text, so that no other file is affected by opening or closing this one.
func (d *document) isSaved() bool {
	saved, err := source.ReadText(host.OS{}, d.path)
	return err == nil && saved == strings.TrimPrefix(d.text, byteOrderMark)
}

func (s *server) change(params *protocol.DidChangeTextDocumentParams) {
	if d := s.find(params.TextDocument.URI); d != nil {
		s.store(&document{d.uri, d.path, changed(d.text, params.ContentChanges), params.TextDocument.Version})
		s.pending.edited(d.path)
	}
}

// lose closes the document that a skipped edit was for. Fixes that were made for its old text would damage the new.
func (s *server) lose(ends *string) {
	for _, d := range s.openDocuments() {
		if strings.Contains(*ends, `"`+string(d.uri)+`"`) {
			s.close(&protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: d.uri}})
			s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{
				Type: protocol.MessageTypeError, Message: "An edit of " + filepath.Base(d.path) + " is larger than the limit of 64 MB. Close the file and open it again.",
			})
		}
	}
}

func (s *server) store(d *document) {
	s.locked(func() {
		s.documents[d.path] = d
		s.project.SetText(d.path, d.text)
	})
}

func (s *server) save(*protocol.DidSaveTextDocumentParams) {
	s.pending.retryRestore.Store(true)
	s.diskChanged()
}

func (s *server) close(params *protocol.DidCloseTextDocumentParams) {
	if d := s.find(params.TextDocument.URI); d != nil {
		s.locked(func() {
			delete(s.documents, d.path)
			s.project.Close(d.path)
		})
		if d.isSaved() {
			s.pending.affected(d.path)
		} else {
			s.pending.edited(d.path)
		}
	}
}

func (s *server) filesChanged(params *protocol.DidChangeWatchedFilesParams) {
	if slices.ContainsFunc(params.Changes, func(change protocol.FileEvent) bool { return !strings.Contains(string(change.URI), "/.git/") }) {
		s.pending.refreshHints.Store(true)
		s.diskChanged()
	}
}

func (s *server) diskChanged() {
	s.project.Refresh()
	s.pending.affected(slices.Sorted(maps.Keys(s.openDocuments()))...)
}

// offsetIn returns the offset of a position, or the end of its line or of the text if it lies past that.
func offsetIn(text string, at protocol.Position) int {
	offset := 0
	for range at.Line {
		end := strings.IndexAny(text[offset:], "\r\n")
		if end < 0 {
			return len(text)
		}
		if offset += end + 1; strings.HasPrefix(text[offset-1:], "\r\n") {
			offset++
		}
	}
	column := 0
	for i, letter := range text[offset:] {
		if column += utf16.RuneLen(letter); column > int(at.Character) || letter == '\r' || letter == '\n' {
			return offset + i
		}
	}
	return len(text)
}

// view is a parsed file as the editor has it.
type view struct {
	*document
	tree *ast.File
	// The last position that was worked out, so that many on one long line cost no more than the line.
	lastOffset int32
	last       protocol.Position
}

// viewOf returns the view of a tree, which may be nil, or of a file that is not open.
func viewOf(open map[string]*document, path string, tree *ast.File) *view {
	d := open[path]
	if d == nil {
		d = &document{uri: uri.File(path), path: path}
	}
	return &view{document: d, tree: tree}
}

func (v *view) offset(at protocol.Position) int32 {
	return int32(max(0, offsetIn(v.text, at)-(len(v.text)-len(v.tree.Source))))
}

func (v *view) span(r protocol.Range) ast.Span {
	return ast.Span{Start: v.offset(r.Start), End: v.offset(r.End)}
}

func (v *view) position(offset int32) protocol.Position {
	if v.tree == nil {
		return protocol.Position{}
	}
	if line := uint32(v.tree.Line(offset) - 1); line != v.last.Line {
		v.lastOffset, v.last = v.tree.Lines[line], protocol.Position{Line: line}
	}
	if offset >= v.lastOffset {
		v.last.Character += widthOf(v.tree.Source[v.lastOffset:offset])
	} else {
		v.last.Character -= widthOf(v.tree.Source[offset:v.lastOffset])
	}
	v.lastOffset = offset
	return v.shifted(v.last)
}

// shifted counts the byte-order mark, which the compiler drops, if the editor has kept it.
func (d *document) shifted(at protocol.Position) protocol.Position {
	if at.Line == 0 && strings.HasPrefix(d.text, byteOrderMark) {
		at.Character++
	}
	return at
}

func (d *document) between(start, end diag.Position) protocol.Range {
	convert := func(at diag.Position) protocol.Position {
		return d.shifted(protocol.Position{Line: uint32(max(at.Line-1, 0)), Character: uint32(max(at.Column-1, 0))})
	}
	return protocol.Range{Start: convert(start), End: convert(end)}
}

func (v *view) rangeOf(span ast.Span) protocol.Range {
	return protocol.Range{Start: v.position(span.Start), End: v.position(span.End)}
}

func (v *view) edits(edits []diag.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: v.rangeOf(ast.Span{Start: int32(edit.Start), End: int32(edit.End)}), NewText: edit.Text}
	}
	return converted
}

// load returns an open document as a checked file. That is nil after an error, and if it is not open or no Bicep.
func (s *server) load(r request, id protocol.TextDocumentIdentifier) (*model.File, *view, error) {
	d := s.find(id.URI)
	if d == nil {
		return nil, nil, nil
	}
	file, err := s.project.Load(r, d.path)
	if err != nil || file.Tree == nil {
		return nil, nil, err
	}
	return file, &view{document: d, tree: file.Tree}, nil
}
