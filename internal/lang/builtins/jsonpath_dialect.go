package builtins

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath/registry"
	"github.com/theory/jsonpath/spec"
)

// dialect rewrites Bicep's JSONPath as RFC 9535. There the $ may be left out, a name after a dot may hold nearly anything,
// such as the hyphen of "$.my-key", and filters compare in another way. What is wrong stays wrong.
type dialect struct {
	lenient bool // [*] takes objects too
}

func (d dialect) path(text string) string {
	text = strings.TrimSpace(text)
	if text == "$" || strings.HasPrefix(text, "$.") || strings.HasPrefix(text, "$[") {
		text = text[1:]
	} else if text != "" && text[0] != '.' && text[0] != '[' {
		text = "." + text
	}
	return "$" + d.steps(text)
}

func (d dialect) steps(text string) string {
	switch {
	case strings.HasPrefix(text, "["):
		inside, _, rest := cutOutside(text[1:], "]")
		if len(inside)+1 == len(text) {
			return text
		}
		return "[" + eachOf(inside, d.selector) + "]" + d.steps(rest)
	case !strings.HasPrefix(text, "."):
		return text
	}
	descent := ""
	if text = text[1:]; strings.HasPrefix(text, ".") {
		descent, text = "..", text[1:]
	}
	end := strings.IndexAny(text+".", ".[]() ")
	switch name := text[:end]; {
	case name == "*":
		return descent + "[*]" + d.steps(text[end:])
	case name != "":
		return descent + "[" + strconv.Quote(name) + "]" + d.steps(text[end:])
	case text == "":
		return "." // a path cannot end in a dot
	}
	return descent + d.steps(text)
}

func (d dialect) selector(text string) string {
	if test, isFilter := strings.CutPrefix(text, "?"); isFilter {
		return "?" + d.test(test)
	}
	if text == "*" && !d.lenient {
		return ":"
	}
	return text
}

// test groups && and || from the right, whichever comes first.
func (d dialect) test(text string) string {
	text = strings.TrimSpace(text)
	if left, operator, right := cutOutside(text, "&&", "||"); operator != "" {
		return d.test(left) + operator + "(" + d.test(right) + ")"
	}
	left, operator, right := cutOutside(text, "===", "!==", "==", "!=", "<>", "=~", "<=", ">=", "<", ">")
	switch {
	case operator == "=~":
		return "compare(" + d.operand(left) + ",'=~'," + quotedPattern(right) + ")"
	case operator != "":
		return "compare(" + d.operand(left) + ",'" + operator + "'," + d.operand(right) + ")"
	case strings.HasPrefix(text, "!"):
		return "!(" + d.test(text[1:]) + ")"
	case strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		return "(" + d.test(text[1:len(text)-1]) + ")"
	}
	return d.operand(text)
}

func (d dialect) operand(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "@") || strings.HasPrefix(text, "$") {
		return text[:1] + d.steps(text[1:])
	}
	if function, args, isCall := strings.Cut(text, "("); isCall && strings.HasSuffix(args, ")") {
		return function + "(" + eachOf(args[:len(args)-1], d.operand) + ")"
	}
	return text
}

// eachOf rewrites the items of a list with commas.
func eachOf(list string, rewrite func(string) string) string {
	item, comma, rest := cutOutside(list, ",")
	if item = rewrite(strings.TrimSpace(item)); comma != "" {
		return item + "," + eachOf(rest, rewrite)
	}
	return item
}

