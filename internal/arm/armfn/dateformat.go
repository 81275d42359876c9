package armfn

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

// FormatTime formats a time by a .NET format string, in the invariant culture.
func FormatTime(t time.Time, format string) (string, error) {
	if len(format) > 1 {
		return customTime(t, format)
	}
	if format == "u" || format == "r" || format == "R" {
		t = t.UTC()
	}
	pattern := standardPattern(format)
	if pattern == "" {
		return "", badTimeFormat(format)
	}
	return customTime(t, pattern)
}

func badTimeFormat(format string) error { return fmt.Errorf("%q is not a date format", format) }

func standardPattern(letter string) string {
	switch letter {
	case "":
		return "MM/dd/yyyy HH:mm:ss zzz"
	case "d":
		return "MM/dd/yyyy"
	case "D":
		return "dddd, dd MMMM yyyy"
	case "f":
		return "dddd, dd MMMM yyyy HH:mm"
	case "F":
		return "dddd, dd MMMM yyyy HH:mm:ss"
	case "g":
		return "MM/dd/yyyy HH:mm"
	case "G":
		return "MM/dd/yyyy HH:mm:ss"
	case "m", "M":
		return "MMMM dd"
	case "o", "O":
		return "yyyy-MM-ddTHH:mm:ss.fffffffzzz"
	case "r", "R":
		return "ddd, dd MMM yyyy HH:mm:ss 'GMT'"
	case "s":
		return "yyyy-MM-ddTHH:mm:ss"
	case "t":
		return "HH:mm"
	case "T":
		return "HH:mm:ss"
	case "u":
		return "yyyy-MM-dd HH:mm:ssZ"
	case "y", "Y":
		return "yyyy MMMM"
	}
	return ""
}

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
