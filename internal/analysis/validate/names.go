package validate

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// spelling is a name in a section of the template, where ARM ignores letter case.
type spelling struct {
	section, name string
	at            ast.Span
}

func (v *validator) checkSymbolNames() {
	names := make([]spelling, 0, len(v.file.Symbols))
	for _, symbol := range v.file.Symbols {
		if symbol.Kind == model.Variable && strings.EqualFold(symbol.Name, "copy") {
			v.reportAtName(messages.ReservedVariable, symbol, symbol.Name)
		}
		if section := sectionOf(symbol); section != "" {
			names = append(names, spelling{section, symbol.Name, symbol.At})
		}
	}
	v.checkCase(names)
}

func sectionOf(symbol *model.Symbol) string {
	kind := symbol.Kind
	if kind == model.Imported && symbol.Export != nil {
		kind = symbol.Export.Kind
	}
	sections := [...]string{
		model.Param: "parameters", model.Variable: "variables", model.OutputValue: "outputs",
		model.TypeAlias: "types", model.Assertion: "assertions", model.Function: "functions",
	}
	if int(kind) < len(sections) {
		return sections[kind]
	}
	return ""
}

func (v *validator) checkFieldNames(object *ast.ObjectType) {
	names := make([]spelling, 0, len(object.Fields))
	for _, field := range object.Fields {
		if name, ok := ast.KeyName(field.Key); ok {
			names = append(names, spelling{"properties", name, field.Key.Span()})
		}
	}
	v.checkCase(names)
}

func (v *validator) checkParamNames(function *ast.Func) {
	names := make([]spelling, len(function.Params))
	for i, param := range function.Params {
		names[i] = spelling{"parameters", param.Name.Name, param.Name.Span()}
	}
	v.checkCase(names)
}

// checkLambdaParam refuses a use for which ARM would take a later parameter, whose name differs only in letter case.
func (v *validator) checkLambdaParam(use ast.Expr, name string) {
	for _, param := range slices.Backward(v.at.lambdaParams) {
		if param.Name == name {
			return
		}
		if strings.EqualFold(param.Name, name) {
			v.file.Report(messages.NamesDifferInCase, use, "parameters", name, param.Name)
			return
		}
	}
}

// checkCase reports names that differ only in letter case. Equal names are the binder's to report.
func (v *validator) checkCase(names []spelling) {
	if len(names) <= comparedInPairs && !hasLookalikes(names) {
		return
	}
	firsts := make(map[[2]string]int, len(names))
	reported := map[int]bool{}
	for i, n := range names {
		key := [2]string{n.section, strings.ToLower(n.name)}
		j, seen := firsts[key]
		if !seen {
			firsts[key] = i
			continue
		}
		first := names[j]
		if first.name == n.name {
			continue
		}
		if !reported[j] {
			reported[j] = true
			v.file.Diagnostics = append(v.file.Diagnostics, messages.NamesDifferInCase.At(first.at, n.section, first.name, n.name))
		}
		v.file.Diagnostics = append(v.file.Diagnostics, messages.NamesDifferInCase.At(n.at, n.section, n.name, first.name))
	}
}

// comparedInPairs is the most names for which that beats a map.
const comparedInPairs = 64

func hasLookalikes(names []spelling) bool {
	for i, a := range names {
		for _, b := range names[:i] {
			if len(a.name) == len(b.name) && a.section == b.section && strings.EqualFold(a.name, b.name) {
				return true
			}
		}
	}
	return false
}
