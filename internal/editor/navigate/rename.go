package navigate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// Renamable returns why a target, which may be nil, cannot be renamed.
func Renamable(target *Target) error {
	if target == nil {
		return errors.New("only a name that a Bicep file declares can be renamed")
	}
	if target.Symbol == nil {
		return fmt.Errorf("%q is declared in a published module or an ARM template, so it cannot be renamed here", target.Name)
	}
	extension, _ := target.Symbol.Decl.(*ast.Extension)
	switch {
	case target.Kind == model.This, target.Kind == model.Base, target.Kind == model.Namespace && (extension == nil || extension.Alias == nil):
		return fmt.Errorf("%q is a built-in name", target.Name)
	case target.Kind == model.Assignment:
		return fmt.Errorf("this file's template has no parameter %q; rename it in the template that declares it", target.Name)
	}
	return nil
}

// Rename returns the places that get a target's new name. It tries the change first, and refuses one after which any
// name would mean something else, or the compiler would have more to say.
func Rename(ctx context.Context, snapshot *project.Snapshot, target *Target, name string) ([]Place, error) {
	if err := Renamable(target); err != nil || name == target.Name {
		return nil, err
	}
	if !spelling.IsBareKey(name) {
		return nil, fmt.Errorf("%q is not a name: use letters, digits and _, start with no digit, and avoid true, false and null", name)
	}
	s, err := search(ctx, snapshot, target)
	if err != nil {
		return nil, err
	}
	places := s.places()
	if !slices.ContainsFunc(places, func(place Place) bool { return place.Declares }) {
		return nil, fmt.Errorf("%s has changed meanwhile; try again", filepath.Base(target.File.Path))
	}
	if err := s.obstacle(places, name); err != nil {
		return nil, fmt.Errorf("%q cannot be renamed safely: %w", target.Name, err)
	}
	for rest := places; len(rest) > 0; {
		tree, fix := rest[0].Tree, diag.Fix{}
		for ; len(rest) > 0 && rest[0].Path == tree.Path; rest = rest[1:] {
			fix.Edits = append(fix.Edits, messages.Replacing(rest[0].Span, name)...)
		}
		snapshot.Suppose(tree.Path, messages.Apply(tree.Source, []diag.Fix{fix}))
	}
	renamed := survey{}
	if renamed.files, err = snapshot.Load(ctx, s.paths); err != nil {
		return nil, err
	}
	if err := compare(s.readers(), renamed.readers()); err != nil {
		return nil, fmt.Errorf("%q cannot be renamed to %q: %w", target.Name, name, err)
	}
	return places, nil
}

func where(file *model.File, offset int32) string {
	return fmt.Sprintf("%s:%d", file.Path, file.Tree.Line(offset))
}

// compare returns the first thing that a rename has changed besides the spelling.
func compare(before, after []reader) error {
	if !slices.EqualFunc(before, after, func(a, b reader) bool { return a.Path == b.Path && a.Tree.Nodes == b.Tree.Nodes }) {
		return errors.New("it would be read as a keyword")
	}
	for i := range before {
		if d := newFinding(before[i].File, after[i].File); d != nil {
			return fmt.Errorf("%s would get %s: %s", where(after[i].File, int32(d.Start.Offset)), d.Code, d.Message)
		}
	}
	for i, was := range before {
		for _, decl := range was.Tree.Decls {
			if n := model.Find(decl, func(n ast.Node) bool { return number(was.SymbolOf(n)) != number(after[i].SymbolOf(n)) }); n != nil {
				return fmt.Errorf("the name at %s would then mean another declaration", where(was.File, n.Span().Start))
			}
		}
	}
	return nil
}

func number(symbol *model.Symbol) int {
	if symbol == nil {
		return -1
	}
	return symbol.Number
}

// newFinding returns one of the compiler's own that a file did not have before, or nil. Lines stay as they were.
func newFinding(before, after *model.File) *diag.Diagnostic {
	type finding struct {
		code string
		line int
	}
	had := map[finding]int{}
	for _, d := range before.Diagnostics {
		had[finding{d.Code, d.Start.Line}]++
	}
	for _, d := range after.Diagnostics {
		key := finding{d.Code, d.Start.Line}
		if had[key]--; had[key] < 0 && messages.IsCompilerCode(d.Code) && d.Code != messages.TargetHasErrors.Code {
			return &d
		}
	}
	return nil
}

