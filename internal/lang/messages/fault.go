package messages

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/bicepx/bicepx/diag"
)

// AtStart puts a diagnostic that is about a whole file at that file's start.
func AtStart(path string, d diag.Diagnostic) diag.Diagnostic {
	start := diag.Position{Line: 1, Column: 1}
	d.Path, d.Start, d.End = path, start, start
	return d
}

// DescribePanic returns a recovered value and where it was raised. Call it from the deferred function that recovered.
func DescribePanic(cause any) string {
	const skipped, shown = 3, 4 // runtime.Callers, this function and the deferred one are no news
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(skipped, callers[:])])
	var places []string
	for more := true; more && len(places) < shown; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			places = append(places, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return fmt.Sprintf("%v (at %s)", cause, strings.Join(places, ", "))
}

// IsCompilerCode tells BCP and BCX codes from the names of linter rules.
func IsCompilerCode(code string) bool { return strings.HasPrefix(code, "BC") }
