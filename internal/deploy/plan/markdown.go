package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// commentLimit is in bytes. GitHub takes 65,536 characters, and a workflow may add a few lines of its own.
const commentLimit = 64_000

// rank is the order in which the parts of a plan get room in a comment.
type rank int

const (
	deletions rank = iota
	titles
	warnings
	headings
	details
	ranks
)

// piece is a line of Markdown, or of a block of code, that is shown if there is room.
type piece struct {
	text  string
	rank  rank
	needs *piece // what it makes no sense without
	block *block // nil outside one
	shown bool
}

// block is fenced code, where all text from the source is only text.
type block struct {
	open, close string
	shown       bool
}

// document is the pieces in the order of reading.
type document []*piece

func (d *document) add(rank rank, needs *piece, in *block, text string) *piece {
	*d = append(*d, &piece{text: text + "\n", rank: rank, needs: needs, block: in})
	return (*d)[len(*d)-1]
}

// Markdown is the plans for a pull request's comment, into which it always fits. Values are cut first and deletions
// last, and a closing line counts what is left out.
func Markdown(plans ...*Plan) string {
	var d document
	title := "### " + summary(plans...)
	if len(plans) > 1 {
		title += fmt.Sprintf(", in %d deployments", len(plans))
	}
	for _, p := range plans {
		var name *piece
		if len(plans) > 1 {
			name = d.add(titles, nil, nil, "\n#### "+code(cli.Line(p.Name))+": "+summary(p))
		}
		d.addPlan(p, name)
	}
	const closingRoom = 300
	left := d.fit(commentLimit - len(title) - closingRoom)
	return title + "\n" + d.String() + leftOut(left)
}

func (d *document) addPlan(p *Plan, name *piece) {
	first := len(*d)
	leaving := &block{open: "diff"}
	for _, l := range p.leaving() {
		d.add(deletions, name, leaving, diffLine(l))
	}
	// Warnings that say the same share their text.
	blocks := map[Warning]*piece{}
	for _, w := range slices.SortedStableFunc(slices.Values(p.Warnings), p.byFirstMention()) {
		kind := Warning{Code: w.Code, Message: w.Message}
		if blocks[kind] == nil {
			heading := d.add(ranks, name, nil, "\n**Warning "+w.Code+"**") // it has no rank, and comes with its text
			blocks[kind] = d.add(warnings, heading, &block{open: "text"}, strings.Replace(cli.Line(w.Message), ". ", ".\n", 1))
		}
		if text := blocks[kind]; w.ID != "" {
			// The list of deletions names these already.
			at := warnings
			if w.Code == messages.PlanStackDeletes.Code {
				at = details
			}
			d.add(at, text, text.block, "  "+cli.Line(showID(w.ID)))
		}
	}
	body := &block{open: "diff"}
	for i, lines := range p.body() {
		heading := d.add(headings, name, body, strings.Repeat("\n", min(i, 1))+diffLine(lines[0]))
		for _, l := range lines[1:] {
			d.add(details, heading, body, diffLine(l))
		}
	}
	for _, note := range p.Unseen {
		d.add(warnings, name, nil, "\n"+note)
	}
	(*d)[first:].fence()
}

func (p *Plan) byFirstMention() func(a, b Warning) int {
	first := map[string]int{}
	for i, w := range slices.Backward(p.Warnings) {
		first[w.Message] = i
	}
	return func(a, b Warning) int { return cmp.Compare(first[a.Message], first[b.Message]) }
}

// fence gives each block more backticks than any text of the plan has in a row.
func (d document) fence() {
	longest := 2
	for _, p := range d {
		longest = max(longest, longestRun(p.text))
	}
	for _, p := range d {
		if b := p.block; b != nil && b.close == "" {
			fence := strings.Repeat("`", longest+1)
			b.open, b.close = "\n"+fence+b.open+"\n", fence+"\n"
		}
	}
}

func longestRun(text string) (longest int) {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

func code(text string) string {
	fence := strings.Repeat("`", longestRun(text)+1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func diffLine(l line) string {
	if l.mark == '~' { // the diff language colours ! and not ~
		l.mark = '!'
	}
	return l.String()
}

// cost is the bytes that showing a piece adds.
func (p *piece) cost() int {
	if p == nil || p.shown {
		return 0
	}
	cost := len(p.text) + p.needs.cost()
	if p.block != nil && !p.block.shown {
		cost += len(p.block.open) + len(p.block.close)
	}
	return cost
}

// fit shows what there is room for, and counts the rest by rank. If all does not fit, a third of the room that deletions
// and warnings leave is kept for values.
func (d document) fit(room int) (left [ranks]int) {
	kept := 0
	for _, round := range [...]rank{deletions, titles, warnings, headings, details, headings, details} {
		if round == headings && kept == 0 {
			kept = room / 3
			room -= kept
		} else if round == details && kept > 0 {
			room, kept = room+kept, -1
		}
		left[round] = 0
		for _, p := range d {
			switch cost := p.cost(); {
			case p.rank != round || p.shown:
			case cost > room || round == details && !p.needs.shown:
				left[round]++
			default:
				for room -= cost; p != nil; p = p.needs {
					if p.shown = true; p.block != nil {
						p.block.shown = true
					}
				}
			}
		}
	}
	return left
}

func (d document) String() string {
	var out strings.Builder
	var open *block
	for _, p := range append(slices.Clip(d), &piece{shown: true}) {
		if !p.shown {
			continue
		}
		if p.block != open {
			if open != nil {
				out.WriteString(open.close)
			}
			if open = p.block; open != nil {
				out.WriteString(open.open)
			}
		}
		out.WriteString(p.text)
	}
	return out.String()
}

func leftOut(left [ranks]int) string {
	var parts []string
	for rank, what := range [ranks]string{"resources that are no longer written", "deployments", "lines of warnings", "other changes", "lines of detail"} {
		if left[rank] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", left[rank], what))
		}
	}
	if parts == nil {
		return ""
	}
	return "\n**Left out, to fit a comment: " + strings.Join(parts, ", ") + ".** `bicepx plan --format text` has them all.\n"
}
