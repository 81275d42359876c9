package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// line is one line of a plan's body. Its mark is +, -, ~, ? or a space.
type line struct {
	mark   byte
	indent int
	text   string
}

func (l line) String() string {
	return string(l.mark) + strings.Repeat(" ", 1+2*l.indent) + cli.Line(l.text)
}

// group is a heading and the lines under it.
type group []line

func (p *Plan) heading(c Change) line {
	mark := map[Action]byte{Create: '+', Update: '~', Maybe: '?', Delete: '-', Detach: '-'}[c.Action]
	word := string(c.Action) + " "
	if p.literal {
		word = ""
	} else if c.Action == Delete {
		word = "DELETE "
	}
	return line{mark, 0, word + showID(c.Either().ID())}
}

func deltaLines(lines group, deltas []snapshot.Delta) group {
	for _, d := range deltas {
		switch at := d.Path.String() + ": "; {
		case d.Old == nil:
			lines = append(lines, line{'+', 1, at + showValue(d.New)})
		case d.New == nil:
			lines = append(lines, line{'-', 1, at + showValue(d.Old)})
		default:
			lines = append(lines, line{'~', 1, at + showChange(d.Old, d.New)})
		}
	}
	return lines
}

func describeArm(arm snapshot.Arm) string {
	if arm.Arm == 0 {
		return "no arm"
	}
	return fmt.Sprintf("arm %d (%s)", arm.Arm, arm.Mode)
}

// leaving has a line for each resource that is no longer written.
func (p *Plan) leaving() (lines group) {
	for _, c := range p.Changes {
		if c.New == nil {
			lines = append(lines, p.heading(c))
		}
	}
	return lines
}

// body has the other changes, and then the live arms.
func (p *Plan) body() (groups []group) {
	for _, c := range p.Changes {
		if c.New == nil {
			continue
		}
		lines := deltaLines(group{p.heading(c)}, c.values())
		for _, read := range c.Reads {
			what := strings.TrimPrefix(strings.Join(read.Path, ".")+" of ", " of ")
			lines = append(lines, line{'?', 1, read.At.String() + ": reads " + what + showID(read.ID)})
		}
		groups = append(groups, lines)
	}
	arms := group{{' ', 0, "live arms"}}
	for _, arm := range p.Arms {
		l := line{' ', 1, arm.Symbol + ": " + describeArm(arm.Arm)}
		if arm.Was != nil {
			l.mark, l.text = '~', arm.Symbol+": "+describeArm(*arm.Was)+" => "+describeArm(arm.Arm)
		}
		arms = append(arms, l)
	}
	rest := []group{deltaLines(group{{'~', 0, "outputs"}}, p.Outputs), deltaLines(group{{'~', 0, "bicepx"}}, p.Additions), arms}
	return append(groups, slices.DeleteFunc(rest, func(g group) bool { return len(g) == 1 })...)
}

func summary(plans ...*Plan) string {
	counts, empty, incomplete := map[Action]int{}, true, false
	for _, p := range plans {
		for _, c := range p.Changes {
			counts[c.Action]++
		}
		empty, incomplete = empty && p.Empty(), incomplete || p.incomplete
	}
	var parts []string
	for _, action := range []Action{Create, Update, Maybe, Delete, Detach} {
		if n := counts[action]; n > 0 && action == Maybe {
			parts = append(parts, fmt.Sprintf("%d that may change", n))
		} else if n > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", n, action))
		}
	}
	switch {
	case empty && incomplete:
		return "Nothing that is known offline has changed since the snapshot"
	case empty:
		return "No changes since the snapshot"
	case len(parts) == 0:
		return "Plan: only outputs change"
	}
	return "Plan: " + strings.Join(parts, ", ")
}

// Text is the plans for a terminal: a summary, and for each its deletions, its warnings and its other changes.
func Text(color bool, plans ...*Plan) string {
	var paragraphs []string
	colors := map[byte]string{'+': "32", '-': "31", '~': "33", '?': "36"}
	add := func(lines group) {
		var out strings.Builder
		for _, l := range lines {
			out.WriteString(cli.Paint(color, colors[l.mark], l.String()) + "\n")
		}
		paragraphs = append(paragraphs, out.String())
	}
	title := func(text string) { paragraphs = append(paragraphs, cli.Paint(color, "1", text+".")+"\n") }
	if len(plans) > 1 && !plans[0].literal {
		title(fmt.Sprintf("%s, in %d deployments", summary(plans...), len(plans)))
	}
	for _, p := range plans {
		switch {
		case len(plans) > 1 && p.literal:
			title(cli.Line(p.Name) + " differs")
		case len(plans) > 1:
			title(cli.Line(p.Name) + ": " + summary(p))
		case !p.literal:
			title(summary(p))
		}
		if leaving := p.leaving(); leaving != nil {
			add(leaving)
		}
		for _, w := range p.Warnings {
			heading := strings.TrimSpace("Warning " + w.Code + ": " + cli.Line(showID(w.ID)))
			paragraphs = append(paragraphs, cli.Paint(color, "1;31", heading)+"\n  "+cli.Line(w.Message)+"\n")
		}
		for _, lines := range p.body() {
			add(lines)
		}
		if p.Unseen != nil {
			paragraphs = append(paragraphs, strings.Join(p.Unseen, "\n")+"\n")
		}
	}
	return strings.Join(paragraphs, "\n")
}
