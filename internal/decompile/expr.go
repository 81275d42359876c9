package decompile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// scope is where a value is written as Bicep.
type scope struct {
	*unit
	reader               *resource // whose value it is, or nil
	isOutput, isVariable bool
	locals               *local
	inLoop               bool // of a property, where Bicep has no second one
}

// local is a name that only part of a declaration has: a function's parameter, a lambda's, or a loop's index.
type local struct {
	function, key string // the call that reads it in the template
	name          string
	used          bool
	count         *expr  // of a loop
	source        *expr  // what a loop runs over, or nil
	item          *local // of such a loop
	outer         *local
}

func (s scope) find(function, key string) *local {
	l := s.locals
	for l != nil && (l.function != function || !strings.EqualFold(l.key, key)) {
		l = l.outer
	}
	return l
}

func (s scope) isLocal(name string) bool {
	for l := s.locals; l != nil; l = l.outer {
		if strings.EqualFold(l.name, name) {
			return true
		}
	}
	return false
}

// bind adds a local with the first of some names that hides nothing.
func (s *scope) bind(function, key string, names ...string) *local {
	isFree := func(name string) bool {
		return isUsable(name) && !s.names.taken[name] && !s.isLocal(name) && builtinFunctions()[strings.ToLower(name)].name != name
	}
	for n := 2; !slices.ContainsFunc(names, isFree); n++ {
		names = append(names, names[0]+strconv.Itoa(n))
	}
	s.locals = &local{function: function, key: key, name: names[slices.IndexFunc(names, isFree)], outer: s.locals}
	return s.locals
}

func (l *local) use() ast.Expr {
	l.used = true
	return builder.Name(l.name)
}

// loop writes a for-expression. body gets the scope inside it.
func (s scope) loop(name string, count *expr, body func(scope) ast.Expr) *ast.For {
	inner, indexes := s, []string{"i", "j", "k", "index"}
	if !count.IsCall("length") || len(count.Items) != 1 {
		index := inner.bind("copyIndex", name, indexes...)
		index.count = count
		return &ast.For{Item: builder.Name(index.name), Source: s.builtin("range", builder.Int(0), s.expr(count)), Body: body(inner)}
	}
	source, names := count.Items[0], []string{"item", "entry"}
	if stem := camelCase(sourceName(source)); source.IsCall("range") {
		names = indexes
	} else if singular(stem) != stem {
		names = []string{singular(stem), singular(stem) + "Item"}
	}
	item := inner.bind("", "", names...)
	index := inner.bind("copyIndex", name, indexes...)
	index.count, index.source, index.item = count, source, item
	loop := &ast.For{Item: builder.Name(item.name), Source: s.expr(source), Body: body(inner)}
	if index.used {
		loop.Index = builder.Name(index.name)
	}
	return loop
}

// indexOf returns the loop that a value is the index of, or nil.
func (s scope) indexOf(e *expr) *local {
	if name, isNamed := nameIn(e, "copyIndex"); isNamed || isOwnIndex(e) {
		return s.find("copyIndex", name)
	}
	return nil
}

// itemOf returns the variable of the loop whose item a value is, or nil.
func (s scope) itemOf(e *expr) *local {
	if e.Kind == armexpr.Access {
		if index := s.indexOf(e.Items[1]); index != nil && index.source != nil && same(index.source, e.Items[0]) {
			return index.item
		}
	}
	return nil
}

// whole writes the value of a variable or an output, which may be a loop.
func (s scope) whole(e *expr) ast.Expr {
	if s.inLoop = true; e.Kind == armexpr.Loop {
		return s.loop(e.Text, e.Items[0], func(inner scope) ast.Expr { return inner.value(e.Items[1]) })
	}
	return s.value(e)
}

// value writes a value with a line for each item and member.
func (s scope) value(e *expr) ast.Expr {
	switch {
	case e.Kind == armexpr.Object:
		return block(s.properties(e, s.value))
	case e.Kind == armexpr.Array && len(e.Items) > 0:
		items := []ast.Expr{builder.Blank()}
		for _, item := range e.Items {
			items = append(items, s.value(item))
		}
		return builder.Array(items...)
	case e.Kind == armexpr.Loop && !s.inLoop:
		return s.whole(e)
	case e.Kind == armexpr.Loop:
		loop := s.whole(e).(*ast.For)
		params := []*ast.Ident{loop.Item, loop.Index}
		if loop.Index == nil {
			params = params[:1]
		}
		return s.builtin("map", loop.Source, &ast.Lambda{Params: params, Body: loop.Body})
	}
	return s.expr(e)
}

func block(members []ast.Member) ast.Expr {
	if len(members) == 0 {
		return builder.Object()
	}
	return builder.Block(members...)
}

