package params

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// evaluator holds what has been worked out for one parameters file, in it and in the files that it extends or imports.
type evaluator struct {
	file        *model.File // which takes the diagnostics; nil for none
	arm         *eval.Evaluator
	given       Given
	definitions []*definition
	bySymbol    map[*model.Symbol]*definition
	byExport    map[*model.Export]*definition
	inherited   map[*model.File]map[string]model.Assigned
	inputs      ojson.Object      // the values that the deploying tool supplies
	inputKeys   map[string]string // by the JSON of the arguments
	placed      bool              // there is a scope, so a function may ask for it
	apart       bool              // each value has the limits to itself
	// traces, if set, says which strings from outside are masked.
	traces func(mask, text string) bool

	output, spelled int  // bytes of results, and of values put into expressions
	stopped         bool // a limit has been reported
}

func newEvaluator(file *model.File) *evaluator {
	e := &evaluator{
		file: file, bySymbol: map[*model.Symbol]*definition{}, byExport: map[*model.Export]*definition{},
		inherited: map[*model.File]map[string]model.Assigned{}, inputKeys: map[string]string{},
		given: func(*model.Symbol) ojson.Value { return nil },
	}
	e.arm = eval.NewEvaluator(e.outside, mostSteps)
	return e
}

// definition is a variable, an assignment, a function, or a value that the checker loaded.
type definition struct {
	number int
	name   string
	file   *model.File
	source ast.Expr

	params []*ast.FuncParam
	body   *armexpr.Expr
	// foreign stands in for the body of what an ARM template exports.
	foreign func(args []ojson.Value) (ojson.Value, error)
	reach

	done  bool
	value ojson.Value
	err   error
	// conceal, if set, masks parts of the value.
	conceal func(ojson.Value) ojson.Value

	written *armexpr.Expr // without links
}

// reach is what holds for a body, or for anything that it reads.
type reach struct {
	broken   bool     // it has a mistake that has been reported
	deferred bool     // it needs an external input
	impure   []string // the functions that it calls and that only a deployment can evaluate
}

// linkName names the calls that stand for a definition. Their first argument is its number, and a function's follow.
const linkName = "#"

func (e *evaluator) linked(x *armexpr.Expr) *definition {
	if !x.IsCall(linkName) {
		return nil
	}
	number, _ := strconv.Atoi(x.Items[0].Text)
	return e.definitions[number]
}

func (e *evaluator) add(d *definition) *definition {
	d.number = len(e.definitions)
	e.definitions = append(e.definitions, d)
	return d
}

// define returns the definition of a symbol that a file declares, inherits or imports.
func (e *evaluator) define(file *model.File, symbol *model.Symbol) *definition {
	if d := e.bySymbol[symbol]; d != nil {
		return d
	}
	if value := e.given(symbol); value != nil {
		return e.add(&definition{done: true, value: value})
	}
	var source ast.Expr
	var params []*ast.FuncParam
	switch decl := symbol.Decl.(type) {
	case *ast.Var:
		source = decl.Value
	case *ast.Assignment:
		source = decl.Value
	case *ast.Func:
		source, params = decl.Body, decl.Params
	case *ast.Extends:
		return e.inherit(file, symbol.Name)
	default:
		return e.export(symbol.Target, symbol.Export)
	}
	// It counts as broken while it is translated, so that a cycle ends.
	d := e.add(&definition{name: symbol.Name, file: file, source: source, reach: reach{broken: true}})
	e.bySymbol[symbol] = d
	if !symbol.Cyclic {
		translated := e.translate(file, source)
		translated.number, translated.name, translated.params = d.number, d.name, params
		*d = translated
	}
	return d
}

// inherit returns the assignment that a file would have under this name if it had none of its own.
func (e *evaluator) inherit(file *model.File, name string) *definition {
	byName := e.inherited[file]
	if byName == nil {
		byName = map[string]model.Assigned{}
		for _, a := range file.Inherited() {
			byName[a.Name] = a
		}
		e.inherited[file] = byName
	}
	if a, ok := byName[name]; ok {
		return e.define(a.File, a.Symbol)
	}
	return e.add(&definition{reach: reach{broken: true}})
}

func (e *evaluator) export(from *model.File, export *model.Export) *definition {
	switch {
	case from == nil || export == nil || export.Kind == model.TypeAlias || messages.HasError(from.Diagnostics):
		return e.add(&definition{reach: reach{broken: true}})
	case export.Symbol != nil:
		return e.define(from, export.Symbol)
	}
	if e.byExport[export] == nil {
		e.byExport[export] = e.add(&definition{name: export.Name, file: from, foreign: func(args []ojson.Value) (ojson.Value, error) {
			if export.Kind == model.Variable {
				return eval.Variable(from.JSON(), export.Name)
			}
			return eval.Function(from.JSON(), model.QualifiedFunction(export.Name), args)
		}})
	}
	return e.byExport[export]
}

// checkImports refuses what only a deployment can evaluate, whether or not the file goes on to use it.
func (e *evaluator) checkImports() {
	for _, symbol := range e.file.Symbols {
		var exports []*model.Export
		switch {
		case symbol.Kind == model.Imported:
			exports = []*model.Export{symbol.Export}
		case symbol.Kind == model.Wildcard && symbol.Target != nil:
			exports = symbol.Target.Exports
		}
		var impure []string
		for _, export := range exports {
			impure = merge(impure, e.export(symbol.Target, export).impure...)
		}
		if impure != nil {
			at := symbol.At
			if item, ok := symbol.Decl.(*ast.ImportItem); ok {
				at = item.Name.Span()
			}
			e.file.Diagnostics = append(e.file.Diagnostics, messages.ParamsImpureImport.At(at, symbol.Name, messages.List(impure)))
		}
	}
}

// merge adds names to a sorted set.
func merge(set []string, names ...string) []string {
	for _, name := range names {
		if at, found := slices.BinarySearch(set, name); !found {
			set = slices.Insert(set, at, name)
		}
	}
	return set
}
