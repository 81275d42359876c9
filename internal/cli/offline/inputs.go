package offline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/cli/paramsfile"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/parser"
)

// each does the work for every selected file. One that fails does not keep the others from being tried.
func (c *Command) each(ctx context.Context, work func(*Command) error) error {
	commands, err := c.split()
	if err != nil {
		return err
	}
	if len(commands) == 1 {
		return work(commands[0])
	}
	var failure error
	for _, one := range commands {
		err := work(one)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, reported := errors.AsType[cli.Exit](err); err != nil && !reported {
			fmt.Fprintln(c.Stderr, "bicepx:", cli.Lines(err.Error()))
		}
		if err != nil {
			failure = cli.Failed
		}
	}
	return failure
}

// split reads what the flags name, and returns a command for each file.
func (c *Command) split() (commands []*Command, err error) {
	args, values := withoutValues(c.Args)
	if len(values) > 0 && (len(c.parameters) != 1 || len(args) == 0) {
		return nil, errors.New("name a .bicep or .bicepparam file, and put --parameters before each JSON file or NAME=VALUE")
	}
	if err := c.readFlags(slices.Concat(c.parameters, values)); err != nil {
		return nil, err
	}
	files, err := selected(args, c.Exclude)
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	for _, file := range files {
		one := *c
		if one.file, one.ownScope = file, !slices.Contains(args, file); len(files) > 1 {
			one.name = file
		}
		path, err := filepath.Abs(one.snapshotPath())
		if err != nil {
			return nil, err
		}
		if other, taken := owners[path]; taken {
			return nil, fmt.Errorf("%s and %s would share the snapshot %s; name one file at a time", other, file, one.snapshotPath())
		}
		owners[path], commands = file, append(commands, &one)
	}
	return commands, nil
}

// withoutValues sets apart the further values that az takes after one --parameters.
func withoutValues(args []string) (files, values []string) {
	for _, arg := range args {
		_, missing := os.Stat(arg)
		if missing != nil && strings.ContainsAny(arg, "=@{") || strings.EqualFold(filepath.Ext(arg), ".json") {
			values = append(values, arg)
		} else {
			files = append(files, arg)
		}
	}
	return files, values
}

func (c *Command) readFlags(parameters []string) (err error) {
	if c.scope.Environment != "" {
		if c.scope.Environment, err = eval.CloudNamed(c.scope.Environment); err != nil {
			return fmt.Errorf("--cloud: %w", err)
		}
	}
	c.given, c.known = paramsfile.Given{}, eval.Known{}
	for _, arg := range parameters {
		if err := c.given.Add(arg); err != nil {
			return err
		}
	}
	for _, path := range c.knownFiles {
		if err := readKnown(c.known, path); err != nil {
			return err
		}
	}
	return nil
}

// selected takes of a folder the parameters files that have a template. Paths stay as the user spells them.
func selected(args, exclude []string) (files []string, err error) {
	add := func(path string) {
		if !slices.ContainsFunc(files, func(other string) bool { return filepath.Clean(other) == filepath.Clean(path) }) {
			files = append(files, path)
		}
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil || !info.IsDir() {
			add(arg)
			continue
		}
		found, err := inputs.Select([]string{arg}, "", ".bicepparam")
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if !usesNone(file.Path) {
				add(filepath.Join(arg, file.Relative))
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("every parameters file there is for using none, so there is nothing to evaluate")
	}
	return inputs.Without(files, exclude, func(path string) string { return path })
}

func usesNone(path string) bool {
	text, _ := source.ReadText(host.OS{}, path) // the loader reports a failure
	tree, _ := parser.Parse(path, text)
	return slices.ContainsFunc(tree.Decls, func(decl ast.Decl) bool {
		using, is := decl.(*ast.Using)
		return is && (using.Path == nil || tree.Text(using.Path.Span()) == "none")
	})
}

// readKnown reads what az resource show prints, a list of such resources, or a page of them from the REST API.
func readKnown(known eval.Known, path string) error {
	text, err := source.ReadText(host.OS{}, path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", path, source.Reason(err))
	}
	parsed, err := ojson.Parse(text)
	if err != nil {
		return fmt.Errorf("%s is not valid JSON: %w", path, err)
	}
	resources, isList := parsed.(ojson.Array)
	if !isList {
		if resources, isList = ojson.At(parsed, "value").(ojson.Array); !isList {
			resources = ojson.Array{parsed}
		}
	}
	for i, resource := range resources {
		id := ojson.StringAt(resource, "id")
		if strings.TrimSpace(id) == "" {
			return fmt.Errorf(`%s: resource %d has no "id"; --known takes what az resource show prints`, path, i+1)
		}
		if err := known.Add(id, resource); err != nil {
			return fmt.Errorf("%s%s: %w", path, paramsfile.LineOf(text, id, ""), err)
		}
	}
	return nil
}
