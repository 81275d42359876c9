package looptext

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

type expr = armexpr.Expr

// Declarations are those of a template. Each is nil for an unknown name.
type Declarations interface {
	Variable(name string) *expr // its value
	Parameter(name string) *expr
	Function(name string) *expr // its result
}

// Finder follows text in brackets through the expressions of one template. It allocates little where there is none.
type Finder struct {
	Declarations
	// Given is the shape of an object that has the values of the parameters.
	Given *Shape
	// onlyGiven leaves out the template's own text, which is as its author or compiler meant it.
	onlyGiven bool
	// read is the shape of what a read gives, which may be the outputs of any module.
	read *Shape

	known      map[*expr]*Shape
	variables  []variable // of the lambdas around the expression in hand
	inFunction bool
}

type variable struct {
	name  string
	shape *Shape
}

// ShapeOf returns the shape of an expression, which may be nil.
func (f *Finder) ShapeOf(e *expr) *Shape {
	switch {
	case e == nil || e.Kind == armexpr.String && f.onlyGiven:
		return nil
	case e.Kind == armexpr.String:
		return textShape(e.Text)
	case e.Size > armexpr.SharedSize && len(f.variables) == 0:
		return f.remembered(e)
	}
	return f.find(e)
}

// remembered works out each shape once, apart from any lambda.
func (f *Finder) remembered(e *expr) *Shape {
	if e == nil || e.Kind == armexpr.String {
		return f.ShapeOf(e)
	}
	s, isKnown := f.known[e]
	if !isKnown {
		if f.known == nil {
			f.known = map[*expr]*Shape{}
		}
		f.known[e] = nil // a template that is not ours may have a cycle
		around := f.variables
		f.variables = nil
		s = f.find(e)
		f.known[e], f.variables = s, around
	}
	return s
}

func (f *Finder) find(e *expr) *Shape {
	switch e.Kind {
	case armexpr.Array:
		return listOf(f.either(e.Items))
	case armexpr.Object:
		return f.object(e, f.ShapeOf)
	case armexpr.Access:
		return pick(f.ShapeOf(e.Items[0]), e.Items[1:])
	case armexpr.Loop:
		return listOf(f.afterLoop(e.Items[1]))
	case armexpr.Bracketed:
		return f.ShapeOf(e.Items[0])
	case armexpr.Call:
		if strings.Contains(e.Text, ".") {
			return f.usersCall(e)
		} else if len(e.Items) > 0 {
			return f.call(e)
		}
	}
	return nil
}

func (f *Finder) either(values []*expr) (s *Shape) {
	for _, v := range values {
		s = Join(s, f.ShapeOf(v))
	}
	return s
}

func (f *Finder) object(e *expr, shapeOf func(*expr) *Shape) *Shape {
	var keys texts
	var members map[string]*Shape
	var rest *Shape
	for i := 1; i < len(e.Items); i += 2 {
		key, member := e.Items[i-1], shapeOf(e.Items[i])
		switch keys = keys.join(shapeOf(key).texts()); {
		case member == nil:
		case key.Kind != armexpr.String:
			rest = Join(rest, member)
		case members == nil:
			members = map[string]*Shape{strings.ToLower(key.Text): member}
		default:
			name := strings.ToLower(key.Text)
			members[name] = Join(members[name], member)
		}
	}
	return newShape(keys, members, rest)
}

func pick(s *Shape, keys []*expr) *Shape {
	for _, key := range keys {
		if key.Kind == armexpr.String {
			s = s.member(key.Text)
		} else {
			s = s.item()
		}
	}
	return s
}

// call knows the functions as Bicep spells them. Any other is taken to give no text in brackets.
func (f *Finder) call(e *expr) *Shape {
	args, first := e.Items, e.Items[0]
	switch e.Text {
	case "variables":
		return f.remembered(f.Variable(first.Text))
	case "parameters":
		if f.inFunction {
			return nil
		}
		return Join(f.Given.member(first.Text), f.remembered(f.Parameter(first.Text).Get("defaultValue")))
	case "lambdaVariables":
		for _, v := range slices.Backward(f.variables) {
			if v.name == first.Text {
				return v.shape
			}
		}
		return nil
	case "if":
		return f.either(args[1:])
	case "coalesce", "union", "intersection":
		return f.either(args)
	case "createArray":
		return listOf(f.either(args))
	case "createObject":
		return f.object(e, f.ShapeOf)
	case "tryGet", "indexFromEnd", "tryIndexFromEnd":
		return pick(f.ShapeOf(first), args[1:])
	case "filter", "sort", "take", "skip", "distinct", "toLower", "toUpper":
		return f.ShapeOf(first)
	case "first", "last", "flatten", "shallowMerge", "join":
		return f.ShapeOf(first).item()
	case "array":
		s := f.ShapeOf(first)
		return Join(s, listOf(s))
	case "objectKeys":
		return listOf(f.ShapeOf(first).top())
	case "items":
		s := f.ShapeOf(first)
		return listOf(Join(objectOf("key", s.top()), objectOf("value", s.item())))
	case "map", "mapValues", "toObject", "groupBy", "reduce":
		return f.withLambdas(e.Text, f.ShapeOf(first), args[1:])
	case "concat", "format", "string", "trim", "replace", "substring", "split", "json":
		return f.ofText(e)
	}
	if e.IsRead() {
		return f.read
	}
	return nil
}

func (f *Finder) usersCall(e *expr) *Shape {
	around := f.inFunction
	f.inFunction = true
	own := f.remembered(f.Function(e.Text))
	f.inFunction = around
	return Join(own, anywhere(f.either(e.Items)))
}

func (f *Finder) withLambdas(function string, source *Shape, args []*expr) *Shape {
	if len(args) == 0 {
		return nil
	}
	item, last := source.item(), args[len(args)-1]
	switch function {
	case "map":
		return listOf(f.apply(last, item))
	case "mapValues":
		return Join(source.top(), listOf(f.apply(last, item)))
	case "groupBy":
		return Join(f.apply(last, item).top(), listOf(source))
	case "toObject":
		keys := f.apply(args[0], item).top()
		if len(args) > 1 {
			item = f.apply(last, item)
		}
		return Join(keys, listOf(item))
	}
	return anywhere(item, f.ShapeOf(args[0]), f.apply(last, nil))
}

// apply returns what a lambda gives for its first argument.
func (f *Finder) apply(lambda *expr, argument *Shape) *Shape {
	if !lambda.IsCall("lambda") || len(lambda.Items) == 0 {
		return nil
	}
	around, body := f.variables, len(lambda.Items)-1
	for _, name := range lambda.Items[:body] {
		if argument != nil || len(f.variables) > 0 {
			f.variables, argument = append(f.variables, variable{name.Text, argument}), nil
		}
	}
	s := f.ShapeOf(lambda.Items[body])
	f.variables = around
	return s
}
