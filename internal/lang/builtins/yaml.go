package builtins

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The limits on a YAML document once its aliases are followed. A template could not hold more.
const (
	largestYAML = 4 << 20
	deepestYAML = 256
)

// parseYAML reads the one document of a file by YAML's core schema.
func parseYAML(text string) (ojson.Value, error) {
	// The library reads by YAML 1.2's schema, but refuses that version's directive.
	text = regexp.MustCompile(`\A((?:[ \t]*(?:#.*)?\r?\n)*%YAML[ \t]+1\.)2`).ReplaceAllString(text, "${1}1")
	var document yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if len(document.Content) == 0 {
			document = next
		} else if root := next.Content[0]; root.ShortTag() != "!!null" || root.Value != "" { // a last --- loses nothing
			return nil, fmt.Errorf("line %d: a second document starts here, and only one can be loaded", next.Line)
		}
	}
	if len(document.Content) == 0 {
		return nil, errors.New("the file is empty")
	}
	var r yamlReader
	value := r.value(document.Content[0], 0)
	return value, r.err
}

type yamlReader struct {
	size int
	err  error
}

func (r *yamlReader) fail(node *yaml.Node, problem string) ojson.Value {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", node.Line, problem)
	}
	return ojson.Null{}
}

func (r *yamlReader) value(node *yaml.Node, depth int) ojson.Value {
	r.size += 1 + len(node.Value)
	switch {
	case r.err != nil:
		return ojson.Null{}
	case r.size > largestYAML:
		return r.fail(node, "its aliases expand to more than 4 MB")
	case depth > deepestYAML:
		return r.fail(node, "it is nested more than "+strconv.Itoa(deepestYAML)+" levels deep")
	}
	switch node.Kind {
	case yaml.AliasNode:
		return r.value(node.Alias, depth+1)
	case yaml.MappingNode:
		return r.mapping(node, depth)
	case yaml.SequenceNode:
		items := make(ojson.Array, len(node.Content))
		for i, item := range node.Content {
			items[i] = r.value(item, depth+1)
		}
		return items
	}
	return r.scalar(node)
}

func (r *yamlReader) mapping(node *yaml.Node, depth int) ojson.Value {
	object, places, own := ojson.Object{}, map[string]int{}, map[string]bool{}
	put := func(member ojson.Member, replace bool) {
		if place, taken := places[member.Key]; !taken {
			places[member.Key] = len(object)
			object = append(object, member)
		} else if replace {
			object[place] = member
		}
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], r.value(pair[1], depth+1)
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		r.size += len(key.Value)
		switch {
		case key.Kind != yaml.ScalarNode:
			return r.fail(key, "a key must be a plain value")
		case key.Tag == "!!merge":
			for _, member := range r.merged(key, value) {
				put(member, false)
			}
		case own[key.Value]:
			return r.fail(key, "the key "+strconv.Quote(key.Value)+" is given twice")
		default:
			own[key.Value] = true
			put(ojson.Member{Key: key.Value, Value: value}, true)
		}
	}
	return object
}

// merged returns the members that the key << brings in, from one mapping or a list of them.
func (r *yamlReader) merged(key *yaml.Node, value ojson.Value) (members []ojson.Member) {
	sources, several := value.(ojson.Array)
	if !several {
		sources = ojson.Array{value}
	}
	for _, source := range sources {
		object, ok := source.(ojson.Object)
		if !ok {
			r.fail(key, "only mappings can be merged")
		}
		members = append(members, object...)
	}
	return members
}

func (r *yamlReader) scalar(node *yaml.Node) ojson.Value {
	switch node.ShortTag() {
	case "!!null":
		return ojson.Null{}
	case "!!bool":
		return ojson.Bool(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		// The library would read 010 as eight, as YAML 1.1 did.
		if decimal, err := strconv.ParseInt(node.Value, 10, 64); err == nil {
			return ojson.Int(decimal)
		}
		var whole int64
		if node.ShortTag() == "!!int" && node.Decode(&whole) == nil {
			return ojson.Int(whole)
		}
		var number float64
		if node.Decode(&number) != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return r.fail(node, "JSON cannot hold the number "+node.Value)
		}
		return ojson.Number(strconv.FormatFloat(number, 'g', -1, 64))
	}
	return ojson.String(node.Value)
}
