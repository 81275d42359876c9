package test

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Coverage records which ways the resources and modules of the files under test go. The zero value is ready, and nil
// records nothing. Published modules are left out.
type Coverage struct {
	mutex   sync.Mutex
	taken   map[Way]bool
	entries map[*model.File][]*model.Symbol // by file, the declaration behind each resource of its template
}

// Way is one arm of a declaration, or one outcome of its condition.
type Way struct {
	Place
	Missed string // what to say if no test takes it
}

// Report returns the ways that no test has taken, in the order of the source, and the number of all.
func (c *Coverage) Report() (missed []Way, all int) {
	for way, taken := range c.taken {
		if !taken {
			missed = append(missed, way)
		}
	}
	slices.SortFunc(missed, func(a, b Way) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Missed, b.Missed))
	})
	return missed, len(c.taken)
}

func isOwn(file *model.File) bool {
	return file != nil && file.Kind == model.BicepFile && file.Reference == ""
}

func declarations(file *model.File) []*model.Symbol {
	return slices.Concat(file.Resources, file.Modules)
}

// waysOf returns those of a declaration by the number of the live arm, where 0 is none. A lone existing arm does nothing.
func waysOf(file *model.File, symbol *model.Symbol) map[int]Way {
	arms := model.ArmsOf(symbol.Decl)
	if len(arms) == 0 || len(arms) == 1 && (arms[0].Cond == nil || symbol.Block.Arms[0].Mode == ast.Existing) {
		return nil
	}
	ways, name, last := map[int]Way{}, symbol.QualifiedName(), arms[len(arms)-1]
	if len(arms) == 1 {
		at := placeIn(file, last.Cond.Span())
		return map[int]Way{0: {at, "no test makes the condition of " + name + " false"}, 1: {at, "no test makes the condition of " + name + " true"}}
	}
	for i, arm := range arms {
		ways[i+1] = Way{placeIn(file, arm.Span()), fmt.Sprintf("no test takes arm %d of %s", i+1, name)}
	}
	if last.Cond != nil {
		ways[0] = Way{placeIn(file, last.Cond.Span()), "no test makes all conditions of " + name + " false"}
	}
	return ways
}

// expect adds the ways of a file under test, and of its modules.
func (c *Coverage) expect(entry *model.File) {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.taken == nil {
		c.taken, c.entries = map[Way]bool{}, map[*model.File][]*model.Symbol{}
	}
	seen := map[*model.File]bool{}
	for queue := []*model.File{entry}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if !isOwn(file) || seen[file] {
			continue
		}
		seen[file] = true
		for _, symbol := range declarations(file) {
			for _, way := range waysOf(file, symbol) {
				if !c.taken[way] {
					c.taken[way] = false
				}
			}
			for _, arm := range symbol.Block.Arms {
				queue = append(queue, file.ArmBody(arm))
			}
		}
	}
}

func (c *Coverage) note(file *model.File, d *eval.Deployment) {
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.walk(file, d)
	}
}

func (c *Coverage) walk(file *model.File, d *eval.Deployment) {
	if !isOwn(file) || d.Condition != nil {
		return
	}
	plain := cmp.Or(file.Lowered, file)
	entries, traced := c.entries[file]
	if tracer, isEmitted := file.Template.JSON.(model.Tracer); !traced && isEmitted {
		entries = tracer.Trace(file).Entries
		c.entries[file] = entries
	}
	for i, live := range d.Conditions {
		if i >= len(entries) {
			break
		}
		written, span := plain.Place(entries[i].Decl.Span())
		if symbol := written.DeclaredAround(span); symbol != nil && len(symbol.Block.Arms) == 1 {
			c.take(waysOf(written, symbol), map[bool]int{true: 1}[live])
		}
	}
	c.noteArms(file, d)
	for _, nested := range d.Nested {
		if nested.Entry < len(entries) {
			c.walk(plain.ModuleBody(entries[nested.Entry]), nested)
		}
	}
}

func (c *Coverage) noteArms(file *model.File, d *eval.Deployment) {
	notes, _ := annotations.Read(d.Template)
	if file.Origin != nil || len(notes.Declarations) == 0 {
		return
	}
	named := map[string][]*model.Symbol{}
	for _, symbol := range declarations(file) {
		named[symbol.QualifiedName()] = append(named[symbol.QualifiedName()], symbol)
	}
	for _, declaration := range notes.Declarations {
		instances, _ := annotations.Instances(d.Variable(declaration.Variable))
		for _, symbol := range named[declaration.Symbol] {
			ways := waysOf(file, symbol)
			for _, instance := range instances {
				c.take(ways, instance.Arm)
			}
		}
	}
}

func (c *Coverage) take(ways map[int]Way, arm int) {
	if way, is := ways[arm]; is {
		c.taken[way] = true
	}
}
