package emit

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/bicepx/bicepx/diag"
)

const (
	// maxTemplateSize is the most that is written for one entry. ARM itself takes a thirty-second of it.
	maxTemplateSize = 128 << 20

	holeText = "null"
	// blankHash stands in for the hash while the text that it covers is written. Every hash is as long.
	blankHash = "0000000000000000000"
)

// template is the finished JSON of one file. It is frozen, and shared by every template that nests it.
type template struct {
	text  []byte // indented as at the top level
	holes []hole
	hash  uint64
	// size and lineEnds count the nested templates too.
	size, lineEnds int64
	// refusal is why there is no template. It may come from a nested one.
	refusal *diag.Diagnostic

	compactOnce sync.Once
	compact     int64
}

// hole is the place of a nested template.
type hole struct {
	end    int // of the holeText in the outer text
	depth  int
	module string
	nested *template
}

// size returns how many bytes fill the hole.
func (h hole) size() int64 { return h.nested.size + h.nested.lineEnds*int64(2*h.depth) }

// freeze returns what has been rendered as a template.
func (r *renderer) freeze() *template {
	t := &template{text: bytes.Clone(r.out.Bytes()), holes: r.holes}
	t.size, t.lineEnds = int64(len(t.text)), int64(bytes.Count(t.text, []byte{'\n'}))
	t.hash = xxhash.Sum64(t.text)
	for _, h := range t.holes {
		t.size += h.size() - int64(len(holeText))
		t.lineEnds += h.nested.lineEnds
		t.hash = t.hash*0x9E3779B97F4A7C15 + h.nested.hash
	}
	return t
}

// sign fills in the hash. Nothing of the user's comes before it in the text.
func (t *template) sign() {
	const lowest = 1e18
	at := bytes.Index(t.text, []byte(blankHash))
	strconv.AppendUint(t.text[at:at], lowest+t.hash%(9*lowest), 10)
}

var outputBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

// WriteTo writes the whole template.
func (t *template) WriteTo(w io.Writer) (int64, error) {
	if len(t.holes) == 0 {
		n, err := w.Write(t.text)
		return int64(n), err
	}
	out := outputBuffers.Get().(*bufio.Writer)
	defer outputBuffers.Put(out)
	out.Reset(w)
	defer out.Reset(nil)
	t.stream(out, nil)
	return t.size, out.Flush()
}

// stream writes the template with a margin before each line but the first. The writer keeps its first error.
func (t *template) stream(out *bufio.Writer, margin []byte) {
	start := 0
	for _, h := range t.holes {
		writeIndented(out, t.text[start:h.end-len(holeText)], margin)
		h.nested.stream(out, bytes.Repeat([]byte{' '}, len(margin)+2*h.depth))
		start = h.end
	}
	writeIndented(out, t.text[start:], margin)
}

func writeIndented(out *bufio.Writer, text, margin []byte) {
	for len(margin) > 0 {
		end := bytes.IndexByte(text, '\n') + 1
		if end == 0 {
			break
		}
		_, _ = out.Write(text[:end])
		_, _ = out.Write(margin)
		text = text[end:]
	}
	_, _ = out.Write(text)
}

// compactSize returns the size without the layout, which is how deployment tools send a template.
func (t *template) compactSize() int64 {
	t.compactOnce.Do(func() {
		for line := range bytes.Lines(t.text) {
			t.compact += int64(len(bytes.TrimSpace(line)))
			if bytes.Contains(line, []byte(`": `)) {
				t.compact--
			}
		}
		for _, h := range t.holes {
			t.compact += h.nested.compactSize() - int64(len(holeText))
		}
	})
	return t.compact
}
