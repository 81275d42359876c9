package made

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// A value is a draft of Bicep. Its parsed nodes are the caller's own expressions, and until it is finished it may hold
// these three.
type (
	// unknown is what the caller cannot work out.
	unknown struct {
		ast.Bad
		reason string
	}
	// idOf is an id whose parts are at hand.
	idOf struct {
		ast.Bad
		identity
	}
	// record is an object of which the caller may know only some members.
	record struct {
		ast.Bad
		whole  ast.Expr
		member func(name string) ast.Expr
	}
)

func unknownAs(reason string) ast.Expr { return &unknown{reason: reason} }

func isCallers(n ast.Node) bool { return n.Span().End > 0 }

// finish returns a value as Bicep, but for its unknowns.
func (s *search) finish(x ast.Expr) ast.Expr {
	return builder.Rewrite(x, func(n ast.Node) (ast.Node, bool) {
		switch n := n.(type) {
		case *unknown:
			return n, true
		case *idOf:
			return s.finish(s.call(n.identity)), true
		case *record:
			return n.whole, true
		}
		return n, isCallers(n)
	})
}

// obstacle says why the caller cannot use a finished value at the start of its deployment, or is "". x may be nil.
func (s *search) obstacle(x ast.Expr) (reason string) {
	if x == nil {
		return ""
	}
	ast.Inspect(x, func(n ast.Node) bool {
		own, isValue := n.(ast.Expr)
		switch u, isUnknown := n.(*unknown); {
		case reason != "":
		case isUnknown:
			reason = u.reason
		case !isValue || !isCallers(n):
			return true
		case s.file.IsLate(own) || !s.file.KnownAtStart(own) || model.Contains(own, s.isSecret):
			reason = "it needs an argument that is not known at the start of the deployment"
		}
		return false
	})
	return reason
}

func (s *search) isSecret(n ast.Node) bool {
	call, ok := n.(*ast.Call)
	return ok && s.file.FlagsOf(call).Has(builtins.SecureParamOnly)
}

// same reports whether two values, which may be nil, are sure to be equal.
func (s *search) same(a, b ast.Expr) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	a = s.finish(a)
	return builder.Equal(a, s.finish(b)) && !model.Contains(a, func(n ast.Node) bool { _, is := n.(*unknown); return is })
}

// coalesce returns x ?? fallback.
func (s *search) coalesce(x ast.Expr, fallback func() ast.Expr) ast.Expr {
	if _, isNull := x.(*ast.Null); isNull {
		return fallback()
	}
	if s.isNeverNull(x) {
		return x
	}
	other := fallback()
	if _, isNull := other.(*ast.Null); isNull {
		return x
	}
	if choice, ok := x.(*ast.Ternary); ok && !isCallers(x) {
		branch := func(x ast.Expr) ast.Expr { return s.coalesce(x, fallback) }
		return &ast.Ternary{Cond: choice.Cond, Then: branch(choice.Then), Else: branch(choice.Else)}
	}
	// ! can hide a null from the types, so they are the last resort.
	if isCallers(x) && isSure(s.file.TypeOf(x)) && s.obstacle(s.finish(other)) != "" {
		return x
	}
	return builder.Join(ast.Coalesce, x, other)
}

func isSure(t types.Type) bool { return t != types.Any && !types.IsNullable(t) }

func (s *search) isNeverNull(x ast.Expr) bool {
	if isCallers(x) {
		x = s.file.Resolve(x)
		if symbol := s.file.SymbolOf(x); symbol != nil {
			return symbol.Kind == model.Param && isSure(symbol.Type)
		}
	}
	switch x := x.(type) {
	case *ast.String, *ast.Int, *ast.Bool, *ast.Object, *ast.Array, *idOf, *record:
		return true
	case *ast.Call:
		return slices.Contains([]string{"guid", "uniqueString", "toLower", "toUpper", "take", "replace", "substring", "format"}, x.Name.Name)
	}
	return false
}

// access returns base[key], or base[?key].
func (s *search) access(base, key ast.Expr, safe bool) ast.Expr {
	name, isName := ast.Literal(key)
	position, isPosition := key.(*ast.Int)
	var found ast.Expr
	switch base := base.(type) {
	case *unknown:
		return base
	case *record:
		if isName {
			return base.member(name)
		}
		return s.access(base.whole, key, safe)
	case *ast.Ternary:
		return &ast.Ternary{Cond: base.Cond, Then: s.access(ast.Unwrap(base.Then), key, safe), Else: s.access(ast.Unwrap(base.Else), key, safe)}
	case *ast.Null:
	case *ast.Object:
		if !isName || !isWrittenOut(base) {
			return s.openAccess(base, key, safe)
		}
		found = memberOf(base, name)
	case *ast.Array:
		if !isPosition || !isWrittenOut(base) {
			return s.openAccess(base, key, safe)
		} else if position.Value < uint64(len(base.Items)) {
			found = base.Items[position.Value]
		}
	default:
		return s.openAccess(base, key, safe)
	}
	switch {
	case found != nil:
		return ast.Unwrap(found)
	case safe:
		return &ast.Null{}
	}
	return builder.Expr("sys.any(sys.json('{}'))[_0]", key) // it fails in the module too, if its branch is taken
}

