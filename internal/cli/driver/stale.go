package driver

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/textdiff"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/semantic"
)

// checkTemplate returns an error, with a diff, unless the file means the same as the template of its source.
func checkTemplate(path string, program *semantic.Program, write func(io.Writer, *semantic.Program) error) error {
	var text strings.Builder
	if err := write(&text, program); err != nil {
		return err
	}
	fresh := text.String()
	saved, err := source.ReadText(host.OS{}, path)
	if err != nil {
		return fmt.Errorf("cannot check %s: %s", path, source.Reason(err))
	}
	if saved == fresh {
		return nil
	}
	old, err := ojson.Parse(saved)
	if err != nil {
		return fmt.Errorf("%s is not valid JSON: %w", path, err)
	}
	wanted, err := ojson.Parse(fresh)
	if err != nil {
		return err
	}
	saved, fresh = ojson.MarshalIndent(align(old, wanted))+"\n", ojson.MarshalIndent(wanted)+"\n"
	diff := textdiff.Unified("on disk", "from the source", saved, fresh)
	if diff == "" {
		return nil
	}
	var cause string
	if withLF(saved) == withLF(fresh) {
		cause = " only by the line ends in its strings: it was built from files with LF and these have CRLF, or the reverse. " +
			`To check out the same everywhere, put "* text=auto eol=lf" in .gitattributes`
	}
	return fmt.Errorf("%s is out of date%s\n%s", path, cause, strings.TrimSuffix(diff, "\n"))
}

// withLF returns JSON in a form for comparing, in which no string has CRLF, nor any file that one holds in base64.
func withLF(text string) string {
	parts := strings.Split(strings.ReplaceAll(text, `\r\n`, `\n`), `"`)
	for i, part := range parts {
		if data, err := base64.StdEncoding.DecodeString(part); err == nil && !strings.Contains(part, "\n") {
			parts[i] = base64.StdEncoding.EncodeToString(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
		}
	}
	return strings.Join(parts, `"`)
}

// align returns old without the differences from fresh that only tell which compiler wrote it: _generator, the order
// of keys, and the letter case of resource types, which each takes from its catalog.
func align(old, fresh ojson.Value) ojson.Value {
	switch old := old.(type) {
	case ojson.Object:
		if fresh, ok := fresh.(ojson.Object); ok {
			return alignObject(old, fresh)
		}
	case ojson.Array:
		if fresh, ok := fresh.(ojson.Array); ok {
			aligned := append(ojson.Array{}, old...)
			for i := range min(len(old), len(fresh)) {
				aligned[i] = align(old[i], fresh[i])
			}
			return aligned
		}
	case ojson.String:
		if fresh, ok := fresh.(ojson.String); ok && old != fresh && foldTypes(string(old)) == foldTypes(string(fresh)) {
			return fresh
		}
	}
	return old
}

func alignObject(old, fresh ojson.Object) ojson.Object {
	unmatched := make(map[string]ojson.Value, len(old))
	for _, member := range old {
		unmatched[member.Key] = member.Value
	}
	aligned := make(ojson.Object, 0, len(old))
	for _, member := range fresh {
		value, present := unmatched[member.Key]
		delete(unmatched, member.Key)
		switch {
		case member.Key == "_generator":
			aligned = append(aligned, member)
		case present:
			aligned = append(aligned, ojson.Member{Key: member.Key, Value: align(value, member.Value)})
		case member.Key == "metadata" && ojson.At(member.Value, "_generator") != nil:
			aligned = append(aligned, ojson.Member{Key: member.Key, Value: align(ojson.Object{}, member.Value)})
		}
	}
	for _, member := range old {
		if unmatched[member.Key] != nil {
			aligned = append(aligned, member)
		}
	}
	return aligned
}

// resourceType matches a whole type, alone or quoted in an expression. In an id, names would be mixed in.
var resourceType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|')microsoft\.[\w.]+(/\w+)+($|['@])`)
})

func foldTypes(text string) string { return resourceType().ReplaceAllStringFunc(text, strings.ToLower) }