// obstacle returns a use that a rename could miss or break without the compiler's noticing.
func (s *survey) obstacle(places []Place, name string) error {
	if len(s.linked) > 0 {
		return fmt.Errorf("%s reaches its file through a link", slices.Min(s.linked))
	}
	for _, r := range s.readers() {
		for _, decl := range r.Tree.Decls {
			var why string
			if n := model.Find(decl, func(n ast.Node) bool { why = s.hides(r, n); return why != "" }); n != nil {
				return fmt.Errorf("%s %s", where(r.File, n.Span().Start), why)
			}
		}
		if s.target.Kind != model.Param || r.template == nil {
			continue
		}
		ours := r.template.Path == s.target.File.Path
		changes := slices.ContainsFunc(places, func(place Place) bool { return place.Path == r.Path })
		switch {
		case ours && Member(r.File, model.Assignment, name) != nil:
			return fmt.Errorf("%s already sets %q", r.Path, name)
		case !ours && changes && (Member(r.template, model.Param, s.target.Name) != nil || Member(r.template, model.Param, name) != nil):
			return fmt.Errorf("%s also holds parameters for %s", r.Path, r.template.Path)
		}
	}
	return nil
}

// hides says how a node may use the target without naming it where that can be seen, or returns "".
func (s *survey) hides(r reader, n ast.Node) string {
	target := s.target
	switch n := n.(type) {
	case *ast.Bad, *ast.BadDecl:
		words := strings.FieldsFunc(r.Tree.Text(n.Span()), func(c rune) bool { return c > 'z' || !cursor.IsWordByte(byte(c)) })
		if slices.Contains(words, target.Name) {
			return "has the name in text with a syntax error"
		}
	case *ast.Property:
		if target.Kind == model.Param && cursor.Name(n.Key) == "params" && s.isOurs(calledWith(r.File, r.Parent(n).(*ast.Object))) && !spellsKeys(n.Value) {
			return "passes parameters whose names are not written out"
		}
	case ast.Expr:
		if target.Kind == model.OutputValue {
			return s.hidesOutput(r.File, n)
		}
		symbol := r.SymbolOf(r.Resolve(n))
		if symbol != nil && symbol.At != n.Span() && !picksOne(r.File, n) &&
			(symbol.Kind == model.Wildcard && target.Kind == model.Variable && s.isOurs(symbol.Target) ||
				symbol.Kind == model.Base && target.Kind == model.Param && s.isOurs(r.template) && r.assigned(r.Inherited(), target.Name) != nil) {
			return usedWhole
		}
	}
	return ""
}

const usedWhole = "uses it as part of a whole object"

func (s *survey) isOurs(file *model.File) bool { return file != nil && file.Path == s.target.File.Path }

func (s *survey) hidesOutput(file *model.File, x ast.Expr) string {
	modules, parent := OutputsOf(file, x), file.Parent(x)
	_, ternary := parent.(*ast.Ternary)
	_, binary := parent.(*ast.Binary) // OutputsOf sees through these two
	switch ours, named := slices.ContainsFunc(modules, s.isOurs), cursor.Name(keyOf(parent)) == s.target.Name; {
	case ours && named && len(modules) > 1:
		return "reads it from one of several modules"
	case ours && !ternary && !binary && !picksOne(file, x):
		return usedWhole
	case modules == nil && named && cursor.Name(keyOf(x)) == "outputs" && file.TypeOf(model.BaseOf(x)) == types.Any && file.Path != s.target.File.Path:
		return "may read it from a value of type any"
	}
	return ""
}

func spellsKeys(x ast.Expr) bool {
	object, ok := ast.Unwrap(x).(*ast.Object)
	return ok && !slices.ContainsFunc(object.Members, func(member ast.Member) bool {
		property, ok := member.(*ast.Property)
		return !ok || cursor.Name(property.Key) == ""
	})
}

// picksOne reports whether an object is only read by a written key, or passed on to where that can be asked again.
func picksOne(file *model.File, x ast.Expr) bool {
	switch parent := file.Parent(x).(type) {
	case *ast.Paren, *ast.NonNull, *ast.Var:
		return true
	case *ast.Call:
		return parent.Receiver == x
	default:
		return keyOf(parent) != nil
	}
}
