package lsp

import (
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/navigate"
	"github.com/bicepx/bicepx/internal/editor/outline"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

func (v *view) locate(span ast.Span) protocol.Location {
	return protocol.Location{URI: v.uri, Range: v.rangeOf(span)}
}

func (s *server) definition(r request, params *protocol.DefinitionParams) (*protocol.Location, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	if place := navigate.Definition(file, v.offset(params.Position)); place != nil {
		return new(viewOf(s.openDocuments(), place.Path, place.Tree).locate(place.Span)), nil
	}
	return nil, nil
}

// targetAt returns what the name at a position stands for, or nil, and the name's range.
func (s *server) targetAt(r request, params protocol.TextDocumentPositionParams) (*navigate.Target, protocol.Range, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, protocol.Range{}, err
	}
	span, target := navigate.At(file, v.offset(params.Position))
	return target, v.rangeOf(span), nil
}

func (s *server) references(r request, params *protocol.ReferenceParams) (locations []protocol.Location, err error) {
	target, _, err := s.targetAt(r, params.TextDocumentPositionParams)
	if target == nil {
		return nil, err
	}
	snapshot, open := s.project.Snapshot(), s.openDocuments()
	r.yield()
	places, err := navigate.References(r, snapshot, target)
	var v *view
	for _, place := range places {
		if v == nil || v.tree != place.Tree {
			v = viewOf(open, place.Path, place.Tree)
		}
		if !place.Declares || params.Context.IncludeDeclaration {
			locations = append(locations, v.locate(place.Span))
		}
	}
	return locations, err
}

func (s *server) highlights(r request, params *protocol.DocumentHighlightParams) (all []protocol.DocumentHighlight, err error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	if _, target := navigate.At(file, v.offset(params.Position)); target != nil {
		for _, place := range navigate.Occurrences(file, target) {
			kind := protocol.DocumentHighlightKindRead
			if place.Declares {
				kind = protocol.DocumentHighlightKindWrite
			}
			all = append(all, protocol.DocumentHighlight{Range: v.rangeOf(place.Span), Kind: kind})
		}
	}
	return all, nil
}

func (s *server) prepareRename(r request, params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	target, at, err := s.targetAt(r, params.TextDocumentPositionParams)
	if err == nil {
		err = navigate.Renamable(target)
	}
	return &at, err
}

func (s *server) rename(r request, params *protocol.RenameParams) (edit *protocol.WorkspaceEdit, err error) {
	target, _, err := s.targetAt(r, params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	snapshot, open, client := s.project.Snapshot(), s.openDocuments(), s.client
	r.yield()
	places, err := navigate.Rename(r, snapshot, target, params.NewName)
	for len(places) > 0 {
		v := viewOf(open, places[0].Path, places[0].Tree)
		var edits []diag.Edit
		for ; len(places) > 0 && places[0].Path == v.path; places = places[1:] {
			edits = append(edits, messages.Replacing(places[0].Span, params.NewName)...)
		}
		edit = client.addEdits(edit, v, edits)
	}
	return edit, err
}

// addEdits adds one file's edits to a change, which may be nil. With a version, an editor refuses them once they are stale.
func (c client) addEdits(change *protocol.WorkspaceEdit, v *view, edits []diag.Edit) *protocol.WorkspaceEdit {
	if change == nil {
		change = &protocol.WorkspaceEdit{}
	}
	if !c.versionedEdits {
		if change.Changes == nil {
			change.Changes = map[uri.URI][]protocol.TextEdit{}
		}
		change.Changes[v.uri] = v.edits(edits)
		return change
	}
	one := &protocol.TextDocumentEdit{}
	if one.TextDocument.URI = v.uri; v.text != "" {
		one.TextDocument.Version = new(v.version)
	}
	for _, edit := range v.edits(edits) {
		one.Edits = append(one.Edits, &edit)
	}
	change.DocumentChanges = append(change.DocumentChanges, one)
	return change
}

func symbolKind(keyword string) protocol.SymbolKind {
	switch keyword {
	case "":
		return protocol.SymbolKindProperty
	case "param":
		return protocol.SymbolKindField
	case "resource":
		return protocol.SymbolKindObject
	case "module", "test":
		return protocol.SymbolKindModule
	case "output":
		return protocol.SymbolKindInterface
	case "type":
		return protocol.SymbolKindStruct
	case "func":
		return protocol.SymbolKindFunction
	case "metadata":
		return protocol.SymbolKindConstant
	case "assert":
		return protocol.SymbolKindBoolean
	}
	return protocol.SymbolKindVariable
}

func information(name, keyword string, at protocol.Location) protocol.SymbolInformation {
	return protocol.SymbolInformation{BaseSymbolInformation: protocol.BaseSymbolInformation{Name: name, Kind: symbolKind(keyword)}, Location: at}
}

func (s *server) documentSymbols(r request, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	var flat protocol.SymbolInformationSlice
	var convert func([]outline.Symbol) protocol.DocumentSymbolSlice
	convert = func(symbols []outline.Symbol) (nested protocol.DocumentSymbolSlice) {
		for _, symbol := range symbols {
			whole := v.rangeOf(symbol.Span)
			flat = append(flat, information(symbol.Name, symbol.Keyword, protocol.Location{URI: v.uri, Range: whole}))
			nested = append(nested, protocol.DocumentSymbol{
				Name: symbol.Name, Detail: &symbol.Detail, Kind: symbolKind(symbol.Keyword), Range: whole, SelectionRange: v.rangeOf(symbol.At),
				Children: convert(symbol.Children),
			})
		}
		return nested
	}
	if nested := convert(outline.Symbols(file.Tree)); s.client.nestedSymbols {
		return nested, nil
	}
	return flat, nil
}

func (s *server) workspaceSymbols(r request, params *protocol.WorkspaceSymbolParams) (all []protocol.SymbolInformation, err error) {
	snapshot, open := s.project.Snapshot(), s.openDocuments()
	r.yield()
	matches, err := s.index.Search(r, snapshot, params.Query)
	for _, found := range matches {
		v := viewOf(open, found.Path, nil)
		symbol := information(found.Name, found.Keyword, protocol.Location{URI: v.uri, Range: v.between(found.Start, found.End)})
		symbol.ContainerName = new(filepath.Base(found.Path))
		all = append(all, symbol)
	}
	return all, err
}

var foldKinds = [...]protocol.FoldingRangeKind{
	outline.Comments: protocol.FoldingRangeKindComment, outline.Imports: protocol.FoldingRangeKindImports, outline.Region: protocol.FoldingRangeKindRegion,
}

func (s *server) folds(r request, params *protocol.FoldingRangeParams) (all []protocol.FoldingRange, err error) {
	file, _, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	for _, fold := range outline.Folds(file.Tree) {
		all = append(all, protocol.FoldingRange{StartLine: uint32(fold.First - 1), EndLine: uint32(fold.Last - 1), Kind: foldKinds[fold.Kind]})
	}
	return all, nil
}

func (s *server) tokens(r request, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	r.yield()
	data, last := []uint32{}, protocol.Position{}
	for _, token := range outline.Tokens(file) {
		at, modifiers := v.position(token.Span.Start), uint32(0)
		if at.Line != last.Line {
			last.Character = 0
		}
		if token.Declares {
			modifiers = 1
		}
		data = append(data, at.Line-last.Line, at.Character-last.Character, uint32(token.Span.End-token.Span.Start), uint32(token.Class), modifiers)
		last = at
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
