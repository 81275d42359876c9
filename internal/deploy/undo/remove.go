package undo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// place is a property of the resource that a step changes.
type place struct {
	path    []string
	types   []types.Type // what it may be; none if that is not known
	current ast.Expr     // its value as the update that undoes finds it
}

func (w *writer) below(at place, key string) (inner place, required bool) {
	inner = place{path: append(slices.Clip(at.path), key), current: builder.Expr("_0[?_1]", at.current, w.text(key))}
	for _, object := range at.objects() {
		property := object.Rest
		if i := slices.IndexFunc(object.Properties, func(p types.Property) bool { return strings.EqualFold(p.Name, key) }); i >= 0 {
			property = &object.Properties[i]
		}
		if property != nil {
			inner.types, required = append(inner.types, types.Members(property.Type.Resolve())...), required || property.Flags.Has(types.Required)
		}
	}
	// ARM needs these, whatever the type says.
	return inner, required || slices.Contains([]string{"location", "kind", "properties", "tags", "identity.type", "sku.name", "plan.name",
		"extendedlocation.type", "extendedlocation.name"}, strings.ToLower(inner.String()))
}

func (at place) String() string { return strings.Join(at.path, ".") }

func (at place) objects() (objects []*types.Object) {
	for _, t := range at.types {
		objects = append(objects, types.Bodies(t)...)
	}
	return objects
}

// removal is how to take out what an update put at a place.
type removal struct {
	isOurs ast.Expr // nothing else is there, so that all of it can go; nil if that always holds
	rest   ast.Expr // the patch for when it stays; nil if that changes nothing
}

// removals returns the members of a patch that takes out what was set in an object, and the test that the object has no more.
func (w *writer) removals(set ojson.Object, at place) (members []ast.Member, isEmptied ast.Expr) {
	entry := builder.Name("entry" + strconv.Itoa(len(at.path)))
	goes := builder.Expr("_0.value == null", entry)
	for _, object := range at.objects() {
		for _, property := range object.Properties {
			if property.Flags.Has(types.ReadOnly) {
				goes = builder.Join(ast.Or, goes, builder.Expr("_0.key =~ _1", entry, builder.Text(property.Name)))
			}
		}
	}
	for _, m := range set {
		inner, required := w.below(at, m.Key)
		r := w.removal(m.Value, inner)
		value := r.rest
		if ojson.At(w.step.kept, inner.path...) == nil {
			goes = builder.Join(ast.Or, goes, builder.Join(ast.And, builder.Expr("_0.key =~ _1", entry, w.text(m.Key)), r.isOurs))
			if !required {
				value = r.orNull(inner)
			}
		}
		if value != nil {
			members = append(members, &ast.Property{Key: builder.Interpolate(w.text(m.Key)), Value: value})
		}
	}
	return members, builder.Expr("empty(filter(items(_0 ?? {}), _1 => !_2))", at.current, entry, goes)
}

func (r removal) orNull(at place) ast.Expr {
	if r.isOurs == nil {
		return &ast.Null{}
	}
	if r.rest == nil {
		r.rest = at.current
	}
	return builder.Expr("_0 ? null : _1", r.isOurs, r.rest)
}

func (w *writer) removal(set ojson.Value, at place) removal {
	switch set := set.(type) {
	case ojson.Array:
		item, isOurs := builder.Name("item"), builder.Expr("false")
		for _, ours := range set {
			isOurs = builder.Join(ast.Or, isOurs, w.matches(item, ours))
		}
		rest := builder.Expr("filter(_0 ?? [], _1 => !_2)", at.current, item, isOurs)
		return removal{builder.Sys("empty", rest), builder.Expr("_0 == null ? _0 : _1", at.current, rest)}
	case ojson.Object:
		switch key := at.path[len(at.path)-1]; {
		case len(set) == 0 && isID(key):
			return removal{}
		case len(at.path) > 1 && len(set) == 1 && set.Get("id") != nil && ojson.At(w.step.kept, at.path...) == nil:
			link, _ := w.below(at, "id")
			return removal{isOurs: w.removal(set.Get("id"), link).isOurs}
		case at.String() == "identity" && ojson.At(w.step.kept, "identity") == nil:
			return w.identity(set, at)
		}
		members, isEmptied := w.removals(set, at)
		if members == nil {
			return removal{isOurs: isEmptied}
		}
		return removal{isEmptied, builder.Block(members...)}
	case ojson.String:
		if probe := (writer{}); probe.text(string(set)) != nil && probe.err != nil {
			w.checkUnknown(string(set), at)
			return removal{}
		}
	}
	return removal{isOurs: w.matches(at.current, set)}
}

