package docs

import (
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
)

// prose keeps the Markdown that an author wrote, but no HTML: outside of code, < stays a character.
func prose(text string) string {
	parts := strings.Split(lines(text), "`")
	for i := range parts {
		if i%2 == 0 || i == len(parts)-1 {
			parts[i] = strings.ReplaceAll(parts[i], "<", "&lt;")
		}
	}
	return strings.Join(parts, "`")
}

func lines(text string) string {
	return cli.Lines(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

// phrase is prose on one line.
func phrase(text string) string { return prose(strings.Join(strings.Fields(text), " ")) }

// fence returns at least so many backticks, and more than the text has in a row.
func fence(text string, least int) string {
	marks := strings.Repeat("`", least)
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks
}

func code(text string) string {
	if text == "" {
		text = "''"
	}
	marks := fence(text, 1)
	if text = cli.Line(text); len(marks) > 1 {
		text = " " + text + " "
	}
	return marks + text + marks
}

func codeBlock(text string) string {
	marks := fence(text, 3)
	return marks + "bicep\n" + lines(text) + "\n" + marks
}

// table has no rows at all, not even its head, if there is nothing to list.
func table(rows [][]string, head ...string) string {
	if len(rows) == 0 {
		return ""
	}
	text := []string{"| " + strings.Join(head, " | ") + " |", "|" + strings.Repeat(" :-- |", len(head))}
	for _, row := range rows {
		var line strings.Builder
		for _, cell := range row {
			line.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		text = append(text, line.String()+"|")
	}
	return strings.Join(text, "\n")
}

// paragraphs puts a blank line between those that are not empty.
func paragraphs(all ...string) string {
	var kept []string
	for _, text := range all {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

func yesOrNo(yes bool) string {
	if yes {
		return "Yes"
	}
	return "No"
}