func (s scope) properties(object *expr, write func(*expr) ast.Expr) (members []ast.Member) {
	for pair := range slices.Chunk(object.Items, 2) {
		key := s.interpolation(partsOf(pair[0]))
		if name, isLiteral := ast.Literal(key); isLiteral {
			members = append(members, builder.Property(name, write(pair[1])))
			continue
		}
		if _, isString := builder.Complete(key).(*ast.String); !isString {
			s.refuse("Bicep takes no array or object in a key, as in %s; move it to a variable", describe(pair[0]))
		}
		members = append(members, &ast.Property{Key: key, Value: write(pair[1])})
	}
	return members
}

func (s scope) all(values []*expr) []ast.Expr {
	all := make([]ast.Expr, len(values))
	for i, e := range values {
		all[i] = s.expr(e)
	}
	return all
}

func (s scope) interpolation(parts []*expr) ast.Expr {
	if len(parts) == 1 && parts[0].Kind == armexpr.String {
		return s.expr(parts[0])
	}
	return builder.Interpolate(s.all(parts)...)
}

func (s scope) expr(e *expr) ast.Expr {
	s.spend(1 + len(e.Text)/8)
	switch e.Kind {
	case armexpr.Null:
		return &ast.Null{}
	case armexpr.Bool:
		return &ast.Bool{Value: e.Text == "true"}
	case armexpr.Int:
		n, _ := strconv.ParseInt(e.Text, 10, 64)
		return builder.Int(n)
	case armexpr.String:
		return builder.Text(e.Text)
	case armexpr.Array:
		return builder.Array(s.all(e.Items)...)
	case armexpr.Object:
		return builder.Object(s.properties(e, s.expr)...)
	case armexpr.Loop:
		s.inLoop = true
		return s.value(e)
	}
	return s.access(e)
}

func operatorOf(function string) (ast.Operator, bool) {
	at := slices.Index([]string{
		ast.Multiply: "mul", ast.Divide: "div", ast.Modulo: "mod", ast.Add: "add", ast.Subtract: "sub", ast.Less: "less",
		ast.LessOrEqual: "lessorequals", ast.Greater: "greater", ast.GreaterOrEqual: "greaterorequals", ast.Equal: "equals",
		ast.And: "and", ast.Or: "or", ast.Coalesce: "coalesce",
	}, function)
	return ast.Operator(at), at >= 0
}

// call writes a call that is no access and reads no resource.
func (s scope) call(e *expr) ast.Expr {
	name, args := strings.ToLower(e.Text), e.Items
	if op, isOperator := operatorOf(name); isOperator {
		return s.operation(op, e)
	}
	switch {
	case name == "parameters" || name == "variables" || name == "lambdavariables" || name == "copyindex":
		return s.named(name, e)
	case name == "if" && len(args) == 3:
		if live := s.liveArm(e); live != nil {
			return live
		}
		return ternary(s.expr(args[0]), s.expr(args[1]), s.expr(args[2]))
	case name == "not" && len(args) == 1:
		return negation(s.expr(args[0]))
	case name == "lambda" && len(args) > 0:
		return s.lambda(args[:len(args)-1], args[len(args)-1])
	case piecesOf(e) != nil:
		return s.interpolation(partsOf(e))
	case name == "concat" && !s.compiled && slices.ContainsFunc(args, s.isString):
		return s.interpolation(partsOf(joined(append([]*expr{str("")}, args...)...)))
	case strings.Contains(name, "."):
		d := s.functions.find(name)
		if d == nil {
			s.refuse("the function %s is not declared", e.Text)
		}
		return &ast.Call{Name: builder.Name(d.name), Args: s.all(args)}
	case isIDFunction(e):
		if id := s.id(e); id != nil {
			return id
		}
	case (name == "flatten" || name == "shallowmerge") && len(args) == 1 && args[0].Kind == armexpr.Array:
		if spread := s.spread(args[0].Items, name == "flatten"); spread != nil {
			return spread
		}
	}
	function, exists := builtinFunctions()[name]
	// The compiler runs these itself, so a template's call of one must not become Bicep's.
	if !exists || strings.HasPrefix(name, "load") || isOneOf(name, "any", "nameof") ||
		len(args) > 0 && isOneOf(name, "resourceGroup", "subscription", "managementGroup") {
		s.refuse("Bicep has no form of %s", describe(e))
	}
	return s.builtin(function.name, s.all(args)...)
}

func (s scope) isString(e *expr) bool {
	meaning := s.meanings.of(e)
	if name, isParameter := nameIn(meaning, "parameters"); isParameter && s.find("parameters", name) == nil {
		d := s.parameters.find(name)
		return d != nil && isOneOf(ojson.StringAt(d.json, "type"), "string", "secureString")
	}
	return meaning.Kind == armexpr.String ||
		meaning.Kind == armexpr.Call && isOneOf(meaning.Text, textFunction, "uniqueString", "toLower", "toUpper", "string", "guid")
}

