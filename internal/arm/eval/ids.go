package eval

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const deploymentType = "Microsoft.Resources/deployments"

// holes has the unknowns of an id while armid builds it as text.
type holes []ojson.Value

// text puts the values together, with a numbered hole for each that is not known.
func (h *holes) text(values ...ojson.Value) string {
	var out strings.Builder
	for _, v := range values {
		if s, ok := v.(ojson.String); ok && !strings.Contains(string(s), armid.Hole) {
			out.WriteString(string(s))
		} else {
			out.WriteString(armid.Hole + strconv.Itoa(len(*h)) + armid.Hole)
			*h = append(*h, v)
		}
	}
	return out.String()
}

func (h *holes) each(values []ojson.Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = h.text(v)
	}
	return texts
}

// fill is the reverse of text.
func (h *holes) fill(text string) pieces {
	var values []ojson.Value
	for i, part := range strings.Split(text, armid.Hole) {
		if n, err := strconv.Atoi(part); i%2 == 1 && err == nil {
			values = append(values, (*h)[n])
		} else {
			values = append(values, ojson.String(part))
		}
	}
	return piecesOf(values...)
}

// resourceID is resourceId() and its kin.
func (e env) resourceID(function string, args []ojson.Value) (ojson.Value, error) {
	for _, arg := range args {
		if arg.Kind() != ojson.StringKind && !isUnknown(arg) {
			return nil, fmt.Errorf("%s(): each argument must be a string, not %s", function, armfn.Describe(arg))
		}
	}
	var h holes
	id, err := armid.Call(function, e.place.scope(&h), h.each(args))
	switch {
	case errors.Is(err, armid.ErrNoType) && slices.ContainsFunc(args, isUnknown):
		return e.pending(function, args...), nil
	case err != nil:
		return nil, fmt.Errorf("%s(): %w", function, err)
	}
	return e.join(h.fill(id)), nil
}

// segments divides the name of a resource into one name for each part of its type.
func (e env) segments(name ojson.Value, resourceType string) ([]ojson.Value, error) {
	want := strings.Count(strings.Trim(resourceType, "/"), "/")
	parts := piecesOf(name).split()
	if len(parts) > want || len(parts) < want && !isUnknown(name) {
		return nil, fmt.Errorf("the type %s takes a name of %d part(s), and %q has %d", resourceType, want, Text(name), len(parts))
	}
	if len(parts) == want {
		names := ojson.ArrayOf(parts, e.join)
		if slices.Contains(names, ojson.Value(ojson.String(""))) {
			return nil, fmt.Errorf("the name %q has an empty part", Text(name))
		}
		return names, nil
	}
	list, err := e.invoke("split", []ojson.Value{name, ojson.String("/")})
	names := make([]ojson.Value, want)
	for i := 0; i < want && err == nil; i++ {
		names[i], err = e.index(list, ojson.Int(i))
	}
	return names, err
}
