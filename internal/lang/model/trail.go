package model

import (
	"fmt"
	"strings"
)

// Trail leads from a value to a part of it, with "" for any key or index. It is empty for the value itself, and nil if
// there is no such part.
type Trail []string

// After returns the trail from what lies at a key.
func (t Trail) After(key string) Trail {
	if len(t) == 0 || key != "" && t[0] != "" && !strings.EqualFold(t[0], key) {
		return nil
	}
	return t[1:]
}

// Under returns the trail from what holds the value at a key.
func (t Trail) Under(key string) Trail {
	if t == nil {
		return nil
	}
	return append(Trail{key}, t...)
}

func (t Trail) String() string { return fmt.Sprintf("%q", []string(t)) }
