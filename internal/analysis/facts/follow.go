package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Callee returns the parameter of a user's function that takes an argument, and the file that declares it. It is nil for
// any other call, and for a function of an ARM template.
func (f *File) Callee(call *ast.Call, argument ast.Expr) (*File, *model.Symbol) {
	file, function, at := f, f.SymbolOf(call), slices.Index(call.Args, argument)
	if function != nil && function.Export != nil && function.Export.Symbol != nil {
		file, function = Of(function.Target), function.Export.Symbol
	}
	if function == nil {
		return nil, nil
	}
	if decl, ok := function.Decl.(*ast.Func); ok && 0 <= at && at < len(decl.Params) {
		return file, file.SymbolOf(decl.Params[at])
	}
	return nil, nil
}

// search follows a value to each of its holders, through the user's functions too.
type search struct {
	// visit returns false where the search goes no further.
	visit   func(*File, Holder) bool
	lost    bool // the value has gone where it cannot be followed
	entered map[entrance][]model.Trail
}

type entrance struct {
	parameter *model.Symbol
	trail     string
}

// from returns the trails from the result of the function that the holders lie in.
func (s *search) from(f *File, pending ...Holder) (results []model.Trail) {
	for seen := (Holders{}); len(pending) > 0; pending = pending[1:] {
		h := pending[0]
		if !seen.Add(h) || !s.visit(f, h) {
			continue
		}
		next, goesOn := f.Onward(h)
		switch parent := f.Parent(h.At).(type) {
		case *ast.Func:
			results, goesOn = append(results, h.Trail), true
		case *ast.Call:
			if file, parameter := f.Callee(parent, h.At); parameter != nil {
				goesOn = true
				for _, trail := range s.enter(file, parameter, h.Trail) {
					next = append(next, Holder{parent, trail})
				}
			}
		}
		s.lost = s.lost || !goesOn || len(h.Trail) == maxTrail
		pending = append(pending, next...)
	}
	return results
}

func (s *search) enter(f *File, parameter *model.Symbol, trail model.Trail) []model.Trail {
	key := entrance{parameter, trail.String()}
	if _, seen := s.entered[key]; !seen {
		if s.entered == nil {
			s.entered = map[entrance][]model.Trail{}
		}
		s.entered[key] = nil // in a cycle
		s.entered[key] = s.from(f, UsesOf(parameter, trail)...)
	}
	return s.entered[key]
}

// itself returns the trail to a resource or module from its name.
func itself(isLoop bool) model.Trail {
	if isLoop {
		return model.Trail{""}
	}
	return model.Trail{}
}
