package eval

import (
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Read is a value that Azure takes from a resource while it deploys.
type Read struct {
	ID ojson.Value
	// Path leads from the resource to the value, as far as it is known: properties, vaultUri. For a list function it
	// starts with the function's name and brackets: listKeys().
	Path []string
}

// Reads returns what v reads, itself or through the unknowns and secrets in it. A Renderer must have accepted v.
func Reads(v ojson.Value) []Read {
	finder := readFinder{seen: map[*Unknown]bool{}}
	finder.visit(v)
	return finder.reads
}

type readFinder struct {
	seen  map[*Unknown]bool
	reads []Read
}

func (f *readFinder) visit(v ojson.Value) {
	switch v := v.(type) {
	case ojson.Array:
		for _, item := range v {
			f.visit(item)
		}
	case ojson.Object:
		for _, m := range v {
			f.visit(m.Value)
		}
	case *Unknown:
		if !f.seen[v] {
			f.seen[v] = true
			f.follow(v, nil)
		}
	}
}

// follow visits u, of which only the given path is used.
func (f *readFinder) follow(u *Unknown, path []string) {
	if u.behind != nil {
		f.visit(u.behind)
		return
	}
	rest := u.args
	switch {
	case u.readsResource() && len(u.args) > 0:
		if u.function != "reference" {
			path = append([]string{u.function + "()"}, path...)
		} else if !wantsFull(u.args) {
			path = append([]string{"properties"}, path...)
		}
		f.reads = append(f.reads, Read{AsID(u.args[0]), path})
	case (u.function == accessName || u.function == "tryGet") && isUnknown(u.args[0]):
		rest = u.args[1:]
		f.follow(u.args[0].(*Unknown), prepend(rest, path))
	}
	f.visit(ojson.Array(rest))
}

// prepend puts keys before a path. The path ends at the first that is not a known string.
func prepend(keys []ojson.Value, path []string) []string {
	if len(keys) == 0 {
		return path
	}
	if name, ok := keys[0].(ojson.String); ok {
		return append([]string{string(name)}, prepend(keys[1:], path)...)
	}
	return nil
}
