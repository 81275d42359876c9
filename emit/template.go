package emit

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/looptext"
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
	text  string // indented as at the top level
	holes []hole
	hash  uint64
	// size and lineEnds count the nested templates too.
	size, lineEnds int64
	// refusal is why there is no template. It may come from a nested one.
	refusal *diag.Diagnostic
	// warnings include those of the nested templates.
	warnings []diag.Diagnostic
	outputs  *looptext.Shape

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

// newTemplate returns the template of a finished text, which has no holes.
func newTemplate(text string) *template { return measured(text, nil, xxhash.Sum64String(text)) }

// freeze returns what has been rendered as a template, with its hash filled in. Nothing of the user's comes before that.
func (r *renderer) freeze() *template {
	const lowest = 1e18
	text := r.out.Bytes()
	hash, at := xxhash.Sum64(text), bytes.Index(text, []byte(blankHash))
	for _, h := range r.holes {
		hash = hash*0x9E3779B97F4A7C15 + h.nested.hash
	}
	strconv.AppendUint(text[at:at], lowest+hash%(9*lowest), 10)
	return measured(string(text), r.holes, hash)
}

func measured(text string, holes []hole, hash uint64) *template {
	t := &template{text: text, holes: holes, hash: hash, size: int64(len(text)), lineEnds: int64(strings.Count(text, "\n"))}
	for _, h := range holes {
		t.size += h.size() - int64(len(holeText))
		t.lineEnds += h.nested.lineEnds
	}
	return t
}

var outputBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 128<<10) }}

// WriteTo writes the whole template.
func (t *template) WriteTo(w io.Writer) (int64, error) {
	out := outputBuffers.Get().(*bufio.Writer)
	defer outputBuffers.Put(out)
	out.Reset(w)
	defer out.Reset(nil)
	t.stream(out, "")
	return t.size, out.Flush()
}

// stream writes the template with a margin before each line but the first. The writer keeps its first error.
func (t *template) stream(out *bufio.Writer, margin string) {
	start := 0
	for _, h := range t.holes {
		writeIndented(out, t.text[start:h.end-len(holeText)], margin)
		h.nested.stream(out, strings.Repeat(" ", len(margin)+2*h.depth))
		start = h.end
	}
	writeIndented(out, t.text[start:], margin)
}

func writeIndented(out *bufio.Writer, text, margin string) {
	lines := out.AvailableBuffer() // filled here, since a call for each line would cost more than copying it
	for margin != "" {
		end := strings.IndexByte(text, '\n') + 1
		if end == 0 {
			break
		}
		if end+len(margin) <= cap(lines)-len(lines) {
			lines = append(append(lines, text[:end]...), margin...)
		} else {
			_, _ = out.Write(lines)
			_, _ = out.WriteString(text[:end] + margin)
			lines = out.AvailableBuffer()
		}
		text = text[end:]
	}
	_, _ = out.Write(lines)
	_, _ = out.WriteString(text)
}

// compactSize returns the size without the layout, which is how deployment tools send a template.
func (t *template) compactSize() int64 {
	t.compactOnce.Do(func() {
		for line := range strings.Lines(t.text) {
			t.compact += int64(len(strings.TrimSpace(line)))
			if strings.Contains(line, `": `) {
				t.compact--
			}
		}
		for _, h := range t.holes {
			t.compact += h.nested.compactSize() - int64(len(holeText))
		}
	})
	return t.compact
}
