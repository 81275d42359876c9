package emit

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// hoistedCalls names a variable for each call whose result is loaded from a file, so that the content is written once
// and never inside an expression.
func hoistedCalls(file *model.File) map[*ast.Call]string {
	var calls []*ast.Call
	for call, resolved := range file.Calls {
		if resolved.Value == nil {
			continue
		}
		_, assigned := file.Parent(call).(*ast.Var)
		flags := file.FlagsOf(call)
		if (flags.Has(builtins.AlwaysHoisted) || flags.Has(builtins.HoistedUnlessAssigned) && !assigned) && !isInFunction(file, call) {
			calls = append(calls, call)
		}
	}
	slices.SortFunc(calls, func(a, b *ast.Call) int { return cmp.Compare(a.Span().Start, b.Span().Start) })
	names := make(map[*ast.Call]string, len(calls))
	for i, call := range calls {
		names[call] = model.LoadedPrefix + strconv.Itoa(i)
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
		u.add(variables, u.hoisted[call], u.Constant(u.file.Calls[call].Value))
	}
}
