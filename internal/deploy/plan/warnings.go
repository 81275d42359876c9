package plan

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/deploy/undo"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

func (p *Plan) add(message *messages.Message, id string, args ...string) {
	d := message.At(ast.Span{}, args...)
	p.Warnings = append(p.Warnings, Warning{d.Code, id, d.Message + " " + d.Hint})
}

// warn puts deletions first.
func (p *Plan) warn(old, now *snapshot.Snapshot, onUnmanage Action) {
	if onUnmanage != Detach {
		p.warnOfDeletions(old, now)
	}
	for _, m := range now.Extra().Deployments {
		if ojson.At(m.Value, "mode") != nil {
			p.add(messages.PlanCompleteMode, m.Key)
		}
	}
	for _, c := range p.Changes {
		if c.writesWhole() {
			p.add(messages.PlanOverwrites, c.New.ID())
		}
		for _, path := range c.refused() {
			p.add(messages.PlanRefusedChange, c.New.ID(), path)
		}
	}
	for _, step := range undo.Pending(old, now) {
		p.add(messages.PlanNeedsUndo, step.ID, step.Symbol, strings.Join(step.Left, ", "))
	}
	for _, gap := range now.Diagnostics {
		_, what, _ := strings.Cut(gap, ": ")
		p.add(messages.PlanIncomplete, "", what)
	}
	if p.changesScope(old, now) {
		p.add(messages.PlanOtherScope, "")
	}
}

// changesScope reports whether every resource is gone, and the new ones all lie elsewhere.
func (p *Plan) changesScope(old, now *snapshot.Snapshot) bool {
	scopes, gone := map[string]bool{}, 0
	scopeOf := func(r snapshot.Resource) string {
		scope, _, _ := strings.Cut(snapshot.Key(r.ID()), "/providers/")
		return scope
	}
	for _, r := range now.Resources {
		scopes[scopeOf(r)] = true
	}
	for _, c := range p.Changes {
		if c.New == nil && c.Old.Type() != "" && !scopes[scopeOf(*c.Old)] {
			gone++
		}
	}
	return len(scopes) > 0 && gone > 0 && gone == len(old.Deployed())
}

func (p *Plan) warnOfDeletions(old, now *snapshot.Snapshot) {
	foreign, used := onlyUpdated(old), usedIDs(now)
	for _, c := range p.Changes {
		if c.New != nil {
			continue
		}
		switch id := c.Old.ID(); {
		case foreign[snapshot.Key(id)]:
			p.add(messages.PlanStackDeletesUsed, id, "the source only updated it")
		case used[snapshot.Key(id)]:
			p.add(messages.PlanStackDeletesUsed, id, "the source still uses it")
		case c.Action == Delete:
			p.add(messages.PlanStackDeletes, id)
		}
	}
}

// usedIDs returns the keys of the resources that the source names, reads or puts something in.
func usedIDs(s *snapshot.Snapshot) map[string]bool {
	used := map[string]bool{}
	use := func(id string) {
		for id = snapshot.Key(id); id != "" && !used[id]; id = parentID(id) {
			used[id] = true
		}
	}
	var visit func(ojson.Value)
	visit = func(v ojson.Value) {
		if text := ojson.StringAt(v); strings.HasPrefix(text, "/") || strings.HasPrefix(text, "[format('/") {
			use(text)
		}
		for _, item := range ojson.ArrayAt(v) {
			visit(item)
		}
		for _, m := range ojson.ObjectAt(v) {
			visit(ojson.String(m.Key))
			visit(m.Value)
		}
	}
	for _, arm := range s.Extra().Arms {
		use(arm.ID)
	}
	for _, r := range s.Resources {
		visit(r.JSON)
		for _, read := range r.Reads() {
			use(read.ID)
		}
	}
	visit(s.Outputs)
	return used
}

// parentID drops the last segment of an id. That of an unknown scope is [format('/subscriptions/{0}/...', ...)].
func parentID(id string) string {
	path, rest, unknown := strings.Cut(id, "', ")
	cut := strings.LastIndexByte(path, '/')
	switch {
	case cut < 0:
		return ""
	case unknown:
		return path[:cut] + "', " + rest
	}
	return path[:cut]
}

// refused returns the changed paths that are fixed when the resource is made.
func (c *Change) refused() []string {
	if c.Old == nil || c.New == nil {
		return nil
	}
	var paths []string
	for _, path := range pathsOf(c.New.Type(), fixedProperties, "location") {
		keys := strings.Split(path, ".")
		before, after := ojson.At(c.Old.JSON, keys...), ojson.At(c.New.JSON, keys...)
		changed := slices.ContainsFunc(c.Deltas, func(d snapshot.Delta) bool { return d.Path.Overlaps(keys) })
		if changed && !ojson.IsNull(after) && !ojson.Equal(before, after) && (path != "location" || movesRegion(before, after)) {
			paths = append(paths, path)
		}
	}
	return paths
}

func movesRegion(before, after ojson.Value) bool {
	region := func(v ojson.Value) string { return strings.ToLower(strings.ReplaceAll(ojson.StringAt(v), " ", "")) }
	return before != nil && eval.HasExpression(before) == eval.HasExpression(after) && region(before) != region(after)
}
