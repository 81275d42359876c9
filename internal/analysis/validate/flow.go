package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// tracer follows what used to be records (records.go) into functions and modules, once for each parameter and trail.
type tracer struct {
	entered       map[entrance]*flow
	enteredModule bool
}

type entrance struct {
	parameter *model.Symbol
	trail     string
}

// flow follows values forwards within one file or function, to wherever they may go.
type flow struct {
	*tracer
	file *facts.File
	seen facts.Holders

	reads   []ast.Expr    // the accesses that read .value here
	passed  facts.Holder  // the first argument by which a value reaches such a read elsewhere
	beyond  reader        // that read
	results []model.Trail // from a function's result, or from a file's outputs
}

func (t *tracer) newFlow(file *facts.File) *flow {
	return &flow{tracer: t, file: file, seen: facts.Holders{}}
}

// fromWhole follows one output from where all are taken together.
func (f *flow) fromWhole(outputs ast.Expr, name string) {
	if !f.file.OpensRecord(f.file.Parent(f.file.Parent(f.file.Wrapped(outputs)))) {
		f.follow(facts.Holder{At: outputs, Trail: model.Trail{name}})
	}
}

// fromModule follows parts of a module's outputs from each place that may read those.
func (f *flow) fromModule(module *model.Symbol, trails []model.Trail) {
	if len(trails) == 0 {
		return
	}
	for _, decl := range f.file.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			base, key := model.AccessOf(n)
			if key != "outputs" {
				return true
			}
			untyped, isCall := ast.Unwrap(base).(*ast.Call)
			givesRecords := isCall && untyped.Name.Name == "any" && len(untyped.Args) == 1
			if givesRecords {
				base = untyped.Args[0]
			}
			named := f.file.RefOf(base).Symbols
			for _, trail := range trails {
				if !slices.Contains(named, module) && (len(named) > 0 || !f.declares(base, trail[0])) {
					continue
				}
				if givesRecords && !module.HasSecureOutput() {
					trail = trail[1:].Under("value").Under(trail[0])
				}
				f.follow(facts.Holder{At: n.(ast.Expr), Trail: trail})
			}
			return true
		})
	}
}

func (f *flow) declares(module ast.Expr, name string) bool {
	return slices.ContainsFunc(f.file.DeclaredOutputs(module), func(output types.Property) bool { return output.Name == name })
}

func (f *flow) follow(holders ...facts.Holder) {
	for _, h := range holders {
		if f.seen.Add(h) {
			f.follow(f.step(h)...)
		}
	}
}

// step notes what happens to a value where it is held, and returns its next holders.
func (f *flow) step(h facts.Holder) []facts.Holder {
	next, _ := f.file.Onward(h)
	switch parent := f.file.Parent(h.At).(type) {
	case *ast.Select, *ast.Index:
		if access := parent.(ast.Expr); len(h.Trail) == 0 && model.BaseOf(access) == h.At && f.file.KeyOf(access) == "value" {
			f.reads = append(f.reads, access)
		} else if opened := f.file.Parent(access); len(next) > 0 && f.file.OpensRecord(opened) {
			next[0].At = opened.(ast.Expr)
		}
	case *ast.Property:
		if arm := f.file.TakerOf(h.At); arm != nil {
			name, _ := ast.KeyName(parent.Key)
			f.fromModule(arm.Owner, f.intoModule(h, f.file.ArmBody(arm), name))
			return nil
		}
	case *ast.Call:
		if file, parameter := f.file.Callee(parent, h.At); parameter != nil {
			for _, result := range f.intoParameter(h, file.File, parameter) {
				next = append(next, facts.Holder{At: parent, Trail: result})
			}
		}
	case *ast.Func:
		f.results = append(f.results, h.Trail)
	case *ast.Output:
		f.results = append(f.results, h.Trail.Under(parent.Name.Name))
	}
	return next
}

// intoModule follows an argument into a module, which may be nil, and returns what comes back.
func (f *flow) intoModule(argument facts.Holder, module *model.File, name string) []model.Trail {
	if f.enteredModule = true; module == nil {
		return nil
	}
	if module.Tree == nil {
		inner := followInTemplate(module.JSON(), name, argument.Trail)
		if inner.isRead {
			f.notePassed(argument, reader{file: module})
		}
		return inner.results
	}
	at := slices.IndexFunc(module.Symbols, func(s *model.Symbol) bool { return s.Kind == model.Param && s.Name == name })
	if at < 0 {
		return nil
	}
	return f.intoParameter(argument, module, module.Symbols[at])
}

func (f *flow) intoParameter(argument facts.Holder, file *model.File, parameter *model.Symbol) []model.Trail {
	key := entrance{parameter, argument.Trail.String()}
	inner := f.entered[key]
	if inner == nil {
		if inner = f.newFlow(facts.Of(file)); f.entered == nil {
			f.entered = map[entrance]*flow{}
		}
		f.entered[key] = inner
		inner.follow(facts.UsesOf(parameter, argument.Trail)...)
	}
	if len(inner.reads) > 0 {
		f.notePassed(argument, reader{file, inner.reads[0]})
	} else if inner.passed.At != nil {
		f.notePassed(argument, inner.beyond)
	}
	return inner.results
}

func (f *flow) notePassed(argument facts.Holder, to reader) {
	if f.passed.At == nil {
		f.passed, f.beyond = argument, to
	}
}
