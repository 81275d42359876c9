package armfn

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// format is .NET's composite formatting: {index[,width][:spec]}, with {{ and }} for the braces themselves.
func format(a args) (ojson.Value, error) {
	var out strings.Builder
	for rest := a.text(0); out.Len() <= MaxSize; {
		at := strings.IndexAny(rest, "{}")
		if at < 0 {
			out.WriteString(rest)
			return ojson.String(out.String()), nil
		}
		out.WriteString(rest[:at])
		if rest = rest[at:]; len(rest) > 1 && rest[1] == rest[0] {
			out.WriteByte(rest[0])
			rest = rest[2:]
			continue
		}
		hole, after, closed := strings.Cut(rest[1:], "}")
		if rest[0] == '}' || !closed || strings.Contains(hole, "{") {
			return nil, errors.New("a brace has no partner; write {{ or }} for the brace itself")
		}
		filled, err := fill(hole, a[1:])
		if err != nil {
			return nil, err
		}
		out.WriteString(filled)
		rest = after
	}
	return nil, ErrTooLarge
}

func fill(hole string, values args) (string, error) {
	position, spec, _ := strings.Cut(hole, ":")
	position, alignment, aligned := strings.Cut(position, ",")
	index, err := strconv.ParseUint(strings.TrimRight(position, " "), 10, 20)
	var width int64
	if err == nil && aligned {
		width, err = strconv.ParseInt(strings.Trim(alignment, " "), 10, 20)
	}
	if err != nil || strings.Contains(alignment, "+") {
		return "", fmt.Errorf("{%s} is not a placeholder", hole)
	}
	if int(index) >= len(values) {
		return "", fmt.Errorf("there is no argument for {%d}", index)
	}
	s := plainText(values[index])
	switch kind := kindOf(values[index]); {
	case kind&(array|object) != 0:
		s = strings.ReplaceAll(s, `"`, "'")
	case kind&number != 0 && spec != "":
		if s, err = formatNumber(values[index], spec); err != nil {
			return "", err
		}
	}
	if width < 0 {
		return s + strings.Repeat(" ", max(0, int(-width)-TextLength(s))), nil
	}
	return strings.Repeat(" ", max(0, int(width)-TextLength(s))) + s, nil
}

// formatNumber has .NET's formats for whole numbers and fixed points. It refuses the rest, some of which depend on the
// culture of the machine that deploys.
func formatNumber(v ojson.Value, spec string) (string, error) {
	value := new(big.Rat)
	n, whole := v.(ojson.Int)
	if whole {
		value.SetInt64(int64(n))
	} else if value.SetFloat64(asFloat(v, big.ToNearestEven)) == nil {
		return "", errors.New("the number is too large")
	}
	digits, err := strconv.ParseUint(cmp.Or(spec[1:], "0"), 10, 8)
	standard, precise := err == nil, len(spec) > 1
	switch letter := spec[0] &^ 0x20; {
	case standard && letter == 'D' && whole:
		return fixedPoint(value, int(digits), 0, false), nil
	case standard && letter == 'X' && whole:
		return fmt.Sprintf("%0*"+spec[:1], int(digits), uint64(n)), nil
	case standard && letter == 'G' && !precise:
		return plainText(v), nil
	case standard && (letter == 'N' || letter == 'F') && precise:
		return fixedPoint(value, 1, int(digits), letter == 'N'), nil
	}
	before, after, _ := strings.Cut(spec, ".")
	zeros := strings.TrimLeft(strings.ReplaceAll(before, ",", ""), "#")
	if zeros == "" || strings.Trim(zeros+after, "0") != "" || strings.Trim(before, ",") != before || len(spec) > 255 {
		return "", fmt.Errorf("the number format %q is not supported; D, X, G, N0, F2 and patterns such as 000.00 are", spec)
	}
	return fixedPoint(value, len(zeros), len(after), strings.Contains(before, ",")), nil
}

func fixedPoint(value *big.Rat, leastDigits, decimals int, grouped bool) string {
	digits, negative := strings.CutPrefix(value.FloatString(decimals), "-")
	point := strings.IndexByte(digits+".", '.')
	padding := max(0, leastDigits-point)
	digits = strings.Repeat("0", padding) + digits
	for at := point + padding - 3; grouped && at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}
