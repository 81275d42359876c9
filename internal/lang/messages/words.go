package messages

import (
	"math"
	"strconv"
	"strings"
)

// listedNames is how many names a message spells out.
const listedNames = 12

// List returns names in quotes, cut short if there are many.
func List(names []string) string { return ListOf(len(names), func(i int) string { return names[i] }) }

// ListOf is List for names that are not in a slice.
func ListOf(count int, name func(int) string) string {
	quoted := make([]string, min(count, listedNames))
	for i := range quoted {
		quoted[i] = `"` + name(i) + `"`
	}
	if count > listedNames {
		return strings.Join(quoted, ", ") + " and " + strconv.Itoa(count-listedNames) + " more"
	}
	return strings.Join(quoted, ", ")
}

// Arguments spells how many a function takes, where a most of math.MaxInt is no limit.
func Arguments(least, most int) string {
	exactly := strconv.Itoa(least) + " arguments"
	if least == 1 {
		exactly = "1 argument"
	}
	switch most {
	case least:
		return exactly
	case math.MaxInt:
		return "at least " + exactly
	}
	return strconv.Itoa(least) + " to " + strconv.Itoa(most) + " arguments"
}
