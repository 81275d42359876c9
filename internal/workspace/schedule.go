package workspace

import (
	"cmp"
	"context"
	"runtime"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// checkAll checks each unit as soon as those that it uses are done.
func (l *loader) checkAll(ctx context.Context, entries []*unit, ready func(int, *model.Program)) error {
	for path, problem := range l.notRestored {
		if u := l.units[unitKey{path, true}]; u != nil && problem != nil {
			u.failure = func(at ast.Span, _ string) diag.Diagnostic { return problem.At(at) }
		}
	}
	ordered, queue := order(entries), newWorklist()
	for _, u := range ordered {
		if u.waiting == 0 {
			queue.add(u)
		}
	}
	queue.run(ctx, min(runtime.GOMAXPROCS(0), len(ordered)), func(u *unit) {
		if u.failure == nil {
			u.guard(l.checkUnit)
		}
		program := l.program(u)
		l.release(u, queue)
		if l.azure.Err() != nil {
			return // what was checked against a damaged catalog cannot be trusted
		}
		for _, index := range u.entries {
			ready(index, program)
		}
	})
	return cmp.Or(ctx.Err(), l.azure.Err())
}

// release queues the users of a checked unit that waited for it alone, and forgets the files that nothing awaits.
func (l *loader) release(u *unit, queue *worklist) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, link := range u.links {
		if link.target.needed--; link.target.needed == 0 {
			link.target.file = nil
		}
	}
	u.links, u.content = nil, nil
	if u.needed == 0 {
		u.file = nil
	}
	for _, user := range u.users {
		if user.waiting--; user.waiting == 0 {
			queue.add(user)
		}
	}
}

func (l *loader) checkUnit(u *unit) {
	if u.kind == model.TemplateFile || u.kind == model.TemplateSpecFile {
		l.readTemplate(u)
		return
	}
	attachTargets(u.file, u.links)
	l.attachExtensions(u.file, u.extensions)
	u.file = l.checkOrReuse(u, u.file, func(h host.Host) bool {
		l.runPhases(u.file, Env{h, l.azure, &l.bodies})
		return true
	})
	u.hasErrors = messages.HasError(u.file.Diagnostics)
}

// attachTargets gives a file those that its checked links lead to, and reports the problem of each that has one.
func attachTargets(file *model.File, links []link) {
	file.Targets = make(map[ast.Node]*model.File, len(links))
	for _, link := range links {
		if link.target.failure != nil {
			file.Diagnostics = append(file.Diagnostics, link.target.failure(link.at, link.written))
			continue
		}
		file.Targets[link.decl] = link.target.file
		if link.target.hasErrors {
			file.Diagnostics = append(file.Diagnostics, messages.TargetHasErrors.At(link.at, link.written))
		}
	}
}
