// Package test runs the test and assert declarations of a file, offline.
package test

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// MaxTests is the limit for one file.
const MaxTests = 10_000

// Status is how a test or an assertion ends.
type Status uint8

// What reads a test that has not passed is Skipped.
const (
	Passed Status = iota
	Failed
	Skipped
)

// Place is a position in a file.
type Place struct {
	Path         string
	Line, Column int
}

func placeIn(file *model.File, span ast.Span) Place {
	line, column := file.Tree.Position(span.Start)
	return Place{file.Path, line, column}
}

// Result is the outcome of one declaration. It holds no secure value.
type Result struct {
	Place
	Name        string
	IsAssertion bool
	Status      Status
	Message     string
	Details     []string
	Cause       Place // the declaration in the file under test that failed, if that is known
}

// Runner has what the files of one run share.
type Runner struct {
	Azure    types.Provider
	Only     *regexp.Regexp // the names to run; nil for all
	Coverage *Coverage      // may be nil
}

// suite is one file being run.
type suite struct {
	Runner
	file    *model.File
	cases   map[*model.Symbol]*testCase
	targets map[*model.File]func() (*target, error)
}

// testCase is a test or an assertion.
type testCase struct {
	Result
	symbol  *model.Symbol
	reads   []*model.Symbol // tests
	once    sync.Once
	value   ojson.Value // of a test that has passed
	secrets []string
}

// parsed is one goroutine's cache of expressions.
type parsed = map[string]*armexpr.Expr

// Run runs a file without errors, and returns the results in the order of the source.
func (r Runner) Run(ctx context.Context, file *model.File) ([]Result, error) {
	s := &suite{Runner: r, file: file, cases: map[*model.Symbol]*testCase{}, targets: map[*model.File]func() (*target, error){}}
	chosen, err := s.choose()
	if err != nil {
		return nil, err
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(chosen)) {
		workers.Go(func() {
			cache := parsed{}
			for i := next.Add(1); int(i) <= len(chosen) && ctx.Err() == nil; i = next.Add(1) {
				s.run(chosen[i-1], cache)
			}
		})
	}
	workers.Wait()
	return resultsOf(chosen), ctx.Err()
}

// choose returns what matches, the assertions about those tests, and the tests that any of them reads.
func (s *suite) choose() (chosen []*testCase, err error) {
	matches := func(symbol *model.Symbol) bool { return s.Only == nil || s.Only.MatchString(symbol.Name) }
	tests, wanted := 0, map[*model.Symbol]bool{}
	for _, symbol := range s.file.Symbols {
		isAssertion := symbol.Kind == model.Assertion
		if symbol.Kind == model.Test {
			tests++
		} else if !isAssertion {
			continue
		}
		reads, needsDeployment := testsReadBy(symbol)
		if isAssertion && needsDeployment && !s.file.OnlyForTests(symbol) {
			continue // it is the template's own
		}
		s.cases[symbol] = &testCase{Result: Result{Place: placeIn(s.file, symbol.At), Name: symbol.Name, IsAssertion: isAssertion}, symbol: symbol, reads: reads}
		wanted[symbol] = matches(symbol) || isAssertion && slices.ContainsFunc(reads, matches)
	}
	if tests > MaxTests {
		return nil, fmt.Errorf("%s has %d tests, and the limit for one file is %d", s.file.Path, tests, MaxTests)
	}
	var want func(*model.Symbol)
	want = func(symbol *model.Symbol) {
		for _, read := range s.cases[symbol].reads {
			if !wanted[read] {
				wanted[read] = true
				want(read)
			}
		}
	}
	for _, symbol := range s.file.Symbols {
		if wanted[symbol] {
			want(symbol)
		}
	}
	for _, symbol := range s.file.Symbols {
		if wanted[symbol] {
			chosen = append(chosen, s.cases[symbol])
			s.prepareTarget(s.file.Targets[symbol.Decl])
		}
	}
	return chosen, nil
}

// testsReadBy looks through variables. It also reports whether a parameter, resource or module is read.
func testsReadBy(symbol *model.Symbol) (tests []*model.Symbol, needsDeployment bool) {
	seen := map[*model.Symbol]bool{}
	for queue := slices.Clone(symbol.Reads); len(queue) > 0; queue = queue[1:] {
		switch read := queue[0]; {
		case seen[read]:
		case read.Kind == model.Test:
			tests = append(tests, read)
		case read.Kind == model.Variable:
			queue = append(queue, read.Reads...)
		case read.Kind == model.Param || read.Block != nil:
			needsDeployment = true
		}
		seen[queue[0]] = true
	}
	return tests, needsDeployment
}

// run runs a case once, after the tests that it reads.
func (s *suite) run(c *testCase, cache parsed) {
	c.once.Do(func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.fail("bicepx has a fault: " + messages.DescribePanic(cause))
			}
		}()
		given := map[*model.Symbol]ojson.Value{}
		for _, symbol := range c.reads {
			read := s.cases[symbol]
			if s.run(read, cache); read.Status != Passed {
				c.Status, c.Message = Skipped, "the test "+read.Name+" has not passed"
				return
			}
			given[symbol] = read.value
		}
		if values := (evaluator{s.file, given}); c.IsAssertion {
			c.assert(values)
		} else {
			s.deploy(c, values, cache)
		}
	})
}

func (c *testCase) fail(message string, details ...string) {
	c.Status, c.Message, c.Details = Failed, message, details
}

func resultsOf(cases []*testCase) []Result {
	var secrets []string
	for _, c := range cases {
		secrets = append(secrets, c.secrets...)
	}
	clean := cleaner(secrets)
	results := make([]Result, len(cases))
	for i, c := range cases {
		c.Message = clean(c.Message)
		for j, detail := range c.Details {
			c.Details[j] = clean(detail)
		}
		results[i] = c.Result
	}
	return results
}
