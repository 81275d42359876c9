package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Unless an output is written as module.outputs.name, Microsoft's compiler gives ARM's record of its type and value.
// Code that has noticed goes on to read value, which would now be something else.

// trail leads from a value to such records, with "" for any key or index. It is empty for a record, and nil for none.
type trail []string

// checkRecordRead refuses .value on what used to be a record.
func (v *validator) checkRecordRead(access, base ast.Expr) {
	if _, key := accessOf(access); key != "value" || len(v.file.Modules) == 0 && !v.file.UsesAdditions || v.file.Origin != nil {
		return
	}
	if path := v.records(base); path == nil || len(path) > 0 {
		return
	}
	if declared, isObject := types.NonNull(v.file.TypeOf(base)).(*types.Object); isObject && declared.Property("value") != nil {
		return
	}
	suffix := ast.Span{Start: base.Span().End, End: access.Span().End}
	v.file.Diagnostics = append(v.file.Diagnostics, messages.Offer(messages.OutputRecord.At(suffix), "Remove .value", suffix, ""))
}

func (v *validator) records(x ast.Expr) trail {
	if x == nil {
		return nil
	}
	x = ast.Unwrap(x)
	path, seen := v.trails[x]
	if !seen {
		if v.trails == nil {
			v.trails = map[ast.Expr]trail{}
		}
		v.trails[x] = nil // in a cycle
		path = v.findRecords(x)
		v.trails[x] = path
	}
	return path
}

func (v *validator) findRecords(x ast.Expr) trail {
	switch x := x.(type) {
	case *ast.Select, *ast.Index:
		if module := v.outputsOf(x); module != nil {
			if v.givesBareOutputs(module) {
				return nil
			}
			return trail{""}
		}
		base, key := accessOf(x)
		_, byName := x.(*ast.Select)
		if _, direct := base.(*ast.Select); byName && direct && v.outputsOf(base) != nil {
			return nil
		}
		return v.records(base).after(key)
	case *ast.Ident:
		return v.recordsBehind(v.file.Named(x))
	case *ast.Ternary:
		return v.firstRecords(x.Then, x.Else)
	case *ast.Binary:
		if x.Op == ast.Coalesce {
			return v.firstRecords(x.X, x.Y)
		}
	case *ast.For:
		_, item := model.ItemOf(x)
		return v.records(item).under("")
	case *ast.Lambda:
		return v.records(x.Body)
	case *ast.Spread:
		return v.records(x.X).after("")
	case *ast.Array:
		return v.firstRecords(x.Items...).under("")
	case *ast.Object:
		return v.recordsInMembers(x)
	case *ast.Call:
		return v.recordsFromCall(x)
	}
	return nil
}

// givesBareOutputs reports whether a module has a secure output, so that all of them come without records.
func (v *validator) givesBareOutputs(module ast.Expr) bool {
	symbols := v.file.RefOf(module).Symbols
	return len(symbols) > 0 && !slices.ContainsFunc(symbols[0].Block.Arms, func(arm *model.Arm) bool {
		return arm.Target == nil || !arm.Target.HasSecureOutput()
	})
}

func (v *validator) recordsBehind(symbol *model.Symbol) trail {
	switch {
	case symbol == nil:
	case symbol.Kind == model.LoopItem:
		return v.records(symbol.Decl.(*ast.For).Source).after("")
	case symbol.Kind == model.LambdaParam:
		lambda := symbol.Decl.(*ast.Lambda)
		call, isCall := v.file.Parent(v.file.Wrapped(lambda)).(*ast.Call)
		if !isCall || len(call.Args) == 0 {
			return nil
		}
		at := slices.IndexFunc(lambda.Params, func(param *ast.Ident) bool { return param.Name == symbol.Name })
		if name := call.Name.Name; at == 0 && name != "reduce" || at == 1 && (name == "reduce" || name == "sort") {
			return v.records(call.Args[0]).after("")
		}
	default:
		return v.records(symbol.Value())
	}
	return nil
}

func (v *validator) recordsInMembers(object *ast.Object) (path trail) {
	for i := 0; i < len(object.Members) && path == nil; i++ {
		switch member := object.Members[i].(type) {
		case *ast.Spread:
			path = v.records(member.X)
		case *ast.Property:
			key, _ := ast.KeyName(member.Key)
			path = v.records(member.Value).under(key)
		}
	}
	return path
}

func (v *validator) recordsFromCall(call *ast.Call) trail {
	if len(call.Args) == 0 || v.file.Calls[call].Function == nil {
		return nil
	}
	first := call.Args[0]
	switch call.Name.Name {
	case "any", "filter", "sort", "take", "skip":
		return v.records(first)
	case "union", "intersection", "concat", "coalesce":
		return v.firstRecords(call.Args...)
	case "first", "last", "flatten", "shallowMerge":
		return v.records(first).after("")
	case "items":
		return v.records(first).after("").under("value").under("")
	case "toObject":
		if len(call.Args) == 2 {
			return v.records(first)
		}
		fallthrough
	case "map", "mapValues":
		return v.records(call.Args[len(call.Args)-1]).under("")
	}
	return nil
}

func (v *validator) firstRecords(xs ...ast.Expr) (path trail) {
	for i := 0; i < len(xs) && path == nil; i++ {
		path = v.records(xs[i])
	}
	return path
}

// after returns the trail from one part of the value.
func (t trail) after(key string) trail {
	if len(t) == 0 || key != "" && t[0] != "" && t[0] != key {
		return nil
	}
	return t[1:]
}

// under returns the trail from what holds the value at a key.
func (t trail) under(key string) trail {
	if t == nil {
		return nil
	}
	return append(trail{key}, t...)
}
