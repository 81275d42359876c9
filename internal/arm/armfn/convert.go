package armfn

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// plainText is a known value as string() gives it.
func plainText(v ojson.Value) string {
	switch v := v.(type) {
	case ojson.String:
		return string(v)
	case ojson.Int:
		return strconv.FormatInt(int64(v), 10)
	case ojson.Null:
		return ""
	case ojson.Bool:
		if v {
			return "True"
		}
		return "False"
	case ojson.Number:
		return strings.TrimSuffix(string(respell(v).(ojson.Number)), ".0")
	}
	return ojson.Marshal(respell(v))
}

// floatJSON spells a fraction as ARM does.
func floatJSON(f float64) string {
	if size := math.Abs(f); size != 0 && (size >= 1e17 || size < 1e-4) {
		return strconv.FormatFloat(f, 'E', -1, 64)
	}
	s := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}

// respell gives each fraction the spelling that it has once ARM has read it.
func respell(v ojson.Value) ojson.Value {
	switch v := v.(type) {
	case ojson.Number:
		if f := v.Float(); strings.ContainsAny(string(v), ".eE") && !math.IsInf(f, 0) {
			return ojson.Number(floatJSON(f))
		}
	case ojson.Array:
		return ojson.ArrayOf(v, respell)
	case ojson.Object:
		out := make(ojson.Object, len(v))
		for i, m := range v {
			out[i] = ojson.Member{Key: m.Key, Value: respell(m.Value)}
		}
		return out
	}
	return v
}

func toString(a args) (ojson.Value, error) { return ojson.String(plainText(a[0])), nil }

func toBool(a args) (ojson.Value, error) {
	if kindOf(a[0])&number != 0 {
		return ojson.Bool(asFloat(a[0], big.ToZero) != 0), nil
	}
	word := strings.ToLower(strings.TrimSpace(plainText(a[0])))
	if word != "true" && word != "false" {
		return nil, fmt.Errorf("%q is neither 'true' nor 'false'", a[0])
	}
	return ojson.Bool(word == "true"), nil
}

func toInt(a args) (ojson.Value, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(plainText(a[0])), 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%q is not a whole number that fits 64 bits", a[0])
	}
	return ojson.Int(n), nil
}

func toFloat(a args) (ojson.Value, error) {
	if kindOf(a[0]) != text {
		return ojson.Number(floatJSON(asFloat(a[0], big.ToZero))), nil
	}
	s := strings.TrimSpace(a.text(0))
	// Commas may group the digits of the whole part.
	if end := strings.IndexAny(s+".", ".eE"); !strings.HasPrefix(strings.TrimLeft(s, "+-"), ",") {
		s = strings.ReplaceAll(s[:end], ",", "") + s[end:]
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || strings.Trim(s, "0123456789+-.eE") != "" {
		return nil, fmt.Errorf("%q is not a number", a[0])
	}
	return ojson.Number(floatJSON(f)), nil
}

func toArray(a args) (ojson.Value, error) {
	if a[0].Kind() == ojson.ArrayKind {
		return a[0], nil
	}
	return ojson.Array{a[0]}, nil
}

func fromJSON(a args) (ojson.Value, error) {
	v, err := ojson.Parse(a.text(0))
	if err != nil {
		return nil, fmt.Errorf("the text is not JSON: %w", err)
	}
	return v, nil
}

func toBase64(a args) (ojson.Value, error) {
	return ojson.String(base64.StdEncoding.EncodeToString([]byte(a.text(0)))), nil
}

func base64ToString(a args) (ojson.Value, error) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(a.text(0)), ""))
	if err != nil {
		return nil, errors.New("the text is not base64")
	}
	return validText(string(data)), nil
}

// validText replaces each byte that is not UTF-8.
func validText(s string) ojson.String { return ojson.String([]rune(s)) }

func base64ToJSON(a args) (ojson.Value, error) {
	decoded, err := base64ToString(a)
	if err != nil {
		return nil, err
	}
	return fromJSON(args{decoded})
}

func dataURI(a args) (ojson.Value, error) {
	media := "application/json"
	if kindOf(a[0]) == text {
		media = "text/plain"
	}
	return ojson.String("data:" + media + ";charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(plainText(a[0])))), nil
}

func dataURIToString(a args) (ojson.Value, error) {
	header, data, ok := strings.Cut(a.text(0), ",")
	if !ok || !strings.HasPrefix(header, "data:") {
		return nil, errors.New("the text is not a data URI")
	}
	if strings.HasSuffix(header, ";base64") {
		return base64ToString(args{ojson.String(data)})
	}
	return uriComponentToString(args{ojson.String(data)})
}
