package ojson

import (
	"strings"
	"sync"
)

// Document is an object that is mostly passed on as it is, such as a published module. Where its text is already what
// a Writer would write, its bulk is never parsed unless someone asks. It is safe for concurrent use.
type Document struct {
	// Outline is the object, but that the bulk may be an empty object.
	Outline Object
	// Whole returns the object.
	Whole func() Object
	text  string // as MarshalIndent gives it, or ""
}

// DocumentOf returns the Document of an object.
func DocumentOf(o Object) *Document {
	return &Document{Outline: o, Whole: func() Object { return o }}
}

// ParseDocument is Parse for an object, and gives nil for any other value. Its bulk is the value of the key.
func ParseDocument(text, key string) (*Document, error) {
	trimmed := strings.TrimRight(text, "\r\n")
	s := layoutScanner{text: trimmed, bulkKey: key}
	if strings.HasPrefix(text, "{") && s.value(0, 0) == len(trimmed) {
		// What is laid out rightly is JSON, so parsing it cannot fail.
		outline, _ := (&parser{text: trimmed, skipped: s.bulk}).whole()
		return &Document{Outline: outline.(Object), text: trimmed, Whole: sync.OnceValue(func() Object {
			whole, _ := Parse(trimmed)
			return whole.(Object)
		})}, nil
	}
	v, err := Parse(text)
	if o, ok := v.(Object); ok {
		return DocumentOf(o), nil
	}
	return nil, err
}

// Indented returns the document as MarshalIndent does.
func (d *Document) Indented() string {
	if d.text != "" {
		return d.text
	}
	return MarshalIndent(d.Whole())
}
