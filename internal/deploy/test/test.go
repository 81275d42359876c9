// Package test runs the test and assert declarations of a file, offline.
package test

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/bicepx/bicepx/ast"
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

// testCase is a test, an assertion, or a variable or function, which only hands on whether its tests have passed.
type testCase struct {
	Result
	symbol *model.Symbol
	reads  []*testCase
	// These two look through variables.
	needsDeployment, readsMatch bool

	wanted  bool
	blocker *testCase // the test that it reads and that has not passed
	once    sync.Once
	value   ojson.Value // of a test that has passed
	secrets []string
}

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
			values := s.newEvaluator()
			for i := next.Add(1); int(i) <= len(chosen) && ctx.Err() == nil; i = next.Add(1) {
				s.run(chosen[i-1], values)
			}
		})
	}
	workers.Wait()
	return resultsOf(chosen), ctx.Err()
}

// choose returns what matches, the assertions about those tests, and the tests that any of them reads.
func (s *suite) choose() (chosen []*testCase, err error) {
	tests := 0
	for _, symbol := range s.file.Symbols {
		if symbol.Kind == model.Test {
			tests++
		} else if symbol.Kind != model.Assertion {
			continue
		}
		c := s.caseOf(symbol)
		isTheTemplates := c.IsAssertion && c.needsDeployment && !s.file.OnlyForTests(symbol)
		if !isTheTemplates && (s.matches(symbol) || c.IsAssertion && c.readsMatch) {
			c.want()
		}
	}
	if tests > MaxTests {
		return nil, fmt.Errorf("%s has %d tests, and the limit for one file is %d", s.file.Path, tests, MaxTests)
	}
	for _, symbol := range s.file.Symbols {
		if c := s.cases[symbol]; c != nil && c.wanted && (c.IsAssertion || symbol.Kind == model.Test) {
			chosen = append(chosen, c)
			s.prepareTarget(s.file.Targets[symbol.Decl])
		}
	}
	return chosen, nil
}

func (s *suite) matches(symbol *model.Symbol) bool {
	return s.Only == nil || s.Only.MatchString(symbol.Name)
}

func (s *suite) caseOf(symbol *model.Symbol) *testCase {
	if c := s.cases[symbol]; c != nil {
		return c
	}
	c := &testCase{Result: Result{Place: placeIn(s.file, symbol.At), Name: symbol.Name, IsAssertion: symbol.Kind == model.Assertion}, symbol: symbol}
	s.cases[symbol] = c
	for _, read := range symbol.Reads {
		switch {
		case read.Kind == model.Test:
			c.reads, c.readsMatch = append(c.reads, s.caseOf(read)), c.readsMatch || s.matches(read)
		case read.Kind == model.Variable || read.Kind == model.Function:
			variable := s.caseOf(read)
			c.reads, c.readsMatch = append(c.reads, variable), c.readsMatch || variable.readsMatch
			c.needsDeployment = c.needsDeployment || variable.needsDeployment
		case read.Kind == model.Param || read.Block != nil:
			c.needsDeployment = true
		}
	}
	return c
}

func (c *testCase) want() {
	if !c.wanted {
		c.wanted = true
		for _, read := range c.reads {
			read.want()
		}
	}
}

// run runs a case once, after the tests that it reads.
func (s *suite) run(c *testCase, values evaluator) {
	c.once.Do(func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.fail("bicepx has a fault: " + messages.DescribePanic(cause))
			}
		}()
		for _, read := range c.reads {
			if s.run(read, values); read.Status != Passed {
				if c.blocker = read; read.symbol.Kind != model.Test {
					c.blocker = read.blocker
				}
				c.Status, c.Message = Skipped, "the test "+c.blocker.Name+" has not passed"
				return
			}
		}
		if c.IsAssertion {
			c.assert(values)
		} else if c.symbol.Kind == model.Test {
			s.deploy(c, values)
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
