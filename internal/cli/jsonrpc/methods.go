package jsonrpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/docs"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/overview"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/version"
	"github.com/bicepx/bicepx/internal/workspace"
	"github.com/bicepx/bicepx/semantic"
)

const (
	bicep      = ".bicep"
	bicepparam = ".bicepparam"
	// keptEntries bounds the memory of a server that is led through a whole repository.
	keptEntries = 16
)

// request has the parameters of all methods.
type request struct {
	Path, ConfigPath   string
	NoRestore          bool
	ParameterOverrides json.RawMessage
	Metadata           scope
	ExternalInputs     []externalInput
}

type method func(context.Context, request) ([]byte, error)

type server struct {
	methods   map[string]method
	workspace *semantic.Workspace
	recent    []string // the entries that the workspace keeps, the latest last
}

func newServer() *server {
	s := &server{workspace: semantic.NewWorkspace(semantic.Options{})}
	s.methods = map[string]method{
		"bicep/version": func(context.Context, request) ([]byte, error) {
			return json.Marshal(map[string]string{"version": version.Language})
		},
		"bicep/compile":            onProgram(s, compile, bicep, bicepparam),
		"bicep/compileParams":      onProgram(s, compileParams, bicepparam),
		"bicep/getSnapshot":        onProgram(s, getSnapshot, bicepparam),
		"bicep/generateDocs":       onProgram(s, generateDocs, bicep),
		"bicep/getMetadata":        onProgram(s, describing(overview.InterfaceOf), bicep, bicepparam),
		"bicep/getDeploymentGraph": onProgram(s, describing(overview.GraphOf), bicep, bicepparam),
		"bicep/getFileReferences":  onProgram(s, describing(fileReferences), bicep, bicepparam),
		"bicep/format":             onPath(format, bicep, bicepparam),
	}
	return s
}

// onPath makes a method of a function for one file, which gets an absolute path and the configuration in its context.
func onPath[Result any](handle func(context.Context, request) (Result, error), extensions ...string) method {
	return func(ctx context.Context, r request) (_ []byte, err error) {
		if !slices.Contains(extensions, strings.ToLower(filepath.Ext(r.Path))) {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "path must name a %s file, not %q", strings.Join(extensions, " or "), r.Path)
		}
		if r.Path, err = filepath.Abs(r.Path); err == nil && r.ConfigPath != "" {
			ctx, err = driver.WithConfig(ctx, r.ConfigPath)
		}
		if err != nil {
			return nil, err
		}
		result, err := handle(ctx, r)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

func onProgram[Result any](s *server, handle func(*semantic.Program, request) (Result, error), extensions ...string) method {
	return onPath(func(ctx context.Context, r request) (none Result, err error) {
		program, err := s.load(ctx, r)
		if err != nil {
			return none, err
		}
		if entryOf(program).Tree == nil {
			return none, failure(program.Diagnostics())
		}
		return handle(program, r)
	}, extensions...)
}

func describing[Result any](describe func(*model.File) Result) func(*semantic.Program, request) (Result, error) {
	return func(program *semantic.Program, _ request) (Result, error) { return describe(entryOf(program)), nil }
}

// load reads the files as they are now. A request with settings of its own leaves nothing behind for later ones.
func (s *server) load(ctx context.Context, r request) (_ *semantic.Program, err error) {
	options := semantic.Options{NoRestore: r.NoRestore, Config: r.ConfigPath}
	if overrides := string(r.ParameterOverrides); !slices.Contains([]string{"", "null", "{}"}, overrides) && strings.EqualFold(filepath.Ext(r.Path), bicepparam) {
		if options.Overlay, err = paramsfile.Overlay(r.Path, overrides); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "cannot use parameterOverrides: %v", err)
		}
	}
	if options.NoRestore || options.Config != "" || options.Overlay != nil {
		return semantic.Load(ctx, r.Path, options)
	}
	s.recent = append(slices.DeleteFunc(s.recent, func(path string) bool { return path == r.Path }), r.Path)
	if len(s.recent) > keptEntries {
		(*workspace.Workspace)(s.workspace).Close(s.recent[0])
		s.recent = s.recent[1:]
	}
	return s.workspace.Load(ctx, r.Path)
}

func entryOf(program *semantic.Program) *model.File { return (*model.Program)(program).Entry() }

// failure lists the errors among diagnostics, for a method whose result has no place for them.
func failure(found []diag.Diagnostic) error {
	var all []error
	for _, d := range found {
		if d.Severity == diag.Error {
			all = append(all, errors.New(d.String()))
		}
	}
	return fmt.Errorf("the file has errors:\n%w", errors.Join(all...))
}

type diagnostic struct {
	Source  string         `json:"source"`
	Range   overview.Range `json:"range"`
	Level   string         `json:"level"`
	Code    string         `json:"code"`
	Message string         `json:"message"`
}

type compiled struct {
	Success        bool         `json:"success"`
	Diagnostics    []diagnostic `json:"diagnostics"`
	Contents       string       `json:"contents,omitempty"`
	Parameters     string       `json:"parameters,omitempty"`
	Template       string       `json:"template,omitempty"`
	TemplateSpecID string       `json:"templateSpecId,omitempty"`
}

func check(program *semantic.Program) compiled {
	found := append(program.Diagnostics(), emit.Check(program)...)
	result := compiled{Success: !messages.HasError(found), Diagnostics: make([]diagnostic, len(found))}
	for i, d := range found {
		result.Diagnostics[i] = diagnostic{d.Path, overview.Between(d.Start, d.End), d.Severity.String(), d.Code, strings.TrimSpace(d.Message + " " + d.Hint)}
	}
	return result
}

func compile(program *semantic.Program, _ request) (result compiled, err error) {
	switch result = check(program); {
	case !result.Success:
	case entryOf(program).Kind == model.ParamsFile:
		result.Contents = ojson.MarshalIndent(entryOf(program).Values)
	default:
		result.Contents, err = driver.TemplateOf(entryOf(program))
	}
	return result, err
}

func compileParams(program *semantic.Program, _ request) (compiled, error) {
	result := check(program)
	if !result.Success {
		return result, nil
	}
	d, err := paramsfile.DeploymentOf(program)
	if err == nil {
		result.Parameters, result.Template, result.TemplateSpecID = ojson.MarshalIndent(d.Parameters), d.Template, d.SpecID
	}
	return result, err
}

type page struct {
	Diagnostics []diagnostic `json:"diagnostics"`
	Contents    string       `json:"contents,omitempty"`
}

func generateDocs(program *semantic.Program, _ request) (result page, err error) {
	checked := check(program)
	if result.Diagnostics = checked.Diagnostics; checked.Success {
		result.Contents, err = docs.Page(entryOf(program))
	}
	return result, err
}

func fileReferences(file *model.File) map[string][]string {
	return map[string][]string{"filePaths": driver.FilesOf(model.NewProgram(file))}
}

func format(ctx context.Context, r request) (map[string]string, error) {
	text, obstacles, err := driver.Formatted(ctx, r.Path)
	if len(obstacles) > 0 {
		return nil, failure(obstacles)
	}
	return map[string]string{"contents": text}, err
}
