package ojson

import (
	"net/url"
	"strconv"
	"strings"
)

// EscapeSegment writes a key as one segment of a JSON pointer in a URI fragment, such as a $ref.
func EscapeSegment(key string) string {
	key = strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	return strings.ReplaceAll(url.QueryEscape(key), "+", "%20")
}

// Segments splits such a pointer into its keys.
func Segments(pointer string) []string {
	path := strings.Split(pointer, "/")
	if !strings.Contains(pointer, "%") && !strings.Contains(pointer, "~") {
		return path
	}
	for i, segment := range path {
		if decoded, err := url.PathUnescape(segment); err == nil {
			segment = decoded
		}
		path[i] = strings.ReplaceAll(strings.ReplaceAll(segment, "~1", "/"), "~0", "~")
	}
	return path
}

// Follow is At for a path that may also hold the indexes of arrays.
func Follow(v Value, path []string) Value {
	for _, segment := range path {
		if items, isArray := v.(Array); !isArray {
			v = At(v, segment)
		} else if i, err := strconv.Atoi(segment); err == nil && 0 <= i && i < len(items) {
			v = items[i]
		} else {
			return nil
		}
	}
	return v
}
