// Package decompile turns ARM templates and parameters files into Bicep.
//
// A template is read into ARM expressions (value.go), its resources are linked by what their ids mean (match.go), and
// each part is then written as a draft of package builder. A shorter Bicep form is chosen only where it compiles to the
// same meaning; otherwise the ARM function stays. The result is compiled, and what the checker refuses for its type
// alone is wrapped in any() (repair.go). What has no faithful form is an error, or a TODO comment with a warning.
package decompile

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
)

// The limits. Each lies beyond what ARM itself takes.
const (
	maxDepth        = 250       // of a value with its expressions
	maxNesting      = 32        // of templates in templates
	maxDeclarations = 10000     // in one section of a template
	maxLoops        = 800       // of resources in one template
	maxSize         = 8 << 20   // of the JSON without its layout
	maxValues       = 1_000_000 // in the JSON
	// The work for one result, in nodes, is at most the size of its JSON and this.
	spareWork = 500_000
)

// Options says what to write.
type Options struct {
	// Path is the absolute path of the entry file. It decides the configuration, and where modules go.
	Path string
	// Plain leaves arms out, so that Microsoft's compiler reads the result.
	Plain bool
}

// File is one file of a result.
type File struct{ Path, Text string }

// Result is decompiled Bicep.
type Result struct {
	Files []File // the entry first
	// Diagnostics has a warning for each TODO comment, and the errors that building the files gives.
	Diagnostics []diag.Diagnostic
}

// Template decompiles the text of an ARM template. It writes nothing.
func Template(ctx context.Context, text string, options Options) (*Result, error) {
	template, size, err := parse(text)
	if err != nil {
		return nil, err
	}
	if isParametersFile(template) {
		return nil, errors.New("this is a parameters file; use decompile-params")
	}
	if template.GetFold("resources") == nil && !strings.Contains(strings.ToLower(ojson.StringAt(template, "$schema")), "template.json") {
		return nil, errors.New("this is not an ARM template: it has neither a template's $schema nor resources")
	}
	p := newProgram(options, size)
	result, err := p.run(ctx, template)
	if p.hasArms && err == nil && messages.HasError(result.Diagnostics) {
		// Arms are only a nicer spelling, so they must never be why the result does not build.
		options.Plain = true
		return newProgram(options, size).run(ctx, template)
	}
	return result, err
}

// parse also returns the size without the layout.
func parse(text string) (ojson.Object, int, error) {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, 0, errors.New("the text is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8")
	}
	if len(text) > maxSize && countWritten(text) > maxSize { // reading it would take long
		return nil, 0, errTooLarge
	}
	value, err := ojson.Parse(text)
	if err != nil {
		return nil, 0, fmt.Errorf("this is not valid JSON: %w", err)
	}
	object, isObject := value.(ojson.Object)
	if !isObject {
		return nil, 0, errors.New("the JSON is not an object")
	}
	if countValues(object) > maxValues {
		return nil, 0, errors.New("the JSON has more than the limit of 1 million values")
	}
	size := len(ojson.Marshal(object))
	if size > maxSize {
		return nil, 0, errTooLarge
	}
	return object, size, nil
}

var errTooLarge = errors.New("without its layout the JSON is larger than the limit of 8 MB; ARM takes 4 MB")

// countWritten counts the bytes that are neither comments nor white space.
func countWritten(text string) (count int) {
	for _, c := range jsonc.ToJSONInPlace([]byte(text)) {
		if c > ' ' {
			count++
		}
	}
	return count
}

func countValues(v ojson.Value) int {
	count := 1
	for _, item := range ojson.ArrayAt(v) {
		count += countValues(item)
	}
	for _, m := range ojson.ObjectAt(v) {
		count += countValues(m.Value)
	}
	return count
}

// program is the files of one result.
type program struct {
	Options
	configs  *config.Finder
	folder   string // of the modules, from that of the entry
	files    []File
	byText   map[string]string // the name of each module's file
	versions map[string]string // of Azure's types
	stems    builder.Names
	budget   int
	hasArms  bool
}

func newProgram(options Options, size int) *program {
	p := &program{
		Options: options, configs: config.NewFinder(host.OS{}), folder: "modules",
		byText: map[string]string{}, versions: map[string]string{}, stems: builder.Names{}, budget: spareWork + size,
	}
	// Templates that share a folder must not share their modules.
	if stem := strings.TrimSuffix(filepath.Base(p.Path), filepath.Ext(p.Path)); stem != "main" {
		p.folder = path.Join(p.folder, fileStem(stem))
	}
	return p
}

func (p *program) run(ctx context.Context, template ojson.Object) (*Result, error) {
	if problem := p.configs.For(p.Path).Problem; problem != nil {
		return nil, fmt.Errorf("the configuration cannot be used: %s", problem.Message)
	}
	err := attempt(func() {
		u := p.newUnit(template, nil)
		text := u.print(p.Path)
		p.files = slices.Insert(p.files, 0, File{p.Path, text})
	})
	if err != nil {
		return nil, err
	}
	return p.repair(ctx)
}

func (p *program) format(path string, source *ast.File, decls []ast.Decl) (string, error) {
	return format.Draft(builder.NewFile(path, source, decls...), p.configs.For(path).Formatting)
}

func (p *program) modulePath(name string) string {
	return filepath.Join(filepath.Dir(p.Path), filepath.FromSlash(p.folder), name)
}

// addModule returns the name of the file in the modules' folder that has a text.
func (p *program) addModule(title, extension, text string) string {
	name, known := p.byText[text]
	if !known {
		name = strings.ReplaceAll(p.stems.Fresh(fileStem(title)), "_", "-") + extension
		for p.stems["/"+name] > 0 {
			name = strings.ReplaceAll(p.stems.Fresh(fileStem(title)), "_", "-") + extension
		}
		p.byText[text], p.stems["/"+name] = name, 1
		p.files = append(p.files, File{p.modulePath(name), text})
	}
	return name
}

// forget drops the files after the first few.
func (p *program) forget(kept int) {
	for _, file := range p.files[kept:] {
		delete(p.byText, file.Text)
	}
	p.files = p.files[:kept]
}

// refusal is the panic with which a template is given up.
type refusal struct {
	error
	isLimit bool
}

func attempt(work func()) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case refusal:
			err = caught
		default:
			panic(caught)
		}
	}()
	work()
	return nil
}
