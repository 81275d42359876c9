package emit

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/looptext"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const (
	// maxNesting is how deep expressions may lie within each other once variables are inlined.
	maxNesting = 100_000
	// spareSteps is how many expressions may be translated beyond a few visits to each. Names that are built from
	// other names at ever new indexes cannot be shared, so they cost time before their size is known.
	spareSteps = 1 << 20
)

// workspace is the memory that building a template needs for a while.
type workspace struct {
	arena
	renderer
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// builder builds the template of one file.
type builder struct {
	*workspace
	written *model.File // as the user wrote it
	host    *unit       // as plain Bicep
	imports closure
	// symbolic is set for language version 2.0 and later, where resources have names of their own.
	symbolic bool

	nested      map[string]*template // by the name of the module
	inlined     map[*model.Symbol]operand
	names, ids  map[pick]*value
	shortcuts   map[*model.Symbol]*facts.Mention
	extensions  []extension
	at          *model.Symbol // the declaration in hand, for a refusal
	steps, nest int
	tracing     *model.Trace // or nil

	records map[*value]*value // for the outputs of a module, as ARM gives them (outputs.go)
	wholes  map[*value]pick   // resources and modules that have become values (indirect.go)

	declared *sections
	entries  []entry
	// Text in brackets (looptext.go, literaltypes.go).
	text                     looptext.Finder
	allowsBracketed, widened bool
	warnings                 []diag.Diagnostic
	// ARM's limits (limits.go, count.go).
	tooLong       *value
	variableCount int
	counter       counter
}

// unit is a Bicep file whose declarations go into the template: the host, or one that it imports from.
type unit struct {
	*builder
	file    *model.File
	facts   *facts.File
	hoisted map[*ast.Call]string // the generated variable of each load function that has one
	outside frame                // of every loop
}

func (b *builder) newUnit(file *model.File) *unit {
	u := &unit{builder: b, file: file, facts: facts.Of(file), hoisted: hoistedCalls(file)}
	u.outside = frame{unit: u}.bind(nil, nil)
	return u
}

// templateOf returns the template of a checked file, building it on first use.
func templateOf(file *model.File) *template {
	file.Template.Once.Do(func() { file.Template.JSON = build(file) })
	return file.Template.JSON.(*template)
}

// refused unwinds the builder.
type refused struct{ *diag.Diagnostic }

func build(file *model.File) (result *template) {
	switch file.Kind {
	case model.TemplateFile:
		return newTemplate(file.Document.Indented())
	case model.TemplateSpecFile:
		return newTemplate(ojson.MarshalIndent(ojson.Object{ojson.Text("id", file.SpecID)}))
	}
	plain := file
	if file.Lowered != nil {
		plain = file.Lowered
	}
	// Modules come first, so that a deep nest holds one workspace and not one for each level.
	nested := make(map[string]*template, len(plain.Modules))
	for _, module := range plain.Modules {
		if nested[module.Name] = templateOf(plain.ModuleBody(module)); nested[module.Name].refusal != nil {
			return &template{refusal: nested[module.Name].refusal}
		}
	}

	b := &builder{workspace: workspaces.Get().(*workspace), written: file, nested: nested}
	for _, module := range plain.Modules {
		b.warn(nested[module.Name].warnings)
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
			b.Reset()
			b.holes = nil
			workspaces.Put(b.workspace)
		case refused:
			result = &template{refusal: cause.Diagnostic}
		default:
			panic(cause)
		}
	}()
	b.out.Reset()
	whole := b.translate(plain)
	b.mendModules()
	b.at = nil
	b.json(whole)
	result = b.freeze()
	result.outputs, result.warnings = b.outputsShape(), b.warnings
	if result.size > maxTemplateSize {
		b.at = result.heaviestModule(plain)
		b.refuseAsTooLarge()
	}
	b.checkLimits()
	return result
}

// translate returns the template of a plain Bicep file as values.
func (b *builder) translate(plain *model.File) *value {
	b.host = b.newUnit(plain)
	b.steps = spareSteps + 8*plain.Tree.Nodes
	b.inlined, b.names, b.ids = map[*model.Symbol]operand{}, map[pick]*value{}, map[pick]*value{}
	return b.host.template()
}

// spend counts one step of work whose result may not be shared.
func (b *builder) spend() {
	if b.steps--; b.steps < 0 {
		b.refuseAsTooLarge()
	}
}

// warn adds warnings, each once.
func (b *builder) warn(warnings []diag.Diagnostic) {
	for _, warning := range warnings {
		if !slices.ContainsFunc(b.warnings, func(d diag.Diagnostic) bool { return d.Path == warning.Path && d.Start == warning.Start }) {
			b.warnings = append(b.warnings, warning)
		}
	}
}

// refuse gives up on the template, with an error at the declaration in hand.
func (b *builder) refuse(message *messages.Message, args ...string) {
	refuseAt(cmp.Or(b.written.Lowered, b.written), spanOf(b.at), message, args...)
}

func (b *builder) refuseAsTooLarge() {
	b.refuse(messages.TemplateTooLarge, strconv.Itoa(maxTemplateSize>>20))
}

// refuseNode gives up with an error at a node of the unit.
func (u *unit) refuseNode(at ast.Node, message *messages.Message, args ...string) {
	refuseAt(u.file, at.Span(), message, args...)
}

func refuseAt(file *model.File, span ast.Span, message *messages.Message, args ...string) {
	panic(refused{located(file, span, message, args...)})
}

func located(file *model.File, span ast.Span, message *messages.Message, args ...string) *diag.Diagnostic {
	file, span = file.Place(span)
	one := []diag.Diagnostic{message.At(span, args...)}
	messages.Locate(file.Tree, one)
	return &one[0]
}

// spanOf returns where a symbol is declared, or for nil the start of the file.
func spanOf(symbol *model.Symbol) ast.Span {
	if symbol == nil {
		return ast.Span{}
	}
	return symbol.At
}
