package workspace

import (
	"container/heap"
	"context"
	"sync"
)

// worklist hands units to workers, lowest rank first. Work on one unit may add others.
type worklist struct {
	changed sync.Cond
	queued  byRank
	busy    int
}

func newWorklist() *worklist { return &worklist{changed: sync.Cond{L: new(sync.Mutex)}} }

func (w *worklist) add(u *unit) {
	w.changed.L.Lock()
	heap.Push(&w.queued, u)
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
	return heap.Pop(&w.queued).(*unit)
}

func (w *worklist) finish() {
	w.changed.L.Lock()
	defer w.changed.L.Unlock()
	if w.busy--; w.busy == 0 && len(w.queued) == 0 {
		w.changed.Broadcast()
	}
}

type byRank []*unit

func (h byRank) Len() int           { return len(h) }
func (h byRank) Less(i, j int) bool { return h[i].rank < h[j].rank }
func (h byRank) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byRank) Push(u any)        { *h = append(*h, u.(*unit)) }

func (h *byRank) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
