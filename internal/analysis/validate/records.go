package validate

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Unless an output is written as module.outputs.name, Microsoft's compiler gives ARM's record of its type and value.
// Code that has noticed goes on to read value, which would now be something else. It may lie in any file.

// noteRecords remembers an access to outputs that gives records in Microsoft's compiler.
func (v *validator) noteRecords(access ast.Expr) {
	module := v.file.ModuleOf(access)
	if module == nil {
		return
	}
	_, byName := v.file.Parent(access).(*ast.Select)
	if _, direct := access.(*ast.Select); byName && direct && types.IsAll[*types.Module](v.file.TypeOf(module)) {
		return
	}
	if !v.givesBareOutputs(module) {
		v.wholeOutputs = append(v.wholeOutputs, access)
	}
}

// givesBareOutputs reports whether a module has a secure output, so that all of them come without records.
func (v *validator) givesBareOutputs(module ast.Expr) bool {
	symbols := v.file.RefOf(module).Symbols
	return len(symbols) > 0 && !slices.ContainsFunc(symbols[0].Block.Arms, func(arm *model.Arm) bool {
		return arm.Target == nil || !arm.Target.HasSecureOutput()
	})
}

// checkRecordReads refuses .value on what used to be a record, and notes which outputs hand such values on.
func (v *validator) checkRecordReads() {
	if v.file.Origin != nil {
		return
	}
	t := &tracer{}
	for _, outputs := range v.wholeOutputs {
		module, f := v.file.ModuleOf(outputs), t.newFlow(v.file)
		for _, output := range v.file.DeclaredOutputs(module) {
			if object, ok := types.NonNull(output.Type.Resolve()).(*types.Object); !ok || object.Property("value") == nil {
				f.fromWhole(outputs, output.Name)
			}
		}
		v.reportReads(f, module)
	}
	for _, blocks := range [...][]*model.Symbol{v.file.Modules, v.file.Resources} {
		for _, symbol := range blocks {
			for _, arm := range symbol.Block.Arms {
				if arm.Target != nil && len(arm.Target.Records) > 0 {
					f := t.newFlow(v.file)
					f.fromModule(symbol, arm.Target.Records)
					v.reportReads(f, nil)
				}
			}
		}
	}
	v.file.RestsOnBodies = t.enteredModule
}

// reportReads reports what a flow has found. module is the one whose outputs are taken whole, if that is in this file.
func (v *validator) reportReads(f *flow, module ast.Expr) {
	v.file.Records = append(v.file.Records, f.results...)
	if argument := f.passed.At; argument != nil {
		// The reader may have other callers, so the fix gives it records again.
		d := messages.OutputRecordPassed.At(argument.Span(), f.beyond.String())
		switch text := v.file.Tree.Text; {
		case module != nil: // and so to the readers here as well
			d, f.reads = messages.Offer(d, "Pass the records", module.Span(), "any("+text(module.Span())+")"), nil
		case len(f.passed.Trail) == 1:
			d = messages.Offer(d, "Pass the records", argument.Span(), "mapValues("+text(argument.Span())+", output => { value: output })")
		case len(f.passed.Trail) == 0:
			d = messages.Offer(d, "Pass the record", argument.Span(), "{ value: "+text(argument.Span())+" }")
		}
		v.file.Diagnostics = append(v.file.Diagnostics, d)
	}
	for _, access := range f.reads {
		suffix := ast.Span{Start: model.BaseOf(access).Span().End, End: access.Span().End}
		if !slices.Contains(v.recordReads, access) {
			v.recordReads = append(v.recordReads, access)
			v.file.Diagnostics = append(v.file.Diagnostics, messages.Offer(messages.OutputRecord.At(suffix), "Remove .value", suffix, ""))
		}
	}
}

// reader is where .value is read. It has no access in an ARM template.
type reader struct {
	file   *model.File
	access ast.Expr
}

func (r reader) String() string {
	name := filepath.Base(r.file.Path)
	if r.access == nil {
		return name
	}
	return "line " + strconv.Itoa(r.file.Tree.Line(r.access.Span().End)) + " of " + name
}
