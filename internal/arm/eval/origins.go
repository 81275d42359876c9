package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Origins says where the parts of v come from that its rendering leaves open: the vault, variable or resource behind
// each mask, and what each external input asks for. inputs has their definitions. No secret is in the answer.
func Origins(v ojson.Value, inputs ojson.Object) []string {
	finder := originFinder{inputs: inputs, seen: map[visited]bool{}}
	finder.visit(v, false)
	return finder.found
}

type visited struct {
	u      *Unknown
	hidden bool
}

type originFinder struct {
	run    // for its limit
	inputs ojson.Object
	seen   map[visited]bool
	found  []string
}

func (f *originFinder) add(origin string) {
	if !slices.Contains(f.found, origin) {
		f.found = append(f.found, origin)
	}
}

func bare(v ojson.Value) string {
	text := Text(v)
	if armexpr.IsExpression(text) {
		return text[1 : len(text)-1]
	}
	return text
}

// visit looks through v, which is hidden if it lies behind a mask.
func (f *originFinder) visit(v ojson.Value, hidden bool) {
	if f.spend(1) != nil {
		return
	}
	switch v := v.(type) {
	case ojson.Array:
		for _, item := range v {
			f.visit(item, hidden)
		}
	case ojson.Object:
		if vault, name := ojson.At(v, "keyVault", "id"), v.GetFold("secretName"); hidden && vault != nil && name != nil {
			secret := pieces{vault, ojson.String("/secrets/"), name}
			if version := v.GetFold("secretVersion"); !ojson.IsNull(version) {
				secret = append(secret, ojson.String("/"), version)
			}
			f.add(bare(f.join(secret)))
		}
		for _, m := range v {
			f.visit(m.Value, hidden)
		}
	case *Unknown:
		if !f.seen[visited{v, hidden}] {
			f.seen[visited{v, hidden}] = true
			f.follow(v, hidden)
		}
	}
}

func (f *originFinder) follow(u *Unknown, hidden bool) {
	if hidden && isBareRead(u) && (u.function != "parameters" || u.handed) {
		f.add(bare(u))
	}
	// The keys of a loaded secret are secret too, so only the file is named.
	traced := u.traced
	for u.function == accessName && isUnknown(u.args[0]) && (u.from == nil || u.traced) {
		f.visit(u.args[1], hidden)
		u = u.args[0].(*Unknown)
		traced = traced || u.traced
	}
	switch {
	case u.function == "externalInputs" && len(u.args) == 1:
		input := f.inputs.Get(ojson.StringAt(u.args[0]))
		origin := "external input " + ojson.StringAt(input, "kind")
		if config := ojson.At(input, "config"); config != nil {
			origin += " " + ojson.Marshal(config)
		}
		f.add(origin)
	case traced && u.function != "secureValue":
		f.add(bare(u))
	case u.scope != nil:
		f.add(u.function + "() of " + bare(u.scope))
	case u.from != nil:
		if u.handed {
			f.add(bare(u))
		}
		f.visit(u.from, true)
		f.addSurroundings(u.from)
	default:
		f.visit(ojson.Array(u.args), hidden)
	}
}

// addSurroundings adds a short digest of a text that has a secret put into it, such as a connection string. The secret
// itself goes into the digest as its mask.
func (f *originFinder) addSurroundings(v ojson.Value) {
	u, ok := v.(*Unknown)
	for ok && u.from == nil && len(u.args) == 1 && isUnknown(u.args[0]) { // such as base64()
		u = u.args[0].(*Unknown)
	}
	if !ok || u.parts() == nil && u.function != "replace" || !slices.ContainsFunc(u.args, f.holdsSecret) {
		return
	}
	renderer := Renderer{canonical: true}
	digest := sha256.Sum256([]byte(renderer.text(v)))
	f.add("in text " + hex.EncodeToString(digest[:3]))
}

// holdsSecret also finds those that only Azure has: a vault's, and the result of a list function.
func (f *originFinder) holdsSecret(v ojson.Value) bool {
	u, ok := v.(*Unknown)
	return ok && f.spend(1) == nil && (u.secret || u.from != nil || isList(u.function) || slices.ContainsFunc(u.args, f.holdsSecret))
}
