package driver

import (
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/semantic"
)

// Outputs writes the files of a Batch. They wait for the end of the run, so that no program sees another's output, and
// since only then is it known whether any program reads what one would replace.
type Outputs struct {
	readers
	waiting map[string]atomicfile.Staged
}

// Save writes what is made of a program to path.
func (o *Outputs) Save(path string, program *semantic.Program, write func(io.Writer, *semantic.Program) error) error {
	staged, err := atomicfile.Stage(path, func(w io.Writer) error { return write(w, program) })
	if err != nil {
		return err
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.waiting == nil {
		o.waiting = map[string]atomicfile.Staged{}
	}
	o.waiting[path] = staged
	return nil
}

// close puts the new files in place, and replaces those that nothing reads if the run came to its end.
func (o *Outputs) close(complete bool) []error {
	paths := slices.Sorted(maps.Keys(o.waiting))
	failures := make([]error, len(paths))
	for i, path := range paths {
		if staged := o.waiting[path]; staged.Overwrites() {
			if err := o.check(path); err != nil {
				failures[i] = fmt.Errorf("%w; give --outfile or --outdir", err)
			}
			if failures[i] != nil || !complete {
				staged.Discard()
			}
		}
	}
	var renaming errgroup.Group
	renaming.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		if failures[i] == nil {
			renaming.Go(func() error {
				failures[i] = o.waiting[path].Commit()
				return nil
			})
		}
	}
	_ = renaming.Wait() // each failure is kept, not only the first
	return slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}
