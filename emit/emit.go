// Package emit writes what a checked program compiles to: its ARM template, or its parameters file.
//
// Each file is translated once, to a graph of values that is rendered and then dropped. What remains is its text, with
// a hole for each module. Writing an entry only copies those texts, indenting the nested ones on the way.
package emit

import (
	"errors"
	"io"
	"slices"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// Template writes the ARM template of a .bicep file, with no final line end. If the program or [Check] has an error,
// it writes nothing. It is safe to call for many programs at once, even if they share files.
func Template(w io.Writer, program *semantic.Program) error {
	entry := (*model.Program)(program).Entry()
	if program.HasErrors() {
		return errors.New(entry.Path + " has errors")
	}
	if entry.Kind != model.BicepFile {
		return errors.New(entry.Path + " is not a .bicep file")
	}
	t := templateOf(entry)
	if t.refusal != nil {
		return errors.New(t.refusal.String())
	}
	_, err := t.WriteTo(w)
	return err
}

// Check returns what can only be found by building the template: an error if it is too large to write or depends on an
// unknown resource type, or warnings, as when it nears the size that ARM accepts. [Template] reuses the work. A program
// with errors gives nothing.
func Check(program *semantic.Program) []diag.Diagnostic {
	entry := (*model.Program)(program).Entry()
	switch {
	case program.HasErrors():
		return nil
	case entry.Kind == model.ParamsFile:
		return checkParameters(entry)
	case entry.Kind != model.BicepFile:
		return nil
	}
	t := templateOf(entry)
	if t.refusal != nil {
		return []diag.Diagnostic{*t.refusal}
	}
	if warning := weightWarning(entry, t); warning != nil {
		return append(slices.Clone(t.warnings), *warning)
	}
	return slices.Clone(t.warnings)
}
