package lsp

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/editor/hints"
	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const (
	// buildCommand takes a document's URI, and returns a message.
	buildCommand = "bicepx.build"
	// chooseCommand takes the URIs of a .bicep file and of its parameters file, or null for none.
	chooseCommand = "bicepx.chooseParameters"
)

func (s *server) execute(r request, params *protocol.ExecuteCommandParams) (any, error) {
	var paths [2]string
	for i := 0; i < len(paths) && i < len(params.Arguments); i++ {
		var address *uri.URI
		if err := protocol.Unmarshal(params.Arguments[i], &address); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes URIs: %v", params.Command, err)
		}
		if address != nil && !address.IsFile() {
			return nil, errors.New("save the file first")
		}
		if address != nil {
			paths[i] = pathOf(*address)
		}
	}
	switch {
	case params.Command != buildCommand && params.Command != chooseCommand:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
	case paths[0] == "":
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes the URI of a document", params.Command)
	case params.Command == buildCommand:
		return s.build(r, paths[0])
	}
	return nil, s.choose(r, paths[0], paths[1])
}

// build writes what the command line would, from the text that the editor has.
func (s *server) build(r request, path string) (protocol.String, error) {
	var output strings.Builder
	batch := driver.Batch{Args: []string{path}, NoRestore: s.options.NoRestore, Overlay: s.project.Texts(), Stdout: &output, Stderr: &output}
	r.yield()
	var err error
	if strings.EqualFold(filepath.Ext(path), ".bicepparam") {
		err = paramsfile.BuildAll(r, batch, inputs.Destination{}, "")
	} else {
		err = driver.Build(r, batch, inputs.Destination{}, false)
	}
	s.diskChanged()
	if errors.Is(err, cli.Failed) {
		for line := range strings.Lines(output.String()) {
			if strings.Contains(line, ") : Error ") || strings.HasPrefix(line, "bicepx: ") {
				return "", fmt.Errorf("%s was not built: %s", filepath.Base(path), strings.TrimSpace(strings.TrimPrefix(line, "bicepx: ")))
			}
		}
	}
	return protocol.String("Wrote " + strings.TrimSuffix(path, filepath.Ext(path)) + ".json"), err
}

func (s *server) choose(r request, template, parameters string) error {
	if parameters != "" {
		if _, err := s.inputs(r, template, parameters); err != nil {
			return err
		}
	}
	s.locked(func() {
		if s.chosen[template] = parameters; parameters == "" {
			delete(s.chosen, template)
		}
	})
	if s.client.refreshesHints {
		s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
	return nil
}

// refreshHints is for after a change, which may have been to another file than the one with the hints.
func (s *server) refreshHints() {
	wanted := false
	s.locked(func() { wanted = len(s.chosen) > 0 && s.client.refreshesHints })
	if wanted {
		s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
}

func (s *server) inputs(r request, template, path string) (hints.Inputs, error) {
	text, err := source.ReadText(host.Overlay{Host: host.OS{}, Texts: s.project.Texts()}, path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s", path, source.Reason(err))
	}
	if project.IsBicep(path) {
		file, err := s.project.Load(r, path)
		if err != nil {
			return nil, err
		}
		return hints.InputsOf(file, template)
	}
	document, _ := ojson.Parse(text) // its error could quote a secret
	if ojson.At(document, "parameters") == nil {
		return nil, fmt.Errorf(`%s is no parameters file: it must be a .bicepparam file, or JSON with "parameters"`, filepath.Base(path))
	}
	return hints.InputsOf(&model.File{Path: path, Document: ojson.DocumentOf(ojson.ObjectAt(document))}, template)
}

func (s *server) inlayHints(r request, params *protocol.InlayHintParams) (all []protocol.InlayHint, err error) {
	var parameters string
	s.locked(func() { parameters = s.chosen[pathOf(params.TextDocument.URI)] })
	if parameters == "" {
		return nil, nil
	}
	file, v, err := s.load(r, params.TextDocument)
	if file == nil {
		return nil, err
	}
	given, _ := s.inputs(r, v.path, parameters) // it was fine when it was chosen, and is likely being edited
	if given == nil {
		return nil, r.Err()
	}
	r.yield()
	found, err := hints.In(r, file, given, v.span(params.Range))
	for _, hint := range found {
		all = append(all, protocol.InlayHint{Position: v.position(hint.Offset), Label: protocol.String(hint.Text), PaddingLeft: new(true)})
	}
	return all, err
}
