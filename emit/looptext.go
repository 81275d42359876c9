package emit

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// ARM evaluates the input of a copy loop twice, so text in square brackets that comes out of the first round is run in
// the second. Only an expression that reads a resource is left for the second round alone.

// longestMappedBody keeps a loop that becomes one expression well within ARM's limit.
const longestMappedBody = armexpr.MaxLength / 4

// keepingText returns a loop, or another form of it if it may give text in brackets. That of an output has no name.
func (b *builder) keepingText(name string, loop *value) *value {
	if loop.Computed {
		return loop
	}
	source, body := loop.Items[0], b.asInput(loop.Items[1])
	if !body.Contains(isFragile) && !b.changesAgain(body) {
		return loop
	}
	isIndex := func(v *value) bool {
		return v.IsCall("copyIndex") && (len(v.Items) == 0 && name == "" || len(v.Items) == 1 && v.Items[0].Text == name)
	}
	// A lambda's variable cannot say which resource to read.
	if !b.changesAgain(body) || body.Size > longestMappedBody || body.Contains(func(v *value) bool { return v.IsRead() && v.Contains(isIndex) }) {
		settled := b.Node(armexpr.Loop, "", source, b.eachExpression(b.eachExpression(body, b.forTwoRounds), b.shielded))
		settled.Computed = true
		return settled
	}
	index := b.Str("$index")
	body = b.Substitute(body, func(v *value) *value {
		if isIndex(v) {
			return b.Call("lambdaVariables", index)
		}
		return nil
	})
	return b.Call("map", b.Call("range", b.Int(0), b.Call("length", source)), b.Call("lambda", index, body))
}

func isBracketed(v *value) bool { return v.Kind == armexpr.String && armexpr.Escape(v.Text) != v.Text }

// isEscapedLibrary reports whether a variable holds loaded files, and every text in brackets there has its bracket
// doubled. Libraries of policies are saved so, and count on the second round to take one off.
func (b *builder) isEscapedLibrary(variable *value) bool {
	isLoaded := func(v *value) bool {
		return v.IsCall("variables") && strings.HasPrefix(v.Items[0].Text, model.LoadedPrefix)
	}
	var wouldRun func(*value) bool
	wouldRun = func(v *value) bool {
		switch {
		case isLoaded(v):
			data := b.declared.variable(v.Items[0].Text)
			return data != nil && data.Contains(wouldRun)
		case v.Kind == armexpr.Call:
			return b.mayBeBracketed(v, "")
		}
		return v.Kind == armexpr.String && armexpr.IsExpression(v.Text)
	}
	held := b.declared.variable(variable.Items[0].Text)
	return (isLoaded(variable) || held.Contains(isLoaded)) && !held.Contains(wouldRun)
}

func isFragile(v *value) bool {
	return isBracketed(v) || v.Kind == armexpr.String && strings.Contains(v.Text, "'")
}

// eachExpression changes the keys and the other parts of a value that are written as JSON strings.
func (b *builder) eachExpression(v *value, change func(*value) *value) *value {
	if v.Kind == armexpr.Object || v.Kind == armexpr.Array {
		return b.Map(v, func(part *value) *value { return b.eachExpression(part, change) })
	}
	return change(v)
}

// changesAgain reports whether a second round may change what a value gives.
func (b *builder) changesAgain(v *value) bool {
	if v.Kind == armexpr.Object || v.Kind == armexpr.Array {
		return slices.ContainsFunc(v.Items, b.changesAgain)
	}
	return b.mayBeBracketed(v, "") && !b.surelyReads(v)
}

// surelyReads reports whether an expression reads a resource, whatever its conditions.
func (b *builder) surelyReads(v *value) bool {
	b.spend()
	switch {
	case v.IsCall("if"):
		return b.surelyReads(v.Items[0]) || b.surelyReads(v.Items[1]) && b.surelyReads(v.Items[2])
	case v.IsCall("and") || v.IsCall("or"):
		return b.surelyReads(v.Items[0])
	}
	return v.IsRead() || slices.ContainsFunc(v.Items, b.surelyReads)
}

// forTwoRounds returns what gives the value of an expression when it is the input of a loop.
func (b *builder) forTwoRounds(v *value) *value {
	switch {
	case !b.mayBeBracketed(v, "") || b.surelyReads(v):
		return v
	case v.Kind == armexpr.String:
		return b.Str(armexpr.Escape(v.Text))
	case v.Kind == armexpr.Bracketed:
		return b.asExpression(b.forTwoRounds(v.Items[0]))
	case v.IsCall("if"):
		return b.Call("if", v.Items[0], b.forTwoRounds(v.Items[1]), b.forTwoRounds(v.Items[2]))
	case v.Contains((*value).IsRead):
		b.at = b.ownerOf(v)
		b.refuse(messages.NoARMForm, "text in square brackets beside a conditional read of a resource, in one expression of a loop")
	}
	// The first round gives an expression that spells the value.
	spelled := b.Call("replace", b.Call("string", b.Push(b.Array(1), v)), b.Str("'"), b.Str("''"))
	return b.Call("concat", b.Str("[json('"), spelled, b.Str("')[0]]"))
}

// shielded is for an expression that waits for the second round. ARM writes the index into its text, and on that
// occasion takes each string in brackets for code, and forgets to double quotes.
func (b *builder) shielded(v *value) *value {
	if !v.Contains((*value).IsRead) || !v.Contains(func(part *value) bool { return part.IsCall("copyIndex") }) {
		return v
	}
	return b.Substitute(v, func(part *value) *value {
		if isFragile(part) {
			return b.Call("base64ToString", b.Str(base64.StdEncoding.EncodeToString([]byte(part.Text))))
		}
		return nil
	})
}

