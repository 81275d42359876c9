// Package made works out which resource a module makes, in the terms of the file that calls it.
//
// A module is seen as an ARM template (template.go), whether it is one (json.go) or is Bicep (bicep.go). Its expressions
// are evaluated with the caller's arguments put in for its parameters, which gives Bicep for the caller (evaluate.go).
// What would have another value there stays in the result as an unknown, so only what the id needs has to be known.
package made

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// Resource is how an existing declaration can name what a module makes: by Name and Scope, or else by ID. Each is a
// draft that is known at the start, and means the same wherever the module's body could stand.
type Resource struct {
	Name  ast.Expr // with those of its parents
	Scope ast.Expr // nil for the file's own
	ID    ast.Expr

	search   *search
	identity identity // without levels if only the deployment can tell
}

// PropertyIn returns "id" or "name" if an output of the module is sure to be that of the resource, and else "".
func (r Resource) PropertyIn(output string) string {
	if len(r.identity.levels) == 0 {
		return ""
	}
	value, names := r.search.root.output(output), r.identity.names()
	if id, match := r.search.classify(value); match == ofTheType && r.search.isAlways(value) && r.search.sameIdentity(id, r.identity) {
		return "id"
	}
	if r.search.same(value, names[len(names)-1]) {
		return "name"
	}
	return ""
}

// maxEntries bounds the search of nested modules, whose number can grow as a power of their depth.
const maxEntries = 100_000

// search is the work for one call of a module.
type search struct {
	file    *facts.File
	arm     *model.Arm
	kind    types.ResourceName
	fresh   func(stem string) string
	own     place // the caller's
	root    *frame
	entries int // how many have been visited
	steps   int // that the value in hand has taken

	templates map[*model.File]template
}

// candidate is a resource of the wanted type that the module may deploy.
type candidate struct {
	identity
	conditional bool
	doubt       string // why it may not be exactly one such resource, or ""
}

// Find returns the resource of a type that an arm's module makes, or else the error for the arm. The file has no errors.
// fresh names the variables of lambdas.
func Find(file *facts.File, arm *model.Arm, kind types.ResourceName, fresh func(stem string) string) (Resource, *diag.Diagnostic) {
	s := &search{file: file, arm: arm, kind: kind, fresh: fresh, own: ownPlace(file.TargetScope), templates: map[*model.File]template{}}
	s.root = s.rootFrame()
	all := s.candidatesIn(s.root)
	if len(all) == 0 {
		return s.fail(messages.ModuleMakesNone, "")
	}
	if name := arm.Body.Value("resourceName"); name != nil {
		return s.named(all, name)
	}
	output := s.root.output("resourceId")
	doubtful := slices.IndexFunc(all, func(c candidate) bool { return c.doubt != "" })
	switch id, match := s.classify(output); {
	case match == ofTheType:
		return s.resource(id)
	case match == perhaps:
		return s.checked(Resource{ID: s.finish(output)})
	case doubtful >= 0:
		return s.fail(messages.MadeNameUnknown, all[doubtful].doubt)
	case slices.ContainsFunc(all[1:], func(c candidate) bool { return !s.sameIdentity(c.identity, all[0].identity) }):
		return s.fail(messages.MadeNameUnknown, "it has several, and no output resourceId that names one")
	case match == opaque && all[0].conditional:
		return s.fail(messages.MadeNameUnknown, "it makes one only under a condition, and its output resourceId may name another")
	}
	return s.resource(all[0].identity)
}

func (s *search) fail(message *messages.Message, detail string) (Resource, *diag.Diagnostic) {
	return Resource{}, new(message.At(model.PathOf(s.arm.Link).Span(), s.kind.Type, detail))
}

// candidatesIn returns the resources of the type in a template and in those that it nests.
func (s *search) candidatesIn(f *frame) (all []candidate) {
	for _, e := range f.template.entries() {
		var found []candidate
		unseen := func(reason string) []candidate {
			id := identity{f.identityOf(e).place, []level{{s.kind.Type, slices.Repeat([]ast.Expr{unknownAs(reason)}, s.kind.Depth())}}}
			return []candidate{{identity: id, doubt: reason}}
		}
		switch s.entries++; {
		case s.entries > maxEntries:
			return append(all, unseen("it nests too many modules to search")...)
		case s.kind.Is(e.kind):
			found = []candidate{{identity: f.identityOf(e)}}
		case e.kind == "":
			found = unseen("the type of one of its resources is computed")
		case e.nested != nil:
			found = s.candidatesIn(f.enter(e))
		case strings.EqualFold(e.kind, deploymentType):
			found = unseen("it deploys a template that the compiler cannot follow")
		}
		if len(found) == 0 {
			continue
		}
		holds, known := f.evaluate(e.condition()).(*ast.Bool)
		if known && !holds.Value {
			continue
		}
		for _, c := range found {
			if c.conditional = c.conditional || !known; e.loop {
				c.doubt = "it makes them in a loop"
			}
			all = append(all, c)
		}
	}
	return all
}

