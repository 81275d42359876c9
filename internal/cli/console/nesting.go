package console

import "strings"

// nesting follows the lines of an entry just far enough to tell whether another must follow.
type nesting struct {
	open      []string // what closes each bracket, string and comment, the innermost last
	hasCode   bool     // there is more than comments
	decorated bool     // the last line at the top level starts with @
	last      string   // the last two bytes of code
}

func (n *nesting) continues() bool { return len(n.open) > 0 || n.decorated || n.last == "=>" }

func (n *nesting) inner() string {
	if len(n.open) == 0 {
		return ""
	}
	return n.open[len(n.open)-1]
}

func (n *nesting) read(line string) {
	if len(n.open) == 0 {
		n.decorated = strings.HasPrefix(strings.TrimSpace(line), "@")
	}
	for line != "" {
		line = line[min(n.step(line), len(line)):]
	}
	if n.inner() == "'" { // no later line can close it
		n.open = nil
	}
}

// step returns how many bytes it has taken from the start of rest.
func (n *nesting) step(rest string) int {
	at := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
	enter := func(closer string, length int) int {
		n.open = append(n.open, closer)
		return length
	}
	switch inner := n.inner(); {
	case inner == "'''" && at("''''"):
		return 1
	case inner != "" && at(inner):
		n.open, n.last = n.open[:len(n.open)-1], ""
		return len(inner)
	case inner == "'" && at(`\`):
		return 2
	case inner == "'" && at("${"):
		return enter("}", 2)
	case inner == "'", inner == "'''", inner == "*/", at(" "), at("\t"):
		return 1
	case at("//"):
		return len(rest)
	case at("/*"):
		return enter("*/", 2)
	}
	n.hasCode, n.last = true, n.last[max(len(n.last)-1, 0):]+rest[:1]
	if at("'''") {
		return enter("'''", 3)
	}
	if i := strings.IndexByte("'([{", rest[0]); i >= 0 {
		return enter("')]}"[i:i+1], 1)
	}
	if strings.IndexByte(")]}", rest[0]) >= 0 { // it closes nothing, so the entry is wrong whatever follows
		n.open = nil
	}
	return 1
}
