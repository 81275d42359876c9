package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// pieces is a string as a run of known text and unknowns. Ids are built from pieces, so that one id has one spelling
// however the template arrives at it, and can be taken apart at its slashes.
type pieces []ojson.Value

// maxPieces stops the taking apart of strings that were built by doubling.
const maxPieces = 256

func piecesOf(values ...ojson.Value) pieces {
	budget := maxPieces
	return pieces(nil).add(&budget, values...)
}

func (p pieces) add(budget *int, values ...ojson.Value) pieces {
	for _, v := range values {
		if n, ok := v.(ojson.Int); ok {
			v = ojson.String(strconv.FormatInt(int64(n), 10))
		}
		if u, ok := v.(*Unknown); ok && *budget > 0 {
			if parts := u.parts(); parts != nil {
				*budget -= len(parts)
				p = p.add(budget, parts...)
				continue
			}
		}
		text, isText := v.(ojson.String)
		if before, ok := p.last().(ojson.String); ok && isText {
			p[len(p)-1] = before + text
		} else if !isText || text != "" {
			p = append(p, v)
		}
	}
	return p
}

func (p pieces) last() ojson.Value {
	if len(p) == 0 {
		return nil
	}
	return p[len(p)-1]
}

// parts returns the strings that u puts together, or nil.
func (u *Unknown) parts() []ojson.Value {
	if u.function == accessName && u.args[1] == ojson.String("id") {
		if scope, ok := u.args[0].(*Unknown); ok && len(scope.args) == 0 {
			return unknownScopeID(scope.function)
		}
	}
	notText := func(v ojson.Value) bool {
		return v.Kind() != ojson.StringKind && v.Kind() != ojson.IntKind && !isUnknown(v)
	}
	switch {
	case slices.ContainsFunc(u.args, notText):
		return nil
	case u.function == "concat":
		return u.args
	case u.function != "format" || u.args[0].Kind() != ojson.StringKind:
		return nil
	}
	var parts []ojson.Value
	for rest := string(u.args[0].(ojson.String)); rest != ""; {
		text, after, opened := strings.Cut(rest, "{")
		if parts = append(parts, ojson.String(text)); strings.Contains(text, "}") {
			return nil
		}
		if !opened {
			break
		}
		hole, after, closed := strings.Cut(after, "}")
		n, err := strconv.Atoi(hole)
		if !closed || err != nil || n < 0 || n >= len(u.args)-1 {
			return nil
		}
		parts, rest = append(parts, u.args[n+1]), after
	}
	return parts
}

// prefix is the known text at the start.
func (p pieces) prefix() string {
	if len(p) == 0 {
		return ""
	}
	return ojson.StringAt(p[0])
}

// sketch is the known text, with a star for each unknown.
func (p pieces) sketch() string {
	var out strings.Builder
	for _, piece := range p {
		out.WriteString(cmp.Or(ojson.StringAt(piece), "*"))
	}
	return out.String()
}

// split divides p at the slashes in its known text.
func (p pieces) split() []pieces {
	segments := []pieces{nil}
	for _, piece := range p {
		text, ok := piece.(ojson.String)
		if !ok {
			segments[len(segments)-1] = append(segments[len(segments)-1], piece)
			continue
		}
		for i, part := range strings.Split(string(text), "/") {
			if i > 0 {
				segments = append(segments, nil)
			}
			segments[len(segments)-1] = append(segments[len(segments)-1], ojson.String(part))
		}
	}
	return segments
}

// AsID spells an id as that of a Resource is spelled, however the template put it together.
func AsID(id ojson.Value) ojson.Value {
	if !isUnknown(id) {
		return id
	}
	return new(run).join(pieces{id})
}

// join returns the string, or the format() that gives it.
func (r *run) join(p pieces) ojson.Value {
	switch p = piecesOf(p...); len(p) {
	case 0:
		return ojson.String("")
	case 1:
		return p[0]
	}
	var pattern []byte
	args := []ojson.Value{nil}
	for _, piece := range p {
		if text, ok := piece.(ojson.String); ok {
			pattern = armexpr.AppendFormatText(pattern, string(text))
		} else {
			pattern, args = armexpr.AppendPlaceholder(pattern, len(args)-1), append(args, piece)
		}
	}
	args[0] = ojson.String(pattern)
	return orFailure(r.apply("format", args, armfn.Lookup("format").Call))
}
