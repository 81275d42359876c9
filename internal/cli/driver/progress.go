package driver

import (
	"fmt"
	"io"
	"time"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/report"
)

// progress keeps a person at a terminal informed about a run over several files. For anyone else it is silent.
type progress struct {
	out           io.Writer // or nil
	done, total   int
	started, next time.Time
	width         int // of the line on show
}

func newProgress(out io.Writer, total int) *progress {
	if total < 2 || !cli.IsTerminal(out) {
		return &progress{}
	}
	now := time.Now()
	return &progress{out: out, total: total, started: now, next: now.Add(250 * time.Millisecond)}
}

func (p *progress) advance() {
	p.done++
	if p.out != nil && time.Now().After(p.next) {
		p.next = time.Now().Add(80 * time.Millisecond)
		p.width, _ = fmt.Fprintf(p.out, "\r%d of %d files", p.done, p.total)
	}
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.width, "")
		p.width = 0
	}
}

func (p *progress) summarize(verb string, failed int, reporter *report.Reporter) {
	if p.out != nil {
		fmt.Fprintf(p.out, "%d of %d files %s in %s: %s, %s\n", p.total-failed, p.total, verb,
			time.Since(p.started).Round(time.Millisecond),
			count(reporter.Count(diag.Error), "error"), count(reporter.Count(diag.Warning), "warning"))
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