// cutOutside cuts at the first of some marks that lies outside all quotes, patterns and brackets.
func cutOutside(text string, marks ...string) (before, mark, after string) {
	for i, depth := 0, 0; i < len(text); i++ {
		if at := slices.IndexFunc(marks, func(m string) bool { return strings.HasPrefix(text[i:], m) }); at >= 0 && depth == 0 {
			return text[:i], marks[at], text[i+len(marks[at]):]
		}
		switch c := text[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == '\'' || c == '"' || c == '/' && strings.HasSuffix(strings.TrimSpace(text[:i]), "=~"):
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return text, "", ""
}

// quotedPattern turns /pattern/flags, which may be in quotes, into a string. It is empty if that is no valid pattern.
func quotedPattern(text string) string {
	parts := regexp.MustCompile(`^\s*('?)/(.*)/([a-z]*)('?)\s*$`).FindStringSubmatch(text)
	if parts == nil || parts[1] != parts[4] {
		return ""
	}
	pattern := parts[2]
	for _, flag := range "ims" {
		if strings.ContainsRune(parts[3], flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	if _, err := regexp.Compile(pattern); err != nil {
		return ""
	}
	return strconv.Quote(pattern)
}

// comparisons has compare(left, operator, right). It holds if it does for any pair of matches, so never without one.
func comparisons() *registry.Registry {
	functions, patterns := registry.New(), map[string]*regexp.Regexp{}
	check := func(args []spec.FuncExprArg) error {
		if len(args) != 3 || slices.ContainsFunc(args, func(arg spec.FuncExprArg) bool {
			return !arg.ConvertsTo(spec.FuncValue) && !arg.ConvertsTo(spec.FuncNodes)
		}) {
			return errors.New("two values are needed")
		}
		return nil
	}
	_ = functions.Register("compare", spec.FuncLogical, check, func(args []spec.PathValue) spec.PathValue {
		for _, left := range nodesOf(args[0]) {
			for _, operator := range nodesOf(args[1]) {
				if slices.ContainsFunc(nodesOf(args[2]), func(right any) bool { return holds(left, operator, right, patterns) }) {
					return spec.LogicalTrue
				}
			}
		}
		return spec.LogicalFalse
	})
	return functions
}

func nodesOf(arg spec.PathValue) spec.NodesType {
	if v, isValue := arg.(*spec.ValueType); isValue && v == nil {
		return nil
	}
	return spec.NodesFrom(arg)
}

func holds(left, operator, right any, patterns map[string]*regexp.Regexp) bool {
	text, isText := left.(string)
	_, isOtherText := right.(string)
	order, isOrdered := compareScalars(left, right)
	isEqual := isOrdered && order == 0 && isText == isOtherText
	switch operator {
	case "==", "===":
		return isEqual
	case "!=", "<>", "!==":
		return !isEqual
	case "=~":
		pattern, _ := right.(string)
		if patterns[pattern] == nil {
			patterns[pattern], _ = regexp.Compile(pattern)
		}
		return isText && patterns[pattern] != nil && patterns[pattern].MatchString(text)
	case "<":
		return isOrdered && order < 0
	case "<=":
		return isOrdered && order <= 0
	case ">":
		return isOrdered && order > 0
	}
	return isOrdered && order >= 0
}

// compareScalars puts null before all else, and reads text as a number beside one.
func compareScalars(left, right any) (order int, isOrdered bool) {
	a, aIsText := left.(string)
	b, bIsText := right.(string)
	p, aIsBool := left.(bool)
	q, bIsBool := right.(bool)
	x, y := numberOf(left), numberOf(right)
	switch {
	case aIsText && bIsText:
		return cmp.Compare(a, b), true
	case aIsBool && bIsBool:
		return cmp.Compare(strconv.FormatBool(p), strconv.FormatBool(q)), true
	case x != nil && y != nil:
		return x.Cmp(y), true
	case left == nil && right == nil:
		return 0, true
	case left == nil:
		return -1, bIsText || bIsBool || y != nil
	case right == nil:
		return 1, aIsText || aIsBool || x != nil
	}
	return 0, false
}

// numberOf returns a number, or text that spells one, exactly. It is nil for anything else.
func numberOf(v any) *big.Float {
	switch v.(type) {
	case string, json.Number, int, int64, float64:
		if whole, err := strconv.ParseInt(fmt.Sprint(v), 10, 64); err == nil {
			return new(big.Float).SetInt64(whole)
		}
		if fraction, err := strconv.ParseFloat(fmt.Sprint(v), 64); err == nil && !math.IsNaN(fraction) {
			return big.NewFloat(fraction)
		}
	}
	return nil
}
