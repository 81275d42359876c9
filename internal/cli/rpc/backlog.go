package rpc

import (
	"context"
	"encoding/json"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"golang.org/x/sync/semaphore"
)

const (
	// CancelMethod is the notification that takes a request back, and CodeCancelled is in the answer to that request.
	CancelMethod                = "$/cancelRequest"
	CodeCancelled jsonrpc2.Code = -32800

	// MostWaiting is how many messages a Backlog holds. They are fewer if they are large.
	MostWaiting = 16 << 10
	room        = 2 * MaxSize
)

// Backlog is the messages that have been read and are not yet done.
type Backlog struct {
	room    *semaphore.Weighted
	mutex   sync.Mutex
	cancels map[jsonrpc2.ID]context.CancelFunc
}

// NewBacklog returns an empty Backlog.
func NewBacklog() *Backlog {
	return &Backlog{room: semaphore.NewWeighted(room), cancels: map[jsonrpc2.ID]context.CancelFunc{}}
}

// Add waits until there is room for a message, which holds back a client that sends faster than it is served. It returns
// the context of the work, and what to call after it. A notification has the zero id.
func (b *Backlog) Add(ctx context.Context, id jsonrpc2.ID, size int) (work context.Context, done func()) {
	weight := int64(max(size, room/MostWaiting))
	if b.room.Acquire(ctx, weight) != nil {
		return ctx, func() {}
	}
	work, cancel := context.WithCancel(ctx)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if id != (jsonrpc2.ID{}) {
		b.cancels[id] = cancel
	}
	return work, func() {
		cancel()
		b.room.Release(weight)
		b.mutex.Lock()
		defer b.mutex.Unlock()
		delete(b.cancels, id)
	}
}

// Cancel takes the parameters of CancelMethod.
func (b *Backlog) Cancel(params []byte) {
	var number struct{ ID int64 }
	var text struct{ ID string }
	var id jsonrpc2.ID
	if json.Unmarshal(params, &number) == nil {
		id = jsonrpc2.NewNumberID(number.ID)
	} else if json.Unmarshal(params, &text) == nil {
		id = jsonrpc2.NewStringID(text.ID)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if cancel := b.cancels[id]; cancel != nil {
		cancel()
	}
}
