// Package checking carries out bicepx check.
package checking

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/analysis/check"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/explore"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/workspace"
	"github.com/bicepx/bicepx/semantic"
)

// Formats are those of --format.
func Formats() []string { return []string{"text", "json", "sarif", "github"} }

// finding is all that is printed of one, so that its program need not be kept.
type finding struct {
	diag.Diagnostic
	entry   string
	calls   []call
	witness ojson.Object
	masked  bool       // the witness meets a fault first that is not reported
	also    []position // what fails next, once this is mended
}

func (f *finding) position() position { return position{f.Path, f.Start.Line, f.Start.Column} }

type call struct {
	name string
	position
}

type position struct {
	path         string
	line, column int
}

// verdict is that on one entry, or on them all.
type verdict struct {
	findings  []finding
	places    int
	undecided []position
}

// Run checks the selected files. It prints a fault once, with the witness of the first entry that reaches it.
func Run(ctx context.Context, batch driver.Batch, format string) error {
	if format = strings.ToLower(format); !slices.Contains(Formats(), format) {
		return fmt.Errorf("--format is text, json, sarif or github, not %q", format)
	}
	files, err := batch.Select(".bicep")
	if err != nil {
		return err
	}
	verdicts := make([]*verdict, len(files))
	batch.OnlyErrors = true
	failure := batch.Run(ctx, files, batch.Stderr, "checked", func(i int, program *semantic.Program) (err error) {
		verdicts[i], err = judge(program)
		return err
	})
	if ctx.Err() != nil || !slices.ContainsFunc(verdicts, func(v *verdict) bool { return v != nil }) {
		return failure
	}
	all := merge(verdicts)
	if err := all.print(batch.Stdout, batch.Stderr, format); err != nil {
		return err
	}
	if failure == nil && len(all.findings) > 0 {
		return cli.Failed
	}
	return failure
}

func judge(program *semantic.Program) (*verdict, error) {
	entry := (*model.Program)(program).Entry()
	var text strings.Builder
	if err := emit.Template(&text, program); err != nil {
		return nil, err
	}
	template, err := ojson.Parse(text.String())
	if err != nil {
		return nil, fmt.Errorf("cannot check %s: %w", entry.Path, err)
	}
	result := check.File(entry, ojson.ObjectAt(template), func(f check.Finding) bool {
		_, kept := settle(f)
		return !kept
	})
	if result.Incomplete {
		return nil, fmt.Errorf("cannot check %s: with its modules it takes more than the limit of %d million steps; check those one by one",
			entry.Path, explore.MaxSteps/1_000_000)
	}
	v := &verdict{places: result.Places}
	for _, at := range result.Undecided {
		v.undecided = append(v.undecided, positionOf(at))
	}
	v.findings = reported(entry, result.Findings)
	if result.Stopped {
		return v, fmt.Errorf("the search of %s stopped at the limit of %d findings; mend those and check it again", entry.Path, check.MaxFindings)
	}
	return v, nil
}

// reported returns the findings that are not silenced, in the order of the source. One that can only be met after
// another is a note on that other.
func reported(entry *model.File, all []check.Finding) (findings []finding) {
	kept := make([]*finding, len(all))
	for i, f := range all {
		if d, stays := settle(f); stays {
			kept[i] = &finding{Diagnostic: d, entry: entry.Path, witness: f.Witness, masked: f.Masks != nil}
			for _, c := range f.Calls {
				kept[i].calls = append(kept[i].calls, call{c.Name, positionOf(c.Location)})
			}
		}
	}
	for i, f := range all {
		first := slices.IndexFunc(f.Masks, func(mask int) bool { return kept[mask] != nil && !kept[mask].masked })
		if kept[i] != nil && first >= 0 {
			if leader := kept[f.Masks[first]]; leader.position() != kept[i].position() && !slices.Contains(leader.also, kept[i].position()) {
				leader.also = append(leader.also, kept[i].position())
			}
			kept[i] = nil
		}
	}
	for _, f := range kept {
		if f != nil {
			findings = append(findings, *f)
		}
	}
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Start.Line, b.Start.Line), cmp.Compare(a.Start.Column, b.Start.Column))
	})
	return findings
}

// settle locates a finding, unless it is silenced where it lies or at a module declaration on the way there.
func settle(f check.Finding) (d diag.Diagnostic, kept bool) {
	d = f.Diagnostic
	for _, c := range f.Calls {
		if c.File.Tree == nil {
			continue
		}
		at := f.Diagnostic
		at.Start.Offset, at.End.Offset = int(c.Span.Start), int(c.Span.End)
		settled := workspace.Settled(c.File, []diag.Diagnostic{at})
		if len(settled) == 0 {
			return d, false
		}
		d.Severity = settled[0].Severity
	}
	if f.File.Tree == nil {
		at := positionOf(f.Location)
		d.Path, d.Start = at.path, diag.Position{Line: at.line, Column: at.column}
		d.End = d.Start
		return d, d.Severity != config.Off
	}
	settled := workspace.Settled(f.File, []diag.Diagnostic{f.Diagnostic})
	if len(settled) == 0 {
		return d, false
	}
	return settled[0], true
}

func positionOf(at check.Location) position {
	if tree := at.File.Tree; tree != nil {
		line, column := tree.Position(at.Span.Start)
		return position{at.File.Path, line, column}
	}
	// A template that cannot be read again, or that spells the string otherwise, is shown at its start.
	text, _ := source.ReadText(host.OS{}, at.File.Path)
	before := text[:max(0, strings.Index(text, ojson.Marshal(ojson.String(at.Text))))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return position{at.File.Path, strings.Count(before, "\n") + 1, armfn.TextLength(line) + 1}
}

func merge(verdicts []*verdict) (all verdict) {
	type key struct {
		position
		code, message string
	}
	seen := map[key]bool{}
	for _, v := range verdicts {
		if v == nil {
			continue
		}
		all.places, all.undecided = all.places+v.places, append(all.undecided, v.undecided...)
		for _, f := range v.findings {
			k := key{position: f.position(), code: f.Code}
			if last := len(f.calls) - 1; last >= 0 && f.calls[last].position == k.position {
				k.message = f.Message // the faults of a published module share one place
			}
			if !seen[k] {
				seen[k], all.findings = true, append(all.findings, f)
			}
		}
	}
	return all
}