// match says what a value has to do with the wanted type.
type match uint8

const (
	notOfTheType match = iota
	opaque             // only the deployment can tell
	perhaps            // some of its branches are ids of the type, but they do not make one identity
	ofTheType
)

// classify tells whether a value is the id of a resource of the wanted type. Branches that surely are not do not count.
func (s *search) classify(x ast.Expr) (identity, match) {
	var first, second, cond ast.Expr
	switch x := x.(type) {
	case *ast.Null:
		return identity{}, notOfTheType
	case *ast.Ternary:
		first, second, cond = x.Then, x.Else, x.Cond
	case *ast.Binary:
		first, second = x.X, x.Y
	default:
		id, isID := parseID(x, nil)
		_, isLiteral := ast.Literal(x)
		switch {
		case isID && s.kind.Is(id.kind()):
			return id, ofTheType
		case isID || isLiteral:
			return identity{}, notOfTheType
		}
		return identity{}, opaque
	}
	a, ofFirst := s.classify(first)
	b, ofSecond := s.classify(second)
	switch {
	case ofFirst == notOfTheType:
		return b, ofSecond
	case ofSecond == notOfTheType:
		return a, ofFirst
	case ofFirst == ofTheType && ofSecond == ofTheType && cond != nil && a.hasShapeOf(b):
		return s.choose(cond, a, b), ofTheType
	}
	return identity{}, min(max(ofFirst, ofSecond), perhaps)
}

// isAlways reports whether every branch of a value is an id of the wanted type.
func (s *search) isAlways(x ast.Expr) bool {
	if choice, ok := x.(*ast.Ternary); ok {
		return s.isAlways(choice.Then) && s.isAlways(choice.Else)
	}
	id, isID := parseID(x, nil)
	return isID && s.kind.Is(id.kind())
}

// named returns the resource that resourceName picks. The module still says where it lies.
func (s *search) named(all []candidate, name ast.Expr) (Resource, *diag.Diagnostic) {
	depth, given := s.kind.Depth(), segmentsOf(ast.Unwrap(name))
	if text, literal := ast.Literal(given[len(given)-1]); literal {
		all = slices.DeleteFunc(all, func(c candidate) bool {
			other, known := ast.Literal(c.names()[depth-1])
			return known && !strings.EqualFold(text, other)
		})
		if len(all) == 0 {
			return s.fail(messages.ModuleMakesNone, " named "+spelling.Quote(text))
		}
	}
	id, parentsAreKnown := all[0].identity, true
	parents := id.names()[:depth-1]
	for _, c := range all {
		if !s.sameIdentity(c.host(), id.host()) {
			return s.fail(messages.MadePlaceUnknown, "it has several, which may lie in different places")
		}
		parentsAreKnown = parentsAreKnown && slices.EqualFunc(c.names()[:depth-1], parents, s.same) && s.obstacle(s.finish(slashed(parents))) == ""
	}
	_, isLiteral := ast.Literal(ast.Unwrap(name))
	switch {
	case depth == 1:
		given = []ast.Expr{name}
	case len(given) == depth:
	case parentsAreKnown && len(given) == 1 && isLiteral:
		given = append(slices.Clip(parents), name)
	case parentsAreKnown && !isLiteral:
		given = append(slices.Clip(parents), builder.Expr("sys.last(sys.split(_0, '/'))!", name))
	case isLiteral:
		return s.fail(messages.MadeNameSegments, strconv.Itoa(depth))
	default:
		given = splitName(name, depth)
	}
	return s.resource(id.host().below(s.kind.Type, given))
}

// resource returns an identity as a declaration names it. An extension resource needs an id, as its host has no symbol.
func (s *search) resource(id identity) (Resource, *diag.Diagnostic) {
	found := Resource{Name: s.finish(slashed(id.names())), search: s, identity: id}
	switch {
	case len(id.levels) > 1:
		if reason := s.obstacle(s.finish(s.text(id.host()))); reason != "" {
			return s.fail(messages.MadePlaceUnknown, reason)
		}
		found.Name, found.ID = nil, s.finish(s.text(id))
	case s.samePlace(id.place, s.root.place()):
		found.Scope = s.arm.Body.Value("scope")
	case !s.samePlace(id.place, s.own):
		found.Scope = s.finish(s.scopeCall(id.place))
		if reason := s.obstacle(found.Scope); reason != "" {
			return s.fail(messages.MadePlaceUnknown, reason)
		}
	}
	return s.checked(found)
}

func (s *search) checked(found Resource) (Resource, *diag.Diagnostic) {
	for _, part := range [...]ast.Expr{found.Name, found.ID} {
		if reason := s.obstacle(part); reason != "" {
			return s.fail(messages.MadeNameUnknown, reason)
		}
	}
	return found, nil
}
