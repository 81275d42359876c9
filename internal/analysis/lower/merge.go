package lower

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// opaqueDepth is how many objects deep an update looks into a value that is not written out, since ARM's functions
// cannot recur. Further down union() merges, which also leaves alone what is null.
const opaqueDepth = 8

func numbered(stem string, level int) *ast.Ident { return builder.Name(stem + strconv.Itoa(level)) }

// written returns a value without the wrappers that change only its type.
func (l *lowerer) written(x ast.Expr) ast.Expr {
	if args := l.argumentsOf("any", x); len(args) == 1 {
		return l.written(args[0])
	}
	return ast.Unwrap(x)
}

// patchMembers returns those of an object in a patch: of a body, only what it writes.
func (l *lowerer) patchMembers(object *ast.Object) []ast.Member {
	isBody := l.ownerOf(object) != nil
	return slices.DeleteFunc(slices.Clone(object.Members), func(member ast.Member) bool {
		switch member := member.(type) {
		case *ast.Property:
			key, _ := ast.KeyName(member.Key)
			return isBody && !isContent(key)
		case *ast.Spread:
			return false
		}
		return true
	})
}

// removals returns a value that has true wherever a patch has a null written out, or nil if it has none. take gives
// the conditions and keys on the way there.
func (l *lowerer) removals(x ast.Expr, take func(ast.Expr) ast.Expr) ast.Expr {
	switch x := l.written(x).(type) {
	case *ast.Null:
		return &ast.Bool{Value: true}
	case *ast.Ternary:
		then, otherwise := l.removals(x.Then, take), l.removals(x.Else, take)
		if then == nil && otherwise == nil {
			return nil
		}
		return &ast.Ternary{Cond: take(x.Cond), Then: orEmpty(then), Else: orEmpty(otherwise)}
	case *ast.Object:
		var members []ast.Member
		for _, member := range l.patchMembers(x) {
			switch member := member.(type) {
			case *ast.Spread:
				if inner := l.removals(member.X, take); inner != nil {
					members = append(members, &ast.Spread{X: l.objectsOnly(inner)})
				}
			case *ast.Property:
				inner := l.removals(member.Value, take)
				if key, fixed := ast.KeyName(member.Key); inner != nil && fixed {
					members = append(members, builder.Property(key, inner))
				} else if inner != nil {
					members = append(members, &ast.Property{Key: builder.Interpolate(take(member.Key)), Value: inner})
				}
			}
		}
		if members != nil {
			return builder.Object(members...)
		}
	}
	return nil
}

// objectsOnly returns removals that are spread: a null there names no property.
func (l *lowerer) objectsOnly(removals ast.Expr) ast.Expr {
	switch x := removals.(type) {
	case *ast.Bool:
		return builder.Object()
	case *ast.Ternary:
		return &ast.Ternary{Cond: x.Cond, Then: l.objectsOnly(x.Then), Else: l.objectsOnly(x.Else)}
	}
	return removals
}

func orEmpty(x ast.Expr) ast.Expr {
	if x == nil {
		return builder.Object()
	}
	return x
}

// isNeverNull goes by how a value is made, since what is read from a resource or asserted with ! may belie its type.
func (l *lowerer) isNeverNull(x ast.Expr) bool {
	x = l.written(x)
	if u := l.uses[x]; u != nil {
		return u.Kind == facts.IdentityUse && !u.Safe
	}
	t := l.file.TypeOf(x)
	isSure := t != types.Any && t != types.Null && !types.IsNullable(t)
	switch x := x.(type) {
	case *ast.String, *ast.Int, *ast.Bool, *ast.Array, *ast.Object, *ast.For, *ast.Unary:
		return true
	case *ast.Binary:
		return x.Op != ast.Coalesce || l.isNeverNull(x.Y)
	case *ast.Ternary:
		return l.isNeverNull(x.Then) && l.isNeverNull(x.Else)
	case *ast.Call:
		return isSure && l.file.Calls[x].Function != nil && !l.isRunTimeCall(x) && x.Name.Name != "first" && x.Name.Name != "last"
	case *ast.Ident:
		symbol := l.file.SymbolOf(x)
		if value := symbol.Value(); value != nil {
			return remember(&l.neverNull, symbol, func() bool { return l.isNeverNull(value) })
		}
		return isSure && symbol.Kind == model.Param
	}
	return false
}

