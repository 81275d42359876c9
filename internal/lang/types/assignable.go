package types

import "slices"

// Assignable reports whether a value of type source can be of the right kind for target. It does not look inside
// objects and arrays or at limits: the checker does that, with the source text at hand to say where a mismatch lies.
func Assignable(source, target Type) bool {
	if source == target || source == Any || target == Any || source == Error || target == Error {
		return true
	}
	if source == Never {
		return target != Dependency // the compiler must resolve a dependency, so it cannot fail later
	}
	if union, ok := source.(*Union); ok {
		if rank(target) == rankOfPrimitives && union.isEnumeration() {
			return !IsNullable(union) && Primitive(union) == family(target)
		}
		return !slices.ContainsFunc(union.Members, func(member Type) bool { return !Assignable(member, target) })
	}
	switch target := target.(type) {
	case *Union:
		return target.HasLiteral(source) || slices.ContainsFunc(target.Members, func(member Type) bool { return Assignable(source, member) })
	case *StringLiteral, *IntLiteral, *BoolLiteral:
		if rank(source) == rank(target) {
			return compareScalars(source, target) == 0
		}
		return source.Has(Loose) && family(source) == family(target)
	case *Lambda:
		lambda, ok := source.(*Lambda)
		return ok && lambdaAssignable(lambda, target)
	case *ScopeRef:
		return IsPlace(source)
	case *Parent:
		resource, ok := source.(*Resource)
		return ok && resource.Name.IsParentOf(target.Child)
	case *Resource:
		resource, ok := source.(*Resource)
		return ok && resource.Name.Is(target.Name.Type)
	case *Special:
		return target == Dependency && isDependency(source, 0)
	}
	return family(target) != nil && family(target) == family(BodyOf(source))
}

// maxLoops bounds the loops of loops in a dependency, since an array type may recur.
const maxLoops = 100

func isDependency(t Type, loops int) bool {
	if array, ok := t.(*Array); ok && loops < maxLoops {
		return isDependency(array.Item.Resolve(), loops+1)
	}
	return IsPlace(t) || t == Error
}

// IsPlace reports whether t is a resource, a module or a scope.
func IsPlace(t Type) bool {
	switch t.(type) {
	case *Resource, *Module, *ScopeRef:
		return true
	}
	return false
}

func lambdaAssignable(source, target *Lambda) bool {
	if len(source.Params) < len(target.Params)-target.Optional || len(source.Params)-source.Optional > len(target.Params) {
		return false
	}
	for i := range min(len(source.Params), len(target.Params)) {
		if !Assignable(source.Params[i], target.Params[i]) {
			return false
		}
	}
	return Assignable(source.Result, target.Result)
}
