package lsp

import (
	"errors"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/bicepx/bicepx/internal/editor/outline"
	"github.com/bicepx/bicepx/internal/version"
)

func (s *server) methods() map[string]handler {
	return map[string]handler{
		protocol.MethodInitialize:  on(s.initialize),
		protocol.MethodInitialized: when(s.initialized),
		protocol.MethodShutdown:    func(request, []byte) (any, error) { s.finished = true; return nil, nil },
		protocol.MethodExit:        s.exit,

		protocol.MethodTextDocumentDidOpen:                when(s.open),
		protocol.MethodTextDocumentDidChange:              when(s.change),
		lostChange:                                        when(s.lose),
		protocol.MethodTextDocumentDidSave:                when(s.save),
		protocol.MethodTextDocumentDidClose:               when(s.close),
		protocol.MethodWorkspaceDidChangeWatchedFiles:     when(s.filesChanged),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: when(s.foldersChanged),

		protocol.MethodTextDocumentCompletion:         on(s.completion),
		protocol.MethodTextDocumentHover:              on(s.hover),
		protocol.MethodTextDocumentSignatureHelp:      on(s.signatureHelp),
		protocol.MethodTextDocumentDefinition:         on(s.definition),
		protocol.MethodTextDocumentReferences:         on(s.references),
		protocol.MethodTextDocumentDocumentHighlight:  on(s.highlights),
		protocol.MethodTextDocumentPrepareRename:      on(s.prepareRename),
		protocol.MethodTextDocumentRename:             on(s.rename),
		protocol.MethodTextDocumentDocumentSymbol:     on(s.documentSymbols),
		protocol.MethodWorkspaceSymbol:                on(s.workspaceSymbols),
		protocol.MethodTextDocumentFoldingRange:       on(s.folds),
		protocol.MethodTextDocumentSemanticTokensFull: on(s.tokens),
		protocol.MethodTextDocumentFormatting:         on(s.format),
		protocol.MethodTextDocumentCodeAction:         on(s.codeActions),
		protocol.MethodTextDocumentInlayHint:          on(s.inlayHints),
		protocol.MethodWorkspaceExecuteCommand:        on(s.execute),
	}
}

// client is what the editor can do.
type client struct {
	snippets, markdown, nestedSymbols, versionedEdits, watches, refreshesHints bool
}

// or returns what an optional part of a message points at, or its zero value.
func or[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

func (s *server) initialize(_ request, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	documents, workspace := or(params.Capabilities.TextDocument), or(params.Capabilities.Workspace)
	s.started, s.client = true, client{
		snippets:       or(or(or(documents.Completion).CompletionItem).SnippetSupport),
		markdown:       slices.Contains(or(documents.Hover).ContentFormat, protocol.MarkupKindMarkdown),
		nestedSymbols:  or(or(documents.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		versionedEdits: or(or(workspace.WorkspaceEdit).DocumentChanges),
		watches:        or(or(workspace.DidChangeWatchedFiles).DynamicRegistration),
		refreshesHints: or(or(workspace.InlayHint).RefreshSupport),
	}
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // some editors send nothing else
		folders = append(folders, protocol.WorkspaceFolder{URI: *root})
	}
	s.project.ChangeFolders(pathsOf(folders), nil)

	const yes = protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "bicepx", Version: protocol.NewOptional(version.Bicepx)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:      &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes},
			CompletionProvider:    &protocol.CompletionOptions{TriggerCharacters: []string{".", ":", "@", "'", "/", "#"}},
			SignatureHelpProvider: &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}},
			RenameProvider:        &protocol.RenameOptions{PrepareProvider: new(true)},
			CodeActionProvider:    &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAll}},
			SemanticTokensProvider: &protocol.SemanticTokensOptions{
				Legend: protocol.SemanticTokensLegend{TokenTypes: outline.ClassNames, TokenModifiers: []string{"declaration"}}, Full: yes,
			},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{buildCommand, chooseCommand}},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			},
			HoverProvider: yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes, DocumentSymbolProvider: yes,
			WorkspaceSymbolProvider: yes, DocumentFormattingProvider: yes, FoldingRangeProvider: yes, InlayHintProvider: yes,
		},
	}, nil
}

// initialized asks to hear of every file, since a program can load one of any kind.
func (s *server) initialized(*protocol.InitializedParams) {
	watches := s.client.watches
	go func() {
		if watches {
			options, _ := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{
				Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}},
			})
			if _, err := s.conn.Call(s.ctx, protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{
				Registrations: []protocol.Registration{{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options}},
			}, nil); err == nil {
				return
			}
		}
		s.poll()
	}()
}

func (s *server) exit(request, []byte) (any, error) {
	if s.finished {
		s.stop(errExit)
	} else {
		s.stop(errors.New("the editor said exit without shutdown"))
	}
	return nil, nil
}

func (s *server) foldersChanged(params *protocol.DidChangeWorkspaceFoldersParams) {
	s.project.ChangeFolders(pathsOf(params.Event.Added), pathsOf(params.Event.Removed))
}

func pathsOf(folders []protocol.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if folder.URI.IsFile() {
			paths = append(paths, pathOf(folder.URI))
		}
	}
	return paths
}
