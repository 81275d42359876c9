package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Unknown is a value that only Azure knows, or a secure one. It is held as the call that gives it.
type Unknown struct {
	function string // accessName for base[key]
	args     []ojson.Value
	secret   bool        // a secure value went into it
	behind   ojson.Value // what a secret stands for, with no secret inside; nil if that is no more than the call says

	from   ojson.Value // of a mask: what was put behind it, or the reference to a vault that stands in for that
	handed bool        // it masks what the whole deployment was given
	traced bool        // no template declares it secure
	scope  ojson.Value // of resourceGroup() and its kin in a deployment to another scope: the id of that
}

const accessName = "[]"

// Kind implements ojson.Value.
func (*Unknown) Kind() ojson.Kind { return ojson.OtherKind }

// String gives the expression, with secrets masked.
func (u *Unknown) String() string { return Text(u) }

// IsObject reports whether it is an object with a key that is not known. Its arguments are then keys and values in turn.
func (u *Unknown) IsObject() bool { return u.function == "createObject" }

func symbol(function string, args ...ojson.Value) *Unknown {
	return &Unknown{function: function, args: args}
}

func property(base *Unknown, key string) *Unknown { return symbol(accessName, base, ojson.String(key)) }

func isUnknown(v ojson.Value) bool { return v != nil && v.Kind() == ojson.OtherKind }

// actual looks behind a secret.
func actual(v ojson.Value) ojson.Value {
	if u, ok := v.(*Unknown); ok && u.behind != nil {
		return u.behind
	}
	return v
}

// reveal puts, for each secret in v, what is behind it. It reports whether there was any.
func (r *run) reveal(v ojson.Value) (ojson.Value, bool) {
	if r.spend(1) != nil {
		return v, false
	}
	switch v := v.(type) {
	case *Unknown:
		return actual(v), v.secret
	case ojson.Array:
		return revealEach(r, v, func(item *ojson.Value) *ojson.Value { return item })
	case ojson.Object:
		return revealEach(r, v, func(m *ojson.Member) *ojson.Value { return &m.Value })
	}
	return v, false
}

func revealEach[S ~[]E, E any](r *run, list S, valueOf func(*E) *ojson.Value) (S, bool) {
	found := false
	for i := range list {
		if plain, secret := r.reveal(*valueOf(&list[i])); secret {
			if !found {
				list, found = slices.Clone(list), true
			}
			*valueOf(&list[i]) = plain
		}
	}
	return list, found
}

// pending returns a call that cannot be made yet.
func (r *run) pending(function string, args ...ojson.Value) *Unknown {
	_, secret := r.reveal(ojson.Array(args))
	return &Unknown{function: function, args: args, secret: secret}
}

type implementation func(args ...ojson.Value) (ojson.Value, error)

// apply makes a call, or postpones one that meets an unknown.
func (r *run) apply(function string, args []ojson.Value, call implementation) (ojson.Value, error) {
	v, err := call(args...)
	if !errors.Is(err, armfn.ErrUnknown) {
		return v, err
	}
	if v := r.infer(function, args); v != nil {
		return v, nil
	}
	return r.postpone(function, args, call)
}

// postpone returns the call itself, with its real result behind it if secrets were all that stood in its way.
func (r *run) postpone(function string, args []ojson.Value, call implementation) (ojson.Value, error) {
	plain, secret := r.reveal(ojson.Array(args))
	u := &Unknown{function: function, args: args, secret: secret}
	if !secret {
		return u, r.spend(stepCost)
	}
	v, err := call(plain.(ojson.Array)...)
	switch {
	case errors.Is(err, armfn.ErrUnknown):
		return u, nil
	case err != nil:
		return nil, r.secretFailure(function)
	case v.Kind() == ojson.NullKind || asksIfEmpty(function, args):
		return v, nil
	}
	u.behind, _ = r.reveal(v)
	return u, r.spend(r.sizeCost(v))
}

// secretFailure stands in for an error whose text may quote a secret.
func (r *run) secretFailure(function string) error {
	if err := r.spend(0); err != nil {
		return err
	}
	if function == accessName {
		return errors.New("an access to a secure value, or by one, finds nothing")
	}
	return fmt.Errorf("%s() fails on a secure value", function)
}

// asksIfEmpty reports a call whose result is no secret: an empty value is never masked, so a mask already tells.
func asksIfEmpty(function string, args []ojson.Value) bool {
	return function == "empty" || function == "equals" && slices.ContainsFunc(args, isEmpty)
}

func isEmpty(v ojson.Value) bool {
	empty, _ := armfn.Call("empty", v)
	return empty == ojson.Bool(true)
}

// conceal puts v behind a mask, unless the way v is rendered gives nothing away.
func (r *run) conceal(v ojson.Value, mask *Unknown) ojson.Value {
	if isEmpty(v) || isBareRead(v) {
		return v
	}
	plain, _ := r.reveal(v)
	return &Unknown{function: mask.function, args: mask.args, secret: true, behind: plain, from: v}
}

// isBareRead reports a mask, or a read from Azure, with no more than accesses after it.
func isBareRead(v ojson.Value) bool {
	u, ok := v.(*Unknown)
	if ok && u.function == accessName && !u.traced {
		return isBareRead(u.args[0])
	}
	return ok && !u.traced && (u.function == "parameters" || u.readsResource())
}

func (u *Unknown) readsResource() bool { return u.function == "reference" || isList(u.function) }

func isList(function string) bool {
	return len(function) >= 4 && strings.EqualFold(function[:4], "list")
}

// Masks reports whether any part of v is computed from a secure value. A Renderer must have accepted v.
func Masks(v ojson.Value) bool {
	_, secret := new(run).reveal(v)
	return secret
}
