package decompile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// maxRepeated is the size of the largest argument that may be written out for each of several placeholders.
const maxRepeated = 80

// partsOf returns the pieces that a string is joined from, or the value itself if it joins none.
func partsOf(e *expr) []*expr {
	parts, _ := appendParts(nil, e)
	return mergeLiterals(parts)
}

func appendParts(parts []*expr, e *expr) (all []*expr, isJoined bool) {
	pieces := piecesOf(e)
	if pieces == nil {
		return append(parts, e), false
	}
	for _, piece := range pieces {
		parts, _ = appendParts(parts, piece)
	}
	return parts, true
}

// piecesOf returns what a call of format or concat joins, or nil if an interpolation would not mean the same.
func piecesOf(e *expr) []*expr {
	switch {
	case e.IsCall("format") && len(e.Items) > 0 && e.Items[0].Kind == armexpr.String:
		return filled(e.Items[0].Text, e.Items[1:])
	case e.IsCall("concat") && slices.ContainsFunc(e.Items, isSurelyText):
		return e.Items
	}
	return nil
}

func isSurelyText(e *expr) bool {
	return e.Kind == armexpr.String || e.IsCall("format") || e.IsCall("concat") && slices.ContainsFunc(e.Items, isSurelyText)
}

func filled(pattern string, args []*expr) []*expr {
	var pieces []*expr
	used := make([]bool, len(args))
	for {
		at := strings.IndexAny(pattern, "{}")
		if at < 0 {
			return append(pieces, str(pattern))
		}
		if at+1 < len(pattern) && pattern[at+1] == pattern[at] {
			pieces, pattern = append(pieces, str(pattern[:at+1])), pattern[at+2:]
			continue
		}
		digits, rest, closed := strings.Cut(pattern[at+1:], "}")
		i, err := strconv.ParseUint(digits, 10, 16)
		if pattern[at] == '}' || !closed || err != nil || int(i) >= len(args) || used[i] && args[i].Size > maxRepeated {
			return nil
		}
		pieces, pattern, used[i] = append(pieces, str(pattern[:at]), args[i]), rest, true
	}
}

func mergeLiterals(parts []*expr) (merged []*expr) {
	var run strings.Builder
	flush := func() {
		if run.Len() > 0 {
			merged = append(merged, str(run.String()))
			run.Reset()
		}
	}
	for _, part := range parts {
		if part.Kind == armexpr.String {
			run.WriteString(part.Text)
		} else {
			flush()
			merged = append(merged, part)
		}
	}
	flush()
	return merged
}

// joined is the reverse of partsOf, for values that are all strings.
func joined(parts ...*expr) *expr {
	parts = mergeLiterals(parts)
	if len(parts) == 1 && parts[0].Kind != armexpr.Int && !parts[0].IsCall("copyIndex") {
		return parts[0]
	}
	if len(parts) == 0 {
		return str("")
	}
	return call("concat", append([]*expr{str("")}, parts...)...)
}

// cutAtSlashes returns the pieces between the slashes that are written out.
func cutAtSlashes(parts []*expr) [][]*expr {
	segments := [][]*expr{nil}
	for _, part := range parts {
		if part.Kind != armexpr.String {
			segments[len(segments)-1] = append(segments[len(segments)-1], part)
			continue
		}
		for i, piece := range strings.Split(part.Text, "/") {
			if i > 0 {
				segments = append(segments, nil)
			}
			segments[len(segments)-1] = append(segments[len(segments)-1], str(piece))
		}
	}
	return segments
}

func segmentsOf(e *expr) (segments []*expr) {
	for _, parts := range cutAtSlashes(partsOf(e)) {
		segments = append(segments, joined(parts...))
	}
	return segments
}

func withSlashes(segments ...*expr) *expr {
	var parts []*expr
	for _, segment := range segments {
		parts = append(parts, str("/"), segment)
	}
	return joined(parts[1:]...)
}

func nthSegment(path *expr, n int) *expr {
	return armexpr.Heap.Index(call("split", path, str("/")), armexpr.Heap.Int(int64(n)))
}

// splitOf takes split(path, '/')[n] apart. The path is nil for anything else.
func splitOf(e *expr) (path *expr, n int) {
	if e.Kind == armexpr.Access && e.Items[1].Kind == armexpr.Int {
		if split := e.Items[0]; split.IsCall("split") && len(split.Items) == 2 && isText(split.Items[1], "/") {
			n, _ = strconv.Atoi(e.Items[1].Text)
			return split.Items[0], n
		}
	}
	return nil, 0
}
