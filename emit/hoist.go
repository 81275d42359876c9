package emit

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/builtins"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/ojson"
)

// hoistedCalls names a variable for each call whose result is loaded from a file, so that the content is written once
// and never inside an expression.
func hoistedCalls(file *model.File) map[*ast.Call]string {
	var calls []*ast.Call
	for call, resolved := range file.Calls {
		if resolved.Value == nil || resolved.Function == nil {
			continue
		}
		_, assigned := file.Parent(call).(*ast.Var)
		flags := resolved.Function.Flags
		if (flags.Has(builtins.AlwaysHoisted) || flags.Has(builtins.HoistedUnlessAssigned) && !assigned) && !isInFunction(file, call) {
			calls = append(calls, call)
		}
	}
	if calls == nil {
		return nil
	}
	slices.SortFunc(calls, func(a, b *ast.Call) int { return cmp.Compare(a.Span().Start, b.Span().Start) })
	names := make(map[*ast.Call]string, len(calls))
	for i, call := range calls {
		names[call] = "$fxv#" + strconv.Itoa(i)
	}
	return names
}

func isInFunction(file *model.File, n ast.Node) bool {
	for file.Parent(n) != nil {
		n = file.Parent(n)
	}
	_, is := n.(*ast.Func)
	return is
}

func (u *unit) addHoisted(variables *value) {
	byName := func(a, b *ast.Call) int { return strings.Compare(u.hoisted[a], u.hoisted[b]) }
	for _, call := range slices.SortedFunc(maps.Keys(u.hoisted), byName) {
		u.add(variables, u.hoisted[call], u.constant(u.file.Calls[call].Value))
	}
}

// constant returns data as a value. Its strings stay text.
func (a *arena) constant(data ojson.Value) *value { return a.fromJSON(data, a.str) }

// fromJSON returns data as a value, with each string and key as text reads it.
func (a *arena) fromJSON(data ojson.Value, text func(string) *value) *value {
	switch data := data.(type) {
	case ojson.String:
		return text(string(data))
	case ojson.Bool:
		return boolean(bool(data))
	case ojson.Int:
		return a.integer(int64(data))
	case ojson.Number:
		return a.call("json", a.str(spellNumber(data)))
	case ojson.Array:
		array := a.open(arrayKind, "", len(data))
		for _, item := range data {
			a.push(array, a.fromJSON(item, text))
		}
		return array
	case ojson.Object:
		object := a.object(len(data))
		for _, member := range data {
			a.push(object, text(member.Key), a.fromJSON(member.Value, text))
		}
		return object
	}
	return null
}

// spellNumber writes a fraction in the shortest form that keeps its value, as .NET does.
func spellNumber(number ojson.Number) string {
	f, err := strconv.ParseFloat(string(number), 64)
	if err != nil || !strings.ContainsAny(string(number), ".eE") {
		return string(number)
	}
	if size := max(f, -f); size != 0 && (size < 1e-4 || size >= 1e15) {
		return strconv.FormatFloat(f, 'E', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
