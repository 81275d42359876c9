package types

import (
	"slices"
	"strconv"
	"strings"
)

// Secrets finds the secure parts of types, and remembers the types that have none. Its zero value is ready.
type Secrets struct {
	// InVariants looks into tagged unions too, as whatever hides a secret must. What shapes a template must not, since
	// Microsoft's compiler does not, and a template of either may be a module of the other.
	InVariants bool

	clean map[Type]bool
	found map[Type]string
}

// Path returns the way from t to a secure part of it, such as .keys[*].value, which is empty if t itself is secure.
func (s *Secrets) Path(t Type) (path string, secure bool) {
	switch t.(type) {
	case *Object, *Tuple, *Array, *Union, *Tagged:
	default:
		return "", t.Has(Secure)
	}
	if s.clean == nil {
		s.clean, s.found = map[Type]bool{}, map[Type]string{}
	}
	var visited []Type
	if path, secure = s.search(t, &visited); secure {
		// A type on a cycle may have been passed before its way to the secret was known.
		for _, passed := range visited {
			delete(s.clean, passed)
		}
		if len(path) > maxNameLength {
			path = strings.ToValidUTF8(path[:maxNameLength], "") + "..."
		}
		s.found[t] = path
	}
	return path, secure
}

func (s *Secrets) search(t Type, visited *[]Type) (string, bool) {
	if t.Has(Secure) {
		return "", true
	}
	if rank(t) < rankOfComposites {
		return "", false
	}
	if path, secure := s.found[t]; secure {
		return path, true
	}
	if s.clean[t] {
		return "", false
	}
	s.clean[t] = true
	*visited = append(*visited, t)
	var path string
	holds := func(part Ref) (secure bool) {
		path, secure = s.search(part.Resolve(), visited)
		return secure
	}
	switch t := t.(type) {
	case *Union:
		secure := slices.ContainsFunc(t.Members, func(member Type) bool { return holds(member) })
		return path, secure
	case *Tagged:
		secure := s.InVariants && slices.ContainsFunc(t.Variants, func(variant Variant) bool { return holds(variant.Body) })
		return path, secure
	case *Array:
		if holds(t.Item) {
			return "[*]" + path, true
		}
	case *Tuple:
		if at := slices.IndexFunc(t.Items, holds); at >= 0 {
			return "[" + strconv.Itoa(at) + "]" + path, true
		}
	case *Object:
		if at := slices.IndexFunc(t.Properties, func(property Property) bool { return holds(property.Type) }); at >= 0 {
			return "." + t.Properties[at].Name + path, true
		}
		if t.Rest != nil && holds(t.Rest.Type) {
			return ".*" + path, true
		}
	}
	return "", false
}
