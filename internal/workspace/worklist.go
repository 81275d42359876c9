package workspace

import (
	"context"
	"sync"
)

// worklist hands units to workers, the newest first, so that what is begun is finished before more is read. Work on one
// unit may add others.
type worklist struct {
	changed sync.Cond
	queued  []*unit
	busy    int
}

func newWorklist() *worklist { return &worklist{changed: sync.Cond{L: new(sync.Mutex)}} }

func (w *worklist) add(u *unit) {
	w.changed.L.Lock()
	w.queued = append(w.queued, u)
	w.changed.L.Unlock()
	w.changed.Signal()
}

// run returns when no unit is left, or ctx is done. The caller is one of the workers.
func (w *worklist) run(ctx context.Context, workers int, work func(*unit)) {
	drain := func() {
		for u := w.take(); u != nil; u = w.take() {
			if ctx.Err() == nil {
				work(u)
			}
			w.finish()
		}
	}
	var others sync.WaitGroup
	for range workers - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}

// take waits for a unit, and returns nil when none can come any more.
func (w *worklist) take() *unit {
	w.changed.L.Lock()
	defer w.changed.L.Unlock()
	for len(w.queued) == 0 {
		if w.busy == 0 {
			return nil
		}
		w.changed.Wait()
	}
	w.busy++
	newest := w.queued[len(w.queued)-1]
	w.queued = w.queued[:len(w.queued)-1]
	return newest
}

func (w *worklist) finish() {
	w.changed.L.Lock()
	defer w.changed.L.Unlock()
	if w.busy--; w.busy == 0 && len(w.queued) == 0 {
		w.changed.Broadcast()
	}
}
