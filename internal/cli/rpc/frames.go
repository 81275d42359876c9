// Package rpc is what the two servers share: JSON-RPC under Content-Length headers, and the bounds on what a client sends.
package rpc

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"github.com/bicepx/bicepx/internal/host/source"
)

// MaxSize is the size of the largest message, in bytes.
const MaxSize = source.MaxSize

// Reader reads messages. Unlike the library's stream, it can go on after one that it refuses.
type Reader struct {
	in     *bufio.Reader
	unread int64 // of a message that is too large
}

// NewReader returns a Reader of a client's output.
func NewReader(in io.Reader) *Reader { return &Reader{in: bufio.NewReader(in)} }

// Next returns a message and its size. A *jsonrpc2.Error is the answer to one that cannot be used, and any other error
// is the end of the input. A message that is too large is refused by its header alone.
func (r *Reader) Next() (jsonrpc2.Message, int64, error) {
	body, err := r.Body()
	if err != nil {
		return nil, 0, err
	}
	if !json.Valid(body) {
		return nil, 0, jsonrpc2.Errorf(jsonrpc2.ParseError, "the request is not JSON: %v", json.Unmarshal(body, new(json.RawMessage)))
	}
	message, err := jsonrpc2.DecodeMessage(body)
	if err != nil {
		return nil, 0, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, `a request is one object with "jsonrpc": "2.0", an id and a method: %v`, err)
	}
	return message, int64(len(body)), nil
}

// Body is Next without the decoding. It finds the next header even behind a body whose length was not given.
func (r *Reader) Body() ([]byte, error) {
	if _, err := r.Skip(); err != nil {
		return nil, err
	}
	const header = "content-length:"
	var length string
	for started := false; ; {
		slice, err := r.in.ReadSlice('\n')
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
	if size > MaxSize {
		r.unread = int64(size)
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the request has %d bytes, and the limit is 64 MB", size)
	}
	body := make([]byte, size)
	_, err = io.ReadFull(r.in, body)
	return body, err
}

// Skip passes over a message that was too large, if the last one was, and returns the text at its two ends.
func (r *Reader) Skip() (string, error) {
	const end = 4096
	if r.unread == 0 {
		return "", nil
	}
	var ends strings.Builder
	middle := r.unread - 2*end
	r.unread = 0
	_, err := io.CopyN(&ends, r.in, end)
	if err == nil {
		_, err = io.CopyN(io.Discard, r.in, middle)
	}
	if err == nil {
		_, err = io.CopyN(&ends, r.in, end)
	}
	return ends.String(), err
}

// Write sends one message.
func Write(out io.Writer, message jsonrpc2.Message) (int64, error) {
	body := jsonrpc2.AppendMessage(nil, message)
	n, err := fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return int64(n), err
}