// builtin writes the call of a function or decorator, with its namespace if a declaration hides it.
func (s scope) builtin(name string, args ...ast.Expr) ast.Expr {
	switch {
	case !s.names.taken[name] && !s.isLocal(name):
		return &ast.Call{Name: builder.Name(name), Args: args}
	case builtinFunctions()[strings.ToLower(name)].namespace == "az" || strings.HasPrefix(name, "list"):
		return builder.Az(name, args...)
	}
	return builder.Sys(name, args...)
}

func (s scope) named(function string, e *expr) ast.Expr {
	if function == "copyindex" {
		index := s.indexOf(e)
		if index == nil {
			s.refuse("%s is in no loop of that name", describe(e))
		}
		return index.use()
	}
	if len(e.Items) != 1 || s.meanings.of(e.Items[0]).Kind != armexpr.String {
		s.refuse("the name in %s is computed, and Bicep needs it written out", describe(e))
	}
	key := s.meanings.of(e.Items[0]).Text
	if l := s.find(function, key); l != nil {
		return l.use()
	}
	var d *declaration
	switch function {
	case "variables":
		d = s.variables.find(key)
	case "parameters":
		d = s.parameters.find(key)
	}
	if d == nil {
		s.refuse("%s is not declared", describe(e))
	}
	return builder.Name(d.name)
}

func (s scope) operation(op ast.Operator, e *expr) ast.Expr {
	args := e.Items
	if len(args) != 2 && (op < ast.And || len(args) == 0) || len(args) > maxDepth {
		s.refuse("%s has the wrong number of arguments", describe(e))
	}
	isLowered := func(e *expr) bool { return e.IsCall("toLower") && len(e.Items) == 1 }
	switch {
	case op == ast.Equal && isLowered(args[0]) && isLowered(args[1]):
		op, args = ast.EqualIgnoreCase, []*expr{args[0].Items[0], args[1].Items[0]}
	case op == ast.Subtract && args[0].Kind == armexpr.Int && args[0].Text == "0" && args[1].Kind != armexpr.Int:
		return &ast.Unary{Op: ast.Negate, X: s.expr(args[1])}
	}
	return builder.Join(op, s.all(args)...)
}

// ternary has parentheses that the grammar does without, but a reader does not.
func ternary(condition, then, otherwise ast.Expr) ast.Expr {
	if b, isBinary := condition.(*ast.Binary); isBinary && b.Op == ast.Coalesce {
		condition = &ast.Paren{X: condition}
	}
	return &ast.Ternary{Cond: condition, Then: then, Else: otherwise}
}

func negation(x ast.Expr) ast.Expr {
	if b, isBinary := x.(*ast.Binary); isBinary && b.Op == ast.Equal {
		return &ast.Binary{Op: ast.NotEqual, X: b.X, Y: b.Y}
	} else if isBinary && b.Op == ast.EqualIgnoreCase {
		return &ast.Binary{Op: ast.NotEqualIgnoreCase, X: b.X, Y: b.Y}
	}
	return &ast.Unary{Op: ast.Not, X: x}
}

func (s scope) lambda(params []*expr, body *expr) ast.Expr {
	lambda := &ast.Lambda{}
	for _, param := range params {
		if param.Kind != armexpr.String || len(params) > maxNesting {
			s.refuse("the variables of a lambda must be a few names that are written out")
		}
		name := identifier(param.Text)
		lambda.Params = append(lambda.Params, builder.Name(s.bind("lambdavariables", param.Text, name, name+"Item").name))
	}
	lambda.Body = s.expr(body)
	return lambda
}

// spread writes what Bicep's ... compiles to. It returns nil for a list that it would compile otherwise.
func (s scope) spread(pieces []*expr, isArray bool) ast.Expr {
	isRun := func(e *expr) bool { return isArray && e.Kind == armexpr.Array || !isArray && e.Kind == armexpr.Object }
	for i, piece := range pieces {
		if isRun(piece) && (len(piece.Items) == 0 || i > 0 && isRun(pieces[i-1]) || len(pieces) == 1) {
			return nil
		}
	}
	if len(pieces) == 0 {
		return nil
	}
	array, object := &ast.Array{}, &ast.Object{}
	for _, piece := range pieces {
		switch {
		case !isRun(piece):
			rest := &ast.Spread{X: s.expr(piece)}
			switch rest.X.(type) {
			case *ast.Ternary, *ast.Binary:
				rest.X = &ast.Paren{X: rest.X}
			}
			array.Items, object.Members = append(array.Items, rest), append(object.Members, rest)
		case isArray:
			array.Items = append(array.Items, s.all(piece.Items)...)
		default:
			object.Members = append(object.Members, s.properties(piece, s.expr)...)
		}
	}
	if isArray {
		return array
	}
	return object
}
