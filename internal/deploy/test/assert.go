package test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
)

// evaluator works out the expressions of a file of tests, for one goroutine.
type evaluator struct {
	file    *model.File
	session params.Session
	parsed  map[string]*armexpr.Expr // the expressions of the templates
}

func (s *suite) newEvaluator() evaluator {
	result := func(symbol *model.Symbol) ojson.Value {
		if symbol.Kind != model.Test || s.cases[symbol] == nil {
			return nil
		}
		return s.cases[symbol].value
	}
	return evaluator{s.file, params.NewSessionIn(fixedScope(types.ResourceGroupScope), s.file, result), map[string]*armexpr.Expr{}}
}

func (e evaluator) of(x ast.Expr) (ojson.Value, error) {
	v, err := e.session.Value(x)
	if errors.Is(err, params.ErrNotConstant) {
		return nil, errors.New("it reads a parameter, a resource or a module of the file of tests, which is not deployed")
	}
	return v, err
}

func (c *testCase) assert(values evaluator) {
	x := c.symbol.Decl.(*ast.Assert).Value
	switch v, err := values.of(x); {
	case err != nil:
		c.fail("it cannot be evaluated: " + err.Error())
	case eval.Decided(v) == nil:
		c.fail("it depends on what only Azure knows", needs(v)...)
	case eval.Decided(v) != ojson.Bool(true):
		c.fail("it is false", values.explain(x, false, map[ast.Expr]bool{})...)
	}
}

// explain shows the values that make a condition come out as it does. It never quotes the source, which may hold a secret.
func (e evaluator) explain(x ast.Expr, outcome ojson.Bool, shown map[ast.Expr]bool) []string {
	if x = e.file.Resolve(x); shown[x] {
		return nil
	}
	shown[x] = true
	switch x := x.(type) {
	case *ast.Unary:
		return e.explain(x.X, !outcome, shown)
	case *ast.Call:
		labels := make([]string, len(x.Args))
		for i := range labels {
			labels[i] = fmt.Sprintf("%s(), argument %d:", x.Name.Name, i+1)
		}
		return showSides(e.each(x.Args...), labels...)
	case *ast.Binary:
		if x.Op != ast.And && x.Op != ast.Or {
			return showSides(e.each(x.X, x.Y), "left: ", "right:")
		}
		var details []string
		for _, operand := range [...]ast.Expr{x.X, x.Y} {
			if v, err := e.of(operand); err == nil && eval.Decided(v) == outcome {
				details = append(details, e.explain(operand, outcome, shown)...)
			}
		}
		return details
	}
	return nil
}

func (e evaluator) each(xs ...ast.Expr) (values []ojson.Value) {
	for _, x := range xs {
		v, err := e.of(x)
		if err != nil {
			return nil
		}
		values = append(values, v)
	}
	return values
}

const hidden = "(secure)"

// showSides also hides what a secret is compared with, which is as good as the secret.
func showSides(values []ojson.Value, labels ...string) (lines []string) {
	secure := slices.ContainsFunc(values, eval.Masks)
	for i, v := range values[:min(len(values), len(labels))] {
		if secure && (!eval.Masks(v) || v.Kind() == ojson.OtherKind) {
			lines = append(lines, labels[i]+" "+hidden)
		} else {
			lines = append(lines, labels[i]+" "+show(v))
		}
	}
	return lines
}

func show(v ojson.Value) string {
	var renderer eval.Renderer
	rendered := renderer.JSON(v)
	if err := renderer.Err(); err != nil {
		return "(" + err.Error() + ")"
	}
	if !eval.HasExpression(rendered) {
		rendered = v // without the escapes of a template
	}
	return format.Line(builder.Value(rendered))
}

// needs says what to give under known, so that a value can be worked out.
func needs(v ojson.Value) (lines []string) {
	var renderer eval.Renderer
	if renderer.JSON(v); renderer.Err() != nil {
		return nil
	}
	for _, read := range eval.Reads(v) {
		what := strings.ReplaceAll(cmp.Or(strings.Join(read.Path, "."), "the properties"), "()", "")
		if line := fmt.Sprintf("give %s of '%s' under known", what, eval.Text(read.ID)); !slices.Contains(lines, line) && len(lines) < 10 {
			lines = append(lines, line)
		}
	}
	if lines == nil && !eval.Masks(v) {
		return []string{"not known offline: " + eval.Text(v)}
	}
	return lines
}

func appendTexts(texts []string, v ojson.Value) []string {
	if text := ojson.StringAt(v); text != "" {
		return append(texts, text)
	}
	for _, item := range ojson.ArrayAt(v) {
		texts = appendTexts(texts, item)
	}
	for _, m := range ojson.ObjectAt(v) {
		texts = appendTexts(texts, m.Value)
	}
	return texts
}

const (
	longestLine = 2000
	// shortestSecret is the length below which a text is a secret only where it is a whole string.
	shortestSecret = 4
)

// cleaner returns what takes the secrets out of a line, however they are spelled, and then cuts it.
func cleaner(secrets []string) func(string) string {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, secret := range slices.Compact(secrets) {
		for _, quoted := range [...]string{format.Line(builder.Text(secret)), fmt.Sprintf("%q", secret), "'" + strings.ReplaceAll(secret, "'", "''") + "'"} {
			if pairs = append(pairs, quoted, hidden); len(secret) >= shortestSecret {
				pairs = append(pairs, quoted[1:len(quoted)-1], hidden, secret, hidden)
			}
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(line string) string {
		runes := []rune(replacer.Replace(line))
		if len(runes) > longestLine {
			return fmt.Sprintf("%s... (%d more characters)", string(runes[:longestLine]), len(runes)-longestLine)
		}
		return string(runes)
	}
}
