// Package hints works out, for given parameters, which arm of each declaration is live and what its resource is called.
//
// A secure parameter is never given a value, so whatever depends on one stays unknown.
package hints

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// The limits of one declaration.
const (
	mostItems   = 800 // ARM's
	namesShown  = 3
	longestName = 80
)

// mostSteps is for all the hints of one request. What is not worked out by then counts as unknown.
const mostSteps = 2_000_000

// Hint is a text to show after an offset.
type Hint struct {
	Offset int32
	Text   string
}

type evaluation struct {
	ctx     context.Context
	file    *model.File
	values  map[*model.Symbol]ojson.Value
	session params.Session
}

// tally is what the items of a loop, or a declaration without one, make of an arm.
type tally struct {
	live, unknown, all int
	names              []string
}

// In returns the hints of the resources and modules that touch a span, in order.
func In(ctx context.Context, file *model.File, inputs Inputs, span ast.Span) ([]Hint, error) {
	e := &evaluation{ctx: ctx, file: file, values: map[*model.Symbol]ojson.Value{}}
	e.session = params.NewSession(file, func(symbol *model.Symbol) ojson.Value { return e.values[symbol] }, mostSteps)
	e.given(inputs)
	var hints []Hint
	tallies := map[*model.Arm]*tally{}
	for _, symbol := range file.Symbols {
		if symbol.Block != nil && symbol.Decl.Span().Start <= span.End && span.Start <= symbol.Decl.Span().End {
			e.count(symbol, yes, tallies)
		}
	}
	for arm, t := range tallies {
		if arm.Body == nil {
			continue
		}
		if text := t.verdict(); text != "" && (arm.Cond != nil || len(arm.Owner.Block.Arms) > 1) {
			hints = append(hints, Hint{arm.Body.Range.Start + 1, text})
		}
		if t.names != nil {
			text := "= " + strings.Join(t.names, ", ")
			if more := t.live + t.unknown - len(t.names); more > 0 {
				text += fmt.Sprintf(" and %d more", more)
			}
			hints = append(hints, Hint{nameOf(arm).Span().End, text})
		}
	}
	slices.SortFunc(hints, func(a, b Hint) int { return int(a.Offset - b.Offset) })
	return slices.DeleteFunc(hints, func(hint Hint) bool { return !cursor.Touches(span, hint.Offset) }), ctx.Err()
}

func (t *tally) verdict() string {
	switch {
	case t.unknown > 0:
		return ""
	case t.live == 0:
		return "not live"
	case t.all == 1:
		return "live"
	}
	return fmt.Sprintf("live for %d of %d", t.live, t.all)
}

// truth is ordered so that min is "and", and max is "or".
type truth int

const no, unknown, yes truth = -1, 0, 1

func (e *evaluation) count(symbol *model.Symbol, reached truth, tallies map[*model.Arm]*tally) {
	e.eachItem(symbol.Block.Loop, func(known bool) {
		open := reached
		for _, arm := range symbol.Block.Arms {
			if tallies[arm] == nil {
				tallies[arm] = &tally{}
			}
			holds, t := yes, tallies[arm]
			if arm.Cond != nil && open != no {
				holds = e.truth(arm.Cond)
			}
			live := min(open, holds)
			open = min(open, -holds)
			t.all++
			switch live {
			case yes:
				t.live++
			case unknown:
				t.unknown++
			}
			if known && live != no && len(t.names) < namesShown {
				if name := e.name(nameOf(arm)); name != "" {
					t.names = append(t.names, name)
				}
			}
			for _, child := range arm.Children {
				e.count(child, live, tallies)
			}
		}
	})
}

// eachItem sets the variables of a loop, which may be nil, to each item in turn. Where the items are not known, it
// calls visit once without them.
func (e *evaluation) eachItem(loop *ast.For, visit func(known bool)) {
	if loop == nil {
		visit(true)
		return
	}
	items, known := e.value(loop.Source).(ojson.Array)
	if !known || len(items) > mostItems {
		visit(false)
		return
	}
	for i := 0; i < len(items) && e.ctx.Err() == nil; i++ {
		e.values[e.file.SymbolOf(loop.Item)] = items[i]
		if loop.Index != nil {
			e.values[e.file.SymbolOf(loop.Index)] = ojson.Int(i)
		}
		inner, _ := loop.Body.(*ast.For)
		e.eachItem(inner, visit)
	}
	delete(e.values, e.file.SymbolOf(loop.Item))
	if loop.Index != nil {
		delete(e.values, e.file.SymbolOf(loop.Index))
	}
}

// value is nil where it is not known.
func (e *evaluation) value(x ast.Expr) ojson.Value {
	if e.ctx.Err() != nil {
		return nil
	}
	value, err := e.session.Value(x)
	if err != nil {
		return nil
	}
	return value
}

// truth can tell a condition of which only a part is known.
func (e *evaluation) truth(x ast.Expr) truth {
	switch x := ast.Unwrap(x).(type) {
	case *ast.Unary:
		return -e.truth(x.X)
	case *ast.Binary:
		if x.Op == ast.And {
			return min(e.truth(x.X), e.truth(x.Y))
		}
		if x.Op == ast.Or {
			return max(e.truth(x.X), e.truth(x.Y))
		}
	}
	switch e.value(x) {
	case ojson.Bool(true):
		return yes
	case ojson.Bool(false):
		return no
	}
	return unknown
}

// nameOf returns what names an arm's resource, or nil.
func nameOf(arm *model.Arm) ast.Expr {
	if id := arm.ID(); id != nil {
		return id
	}
	return arm.Body.Value("name")
}

// name returns a name as a string literal, with … for the parts that are not known, or "" if that tells nothing new.
func (e *evaluation) name(x ast.Expr) string {
	if _, literal := ast.Literal(x); x == nil || literal {
		return ""
	}
	text, known := e.text(x)
	if interpolated, ok := e.file.Resolve(x).(*ast.String); ok && !known {
		text = interpolated.Head
		for _, hole := range interpolated.Holes {
			part, partKnown := e.text(hole.X)
			text, known = text+part+hole.After, known || partKnown
		}
	}
	if !known {
		return ""
	}
	if letters := []rune(text); len(letters) > longestName {
		text = "…" + string(letters[len(letters)-longestName:]) // the end of an id says most
	}
	return cli.Line(spelling.Quote(text))
}

func (e *evaluation) text(x ast.Expr) (string, bool) {
	switch value := e.value(x).(type) {
	case ojson.String:
		return string(value), true
	case ojson.Int:
		return ojson.Marshal(value), true
	}
	return "…", false
}