// openAccess returns an access that only the deployment can make. The caller's types need not allow all that the module's do.
func (s *search) openAccess(base, key ast.Expr, safe bool) ast.Expr {
	name, isName := ast.Literal(key)
	call, isCall := base.(*ast.Call)
	switch {
	case isCall && call.Name.Name == "split" && !isName:
	case isCallers(base) && isName && types.FindProperty(s.file.TypeOf(base), name) != nil:
	case !isCall || call.Name.Name != "any":
		base = builder.Sys("any", base)
	}
	switch {
	case !isName:
		return &ast.Index{X: base, Key: key, Safe: safe}
	case safe:
		return builder.TrySelect(base, name)
	}
	return builder.Select(base, name)
}

// tryGet returns base[?key], and what further keys read from that unless it is null.
func (s *search) tryGet(base, key ast.Expr, further []ast.Expr) ast.Expr {
	if choice, ok := base.(*ast.Ternary); ok {
		return &ast.Ternary{Cond: choice.Cond, Then: s.tryGet(ast.Unwrap(choice.Then), key, further), Else: s.tryGet(ast.Unwrap(choice.Else), key, further)}
	}
	x := s.access(base, key, true)
	for _, key := range further {
		x = s.access(x, key, true)
	}
	return x
}

// isWrittenOut reports whether the keys or positions of an object or array can be seen.
func isWrittenOut(x ast.Expr) (visible bool) {
	visible = true
	ast.Children(x, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.Spread:
			visible = false
		case *ast.Property:
			_, named := ast.KeyName(n.Key)
			visible = visible && named
		}
	})
	return visible
}

// memberOf returns the value of a key as ARM finds it, in any letter case, or nil. The object may be nil.
func memberOf(object *ast.Object, name string) ast.Expr {
	for i := 0; object != nil && i < len(object.Members); i++ {
		if property, ok := object.Members[i].(*ast.Property); ok {
			if key, _ := ast.KeyName(property.Key); strings.EqualFold(key, name) {
				return property.Value
			}
		}
	}
	return nil
}

func isText(x ast.Expr) bool { _, ok := x.(*ast.String); return ok }

func isScalar(x ast.Expr) bool {
	switch x.(type) {
	case *ast.Int, *ast.Bool, *ast.Null:
		return true
	}
	_, literal := ast.Literal(x)
	return literal
}

func isEmpty(x ast.Expr) (empty, known bool) {
	switch x := x.(type) {
	case *ast.Null:
		return true, true
	case *ast.String:
		return x.Head == "", x.Head != "" || len(x.Holes) == 0
	case *ast.Array:
		return len(x.Items) == 0, isWrittenOut(x)
	case *ast.Object:
		return len(x.Members) == 0, isWrittenOut(x)
	}
	return false, false
}

// partsOf returns the texts and values of a string, and of the strings in it.
func partsOf(x ast.Expr) []ast.Expr {
	text, ok := ast.Unwrap(x).(*ast.String)
	if !ok {
		return []ast.Expr{ast.Unwrap(x)}
	}
	parts := []ast.Expr{builder.Text(text.Head)}
	for _, hole := range text.Holes {
		parts = append(append(parts, partsOf(hole.X)...), builder.Text(hole.After))
	}
	return parts
}

// interpolate returns one flat string.
func interpolate(values ...ast.Expr) ast.Expr {
	var parts []ast.Expr
	for _, x := range values {
		parts = append(parts, partsOf(x)...)
	}
	return builder.Interpolate(parts...)
}

// segmentsOf cuts a value at the slashes that are written in it.
func segmentsOf(x ast.Expr) (segments []ast.Expr) {
	if !isText(x) {
		return []ast.Expr{x}
	}
	var open []ast.Expr
	end := func() {
		segment := builder.Interpolate(open...)
		if text := segment.(*ast.String); len(text.Holes) == 1 && text.Head+text.Holes[0].After == "" {
			if id, isID := text.Holes[0].X.(*idOf); isID {
				segment = id
			}
		}
		segments, open = append(segments, segment), nil
	}
	for _, part := range partsOf(x) {
		text, literal := ast.Literal(part)
		if !literal {
			open = append(open, part)
			continue
		}
		for i, piece := range strings.Split(text, "/") {
			if i > 0 {
				end()
			}
			open = append(open, builder.Text(piece))
		}
	}
	end()
	return segments
}

// splitName returns the names in a full name, which is right and so has a given number.
func splitName(name ast.Expr, count int) (names []ast.Expr) {
	if count == 1 {
		return []ast.Expr{name}
	}
	if segments := segmentsOf(name); len(segments) == count {
		return segments
	}
	for i := range count {
		names = append(names, builder.Expr("sys.split(_0, '/')[_1]", name, builder.Int(i)))
	}
	return names
}

// slashed returns names with slashes between them.
func slashed(names []ast.Expr) ast.Expr {
	if len(names) == 1 {
		return names[0]
	}
	var parts []ast.Expr
	for _, name := range names {
		parts = append(parts, builder.Text("/"), name)
	}
	return interpolate(parts[min(1, len(parts)):]...)
}
