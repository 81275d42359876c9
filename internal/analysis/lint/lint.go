// Package lint finds code that compiles but is likely wrong, unsafe or needlessly hard to read.
//
// Each file named rule_*.go holds a rule, or a family about one subject, and registers their names, default levels,
// messages and hooks. The linter walks a file once and calls the hooks of the rules that are on, even if it has errors.
package lint

import (
	"time"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// rule is a check, and the hooks that it needs. A rule sees a resource or module once for each arm that has a body,
// and an arm of a resource that is a module as a module.
type rule struct {
	*messages.Message // its name, default level and usual words

	file             func(*pass)
	entry            func(*pass)                // only for a file that was asked for, and only if some file has a "bicep.version"
	symbol           func(*pass, *model.Symbol) // at the top level, with a name
	resource, module func(*pass, *model.Arm)
	call             func(*pass, *ast.Call) // of a built-in function
	property         func(*pass, *ast.Property)
	access           func(*pass, access)
	text             func(*pass, *ast.String)
	choice           func(*pass, *ast.Ternary)
	typeName         func(*pass, ast.Type) // a TypeName or TypeSelect
	field            func(*pass, *ast.Field)
}

// The rules, and their hooks by kind, are complete once the package is initialised.
var (
	rules                      []*rule
	symbolHooks                hooks[*model.Symbol]
	resourceHooks, moduleHooks hooks[*model.Arm]
	callHooks                  hooks[*ast.Call]
	propertyHooks              hooks[*ast.Property]
	accessHooks                hooks[access]
	textHooks                  hooks[*ast.String]
	choiceHooks                hooks[*ast.Ternary]
	typeNameHooks              hooks[ast.Type]
	fieldHooks                 hooks[*ast.Field]
)

func register(r *rule) *rule {
	symbolHooks.add(r.symbol)
	resourceHooks.add(r.resource)
	moduleHooks.add(r.module)
	callHooks.add(r.call)
	propertyHooks.add(r.property)
	accessHooks.add(r.access)
	textHooks.add(r.text)
	choiceHooks.add(r.choice)
	typeNameHooks.add(r.typeName)
	fieldHooks.add(r.field)
	rules = append(rules, r)
	return r
}

// File adds the findings of the rules that the file's configuration leaves on to its diagnostics.
func File(file *model.File, azure types.Provider, now func() time.Time) {
	l := &linter{File: file, azure: azure, now: now}
	l.run()
	file.Diagnostics = append(file.Diagnostics, l.findings...)
}

// Entry returns what the rules find in a checked file as the start of a program. They say nothing of it as a module.
func Entry(file *model.File) []diag.Diagnostic {
	if file.Tree == nil || !file.Config.Analyzers.Core.Enabled {
		return nil
	}
	l := &linter{File: file}
	for _, r := range rules {
		if level := l.Config.Level(r.Code, r.Severity); r.entry != nil && level != config.Off {
			r.entry(&pass{linter: l, rule: r, level: level})
		}
	}
	return l.findings
}

// linter is one run over one file.
type linter struct {
	*model.File
	azure    types.Provider
	now      func() time.Time
	findings []diag.Diagnostic

	secrets   types.Secrets
	locations map[*model.File][]*model.Symbol

	passes []pass // one for each of the rules
}

// pass is one rule's part in a run.
type pass struct {
	*linter
	rule  *rule
	level diag.Severity
	kept  any // see state
}

type hook[T any] struct {
	rule int // its index
	call func(*pass, T)
}

type hooks[T any] []hook[T]

// add takes a hook, or nil, of the rule that is being registered.
func (h *hooks[T]) add(call func(*pass, T)) {
	if call != nil {
		*h = append(*h, hook[T]{len(rules), call})
	}
}

func (h hooks[T]) run(l *linter, x T) {
	for _, hook := range h {
		if p := &l.passes[hook.rule]; p.level != config.Off {
			hook.call(p, x)
		}
	}
}

func (l *linter) run() {
	if !l.Config.Analyzers.Core.Enabled {
		return
	}
	l.passes = make([]pass, len(rules))
	for i, r := range rules {
		p := &l.passes[i]
		if *p = (pass{linter: l, rule: r, level: l.Config.Level(r.Code, r.Severity)}); p.level != config.Off && r.file != nil {
			r.file(p)
		}
	}
	for _, symbol := range l.Symbols {
		if symbol.Name != "" {
			symbolHooks.run(l, symbol)
		}
	}
	eachArm(l.Resources, func(arm *model.Arm) {
		if arm.CallsModule() {
			moduleHooks.run(l, arm)
		} else {
			resourceHooks.run(l, arm)
		}
	})
	eachArm(l.Modules, func(arm *model.Arm) { moduleHooks.run(l, arm) })
	for _, node := range l.All() {
		l.node(node)
	}
}

func (l *linter) node(node ast.Node) {
	switch n := node.(type) {
	case *ast.Call:
		if l.Calls[n].Function != nil {
			callHooks.run(l, n)
		}
	case *ast.Property:
		propertyHooks.run(l, n)
	case *ast.Select:
		accessHooks.run(l, access{n, n.X, n.Name, n.Safe})
	case *ast.Index:
		accessHooks.run(l, access{n, n.X, n.Key, n.Safe})
	case *ast.String:
		textHooks.run(l, n)
	case *ast.Ternary:
		choiceHooks.run(l, n)
	case *ast.TypeName:
		typeNameHooks.run(l, n)
	case *ast.TypeSelect:
		typeNameHooks.run(l, n)
	case *ast.Field:
		fieldHooks.run(l, n)
	}
}

func eachArm(symbols []*model.Symbol, visit func(*model.Arm)) {
	for _, symbol := range symbols {
		for _, arm := range symbol.Block.Arms {
			if arm.Body != nil {
				visit(arm)
			}
		}
	}
}

func (p *pass) report(at ast.Span, args ...string) { p.reportAs(p.rule.Message, at, args...) }

func (p *pass) reportAs(message *messages.Message, at ast.Span, args ...string) {
	finding := message.At(at, args...)
	finding.Severity = p.level
	p.findings = append(p.findings, finding)
}

// state returns what a rule keeps for the length of a run, made on first use.
func state[T any](p *pass, create func(*pass) T) T {
	if p.kept == nil {
		p.kept = create(p)
	}
	return p.kept.(T)
}

func newMap[K comparable, V any](*pass) map[K]V { return map[K]V{} }

// remember works something out once for each key.
func remember[K comparable, V any](p *pass, key K, compute func() V) V {
	known := state(p, newMap[K, V])
	if _, seen := known[key]; !seen {
		known[key] = compute()
	}
	return known[key]
}

// isFirst reports whether a rule meets a key for the first time.
func isFirst[K comparable](p *pass, key K) (first bool) {
	met := state(p, newMap[K, bool])
	first, met[key] = !met[key], true
	return first
}

func (l *linter) knownAtStart(x ast.Expr) bool { return facts.Of(l.File).KnownAtStart(x) }
