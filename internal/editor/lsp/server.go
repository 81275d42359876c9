// Package lsp speaks the Language Server Protocol. It keeps the documents and turns positions into offsets; what there
// is to say about Bicep comes from the packages beside it.
//
// Messages take turns in the order of their arrival, so a request sees just the edits that came before it. One that
// may take long gives up its turn once it has a snapshot. Diagnostics and restores run in the background.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/rpc"
	"github.com/bicepx/bicepx/internal/editor/outline"
	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/semantic"
)

// The protocol's codes that its library has no name for.
const (
	codeNotInitialized jsonrpc2.Code = -32002
	codeRequestFailed  jsonrpc2.Code = -32803
)

type server struct {
	conn     jsonrpc2.Conn
	ctx      context.Context // ends with the server
	stop     context.CancelCauseFunc
	options  semantic.Options
	project  *project.Project
	index    outline.Index
	handlers map[string]handler
	pending  *queue
	backlog  *rpc.Backlog
	timing

	lastTurn chan struct{} // only the reader of messages uses it

	// These belong to whichever message has the turn.
	client            client
	started, finished bool

	mutex     sync.Mutex
	documents map[string]*document // by path
	chosen    map[string]string    // the parameters file of a template, by path
}

// request is a message that has its turn.
type request struct {
	context.Context
	// yield lets the next message start.
	yield func()
}

type handler func(r request, params []byte) (any, error)

// on makes a handler of a function that takes the protocol's types.
func on[Params, Result any](handle func(request, *Params) (Result, error)) handler {
	return func(r request, raw []byte) (any, error) {
		params := new(Params)
		if len(raw) > 0 {
			if err := protocol.Unmarshal(raw, params); err != nil {
				return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
			}
		}
		result, err := handle(r, params)
		if value := reflect.ValueOf(result); err != nil || !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
			return nil, err
		}
		return result, nil
	}
}

// when is on for a notification.
func when[Params any](handle func(*Params)) handler {
	return on(func(_ request, params *Params) (any, error) {
		handle(params)
		return nil, nil
	})
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

var errExit = errors.New("exit")

// Serve answers one editor until it says exit or closes the input.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options semantic.Options) error {
	return newServer(options).serve(ctx, in, out)
}

func newServer(options semantic.Options) *server {
	s := &server{
		options: options, project: project.New(options), pending: newQueue(), timing: timing{pause: 700 * time.Millisecond, pollEvery: 2 * time.Second},
		lastTurn:  make(chan struct{}),
		documents: map[string]*document{}, chosen: map[string]string{}, backlog: rpc.NewBacklog(),
	}
	close(s.lastTurn)
	s.handlers = s.methods()
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	s.conn = jsonrpc2.NewConn(&stream{in: rpc.NewReader(in), out: out}, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(ctx, s.receive)
	go s.publishAll()
	select {
	case <-s.conn.Done():
	case <-s.ctx.Done():
	}
	switch cause := context.Cause(s.ctx); {
	case cause == nil:
		return s.conn.Err()
	case errors.Is(cause, errExit):
		return nil
	default:
		return cause
	}
}

// receive runs on the reader of messages until it calls Async.
func (s *server) receive(ctx context.Context, message *jsonrpc2.Request) (any, error) {
	if message.Method() == rpc.CancelMethod {
		s.backlog.Cancel(message.Params())
		return nil, nil
	}
	work, done := s.backlog.Add(s.ctx, message.ID(), len(message.Params()))
	defer done()
	previous, own := s.lastTurn, make(chan struct{})
	s.lastTurn = own
	r := request{work, sync.OnceFunc(func() { close(own) })}
	defer r.yield()
	jsonrpc2.Async(ctx)
	<-previous

	result, err := s.dispatch(r, message)
	switch _, coded := errors.AsType[*jsonrpc2.Error](err); {
	case !message.IsCall():
		s.log(err)
		return nil, nil
	case work.Err() != nil && err != nil:
		return nil, protocol.ErrRequestCancelled
	case err != nil && !coded:
		return nil, jsonrpc2.NewError(codeRequestFailed, err.Error())
	}
	return result, err
}

func (s *server) dispatch(r request, message *jsonrpc2.Request) (result any, err error) {
	method := message.Method()
	defer recoverInto(&err, method)
	handle := s.handlers[method]
	switch {
	case method == protocol.MethodExit:
	case handle == nil && !message.IsCall():
		return nil, nil
	case handle == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", method)
	case s.finished, s.started && method == protocol.MethodInitialize:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "%s comes too late", method)
	case !s.started && method != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(codeNotInitialized, "initialize must come first")
	case r.Err() != nil:
		return nil, r.Err()
	}
	return handle(r, message.Params())
}

// recoverInto makes a panic the error of one piece of work. It must be deferred itself.
func recoverInto(err *error, work string) {
	if cause := recover(); cause != nil {
		*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal fault in %s; please report it: %s", work, messages.DescribePanic(cause))
	}
}

func (s *server) locked(work func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	work()
}

// notify ignores a failure, which ends the connection anyway.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// ask sends a request whose answer does not matter.
func (s *server) ask(method string, params any) {
	go func() { _, _ = s.conn.Call(s.ctx, method, params, nil) }()
}

// log writes an error, which may be nil, to the editor's log.
func (s *server) log(err error) {
	if err != nil && s.ctx.Err() == nil {
		s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: cli.Line(fmt.Sprint(err))})
	}
}
