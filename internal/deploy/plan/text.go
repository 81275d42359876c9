package plan

import (
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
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
	if l.text == "" {
		return ""
	}
	return string(l.mark) + strings.Repeat(" ", 1+2*l.indent) + cli.Line(l.text)
}

// shortID drops the scope from an id in the deployment's own group, when that group is not known.
func shortID(id string) string {
	path, starts := strings.CutPrefix(id, "[format('/subscriptions/{0}/resourceGroups/{1}/providers/")
	path, ends := strings.CutSuffix(path, "', subscription().subscriptionId, resourceGroup().name)]")
	if starts && ends {
		return path
	}
	return id
}

func (p *Plan) heading(c Change) line {
	mark := map[Action]byte{Create: '+', Update: '~', Maybe: '?', Delete: '-', Detach: '-'}[c.Action]
	word := string(c.Action) + " "
	if p.literal {
		word = ""
	} else if c.Action == Delete {
		word = "DELETE "
	}
	return line{mark, 0, word + shortID(c.Either().ID())}
}

func deltaLines(lines []line, deltas []snapshot.Delta) []line {
	for _, d := range deltas {
		switch at := d.Path.String() + ": "; {
		case d.Old == nil:
			lines = append(lines, line{'+', 1, at + ojson.Marshal(d.New)})
		case d.New == nil:
			lines = append(lines, line{'-', 1, at + ojson.Marshal(d.Old)})
		default:
			lines = append(lines, line{'~', 1, at + ojson.Marshal(d.Old) + " => " + ojson.Marshal(d.New)})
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

// body has the live arms and the changes, with an empty line after each group.
func (p *Plan) body() []line {
	var lines []line
	if len(p.Arms) > 0 {
		lines = append(lines, line{' ', 0, "live arms"})
		for _, arm := range p.Arms {
			l := line{' ', 1, arm.Symbol + ": " + describeArm(arm.Arm)}
			if arm.Was != nil {
				l.mark, l.text = '~', arm.Symbol+": "+describeArm(*arm.Was)+" => "+describeArm(arm.Arm)
			}
			lines = append(lines, l)
		}
		lines = append(lines, line{})
	}
	for _, c := range p.Changes {
		lines = deltaLines(append(lines, p.heading(c)), c.Deltas)
		if c.Action == Create {
			lines = deltaLines(lines, snapshot.Values(c.New.JSON.Without("id", "type", "name")))
		}
		for _, read := range c.Reads {
			what := strings.TrimPrefix(strings.Join(read.Path, ".")+" of ", " of ")
			lines = append(lines, line{'?', 1, read.At.String() + ": reads " + what + shortID(read.ID)})
		}
		lines = append(lines, line{})
	}
	addGroup := func(name string, deltas []snapshot.Delta) {
		if len(deltas) > 0 {
			lines = append(deltaLines(append(lines, line{'~', 0, name}), deltas), line{})
		}
	}
	addGroup("outputs", p.Outputs)
	addGroup("bicepx", p.Additions)
	return lines
}

func (p *Plan) summary() string {
	counts := map[Action]int{}
	for _, c := range p.Changes {
		counts[c.Action]++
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
	case p.Empty():
		return "No changes since the snapshot."
	case len(parts) == 0:
		return "Plan: only outputs change."
	}
	return "Plan: " + strings.Join(parts, ", ") + "."
}

// Text is the plan for a terminal.
func (p *Plan) Text(color bool) string {
	var out strings.Builder
	paint := func(style, text string) { out.WriteString(cli.Paint(color, style, text) + "\n") }
	colors := map[byte]string{'+': "32", '-': "31", '~': "33", '?': "36"}
	for _, l := range p.body() {
		paint(colors[l.mark], l.String())
	}
	for _, w := range p.Warnings {
		paint("1;31", strings.TrimSpace("Warning "+w.Code+": "+cli.Line(shortID(w.ID))))
		paint("", "  "+cli.Line(w.Message)+"\n")
	}
	if !p.literal {
		paint("1", p.summary())
	}
	return out.String()
}

// Markdown is the plan for a pull request. All text from the source stands in code, where it is only text.
func (p *Plan) Markdown() string {
	var out, body strings.Builder
	out.WriteString("### " + strings.TrimSuffix(p.summary(), ".") + "\n")
	for _, w := range p.Warnings {
		text := strings.TrimPrefix(cli.Line(shortID(w.ID))+"\n", "\n") + strings.Replace(cli.Line(w.Message), ". ", ".\n", 1) + "\n"
		out.WriteString("\n**Warning " + w.Code + "**\n\n" + fenced("text", text))
	}
	for _, l := range p.body() {
		// The diff language colours ! and not ~.
		if l.mark == '~' {
			l.mark = '!'
		}
		body.WriteString(l.String() + "\n")
	}
	if body.Len() > 0 {
		out.WriteString("\n" + fenced("diff", strings.TrimSuffix(body.String(), "\n")))
	}
	return out.String()
}

func fenced(language, text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + text + fence + "\n"
}
