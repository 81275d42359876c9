// Package check finds the parameters for which a Bicep file fails to deploy, and says where in the source it does.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/explore"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Location is a span of a file as the user has it. In an ARM template it is empty, and Text is the JSON string meant.
type Location struct {
	File *model.File
	Span ast.Span
	Text string
}

// Call is a module declaration on the way to a finding.
type Call struct {
	Location
	Name string
}

// Finding is a fault, with parameters that lead to it.
type Finding struct {
	Location
	Diagnostic diag.Diagnostic // with offsets only
	Calls      []Call          // from the entry inwards
	Witness    ojson.Object
	// Masks is nil if the witness meets this fault first. Else it has the findings, by index, that come with it.
	Masks []int
}

// MaxFindings is how many are sought for one entry. Each takes a run of the whole template.
const MaxFindings = 100

// Result is the verdict on one entry.
type Result struct {
	Findings   []Finding
	Places     int
	Undecided  []Location
	Incomplete bool // the entry is past the limit, so nothing is decided
	Stopped    bool // it has MaxFindings, and places that are undecided
}

// File checks an entry without errors. template is what the emitter has made of it, and is changed while this runs.
// A finding that is silenced does not count towards the limit.
func File(entry *model.File, template ojson.Object, silenced func(Finding) bool) (result Result) {
	s := &sources{entry: entry, traces: map[*model.File]*model.Trace{}}
	counted, numbers := 0, map[*explore.Place]int{}
	explored := explore.Template(template, explore.MaxSteps, s.meaning, func(f explore.Finding) bool {
		found := s.finding(f)
		numbers[f.Place], result.Findings = len(result.Findings), append(result.Findings, found)
		if !silenced(found) {
			counted++
		}
		return counted == MaxFindings
	})
	result.Places, result.Incomplete = explored.Places, explored.Incomplete
	result.Stopped = counted == MaxFindings && len(explored.Undecided) > 0
	for _, p := range explored.Undecided {
		at, _ := s.locate(p)
		result.Undecided = append(result.Undecided, at)
	}
	for i, f := range explored.Findings {
		if f.Masks == nil {
			continue
		}
		masks := []int{}
		for _, mask := range f.Masks {
			if number, found := numbers[mask]; found {
				masks = append(masks, number)
			}
		}
		slices.Sort(masks)
		result.Findings[i].Masks = masks
	}
	return result
}

func (s *sources) finding(f explore.Finding) Finding {
	at, calls := s.locate(f.Place)
	found := Finding{Location: at, Diagnostic: s.describe(f, at), Calls: calls, Witness: f.Witness}
	if s.holder(f.Module).Reference != "" {
		found.Diagnostic.Message += fmt.Sprintf(` That is in the %s "%s" of a published module.`, strings.TrimSuffix(string(f.Section), "s"), s.nameOf(f.Module, f.Declaration))
	}
	return found
}

func (s *sources) describe(f explore.Finding, at Location) diag.Diagnostic {
	own, cause := s.nameOf(f.Module, f.Declaration), strings.TrimSuffix(f.Cause, ".")
	other := ""
	if f.Other >= 0 {
		other = s.nameOf(f.Module, explore.Declaration{Section: explore.Resources, Index: f.Other})
	}
	switch f.Fault {
	case explore.NotDeployed:
		if other == "" {
			// The name is in what is read: a symbol with an index, or the message of a declaration with arms.
			other, _, _ = strings.Cut(cmp.Or(annotations.Absentee(f.Expr), firstText(f.Expr)), "[")
		}
		return messages.CheckNotDeployed.At(at.Span, other)
	case explore.NoAnchor:
		return messages.CheckNoAnchor.At(at.Span, own, other)
	case explore.WrittenTwice:
		if f.Other == f.Index {
			return messages.CheckWrittenTwice.At(at.Span, own, "another item of its loop")
		}
		return messages.CheckWrittenTwice.At(at.Span, own, `"`+other+`"`)
	case explore.BadArgument:
		return messages.CheckBadArgument.At(at.Span, f.Argument, own, cause)
	case explore.Missing:
		return messages.CheckMissing.At(at.Span, cause)
	}
	return messages.CheckRefused.At(at.Span, cause)
}
