package checking

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/report"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
)

func (v verdict) print(stdout, stderr io.Writer, name string) error {
	switch name {
	case "json":
		_, err := io.WriteString(stdout, ojson.MarshalIndent(v.json())+"\n")
		return err
	case "text":
		_, err := io.WriteString(stdout, v.text(cli.UseColor(stdout)))
		return err
	}
	var as report.Format
	if err := as.Set(name); err != nil {
		return err
	}
	reporter := report.New(stdout, as)
	for _, f := range v.findings {
		d := f.Diagnostic
		d.Message += " Deploy " + cli.Shortened(f.entry) + f.way() + " with " + ojson.Marshal(f.witness) + "."
		reporter.Add([]diag.Diagnostic{d})
	}
	fmt.Fprintln(stderr, v.summary())
	return reporter.Close()
}

func (p position) String() string {
	return fmt.Sprintf("%s(%d,%d)", cli.Shortened(p.path), p.line, p.column)
}

// way names the modules that lead to a finding.
func (f finding) way() string {
	var text strings.Builder
	for _, c := range f.calls {
		text.WriteString(" > " + c.name)
	}
	return text.String()
}

func (v verdict) text(color bool) string {
	var text strings.Builder
	line := func(indent, style, words string) {
		if words = cli.Line(words); style != "" {
			words = cli.Paint(color, style, words)
		}
		text.WriteString(indent + words + "\n")
	}
	for _, f := range v.findings {
		line("", "1", fmt.Sprintf("%s : %s %s: %s", f.position(), f.Severity, f.Code, f.Message))
		for _, c := range f.calls {
			line("  ", "", fmt.Sprintf("through the module %s at %s", c.name, c.position))
		}
		with := "with these parameters:"
		if len(f.witness) == 0 {
			with = "with no parameters."
		}
		if f.masked {
			with = "once its other faults are mended, " + with
		}
		line("  ", "", cli.Shortened(f.entry)+" fails here "+with)
		for _, m := range f.witness {
			line("    ", "36", "param "+m.Key+" = "+format.Line(builder.Value(m.Value)))
		}
		for _, at := range f.also {
			line("  ", "", "and then also at "+at.String())
		}
		line("  ", "2", f.Hint)
		text.WriteByte('\n')
	}
	for _, at := range slices.Compact(slices.Clone(v.undecided)) {
		line("", "2", at.String()+" : undecided")
	}
	return text.String() + v.summary() + "\n"
}

func (v verdict) summary() string {
	count := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprintf("%d %s", n, noun)
	}
	return fmt.Sprintf("%s; %d of %s undecided.", count(len(v.findings), "finding"), len(v.undecided), count(v.places, "place"))
}

func (p position) json() ojson.Object {
	return ojson.Object{ojson.Text("file", p.path), {Key: "line", Value: ojson.Int(p.line)}, {Key: "column", Value: ojson.Int(p.column)}}
}

func (v verdict) json() ojson.Object {
	findings := ojson.ArrayOf(v.findings, func(f finding) ojson.Object {
		calls := ojson.ArrayOf(f.calls, func(c call) ojson.Object { return append(ojson.Object{ojson.Text("name", c.name)}, c.json()...) })
		return slices.Concat(ojson.Object{ojson.Text("code", f.Code)}, f.position().json(), ojson.Object{
			ojson.Text("message", f.Message), {Key: "witness", Value: f.witness},
			ojson.Text("entry", f.entry), {Key: "modules", Value: calls}, {Key: "also", Value: ojson.ArrayOf(f.also, position.json)},
			{Key: "masked", Value: ojson.Bool(f.masked)},
		})
	})
	return ojson.Object{
		{Key: "findings", Value: findings},
		{Key: "undecided", Value: ojson.Int(len(v.undecided))},
		{Key: "places", Value: ojson.Int(v.places)},
	}
}
