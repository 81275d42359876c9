package made

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// maxSteps is about what fits into the longest expression that ARM takes. Variables are put in at each use, so it also
// ends their cycles.
const (
	maxSteps = 5000
	tooLong  = "its name takes too many steps to work out"
)

// value returns an expression of the module as one of the caller.
func (f *frame) value(e *armexpr.Expr) ast.Expr {
	if f.steps++; f.steps > maxSteps {
		return unknownAs(tooLong)
	}
	switch e.Kind {
	case armexpr.String:
		return builder.Text(e.Text)
	case armexpr.Int:
		if n, err := strconv.ParseInt(e.Text, 10, 64); err == nil {
			return builder.Int(n)
		}
		return unknownAs("it has a number that is too large")
	case armexpr.Access:
		return f.access(f.value(e.Items[0]), f.value(e.Items[1]), false)
	}
	function := strings.ToLower(e.Text)
	if lazy := f.lazyCall(function, e); lazy != nil {
		return lazy
	}
	args := make([]ast.Expr, len(e.Items))
	for i, item := range e.Items {
		args[i] = f.value(item)
	}
	if result := f.language(function, args); result != nil {
		return result
	}
	return f.builtin(e.Text, args)
}

// lazyCall returns a call that does not simply evaluate its arguments, or nil for any other.
func (f *frame) lazyCall(function string, e *armexpr.Expr) ast.Expr {
	switch count := len(e.Items); {
	case function == unknownCall:
		return unknownAs(e.Items[0].Text)
	case function == "if" && count == 3:
		cond := f.value(e.Items[0])
		if known, ok := cond.(*ast.Bool); !ok {
			return &ast.Ternary{Cond: cond, Then: f.value(e.Items[1]), Else: f.value(e.Items[2])}
		} else if known.Value {
			return f.value(e.Items[1])
		}
		return f.value(e.Items[2])
	case function == "coalesce" && count == 1:
		return f.value(e.Items[0])
	case function == "coalesce" && count > 1:
		return f.coalesce(f.value(e.Items[0]), func() ast.Expr { return f.value(armexpr.Heap.Call("coalesce", e.Items[1:]...)) })
	case function == "lambda" && count > 0:
		inner, lambda := *f, &ast.Lambda{}
		inner.locals = map[string]ast.Expr{}
		maps.Copy(inner.locals, f.locals)
		for _, parameter := range e.Items[:count-1] {
			name := builder.Name(f.fresh("each"))
			inner.locals[strings.ToLower(parameter.Text)], lambda.Params = name, append(lambda.Params, name)
		}
		lambda.Body = inner.value(e.Items[count-1])
		return lambda
	case function == "reference":
		return f.reference(e)
	}
	return f.invoke(e)
}

// language returns a call that is syntax in Bicep, or that depends on the deployment. It is nil for any other.
func (f *frame) language(function string, args []ast.Expr) ast.Expr {
	switch function {
	case "null":
		return &ast.Null{}
	case "true", "false":
		return &ast.Bool{Value: function == "true"}
	case "createarray":
		return builder.Array(args...)
	case "createobject":
		return object(args)
	case "resourcegroup":
		return f.context(types.ResourceGroupScope)
	case "subscription":
		return f.context(types.SubscriptionScope)
	case "managementgroup":
		return f.context(types.ManagementGroupScope)
	case "deployment":
		return f.deployment()
	case "resourceid", "subscriptionresourceid", "managementgroupresourceid", "tenantresourceid", "extensionresourceid":
		return f.resourceID(function, args)
	}
	if len(args) == 0 {
		return nil
	}
	switch name, isLiteral := ast.Literal(args[0]); {
	case function == "parameters" && isLiteral:
		return f.parameter(name)
	case function == "variables" && isLiteral:
		if value := f.template.variable(name); value != nil {
			return f.outside().value(value)
		}
	case function == "lambdavariables" || function == "copyindex":
		if local := f.locals[strings.ToLower(name)]; local != nil {
			return builder.Join(ast.Add, append([]ast.Expr{local}, args[1:]...)...)
		}
		return unknownAs("it makes them in a loop")
	case function == "format" && isLiteral:
		return formatted(name, args[1:])
	case function == "concat" && slices.ContainsFunc(args, isText):
		return interpolate(args...)
	case function == "tryget" && len(args) > 1:
		return f.tryGet(args[0], args[1], args[2:])
	case (function == "indexfromend" || function == "tryindexfromend") && len(args) == 2:
		return &ast.Index{X: builder.Sys("any", args[0]), Key: args[1], FromEnd: true, Safe: function == "tryindexfromend"}
	}
	return operation(function, args)
}

