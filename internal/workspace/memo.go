package workspace

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/bicepx/bicepx/internal/host"
)

// record is what a Workspace keeps of one path: the last result of each step.
type record struct {
	uses    []string // the files that its declarations name, missing ones too; under the workspace's mutex
	content atomic.Pointer[memo[*content]]
	archive atomic.Pointer[memo[*archive]]
	checked atomic.Pointer[memo[checked]]
}

// record returns what is kept of a path, or nil in a load that keeps nothing.
func (l *loader) record(path string) *record {
	w := l.workspace
	if w == nil {
		return nil
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.records[path] == nil {
		w.records[path] = &record{}
	}
	return w.records[path]
}

// noteUses keeps the paths that a parsed unit names.
func (l *loader) noteUses(u *unit) {
	if r := l.record(u.path); r != nil {
		var uses []string
		for _, link := range u.links {
			uses = append(uses, link.target.path)
		}
		for _, use := range u.extensions {
			uses = append(uses, use.Path)
		}
		l.workspace.mutex.Lock()
		defer l.workspace.mutex.Unlock()
		r.uses = uses
	}
}

// memo is a result, and everything that the host was asked for it.
type memo[T any] struct {
	value  T
	inputs []*input
}

// remember returns the value in a slot if the host would still give the same answers, and else makes it anew.
func remember[T any](l *loader, slot *atomic.Pointer[memo[T]], compute func(host.Host) T) T {
	last := slot.Load()
	if last == nil || !l.unchanged(last.inputs) {
		recorder := &recorder{Host: l.Host, loader: l}
		value := compute(recorder)
		last = &memo[T]{value, recorder.inputs}
		slot.Store(last)
	}
	return last.value
}

// input is a question to the host, and the digest of its answer.
type input struct {
	ask          func(*recorder) // puts the question again
	file, folder string          // what it reads, if either
	digest       uint64
	// saved is the last generation in which the saved file or folder was seen to give this answer.
	saved atomic.Int64
}

func (l *loader) unchanged(inputs []*input) bool {
	for _, in := range inputs {
		if l.isSaved(in) && in.saved.Load() == l.generation {
			continue
		}
		again := recorder{Host: l.Host, loader: l}
		in.ask(&again)
		if again.inputs[0].digest != in.digest {
			return false
		}
		if l.isSaved(in) {
			in.saved.Store(l.generation)
		}
	}
	return true
}

func (l *loader) isSaved(in *input) bool {
	return in.folder != "" || in.file != "" && !l.isUnsaved(in.file)
}

// recorder is a host that notes what one goroutine asks of it.
type recorder struct {
	host.Host
	loader *loader
	inputs []*input
}

func (r *recorder) note(in *input, answer []byte, err error) {
	if in.digest = xxhash.Sum64(answer); err != nil { // an error is an answer too
		in.digest ^= xxhash.Sum64String(err.Error())
	}
	if r.loader.isSaved(in) {
		in.saved.Store(r.loader.generation)
	}
	r.inputs = append(r.inputs, in)
}

func (r *recorder) ReadFile(path string, limit int) ([]byte, error) {
	data, err := r.Host.ReadFile(path, limit)
	r.note(&input{file: path, ask: func(r *recorder) { _, _ = r.ReadFile(path, limit) }}, data, err)
	return data, err
}

func (r *recorder) ListFiles(folder string) ([]string, error) {
	names, err := r.Host.ListFiles(folder)
	r.note(&input{folder: folder, ask: func(r *recorder) { _, _ = r.ListFiles(folder) }}, []byte(strings.Join(names, "\x00")), err)
	return names, err
}

func (r *recorder) LookupEnv(name string) (string, bool) {
	value, set := r.Host.LookupEnv(name)
	r.note(&input{ask: func(r *recorder) { r.LookupEnv(name) }}, fmt.Append(nil, set, value), nil)
	return value, set
}

func (r *recorder) EnvNames() []string {
	names := r.Host.EnvNames()
	r.note(&input{ask: func(r *recorder) { r.EnvNames() }}, []byte(strings.Join(names, "\x00")), nil)
	return names
}

// Now gives the start of the day, so that a result lasts until the next.
func (r *recorder) Now() time.Time {
	today := r.Host.Now().UTC().Truncate(24 * time.Hour)
	r.note(&input{ask: func(r *recorder) { r.Now() }}, today.AppendFormat(nil, time.DateOnly), nil)
	return today
}
