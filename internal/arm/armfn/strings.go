package armfn

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const maxPadding = 16

// TextLength counts UTF-16 code units, in which ARM measures and indexes strings.
func TextLength(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// cut returns the code units from one position up to another.
func cut(s string, from, to int) ojson.String {
	if TextLength(s) == len(s) {
		return ojson.String(s[from:to])
	}
	return ojson.String(utf16.Decode(utf16.Encode([]rune(s))[from:to]))
}

// upper and lower leave Turkish İ and ı alone, as .NET's invariant culture does.
func upper(s string) string { return mapCase(s, unicode.ToUpper) }
func lower(s string) string { return mapCase(s, unicode.ToLower) }

func mapCase(s string, to func(rune) rune) string {
	return strings.Map(func(r rune) rune {
		if r == 'İ' || r == 'ı' {
			return r
		}
		return to(r)
	}, s)
}

func toLower(a args) (ojson.Value, error) { return ojson.String(lower(a.text(0))), nil }
func toUpper(a args) (ojson.Value, error) { return ojson.String(upper(a.text(0))), nil }
func trim(a args) (ojson.Value, error)    { return ojson.String(strings.TrimSpace(a.text(0))), nil }

func startsWith(a args) (ojson.Value, error) {
	return ojson.Bool(strings.HasPrefix(upper(a.text(0)), upper(a.text(1)))), nil
}

func endsWith(a args) (ojson.Value, error) {
	return ojson.Bool(strings.HasSuffix(upper(a.text(0)), upper(a.text(1)))), nil
}

func like(a args) (ojson.Value, error) {
	s, parts := upper(a.text(0)), strings.Split(upper(a.text(1)), "*")
	rest, ok := strings.CutPrefix(s, parts[0])
	if len(parts) == 1 {
		return ojson.Bool(s == parts[0]), nil
	}
	for i := 1; ok && i < len(parts)-1; i++ {
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	return ojson.Bool(ok && strings.HasSuffix(rest, parts[len(parts)-1])), nil
}

func join(a args) (ojson.Value, error) {
	if err := expectItems(a.array(0), scalar); err != nil {
		return nil, err
	}
	return joinText(a.array(0), a.text(1))
}

func joinText(values []ojson.Value, separator string) (ojson.Value, error) {
	var out strings.Builder
	for i, v := range values {
		if i > 0 {
			out.WriteString(separator)
		}
		if out.WriteString(plainText(v)); out.Len() > MaxSize {
			return nil, ErrTooLarge
		}
	}
	return ojson.String(out.String()), nil
}

func split(a args) (ojson.Value, error) {
	separators, isList := a[1].(ojson.Array)
	if !isList {
		separators = ojson.Array{a[1]}
	}
	if err := expectItems(separators, text); err != nil {
		return nil, err
	}
	s, texts := a.text(0), args(separators).texts()
	if len(s)*len(texts) > 16*MaxSize {
		return nil, ErrTooLarge
	}
	var parts ojson.Array
	start := 0
	for i := 0; i < len(s); {
		n := separatorAt(s[i:], texts)
		if n > 0 {
			parts = append(parts, ojson.String(s[start:i]))
			start = i + n
		}
		i += max(n, 1)
	}
	return append(parts, ojson.String(s[start:])), nil
}

// separatorAt returns the length of the first separator that s starts with. With none, white space separates.
func separatorAt(s string, separators []string) int {
	if len(separators) == 0 {
		if r, n := utf8.DecodeRuneInString(s); unicode.IsSpace(r) {
			return n
		}
	}
	for _, separator := range separators {
		if separator != "" && strings.HasPrefix(s, separator) {
			return len(separator)
		}
	}
	return 0
}

func replace(a args) (ojson.Value, error) {
	s, old, with := a.text(0), a.text(1), a.text(2)
	if old == "" {
		return nil, errors.New("the text to replace is empty")
	}
	if len(s)+strings.Count(s, old)*(len(with)-len(old)) > MaxSize {
		return nil, ErrTooLarge
	}
	return ojson.String(strings.ReplaceAll(s, old, with)), nil
}

func substring(a args) (ojson.Value, error) {
	size, start := int64(TextLength(a.text(0))), a.int(1)
	if start < 0 || start > size {
		return nil, fmt.Errorf("the start %d is outside a string of length %d", start, size)
	}
	count := size - start
	if len(a) == 3 {
		if count = a.int(2); count < 0 || count > size-start {
			return nil, fmt.Errorf("a string of length %d has no %d characters from position %d", size, count, start)
		}
	}
	return cut(a.text(0), int(start), int(start+count)), nil
}

func padLeft(a args) (ojson.Value, error) {
	s, width, pad := plainText(a[0]), a.int(1), " "
	if len(a) == 3 {
		pad = a.text(2)
	}
	if width < 1 || width > maxPadding {
		return nil, fmt.Errorf("the width must be from 1 to %d, not %d", maxPadding, width)
	}
	if TextLength(pad) != 1 {
		return nil, fmt.Errorf("the padding must be one character, not %q", pad)
	}
	return ojson.String(strings.Repeat(pad, max(0, int(width)-TextLength(s))) + s), nil
}
