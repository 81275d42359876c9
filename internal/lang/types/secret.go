package types

import (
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
	if path, secure := s.found[t]; secure {
		return path, true
	}
	if s.clean[t] {
		return "", false
	}
	s.clean[t] = true
	*visited = append(*visited, t)
	switch t := t.(type) {
	case *Union:
		for _, member := range t.Members {
			if path, secure := s.search(member, visited); secure {
				return path, true
			}
		}
	case *Tagged:
		for i := 0; s.InVariants && i < len(t.Variants); i++ {
			if path, secure := s.search(t.Variants[i].Body.Resolve(), visited); secure {
				return path, true
			}
		}
	case *Array:
		if path, secure := s.search(t.Item.Resolve(), visited); secure {
			return "[*]" + path, true
		}
	case *Tuple:
		for i, item := range t.Items {
			if path, secure := s.search(item.Resolve(), visited); secure {
				return "[" + strconv.Itoa(i) + "]" + path, true
			}
		}
	case *Object:
		for _, property := range t.Properties {
			if path, secure := s.search(property.Type.Resolve(), visited); secure {
				return "." + property.Name + path, true
			}
		}
		if t.Rest != nil {
			if path, secure := s.search(t.Rest.Type.Resolve(), visited); secure {
				return ".*" + path, true
			}
		}
	}
	return "", false
}
