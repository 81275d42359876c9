package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/workspace"
)

// Checking a file takes three steps. Declaring and binding give every name its symbol, and record what each declaration
// reads. Ordering finds the cycles in that graph, and puts each symbol after those that it reads. Typing then visits
// the declarations in that order, so it recurses no deeper than one expression does, however long a chain of names is.
//
// A mistake is reported where it is found, and the expression gets types.Error, which fits everywhere and spreads to
// the expressions around it. So nothing further is said about a value that has a mistake in it.

type checker struct {
	*model.File
	env       workspace.Env
	functions builtins.Context

	symbols      []*symbolState // by Symbol.Number
	spareSymbols []symbolState  // allocated together
	globals      map[string]*model.Symbol
	namespaces   []*model.Symbol // the declared extensions, then the implicit sys and az
	imports      map[*model.Export]*ast.ImportItem
	exports      map[*model.File]map[string]*model.Export
	nestedByName map[*model.Arm]map[string]*model.Symbol
	browsed      int                   // see browse
	assignable   map[string]types.Type // in a .bicepparam file, the parameters of its template
	syntaxErrors []int                 // their offsets, in order
	postponed    []func()
	metadata     types.Ref
	loaded       builtins.Loaded
	secrets      types.Secrets
	moduleTypes  map[*model.File]*types.Module
	notInAllArms map[*types.Property]bool // outputs
	comparisons

	// These two are made once, since making them for every call would allocate.
	reportFromCall func(diag.Diagnostic)
	expectArgument func(ast.Expr, types.Type)

	position
}

// position is where in the file the checker is.
type position struct {
	current *model.Symbol // whose declaration it is in, or nil
	phase   phase
	muted   bool // in a body whose type is unknown, where findings would only be noise
}

// phase says when an expression is evaluated, which limits the functions that it may call.
type phase uint8

const (
	atStart phase = iota
	asDefault
	atRunTime
)

type symbolState struct {
	model.Symbol
	needs    []*model.Symbol // the symbols that must be typed first
	lastRead *model.Symbol   // the last declaration that named it
	cycle    []*model.Symbol // the symbols that it forms a cycle with, itself included
	progress progress
	// secondhand is set when its type is an error only because that of another symbol is.
	secondhand  bool
	input       *model.Symbol // see deploymentInput
	inputsKnown bool
	namespace   string     // of a built-in namespace, under whatever name: sys or az
	found       *foundType // of a resource
	sought      bool
	members     map[string]*model.Symbol

	index, low int // for finding cycles
	onStack    bool
}

type progress uint8

const (
	untouched progress = iota
	underway
	finished
)

// nodesPerCall is about what real code has.
const nodesPerCall = 32

// check binds and types a parsed file whose Targets and Extensions are loaded.
func check(file *model.File, env workspace.Env) {
	c := &checker{File: file, env: env, globals: make(map[string]*model.Symbol, len(file.Tree.Decls))}
	for _, d := range file.Diagnostics {
		if d.Severity == diag.Error {
			c.syntaxErrors = append(c.syntaxErrors, d.Start.Offset)
		}
	}
	slices.Sort(c.syntaxErrors)
	c.reportFromCall, c.expectArgument = c.add, c.assignArgument
	c.Nodes = model.NewNodes(file.Tree.Nodes)
	c.symbols = make([]*symbolState, 0, 2*len(file.Tree.Decls))
	c.Symbols = make([]*model.Symbol, 0, len(file.Tree.Decls))
	c.Calls = make(map[*ast.Call]model.Call, file.Tree.Nodes/nodesPerCall)
	c.TargetScope = c.targetScope()
	c.functions = builtins.Context{Params: file.Tree.Params, TargetScope: c.TargetScope, Features: file.Config.Features}

	c.declare()
	c.bind()
	c.metadata = c.metadataType()
	ordered := c.order()
	for _, symbol := range ordered {
		if symbol.Kind == model.Variable && !symbol.Cyclic {
			symbol.Source = c.Resolve(symbol.Value())
		}
	}
	for _, symbol := range ordered {
		c.typeOfSymbol(symbol)
	}
	for _, decl := range file.Tree.Decls {
		c.checkUnnamed(decl)
	}
	for i := 0; i < len(c.postponed); i++ {
		c.postponed[i]()
	}
	c.checkInherited()
	c.describeInterface()
}

func (c *checker) state(symbol *model.Symbol) *symbolState { return c.symbols[symbol.Number] }

func (c *checker) fact(n ast.Node) *model.Fact { return &c.Facts[n.ID()] }

// later runs a check once every type is complete, for one that looks into types that may still be underway.
func (c *checker) later(work func()) { c.postponed = append(c.postponed, work) }

func (c *checker) add(d diag.Diagnostic) {
	if !c.muted {
		c.Diagnostics = append(c.Diagnostics, d)
	}
}

func (c *checker) report(message *messages.Message, at ast.Node, args ...string) {
	c.add(message.At(at.Span(), args...))
}

// fail reports an error, and returns the type of the expression that has it.
func (c *checker) fail(message *messages.Message, at ast.Node, args ...string) types.Type {
	c.report(message, at, args...)
	return types.Error
}

// lenient lowers a diagnostic to a warning if warn is set.
func lenient(d diag.Diagnostic, warn bool) diag.Diagnostic {
	if warn {
		d.Severity = diag.Warning
	}
	return d
}

// damaged reports whether a node has a syntax error in it, so that parts of it may be missing.
func (c *checker) damaged(n ast.Node) bool {
	at, _ := slices.BinarySearch(c.syntaxErrors, int(n.Span().Start))
	return at < len(c.syntaxErrors) && c.syntaxErrors[at] <= int(n.Span().End)
}

// in sets the phase while typing one expression.
func (c *checker) in(phase phase, x ast.Expr) types.Type {
	outer := c.phase
	c.phase = phase
	t := c.expr(x)
	c.phase = outer
	return t
}