// checkUnknown lets a value that the snapshot lacks be taken out only if it surely was the update's, and had no parts.
func (w *writer) checkUnknown(expression string, at place) {
	isText := len(at.path) == 2 && at.path[0] == "tags" || at.path[len(at.path)-1] == "id"
	isFlat := len(at.types) > 0 && !slices.ContainsFunc(at.types, func(t types.Type) bool {
		return t != types.Null && !types.IsString(t) && !types.IsInt(t) && !types.IsBool(t)
	})
	if x, err := armexpr.ParseString(expression); err != nil || mayBeTheirs(x, w.step.ID) || !isText && !isFlat {
		w.fail(fmt.Errorf("what it put in %s is known only in a deployment", at))
	}
}

// matches returns the test that x is a value which the update wrote. Azure may have added to an object, and changed letter case.
func (w *writer) matches(x ast.Expr, ours ojson.Value) (test ast.Expr) {
	switch ours := ours.(type) {
	case ojson.Object:
		for _, m := range ours {
			test = builder.Join(ast.And, test, w.matches(builder.Expr("_0[?_1]", x, w.text(m.Key)), m.Value))
		}
		if test == nil {
			return builder.Sys("empty", x)
		}
		return test
	case ojson.Array:
		test = builder.Expr("length(_0 ?? []) == _1", x, builder.Int(len(ours)))
		for i, item := range ours {
			test = builder.Join(ast.And, test, w.matches(builder.Expr("(_0 ?? [])[?_1]", x, builder.Int(i)), item))
		}
		return test
	case ojson.Null:
		return builder.Expr("_0 == null", x)
	}
	return builder.Expr("string(_0) =~ string(_1)", x, w.value(ours))
}

// identity takes out the assigned identities that the update added. A system identity may have been there before, and
// it cannot be brought back with its role assignments.
func (w *writer) identity(set ojson.Object, at place) removal {
	const assigned, system = "userAssignedIdentities", "SystemAssigned"
	kind, _ := w.below(at, "type")
	ours := ojson.ObjectAt(set, assigned)
	switch {
	case set.GetFold(assigned) != nil && ours == nil:
		w.fail(fmt.Errorf("what it put in identity.%s is known only in a deployment", assigned))
	case len(ours) > 0:
		list, _ := w.below(at, assigned)
		members, isEmptied := w.removals(ours, list)
		hasSystem := builder.Expr("contains(toLower(_0 ?? ''), _1)", kind.current, builder.Text(strings.ToLower(system)))
		return removal{builder.Join(ast.And, isEmptied, builder.Not(hasSystem)),
			builder.Expr("_0 ? { type: _1, userAssignedIdentities: null } : { userAssignedIdentities: _2 }", isEmptied, builder.Text(system), builder.Block(members...))}
	case !strings.EqualFold(ojson.StringAt(set, "type"), system):
	case slices.Contains(w.step.accept, "identity"):
		return removal{isOurs: w.matches(kind.current, ojson.String(system))}
	default:
		w.fail(errSystemIdentity)
	}
	return removal{isOurs: &ast.Bool{}}
}

// isID reports a key such as those of userAssignedIdentities, whose value Azure fills in.
func isID(key string) bool { return strings.HasPrefix(key, "/") || armexpr.IsExpression(key) }
