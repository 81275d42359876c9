package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func wantsFull(args []ojson.Value) bool {
	return len(args) > 1 && strings.EqualFold(ojson.StringAt(args[len(args)-1]), "full")
}

// readError says that a resource could not be read.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

// makeReads is for the parts of an expression that are skipped: ARM reads resources first, whether or not it needs them.
// Only a condition that it can work out beforehand holds a read back.
func (e env) makeReads(skipped ...*armexpr.Expr) error {
	e.fallback = true
	for _, x := range skipped {
		if e.early || !x.Contains((*armexpr.Expr).IsRead) {
			continue
		}
		_, err := e.expr(x)
		if errors.As(err, new(readError)) {
			return err
		} else if err == nil || x.IsRead() {
			continue
		}
		// Another part failed first, which does not keep ARM from reading.
		parts := x.Items
		if x.IsCall("if") && len(parts) == 3 {
			if holds, _ := e.expr(parts[0]); holds == ojson.Bool(true) {
				parts = parts[1:2]
			} else if holds == ojson.Bool(false) {
				parts = parts[2:]
			}
		}
		if err := e.makeReads(parts...); err != nil {
			return err
		}
	}
	return e.spend(0)
}

// read is reference(), references() or a list function.
func (e env) read(function string, args []ojson.Value) (ojson.Value, error) {
	if err := armfn.CheckCount(len(args), 1, 3); err != nil {
		return nil, fmt.Errorf("%s(): %w", function, err)
	}
	if e.early {
		return nil, fmt.Errorf("%s(): no resource can be read here, before the deployment starts", function)
	}
	if args[0].Kind() != ojson.StringKind && !isUnknown(args[0]) {
		return nil, fmt.Errorf("%s(): a resource is named by a string, not by %s", function, armfn.Describe(args[0]))
	}
	e.readCount++
	found, declared := e.addressed[e.key(args[0])]
	if function == "references" && declared {
		return e.readAll(found, wantsFull(args))
	}
	if in := e.nested[e.key(args[0])]; len(found) == 0 && in != nil && in.done {
		return e.readInstance(function, in, args)
	}
	if len(found) == 0 && e.Strict && len(args) == 1 && !isUnknown(args[0]) && len(e.result.Gaps) == 0 {
		return nil, fmt.Errorf("%s(): the template does not deploy %s", function, Text(args[0]))
	}
	if len(found) == 0 {
		e.readsAnyOutputs = e.readsAnyOutputs || mayNameDeployment(args[0])
		return e.readOutside(function, args)
	}
	return e.readInstance(function, found[max(0, slices.IndexFunc(found, (*instance).live))], args)
}

func (e env) readAll(loop []*instance, full bool) (ojson.Value, error) {
	out := ojson.Array{}
	for _, in := range loop {
		if !in.live() {
			continue
		}
		args := []ojson.Value{ojson.String(in.symbol)}
		if full {
			args = append(args, ojson.String(in.APIVersion), ojson.String("full"))
		}
		v, err := e.readInstance("reference", in, args)
		if err != nil {
			return nil, err
		}
		out = append(out, v)
	}
	return out, nil
}

func (e env) readInstance(function string, in *instance, args []ojson.Value) (ojson.Value, error) {
	bySymbol := strings.EqualFold(ojson.StringAt(args[0]), in.symbol) && in.symbol != ""
	// A resource may read its own id: that gives the resource as it was.
	if in.live() && (bySymbol || !in.started) {
		if err := in.deploy(); err != nil {
			return nil, err
		}
	}
	switch {
	case !in.live() && (bySymbol || len(args) == 1) && !isUnknown(in.Condition):
		return nil, readError{fmt.Errorf("%s(): the condition of %q is false, so it cannot be read", function, in.label())}
	case in.foreign():
		return e.pending(function, args...), nil
	case in.nested != nil && strings.EqualFold(function, "listOutputsWithSecureValues"):
		return in.nested.Outputs, nil
	case in.nested != nil && function == "reference":
		properties := ojson.Object{{Key: "outputs", Value: in.nested.publishedOutputs()}, {Key: "provisioningState", Value: ojson.String("Succeeded")}}
		if !wantsFull(args) {
			return properties, nil
		}
		return ojson.Object{{Key: "id", Value: in.ID}, {Key: "name", Value: in.Name}, {Key: "properties", Value: properties}}, nil
	}
	if err := in.identify(); err != nil {
		return nil, err
	}
	if e.fallback && e.Cloud == nil && !in.live() && !isUnknown(in.Condition) {
		e.warnOfFallback(in)
	}
	rest := args[1:]
	if len(rest) == 0 {
		rest = []ojson.Value{ojson.String(in.APIVersion)}
	}
	return e.readOutside(function, append([]ojson.Value{in.ID}, rest...))
}

// warnOfFallback is for a read by id of what is switched off, which works only if the resource is there anyway.
func (e env) warnOfFallback(in *instance) {
	warning := fmt.Sprintf(" Warning ReadOfSkippedResource: ARM reads %s although its condition is false: neither ?? nor a "+
		"condition that reads a resource holds a read back. The deployment fails unless it exists already. Read it with .?.", e.describe("resource", in.label()))
	if !slices.Contains(e.result.Gaps, warning) {
		e.result.Gaps = append(e.result.Gaps, warning)
	}
}

func (e env) readOutside(function string, args []ojson.Value) (ojson.Value, error) {
	id, known := actual(args[0]).(ojson.String)
	if e.Cloud == nil && known {
		return e.readKnown(string(id), e.pending(function, args...)), nil
	} else if !known {
		return e.pending(function, args...), nil
	}
	if function != "reference" {
		return e.Cloud.Post(string(id), function)
	}
	resource, err := e.fetch(id)
	if err != nil || wantsFull(args) {
		return resource, err
	}
	return armfn.Call("tryGet", resource, ojson.String("properties"))
}

func (e env) resourceInfo(args []ojson.Value) (ojson.Value, error) {
	if len(args) != 1 {
		return nil, errors.New("resourceInfo(): takes one symbol")
	}
	found := e.addressed[e.key(args[0])]
	if len(found) == 0 {
		return e.pending("resourceInfo", args...), nil
	}
	in := found[0]
	if err := in.identify(); err != nil || in.foreign() {
		return e.pending("resourceInfo", args...), err
	}
	return ojson.Object{
		{Key: "id", Value: in.ID},
		{Key: "name", Value: in.Name},
		{Key: "type", Value: ojson.String(in.Type)},
		{Key: "apiVersion", Value: ojson.String(in.APIVersion)},
	}, nil
}
