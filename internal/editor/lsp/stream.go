package lsp

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/bicepx/bicepx/internal/cli/rpc"
)

// stream answers the messages that cannot be used itself, since the library's connection would end with them.
type stream struct {
	in    *rpc.Reader
	out   io.Writer
	mutex sync.Mutex // for out
}

// lostChange is the notification that stands in for an edit that was too large to read. It has the ends of that message.
const lostChange = "$/bicepx/lostChange"

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.in.Next()
		refusal, refused := errors.AsType[*jsonrpc2.Error](err)
		if !refused {
			return message, size, err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal)); err != nil {
			return nil, 0, err
		}
		ends, err := s.in.Skip()
		if err != nil {
			return nil, 0, err
		}
		if strings.Contains(ends, "didChange") {
			params, err := protocol.Marshal(strings.ReplaceAll(strings.ToValidUTF8(ends, ""), `\/`, "/"))
			return jsonrpc2.NewNotification(lostChange, params), 0, err
		}
	}
}

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return rpc.Write(s.out, message)
}

func (*stream) Close() error { return nil }
