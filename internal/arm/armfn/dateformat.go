package armfn

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"
)

// standardPatterns has what each format of one letter stands for.
var standardPatterns = [...]string{
	'd': "MM/dd/yyyy", 'D': "dddd, dd MMMM yyyy",
	'f': "dddd, dd MMMM yyyy HH:mm", 'F': "dddd, dd MMMM yyyy HH:mm:ss",
	'g': "MM/dd/yyyy HH:mm", 'G': "MM/dd/yyyy HH:mm:ss",
	'm': "MMMM dd", 'M': "MMMM dd",
	'o': "yyyy-MM-ddTHH:mm:ss.fffffffzzz", 'O': "yyyy-MM-ddTHH:mm:ss.fffffffzzz",
	'r': "ddd, dd MMM yyyy HH:mm:ss 'GMT'", 'R': "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
	's': "yyyy-MM-ddTHH:mm:ss",
	't': "HH:mm", 'T': "HH:mm:ss",
	'u': "yyyy-MM-dd HH:mm:ssZ",
	'y': "yyyy MMMM", 'Y': "yyyy MMMM",
}

// formatTime formats a time by a .NET format string, in the invariant culture.
func formatTime(t time.Time, format string) (string, error) {
	switch {
	case len(format) != 1:
		return customTime(t, cmp.Or(format, "MM/dd/yyyy HH:mm:ss zzz"))
	case int(format[0]) >= len(standardPatterns) || standardPatterns[format[0]] == "":
		return "", badTimeFormat(format)
	case format == "u" || format == "r" || format == "R":
		t = t.UTC()
	}
	return customTime(t, standardPatterns[format[0]])
}

func badTimeFormat(format string) error { return fmt.Errorf("%q is not a date format", format) }

func customTime(t time.Time, format string) (string, error) {
	var out []byte
	for rest := format; rest != ""; {
		c := rest[0]
		var used int
		switch {
		case c == '\'' || c == '"':
			literal, _, closed := strings.Cut(rest[1:], rest[:1])
			if !closed {
				return "", badTimeFormat(format)
			}
			out, used = append(out, literal...), len(literal)+2
		case (c == '\\' || c == '%') && len(rest) == 1:
			return "", badTimeFormat(format)
		case c == '\\':
			out, used = append(out, rest[1]), 2
		case c == '%':
			out, used = appendField(out, t, rest[1], 1), 2
		default:
			used = len(rest) - len(strings.TrimLeft(rest, string(rune(c&0x7f))))
			if used = max(used, 1); c|0x20 == 'f' && used > 7 {
				return "", badTimeFormat(format)
			}
			out = appendField(out, t, c, used)
		}
		rest = rest[used:]
	}
	return string(out), nil
}

// appendField writes the field that a run of n of the letter c stands for.
func appendField(out []byte, t time.Time, c byte, n int) []byte {
	number := func(value int) []byte { return fmt.Appendf(out, "%0*d", min(n, 2), value) }
	layout := func(byLength ...string) []byte { return t.AppendFormat(out, byLength[min(n, len(byLength))-1]) }
	switch c {
	case 'y':
		if n <= 2 {
			return number(t.Year() % 100)
		}
		return fmt.Appendf(out, "%0*d", min(n, 255), t.Year())
	case 'M':
		return layout("1", "01", "Jan", "January")
	case 'd':
		return layout("2", "02", "Mon", "Monday")
	case 'H':
		return number(t.Hour())
	case 'h':
		return layout("3", "03")
	case 'm':
		return number(t.Minute())
	case 's':
		return number(t.Second())
	case 'f', 'F':
		digits := fmt.Sprintf("%09d", t.Nanosecond())[:n]
		if c == 'F' {
			if digits = strings.TrimRight(digits, "0"); digits == "" {
				return bytes.TrimSuffix(out, []byte("."))
			}
		}
		return append(out, digits...)
	case 't':
		return append(out, t.Format("PM")[:min(n, 2)]...)
	case 'g':
		return append(out, "A.D."...)
	case 'K':
		return append(out, strings.Repeat(t.Format("-07:00"), n)...)
	case 'z':
		if _, east := t.Zone(); n == 1 {
			return fmt.Appendf(out, "%+d", east/3600)
		}
		return layout("", "-07", "-07:00")
	}
	return append(out, bytes.Repeat([]byte{c}, n)...)
}
