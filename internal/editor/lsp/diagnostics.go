package lsp

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

type timing struct {
	// pause is how long the typing must rest before the costly work starts. Nothing is restored for a half-typed name.
	pause time.Duration
	// pollEvery is how often the disk is read again for an editor that reports no changes.
	pollEvery time.Duration
}

// queue is the files whose diagnostics may be out of date. The one that was edited last comes first.
type queue struct {
	mutex sync.Mutex
	paths []string
	edits map[string]bool // has each of paths, and whether its users are still to be added
	wake  chan struct{}

	// These wait for the next pause.
	retryRestore, refreshHints atomic.Bool
}

func newQueue() *queue { return &queue{edits: map[string]bool{}, wake: make(chan struct{}, 1)} }

func (q *queue) change(work func()) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	work()
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue) edited(path string) {
	q.change(func() {
		q.edits[path] = true
		q.paths = slices.Insert(slices.DeleteFunc(q.paths, func(other string) bool { return other == path }), 0, path)
	})
}

func (q *queue) affected(paths ...string) {
	q.change(func() {
		for _, path := range paths {
			if _, queued := q.edits[path]; !queued {
				q.paths, q.edits[path] = append(q.paths, path), false
			}
		}
	})
}

// take returns "" if there is none.
func (q *queue) take() (path string, edited bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.paths) == 0 {
		return "", false
	}
	path, q.paths = q.paths[0], q.paths[1:]
	edited = q.edits[path]
	delete(q.edits, path)
	return path, edited
}

// shown is what the editor was last told of a document.
type shown struct {
	*document
	file        *model.File
	diagnostics []diag.Diagnostic
	complete    bool // with those that only building the template finds
}

// publisher is the one goroutine that sends diagnostics.
type publisher struct {
	*server
	shown     map[string]*shown
	restoring atomic.Bool
}

func (s *server) publishAll() {
	p := &publisher{server: s, shown: map[string]*shown{}}
	rest := time.NewTimer(s.pause)
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-rest.C:
			s.log(p.afterPause())
		case <-s.pending.wake:
			for path, edited := s.pending.take(); path != ""; path, edited = s.pending.take() {
				s.log(p.update(path, edited))
			}
			rest.Reset(s.pause)
		}
	}
}

func (p *publisher) update(path string, edited bool) (err error) {
	defer recoverInto(&err, "diagnostics")
	d, last := p.documentAt(path), p.shown[path]
	if edited && (p.countOpen() > 1 || d == nil) {
		p.pending.affected(slices.DeleteFunc(p.project.Users(path), func(user string) bool { return p.documentAt(user) == nil })...)
	}
	if edited {
		p.pending.refreshHints.Store(true)
	}
	if d == nil {
		if delete(p.shown, path); last != nil {
			p.send(last.document, nil)
		}
		return nil
	}
	file, err := p.project.Load(p.ctx, path)
	switch {
	case err != nil: // such as a damaged catalog
		p.show(&shown{document: d, complete: true, diagnostics: []diag.Diagnostic{{Severity: diag.Error, Message: err.Error()}}})
	case file.Kind == model.TemplateFile, last != nil && last.document == d && last.file == file:
	default:
		p.pending.refreshHints.Store(true)
		p.show(&shown{document: d, file: file, diagnostics: file.Diagnostics})
	}
	return nil
}

// show sends diagnostics, unless their document has changed again and so is in the queue.
func (p *publisher) show(next *shown) {
	if p.documentAt(next.path) != next.document {
		return
	}
	last := p.shown[next.path]
	if p.shown[next.path] = next; last == nil || last.document != next.document || !slices.Equal(last.diagnostics, next.diagnostics) {
		p.send(next.document, next.diagnostics)
	}
}

func (p *publisher) send(d *document, diagnostics []diag.Diagnostic) {
	params := &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: []protocol.Diagnostic{}}
	for _, found := range diagnostics {
		params.Diagnostics = append(params.Diagnostics, d.diagnostic(found))
	}
	p.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

func (d *document) diagnostic(found diag.Diagnostic) protocol.Diagnostic {
	converted := protocol.Diagnostic{
		Range: d.between(found.Start, found.End), Code: protocol.String(found.Code), Source: protocol.NewOptional("bicepx"),
		Message:  protocol.String(strings.TrimSpace(found.Message + " " + found.Hint)),
		Severity: protocol.DiagnosticSeverityError + protocol.DiagnosticSeverity(diag.Error-found.Severity),
	}
	if strings.HasPrefix(found.Code, "no-unused-") {
		converted.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
	}
	return converted
}

// afterPause does what would slow the typing: it restores modules, builds the templates, and renews the hints.
func (p *publisher) afterPause() (err error) {
	defer recoverInto(&err, "diagnostics")
	p.restore()
	if p.pending.refreshHints.Swap(false) {
		p.refreshHints()
	}
	for _, last := range p.shown {
		if !last.complete && len(p.pending.wake) == 0 {
			last.complete = true
			late := slices.DeleteFunc(emit.Check((*semantic.Program)(model.NewProgram(last.file))), func(d diag.Diagnostic) bool { return d.Path != last.path })
			p.show(&shown{last.document, last.file, slices.Concat(last.diagnostics, late), true})
		}
	}
	return nil
}

func (p *publisher) restore() {
	if p.options.NoRestore || p.restoring.Load() {
		return
	}
	retry := p.pending.retryRestore.Swap(false)
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(p.shown)), func(path string) bool {
		return p.shown[path].file == nil || !retry && !project.AwaitsRestore(p.shown[path].file)
	})
	if len(paths) == 0 {
		return
	}
	p.restoring.Store(true)
	go func() {
		tried, err := p.download(paths)
		p.restoring.Store(false)
		if p.log(err); tried {
			p.diskChanged()
		}
	}()
}

func (s *server) download(paths []string) (tried bool, err error) {
	defer recoverInto(&err, "restore")
	return s.project.Restore(s.ctx, paths...)
}

func (s *server) poll() {
	for ticks := time.Tick(s.pollEvery); ; {
		select {
		case <-s.ctx.Done():
			return
		case <-ticks:
			s.diskChanged()
		}
	}
}