// builtin returns a call of a function that gives the caller what it gives the module.
func (f *frame) builtin(name string, args []ast.Expr) ast.Expr {
	for i, arg := range args {
		switch arg.(type) {
		case *unknown:
			return arg
		case *ast.Null:
			args[i] = builder.Sys("any", arg) // in a branch that is not taken, it is no mistake
		}
	}
	for _, same := range [...]string{"environment", "tenant", "deployer"} {
		if strings.EqualFold(name, same) {
			return builder.Az(same, args...)
		}
	}
	context := builtins.Context{TargetScope: f.file.TargetScope}
	for known := range builtins.Names("sys", context) {
		if !strings.EqualFold(known, name) || strings.HasPrefix(known, "load") {
			continue
		}
		if builtins.Lookup("sys", known, context).Flags&^builtins.Pure != 0 {
			return unknownAs(differs(known + "()"))
		}
		return builder.Sys(known, args...)
	}
	return unknownAs("it needs " + name + "(), which the caller cannot work out")
}

func object(items []ast.Expr) ast.Expr {
	var members []ast.Member
	for pair := range slices.Chunk(items[:len(items)&^1], 2) {
		if key, literal := ast.Literal(pair[0]); literal {
			members = append(members, builder.Property(key, pair[1]))
		} else {
			members = append(members, &ast.Property{Key: builder.Interpolate(pair[0]), Value: pair[1]})
		}
	}
	return builder.Object(members...)
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\d+\}`) })

// formatted returns a call of format as an interpolation, or nil if its pattern says more than where the values go.
func formatted(pattern string, args []ast.Expr) ast.Expr {
	texts := placeholder().Split(pattern, -1)
	if strings.ContainsAny(strings.Join(texts, ""), "{}") {
		return nil
	}
	parts := []ast.Expr{builder.Text(texts[0])}
	for i, hole := range placeholder().FindAllString(pattern, -1) {
		n, err := strconv.Atoi(hole[1 : len(hole)-1])
		if err != nil || n >= len(args) {
			return nil
		}
		parts = append(parts, args[n], builder.Text(texts[i+1]))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return interpolate(parts...)
}

// operation returns an operator, worked out if its operands are literals. It is nil for any other function.
func operation(function string, args []ast.Expr) ast.Expr {
	switch {
	case function == "not" && len(args) == 1:
		if known, ok := args[0].(*ast.Bool); ok {
			return &ast.Bool{Value: !known.Value}
		}
		return builder.Not(args[0])
	case function == "empty" && len(args) == 1:
		if empty, known := isEmpty(args[0]); known {
			return &ast.Bool{Value: empty}
		}
	case function == "and":
		return logic(ast.And, false, args)
	case function == "or":
		return logic(ast.Or, true, args)
	case function == "equals" && len(args) == 2 && isScalar(args[0]) && isScalar(args[1]):
		return &ast.Bool{Value: builder.Equal(args[0], args[1])}
	}
	op, isOperator := map[string]ast.Operator{
		"equals": ast.Equal, "less": ast.Less, "lessorequals": ast.LessOrEqual, "greater": ast.Greater, "greaterorequals": ast.GreaterOrEqual,
		"add": ast.Add, "sub": ast.Subtract, "mul": ast.Multiply, "div": ast.Divide, "mod": ast.Modulo,
	}[function]
	if !isOperator || len(args) != 2 {
		return nil
	}
	return builder.Join(op, args...)
}

// logic joins operands, of which one that has the deciding value is enough.
func logic(op ast.Operator, deciding bool, operands []ast.Expr) ast.Expr {
	var open []ast.Expr
	for _, x := range operands {
		if known, ok := x.(*ast.Bool); !ok {
			open = append(open, x)
		} else if known.Value == deciding {
			return x
		}
	}
	if open == nil {
		return &ast.Bool{Value: !deciding}
	}
	return builder.Join(op, open...)
}
