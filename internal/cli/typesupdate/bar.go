package typesupdate

import (
	"fmt"
	"io"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
)

const barWidth = 30

// bar shows on a terminal how many bytes have been written to it. The libraries for this cost every command time at
// start-up.
type bar struct {
	out         io.Writer
	done, total int64 // total is not positive if it is unknown
	shown       string
}

func newBar(out io.Writer) *bar {
	if !cli.IsTerminal(out) {
		out = io.Discard
	}
	return &bar{out: out}
}

func (b *bar) Write(data []byte) (int, error) {
	b.done += int64(len(data))
	line := fmt.Sprintf("Reading types: %d MB", b.done>>20)
	if b.total > 0 {
		percent := int(min(100, 100*b.done/b.total))
		line = fmt.Sprintf("Reading types [%-*s] %3d%%", barWidth, strings.Repeat("=", percent*barWidth/100), percent)
	}
	if line != b.shown {
		b.shown = line
		fmt.Fprint(b.out, "\r", line)
	}
	return len(data), nil
}

func (b *bar) clear() { fmt.Fprintf(b.out, "\r%*s\r", len(b.shown), "") }