// A path leads into a value: keys, each with pathEnd after it.
const (
	pathEnd     = "\x00"
	anyKey      = "*" + pathEnd
	longestPath = 256
)

type partOfValue struct {
	of   *value
	path string
}

// mayBeBracketed reports whether the source shows text in brackets that may end up in a part of a value. What callers
// and Azure supply is not known here.
func (b *builder) mayBeBracketed(v *value, path string) bool {
	switch {
	case v == nil:
		return false
	case v.Kind == armexpr.String:
		return path == "" && isBracketed(v)
	case len(v.Items) == 0:
		return false
	case len(path) > longestPath:
		path = ""
	}
	if b.bracketedParts == nil {
		b.bracketedParts = map[partOfValue]bool{}
	}
	part := partOfValue{v, path}
	found, seen := b.bracketedParts[part]
	if !seen {
		b.bracketedParts[part] = false // a function may call itself
		found = b.findBracketed(v, path)
		b.bracketedParts[part] = found
	}
	return found
}

func (b *builder) findBracketed(v *value, path string) bool {
	key, rest, _ := strings.Cut(path, pathEnd)
	switch v.Kind {
	case armexpr.Array:
		return b.anyBracketed(v.Items, rest)
	case armexpr.Loop:
		return b.mayBeBracketed(v.Items[1], rest)
	case armexpr.Object:
		for member := range slices.Chunk(v.Items, 2) {
			isPicked := path == "" || key == "*" || member[0].Kind != armexpr.String || strings.EqualFold(member[0].Text, key)
			if path == "" && b.mayBeBracketed(member[0], "") || isPicked && b.mayBeBracketed(member[1], rest) {
				return true
			}
		}
		return false
	case armexpr.Access:
		return b.mayBeBracketed(v.Items[0], pathOf(v.Items[1:])+path)
	case armexpr.Call:
		return b.givesBracketed(v, path)
	}
	return b.anyBracketed(v.Items, path)
}

func (b *builder) anyBracketed(values []*value, path string) bool {
	return slices.ContainsFunc(values, func(v *value) bool { return b.mayBeBracketed(v, path) })
}

func pathOf(keys []*value) (path string) {
	for _, key := range keys {
		if key.Kind == armexpr.String {
			path += key.Text + pathEnd
		} else {
			path += anyKey
		}
	}
	return path
}

func (b *builder) givesBracketed(call *value, path string) bool {
	args, first := call.Items, call.Items[0]
	switch call.Text {
	case "variables":
		return b.mayBeBracketed(b.declared.variable(first.Text), path) && !b.isEscapedLibrary(call)
	case "parameters":
		declared := memberOf(b.declared.parameters, first.Text)
		return b.mayBeBracketed(memberOf(declared, "defaultValue"), path) || b.takesBracketed[first.Text]
	case "if":
		return b.anyBracketed(args[1:], path)
	case "coalesce", "concat", "union", "intersection":
		return b.anyBracketed(args, path)
	case "filter", "sort", "take", "skip", "distinct", "toLower", "toUpper", "trim":
		return b.mayBeBracketed(first, path)
	case "tryGet", "indexFromEnd", "tryIndexFromEnd":
		return b.mayBeBracketed(first, pathOf(args[1:])+path)
	case "first", "last", "flatten", "shallowMerge":
		return b.mayBeBracketed(first, anyKey+path)
	case "items":
		if steps := strings.SplitN(path, pathEnd, 3); len(steps) == 3 {
			return steps[1] == "value" && b.mayBeBracketed(first, anyKey+steps[2]) || steps[1] != "value" && b.mayBeBracketed(first, "")
		}
		return b.mayBeBracketed(first, "")
	case "map", "mapValues", "toObject", "groupBy", "reduce", "objectKeys", "array", "lambda":
		return b.anyBracketed(args, "")
	case "format":
		return b.mayBeBracketed(first, path) || first.Text == "{0}" && b.anyBracketed(args[1:], path)
	case "string":
		return path == "" && b.isArray(first) || first.Kind == armexpr.String && b.mayBeBracketed(first, path)
	case "json":
		if first.Kind != armexpr.String {
			return false
		}
		data, err := ojson.Parse(first.Text)
		_, isNumber := data.(ojson.Number) // which is json() again
		return err == nil && !isNumber && b.mayBeBracketed(b.Constant(data), path)
	}
	namespace, name, isOwn := strings.Cut(call.Text, ".")
	return isOwn && (b.anyBracketed(args, "") || b.mayBeBracketed(memberOf(memberOf(memberOf(b.declared.namespaces[namespace], name), "output"), "value"), path))
}

// isArray reports whether a value is sure to be an array, whose text is in brackets.
func (b *builder) isArray(v *value) bool {
	switch {
	case v == nil:
		return false
	case v.IsCall("variables"):
		return b.isArray(b.declared.variable(v.Items[0].Text))
	case v.IsCall("parameters"):
		kind := memberOf(memberOf(b.declared.parameters, v.Items[0].Text), "type")
		return kind != nil && kind.Text == "array"
	}
	return v.Kind == armexpr.Array || v.Kind == armexpr.Loop || v.IsCall("range") || v.IsCall("map") || v.IsCall("filter") || v.IsCall("split")
}
