package emit

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// ARM gives each output of a module as a record of its type and value. Only any(module).outputs keeps those.

// outputValues returns the outputs of a module by their values, given their records and the access that reads them.
func (f frame) outputValues(records *value, link translate.Step) *value {
	var values *value
	if declared, ok := types.NonNull(f.outputsType(link.From)).(*types.Object); ok && declared.Rest == nil {
		// Spelled out, since ARM changes the case of the names, and gives nothing for a module that has no outputs.
		values = f.Object(len(declared.Properties))
		for _, output := range declared.Properties {
			f.Push(values, f.Str(output.Name), f.valueIn(f.Call("tryGet", records, f.Str(output.Name))))
		}
	} else {
		name := f.Str("$output")
		values = f.Call("mapValues", records, f.Call("lambda", name, f.valueIn(f.Call("lambdaVariables", name))))
	}
	if translate.IsSafeAccess(records) {
		values = f.Call("if", f.Call("equals", records, armexpr.NullValue), armexpr.NullValue, values)
	}
	if f.records == nil {
		f.records = map[*value]*value{}
	}
	f.records[values] = records
	return values
}

// outputsType returns the type of the outputs of a module, or any if x may be one of several.
func (f frame) outputsType(x ast.Expr) types.Type {
	if module, isOne := types.NonNull(f.file.TypeOf(x)).(*types.Module); isOne {
		if outputs := types.FindProperty(types.BodyOf(module), "outputs"); outputs != nil {
			return outputs.Type.Resolve()
		}
	}
	return types.Any
}

// record returns that of module.outputs['name'].
func (f frame) record(output *ast.Index) *value {
	return f.common.Access(f.records[f.Value(output.X)], translate.StepOf(output), f.Value(output.Key))
}

// valueIn takes the value from a record. That of a null output has none.
func (a *arena) valueIn(record *value) *value { return a.Call("tryGet", record, a.Str("value")) }

// access reads a key or an index of any value. One output needs no others.
func (f frame) access(base *value, link translate.Step, key *value) *value {
	if records := f.records[base]; records != nil {
		return f.valueIn(f.common.Access(records, link, key))
	}
	// Secure or untyped outputs after .? are no call that the rest of the chain could join.
	link.Safe = link.Safe || base.IsCall("if") && (model.IsSafe(link.From) || translate.IsSafeAccess(base.Items[1])) && f.facts.ModuleOf(link.From) != nil
	return f.common.Access(base, link, key)
}

// withRecords lets a call that asks only which outputs there are ask the records, as Microsoft's compiler has it.
func (b *builder) withRecords(call *value) *value {
	if b.records == nil || call == nil || call.Kind != armexpr.Call || len(call.Items) == 0 {
		return call
	}
	first := call.Items[0]
	switch call.Text {
	case "not":
		if first.IsCall("equals") {
			return b.Call("not", b.withRecords(first))
		}
		return call
	case "equals":
		if call.Items[1].Kind != armexpr.Null {
			return call
		}
	case "objectKeys":
		if first.Kind != armexpr.Object || !keepsCase(first) {
			return call
		}
	case "contains", "empty", "length":
	default:
		return call
	}
	if records := b.records[first]; records != nil && (first.Kind != armexpr.Object || len(first.Items) > 0) {
		return b.Call(call.Text, slices.Concat([]*value{records}, call.Items[1:])...)
	}
	return call
}

// keepsCase reports whether ARM spells the names of some outputs as they are declared.
func keepsCase(outputs *value) bool {
	for output := range slices.Chunk(outputs.Items, 2) {
		if initial, _ := utf8.DecodeRuneInString(output[0].Text); unicode.IsUpper(initial) {
			return false
		}
	}
	return true
}
