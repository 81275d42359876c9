package workspace

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/bicepx/bicepx/internal/lang/model"
)

// stage is how far a unit has come. It changes under the loader's mutex.
type stage uint8

const (
	unread stage = iota
	parsing
	parsed
	checking
	finished
)

// load takes the entries, and all that they reach, through parsing and checking. Whatever waits for a download or lies
// in a cycle stays behind until nothing else is left to do, so that each of those is dealt with in one go.
func (l *loader) load(ctx context.Context, paths []string, ready func(int, *model.Program)) error {
	l.ready = ready
	l.start(paths)
	var early sync.WaitGroup
	defer early.Wait()
	if len(paths) > 0 { // reading a configuration takes as long as parsing a small file
		early.Go(func() { l.configs.For(l.Host.Abs(paths[0])) })
	}
	for more := true; more; more = ctx.Err() == nil && (l.restoreWanted(ctx) || l.cutCycles()) {
		l.drain(ctx)
	}
	return cmp.Or(ctx.Err(), l.azure.Err())
}

// start queues the entries, the first on top.
func (l *loader) start(paths []string) {
	for i, path := range slices.Backward(paths) {
		u := l.unitAt(l.Host.Abs(path), nil)
		u.entries = append(u.entries, i)
		l.queue.add(u)
	}
}

// drain does all the work that waits for nothing else. A loader without a ready function only parses.
func (l *loader) drain(ctx context.Context) {
	l.queue.run(ctx, runtime.GOMAXPROCS(0), func(u *unit) {
		if l.claim(u, unread) {
			u.guard(l.parse)
			l.await(u)
		}
		if l.ready != nil && l.claim(u, parsed) {
			l.finish(u)
		}
	})
}

// claim moves a unit on from a stage, unless it waits or is no longer there: it may be queued more than once.
func (l *loader) claim(u *unit, from stage) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	due := u.stage == from && u.waiting == 0
	if due {
		u.stage++
	}
	return due
}

// await has a parsed unit wait for its targets, and queues those that are still to be read.
func (l *loader) await(u *unit) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if u.stage = parsed; u.failure != nil {
		u.links = nil
	}
	for _, link := range slices.Backward(u.links) {
		target := link.target
		if target.hold(); target.stage == finished {
			continue
		}
		target.users, u.waiting = append(target.users, u), u.waiting+1
		if target.stage == unread {
			l.queue.add(target)
		}
	}
}

// finish checks a unit, lets its users go on, and hands over its program if it is an entry.
func (l *loader) finish(u *unit) {
	if u.failure == nil {
		u.guard(l.checkUnit)
	}
	program, entries := l.program(u), u.entries
	l.release(u)
	if l.azure.Err() != nil {
		return // what was checked against a damaged catalog cannot be trusted
	}
	for _, index := range slices.Backward(entries) {
		l.ready(index, program)
	}
}

// release queues the users of a checked unit that waited for it alone, and lets go of the files that nothing awaits.
func (l *loader) release(u *unit) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	u.stage = finished
	for _, link := range u.links {
		link.target.needed--
		link.target.letGo()
	}
	l.resume(u.users)
	u.links, u.extensions, u.content, u.users, u.entries = nil, nil, nil, nil, nil
	u.letGo()
}

// resume notes that one thing which each of the units waited for has come.
func (l *loader) resume(units []*unit) {
	for _, u := range units {
		if u.waiting--; u.waiting == 0 {
			l.queue.add(u)
		}
	}
}

// letGo leaves a finished file to the garbage collector, if no unit that is known by now needs it.
func (u *unit) letGo() {
	if u.stage == finished && u.needed == 0 && !u.kept && u.file != nil {
		u.file, u.former = nil, weak.Make(u.file)
	}
}

// hold keeps a unit's file for one more user. One that has been collected is loaded again, and then kept for good.
// No program has two versions of a file, since the first lives as long as any file that uses it.
func (u *unit) hold() {
	u.needed++
	if u.stage == finished && u.file == nil && u.failure == nil {
		if u.file = u.former.Value(); u.file == nil {
			u.stage, u.kept = unread, true
		}
	}
}
