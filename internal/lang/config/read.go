package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

const maxChain = 64

func load(files source.Files, path, text string, readErr error) *Config {
	chain := []string{path}
	settings, problem := readChain(files, &chain, text, readErr)
	if problem == nil {
		c, err := decode(settings)
		if err == nil {
			c.Path, c.extended = path, chain[1:]
			return c
		}
		problem = report(messages.ConfigInvalid, path, err.Error())
	}
	c := Default()
	c.Path, c.extended, c.Problem = path, chain[1:], problem
	return c
}

// Prepare does what takes longest in reading the first configuration: it compiles the schema of the commonest settings,
// and has encoding/json learn the types.
func Prepare() {
	settings := map[string]any{"analyzers": map[string]any{}}
	_ = validate(settings)
	_, _ = decode(settings)
}

// Standalone returns the configuration as a file that needs no other: its own text, unless it extends one.
func (c *Config) Standalone(files source.Files) ([]byte, error) {
	if c.Path == "" {
		return []byte("{}\n"), nil
	}
	text, err := source.ReadText(files, c.Path)
	if err == nil && len(c.extended) == 0 {
		return []byte(text), nil
	}
	settings, problem := readChain(files, &[]string{c.Path}, text, err)
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	delete(settings, "extends")
	merged, err := json.MarshalIndent(settings, "", "  ")
	return append(merged, '\n'), err
}

func report(message *messages.Message, args ...string) *diag.Diagnostic {
	return new(message.At(ast.Span{}, args...))
}

// readChain returns the settings of the last file visited, laid over those of the files that it extends.
func readChain(files source.Files, visited *[]string, text string, readErr error) (map[string]any, *diag.Diagnostic) {
	chain := *visited
	path := chain[len(chain)-1]
	if readErr != nil {
		return nil, report(messages.ConfigUnreadable, path, source.Reason(readErr))
	}
	var document any
	if err := json.Unmarshal(jsonc.ToJSON([]byte(text)), &document); err != nil {
		return nil, report(messages.ConfigNotJSON, path, describeSyntax(text, err))
	}
	settings, isObject := document.(map[string]any)
	if !isObject {
		return nil, report(messages.ConfigInvalid, path, "the file must hold an object")
	}
	dropNulls(settings)
	if err := validate(settings); err != nil {
		return nil, report(messages.ConfigInvalid, path, err.Error())
	}
	extends, _ := settings["extends"].(string)
	if strings.TrimSpace(extends) == "" {
		return settings, nil
	}
	next := filepath.Join(filepath.Dir(path), extends)
	switch {
	case filepath.IsAbs(extends) || extends[0] == '/':
		return nil, report(messages.ConfigAbsolute, path)
	case slices.Contains(chain, next):
		return nil, report(messages.ConfigCycle, chain[0], strings.Join(append(chain, next), " -> "))
	case len(chain) == maxChain:
		return nil, report(messages.ConfigTooDeep, chain[0])
	}
	text, readErr = source.ReadText(files, next)
	*visited = append(*visited, next)
	base, problem := readChain(files, visited, text, readErr)
	if problem == nil {
		rebaseMocks(base, filepath.Dir(extends))
		merge(base, settings)
	}
	return base, problem
}

// rebaseMocks keeps each relative mapToFilePath of an extended file, which lies in folder, pointing from there.
func rebaseMocks(settings map[string]any, folder string) {
	mocks, _ := settings["moduleAliasesMock"].(map[string]any)
	registries, _ := mocks["br"].(map[string]any)
	for _, alias := range registries {
		alias, _ := alias.(map[string]any)
		// One that starts with a slash of either kind stays, so that checkPaths sees it.
		if path, _ := alias["mapToFilePath"].(string); strings.TrimSpace(path) != "" && !filepath.IsAbs(path) && !strings.ContainsAny(path[:1], `/\`) {
			alias["mapToFilePath"] = filepath.Join(folder, path)
		}
	}
}

// describeSyntax adds the line. Blanking the comments kept every offset.
func describeSyntax(text string, err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:min(max(int(syntax.Offset)-1, 0), len(text))]
		return fmt.Sprintf("line %d: %v", strings.Count(before, "\n")+1, err)
	}
	return err.Error()
}

// dropNulls removes the settings that are null, which means not set.
func dropNulls(value any) {
	object, _ := value.(map[string]any)
	for key, member := range object {
		if member == nil {
			delete(object, key)
		}
		dropNulls(member)
	}
}

func merge(base, over map[string]any) {
	for key, value := range over {
		inner, baseIsObject := base[key].(map[string]any)
		if object, isObject := value.(map[string]any); isObject && baseIsObject {
			merge(inner, object)
		} else {
			base[key] = value
		}
	}
}

func decode(settings map[string]any) (*Config, error) {
	data, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	c := scalarDefaults()
	if err := json.Unmarshal(data, c); err != nil {
		return nil, err
	}
	return c, c.complete()
}
