// Package jsonrpc answers the requests of tools that drive Microsoft's bicep through its jsonrpc command.
package jsonrpc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"go.lsp.dev/jsonrpc2"

	"github.com/bicepx/bicepx/internal/host/source"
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
		return os.OpenFile(folder+strings.TrimPrefix(name, folder), os.O_RDWR, 0)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(os.TempDir(), "CoreFxPipe_"+name)
	}
	return new(net.Dialer).DialContext(ctx, "unix", name)
}

// Serve answers requests in the order of their arrival, until the client hangs up. No request ends it.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s, reader := newServer(), bufio.NewReader(in)
	for ctx.Err() == nil {
		var reply []byte
		body, problem := readFrame(reader)
		err := problem
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			reply, err = jsonrpc2.AppendResponse(nil, jsonrpc2.ID{}, nil, refusal), nil
		} else if err == nil {
			reply = s.answer(ctx, body)
		}
		if reply != nil {
			_, err = fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(reply), reply)
		}
		if unread, ok := errors.AsType[tooLarge](problem); ok && err == nil {
			_, err = io.CopyN(io.Discard, reader, unread.size)
		}
		if hungUp(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func hungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// readFrame returns the next message. Unlike the library's stream, it can go on after a *jsonrpc2.Error: it finds
// the next header behind a body whose length was not given.
func readFrame(in *bufio.Reader) ([]byte, error) {
	const header = "content-length:"
	var length string
	for started := false; ; {
		slice, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		line := strings.ToLower(strings.TrimSpace(string(slice)))
		if line == "" && started {
			break
		}
		if at := strings.LastIndex(line, header); at >= 0 {
			length = strings.TrimSpace(line[at+len(header):])
		}
		started = line != ""
	}
	size, err := strconv.ParseUint(length, 10, 63)
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.ParseError, "a message needs a Content-Length header with its number of bytes")
	}
	if size > source.MaxSize {
		return nil, tooLarge{jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the request has %d bytes, and the limit is 64 MB", size), int64(size)}
	}
	body := make([]byte, size)
	_, err = io.ReadFull(in, body)
	return body, err
}

// tooLarge is the refusal of a body that has yet to be read.
type tooLarge struct {
	error
	size int64
}

func (t tooLarge) Unwrap() error { return t.error }

// answer returns the reply to a message, or nil if it is a notification.
func (s *server) answer(ctx context.Context, body []byte) []byte {
	refuse := func(code jsonrpc2.Code, format string, args ...any) []byte {
		return jsonrpc2.AppendResponse(nil, jsonrpc2.ID{}, nil, jsonrpc2.Errorf(code, format, args...))
	}
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return refuse(jsonrpc2.ParseError, "the request is not JSON: %v", err)
	}
	message, err := jsonrpc2.DecodeMessage(body)
	if err != nil {
		return refuse(jsonrpc2.InvalidRequest, `a request is one object with "jsonrpc": "2.0", an id and a method: %v`, err)
	}
	call, isCall := message.(*jsonrpc2.Call)
	if !isCall {
		return nil
	}
	result, err := s.call(ctx, call.Method(), call.Params())
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err != nil && !coded {
		err = jsonrpc2.NewError(codeFailed, err.Error())
	}
	return jsonrpc2.AppendResponse(nil, call.ID(), result, err)
}

func (s *server) call(ctx context.Context, name string, params []byte) (result []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal fault in %s; please report it: %s", name, messages.DescribePanic(cause))
		}
	}()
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