// isFlat reports whether a value is no object.
func (l *lowerer) isFlat(x ast.Expr) bool {
	return !slices.ContainsFunc(types.Members(l.file.TypeOf(l.written(x))), func(t types.Type) bool {
		return t != types.Null && !types.IsString(t) && !types.IsInt(t) && !types.IsBool(t) && !types.IsArray(t)
	})
}

// merged returns the variable current with a patch merged in, and the functions that this takes.
func (l *lowerer) merged(body *ast.Object, patch, remove ast.Expr) (ast.Expr, []ast.Decl) {
	current := builder.Name("current")
	if plain := l.plainMerge(body, current, patch); plain != nil && !l.usesThis(body) {
		return plain, nil
	}
	depth, isOpaque := l.depthOf(body)
	at := numbered("at", depth)
	value := builder.Expr("whole(_0, [])", at)
	if isOpaque {
		value = builder.Expr("{ ..._0, value: isObject(_1.old) && isObject(_1.new) ? union(_1.old, _1.new) : _1.new }", value, at)
	}
	for level := depth - 1; level >= 0; level-- {
		value = builder.Expr("whole(_0, map(below(_0), _1 => _2))", numbered("at", level), numbered("at", level+1), value)
	}
	return builder.Expr("merge({ key: '', old: _0, new: _1, remove: _2 })", current, patch, orEmpty(remove)), []ast.Decl{
		builder.Decl("func isObject(value any) bool => startsWith(string([value]), '[{')"),
		builder.Decl(`func below(at object) array => map(items(isObject(at.new) ? at.new : {}),
			e => { key: e.key, old: at.old[?e.key], new: e.value, remove: at.remove[?e.key] })`),
		builder.Decl(`func apply(old object, set array, gone array) object => toObject(
			filter(items(shallowMerge([old, toObject(set, p => p.key, p => p.value)])), e => !contains(gone, toLower(e.key))), e => e.key, e => e.value)`),
		builder.Decorate(builder.Decl(`func whole(at object, inner array) object => {
			key: at.key
			gone: at.new == null && at.remove == true
			value: !isObject(at.new) ? at.new
				: !isObject(at.old) && !empty(inner) && empty(filter(inner, p => p.value != null)) ? null
				: apply(isObject(at.old) ? at.old : {}, filter(inner, p => p.value != null), map(filter(inner, p => p.gone), p => toLower(p.key)))
		}`), builder.Note("// Objects merge. A null leaves a property alone, unless remove has true for it.")),
		builder.Decl("func merge(at0 object) object => _0.value", value),
	}
}

// plainMerge spells out the merge of a patch whose shape is known and that has no null. It returns nil for any other.
func (l *lowerer) plainMerge(object *ast.Object, current, patch ast.Expr) ast.Expr {
	var inner []ast.Member
	isCovered := true
	for _, member := range l.patchMembers(object) {
		property, ok := member.(*ast.Property)
		if !ok {
			return nil
		}
		key, fixed := ast.KeyName(property.Key)
		if nested, isObject := l.written(property.Value).(*ast.Object); isObject && fixed {
			value := l.plainMerge(nested, builder.TrySelect(current, key), builder.Select(patch, key))
			if value == nil {
				return nil
			}
			inner = append(inner, builder.Property(key, value))
		} else if isCovered = false; !l.isFlat(property.Value) || !l.isNeverNull(property.Value) {
			return nil
		}
	}
	layers := []ast.Expr{current}
	if l.ownerOf(object) == nil {
		layers[0] = builder.Expr("_0 ?? {}", current)
	}
	if !isCovered {
		layers = append(layers, patch)
	}
	if inner != nil {
		layers = append(layers, builder.Object(inner...))
	}
	return builder.Sys("shallowMerge", builder.Array(layers...))
}

// depthOf returns how many objects deep the merge of a value goes, and whether the value may go deeper still.
func (l *lowerer) depthOf(x ast.Expr) (depth int, isOpaque bool) {
	include := func(part ast.Expr, above int) {
		own, opaque := l.depthOf(part)
		depth, isOpaque = max(depth, above+own), isOpaque || opaque
	}
	switch x := l.written(x).(type) {
	case *ast.Ternary:
		include(x.Then, 0)
		include(x.Else, 0)
	case *ast.Object:
		depth = 1
		for _, member := range l.patchMembers(x) {
			if property, ok := member.(*ast.Property); ok {
				include(property.Value, 1)
			} else {
				include(member.(*ast.Spread).X, 0)
			}
		}
	default:
		if !l.isFlat(x) {
			return opaqueDepth, true
		}
	}
	return depth, isOpaque
}
