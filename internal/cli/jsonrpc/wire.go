// Package jsonrpc answers the requests of tools that drive Microsoft's bicep through its jsonrpc command.
package jsonrpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"go.lsp.dev/jsonrpc2"

	"github.com/bicepx/bicepx/internal/cli/rpc"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// codeFailed is for a request that is well formed and cannot be carried out.
const codeFailed jsonrpc2.Code = -32000

// DialSocket connects to a client that listens on loopback.
func DialSocket(ctx context.Context, port uint16) (io.ReadWriteCloser, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
}

// DialPipe connects to a client's named pipe, which outside Windows is a Unix socket where .NET puts it.
func DialPipe(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	if runtime.GOOS == "windows" {
		const folder = `\\.\pipe\`
		const overlapped = 0x40000000 // FILE_FLAG_OVERLAPPED; without it, a read that waits would hold up each reply
		return os.OpenFile(folder+strings.TrimPrefix(name, folder), os.O_RDWR|overlapped, 0)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(os.TempDir(), "CoreFxPipe_"+name)
	}
	return new(net.Dialer).DialContext(ctx, "unix", name)
}

// Serve answers requests in the order of their arrival, until the client hangs up. No request ends it.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return newServer().serve(ctx, in, out)
}

// turn makes the next reply, or returns why there are no more.
type turn func() (*jsonrpc2.Response, error)

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	turns := make(chan turn, rpc.MostWaiting)
	go s.readAhead(ctx, rpc.NewReader(in), turns)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case next := <-turns:
			reply, err := next()
			if err == nil {
				_, err = rpc.Write(out, reply)
			}
			if hungUp(err) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
}

// readAhead goes on while a request is served, so that a cancellation reaches it.
func (s *server) readAhead(ctx context.Context, in *rpc.Reader, turns chan<- turn) {
	backlog := rpc.NewBacklog()
	add := func(next turn) {
		select {
		case turns <- next:
		case <-ctx.Done():
		}
	}
	for ctx.Err() == nil {
		message, size, err := in.Next()
		if refusal, refused := errors.AsType[*jsonrpc2.Error](err); refused {
			add(func() (*jsonrpc2.Response, error) { return jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal), nil })
		} else if err != nil {
			add(func() (*jsonrpc2.Response, error) { return nil, err })
			return
		}
		switch message := message.(type) {
		case *jsonrpc2.Notification:
			if message.Method() == rpc.CancelMethod {
				backlog.Cancel(message.Params())
			}
		case *jsonrpc2.Call:
			work, done := backlog.Add(ctx, message.ID(), int(size))
			add(func() (*jsonrpc2.Response, error) {
				defer done()
				return s.answer(work, message), nil
			})
		}
	}
}

func hungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

func (s *server) answer(ctx context.Context, call *jsonrpc2.Call) *jsonrpc2.Response {
	result, err := s.call(ctx, call.Method(), call.Params())
	if ctx.Err() != nil {
		return jsonrpc2.NewResponse(call.ID(), nil, jsonrpc2.NewError(rpc.CodeCancelled, "the request was cancelled"))
	}
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err != nil && !coded {
		err = jsonrpc2.NewError(codeFailed, err.Error())
	}
	return jsonrpc2.NewResponse(call.ID(), result, err)
}

func (s *server) call(ctx context.Context, name string, params []byte) (result []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal fault in %s; please report it: %s", name, messages.DescribePanic(cause))
		}
	}()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	method := s.methods[name]
	if method == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", name)
	}
	r, err := decode(params)
	if err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "cannot read the parameters of %s: %v", name, err)
	}
	return method(ctx, r)
}

// decode takes an object, or a list of one, as clients that pass arguments by position send it.
func decode(params []byte) (r request, err error) {
	var list []json.RawMessage
	if len(params) == 0 || json.Unmarshal(params, &list) == nil && len(list) == 0 {
		return r, nil
	}
	if len(list) == 1 {
		params = list[0]
	}
	err = json.Unmarshal(params, &r)
	return r, err
}
