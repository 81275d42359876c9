package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/actions"
	"github.com/bicepx/bicepx/internal/editor/complete"
	"github.com/bicepx/bicepx/internal/editor/describe"
)

var completionKinds = [...]protocol.CompletionItemKind{
	complete.Value: protocol.CompletionItemKindEnumMember, complete.Template: protocol.CompletionItemKindSnippet,
	complete.Property: protocol.CompletionItemKindProperty, complete.Local: protocol.CompletionItemKindVariable,
	complete.Parameter: protocol.CompletionItemKindField, complete.Variable: protocol.CompletionItemKindVariable,
	complete.Resource: protocol.CompletionItemKindInterface, complete.Module: protocol.CompletionItemKindModule,
	complete.Type: protocol.CompletionItemKindClass, complete.Keyword: protocol.CompletionItemKindKeyword,
	complete.Folder: protocol.CompletionItemKindFolder, complete.File: protocol.CompletionItemKindFile,
	complete.Function: protocol.CompletionItemKindFunction, complete.Namespace: protocol.CompletionItemKindReference,
}

func (s *server) completion(r request, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	offset := v.offset(params.Position)
	items, err := complete.At(file, offset, s.project.Azure)
	if trigger := or(params.Context.TriggerCharacter); trigger != "" && !opensList(v.tree.Source[:offset], trigger, items) {
		items = nil
	}
	list := &protocol.CompletionList{Items: make([]protocol.CompletionItem, len(items))}
	for i, item := range items {
		edit := &protocol.TextEdit{Range: v.rangeOf(item.Span), NewText: strings.ReplaceAll(item.Text, complete.Stop, "")}
		converted := protocol.CompletionItem{
			Label: item.Label, Kind: completionKinds[item.Kind], TextEdit: edit, SortText: protocol.NewOptional(fmt.Sprintf("%05d", i)),
		}
		if s.client.snippets && strings.ContainsAny(item.Text, complete.Stop+"\n") {
			converted.InsertTextFormat, edit.NewText = protocol.InsertTextFormatSnippet, snippet(item.Text)
		}
		if item.Filter != "" {
			converted.FilterText.Set(item.Filter)
		}
		if item.Doc.Code != "" {
			converted.Detail.Set(item.Doc.Code)
		}
		if item.Doc.Text != "" {
			converted.Documentation = s.markup(describe.Doc{Text: item.Doc.Text})
		}
		list.Items[i] = converted
	}
	return list, err
}

// opensList tells a character that asks for a list from the same one elsewhere, such as the colon after a key.
func opensList(before, trigger string, items []complete.Item) bool {
	if trigger != ":" && trigger != "/" && trigger != "'" || len(items) == 0 || strings.HasSuffix(before, "::") {
		return true
	}
	typed := ast.Span{Start: items[0].Span.Start, End: int32(len(before))}
	return typed.Start < typed.End && strings.Count(before[typed.Start:], "'") == 1
}

var snippetEscapes = []string{`\`, `\\`, `$`, `\$`, `}`, `\}`}

func snippet(text string) string {
	parts := strings.Split(strings.NewReplacer(snippetEscapes...).Replace(text), complete.Stop)
	if len(parts) == 2 {
		return parts[0] + "${0}" + parts[1]
	}
	for i := 1; i < len(parts); i++ {
		parts[i] = fmt.Sprintf("${%d}%s", i, parts[i])
	}
	return strings.Join(parts, "")
}

func (s *server) markup(doc describe.Doc) *protocol.MarkupContent {
	if s.client.markdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: doc.Markdown()}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: doc.String()}
}

func (s *server) hover(r request, params *protocol.HoverParams) (*protocol.Hover, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	doc, span := describe.Hover(file, v.offset(params.Position))
	if doc == (describe.Doc{}) {
		return nil, nil
	}
	return &protocol.Hover{Contents: s.markup(doc), Range: new(v.rangeOf(span))}, nil
}

func (s *server) signatureHelp(r request, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	help := describe.Call(file, v.offset(params.Position))
	if help == nil {
		return nil, nil
	}
	result := &protocol.SignatureHelp{ActiveSignature: new(uint32(help.Active))}
	for _, signature := range help.Signatures {
		converted := protocol.SignatureInformation{
			Label: signature.Label, Documentation: s.markup(describe.Doc{Text: signature.Text}),
			ActiveParameter: protocol.NewNullable(uint32(signature.Parameter(help.Argument))),
		}
		for _, param := range signature.Params {
			converted.Parameters = append(converted.Parameters, protocol.ParameterInformation{Label: protocol.String(param)})
		}
		result.Signatures = append(result.Signatures, converted)
	}
	result.ActiveParameter = result.Signatures[help.Active].ActiveParameter
	return result, nil
}

func (s *server) format(r request, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	edits, err := actions.Format(file)
	return v.edits(edits), err
}

const fixAll = protocol.CodeActionKindSourceFixAll + ".bicepx"

func (s *server) codeActions(r request, params *protocol.CodeActionParams) (all []protocol.CodeAction, err error) {
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	asked := func(kind protocol.CodeActionKind) bool {
		return slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(kind)+".", string(only)+".")
		})
	}
	if len(params.Context.Only) == 0 || asked(protocol.CodeActionKindQuickFix) {
		for _, action := range actions.In(file, v.span(params.Range)) {
			all = append(all, protocol.CodeAction{
				Title: action.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(action.Preferred),
				Diagnostics: []protocol.Diagnostic{v.diagnostic(action.For)}, Edit: s.client.addEdits(nil, v, action.Edits),
			})
		}
	}
	if asked(fixAll) {
		if edits := actions.FixAll(file); edits != nil {
			all = append(all, protocol.CodeAction{Title: "Apply every safe fix", Kind: new(fixAll), Edit: s.client.addEdits(nil, v, edits)})
		}
	}
	return all, nil
}
