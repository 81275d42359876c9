package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The characters past which an expression is named by what it waits for, and a text is shown in part.
const longExpression, longText = 100, 200

// showID drops the scope from an id in the deployment's own group, when that group is not known, and names what else an
// id waits for.
func showID(id string) string {
	x, err := armexpr.ParseString(id)
	if !armexpr.IsExpression(id) || err != nil {
		return id
	}
	return spellID(x)
}

func spellID(x *armexpr.Expr) string {
	if x.Kind == armexpr.String {
		return x.Text
	}
	if !x.IsCall("format") || len(x.Items) == 0 || x.Items[0].Kind != armexpr.String {
		return "{" + brief(x) + "}"
	}
	var holes []string
	for i, item := range x.Items[1:] {
		holes = append(holes, "{"+strconv.Itoa(i)+"}", "{"+brief(item)+"}")
	}
	const ownGroup = "/subscriptions/{subscription().subscriptionId}/resourceGroups/{resourceGroup().name}/providers/"
	return strings.TrimPrefix(strings.NewReplacer(holes...).Replace(x.Items[0].Text), ownGroup)
}

func brief(x *armexpr.Expr) string {
	if text := armexpr.Print(x); len(text) <= longExpression {
		return text
	}
	return "from " + waits(x)
}

// waits names the first few things that an expression needs from Azure.
func waits(x *armexpr.Expr) string {
	const most = 3
	names := appendWaits(nil, x, "")
	switch {
	case len(names) == 0:
		return "an expression"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// appendWaits appends those of x, of which only the path is used.
func appendWaits(names []string, x *armexpr.Expr, path string) []string {
	name, rest := "", x.Items
	function := strings.ToLower(x.Text)
	switch {
	case (x.Kind == armexpr.Access || x.IsCall("tryGet")) && len(x.Items) > 1:
		for _, key := range slices.Backward(x.Items[1:]) {
			if key.Kind == armexpr.String {
				path = "." + key.Text + path
			} else {
				names, path = appendWaits(names, key, ""), ""
			}
		}
		return appendWaits(names, x.Items[0], path)
	case x.Kind != armexpr.Call || function == "lambdavariables":
		return names
	case (function == "reference" || strings.HasPrefix(function, "list")) && len(x.Items) > 0:
		if function != "reference" {
			path = "." + x.Text + "()" + path
		} else if !strings.EqualFold(x.Items[len(x.Items)-1].Text, "full") {
			path = ".properties" + path
		}
		id := spellID(x.Items[0])
		if _, last, found := strings.Cut(id, "/providers/"); found {
			id = last
		}
		name, rest = strings.TrimPrefix(strings.TrimPrefix(path, ".")+" of "+id, " of "), nil
	case slices.Contains(leaves[:], function):
		name, rest = armexpr.Print(x)+path, nil
	}
	if name != "" && !slices.Contains(names, name) {
		names = append(names, name)
	}
	for _, item := range rest {
		names = appendWaits(names, item, "")
	}
	return names
}

// leaves are the calls that stay in a snapshot although their arguments are known.
var leaves = [...]string{
	"parameters", "variables", "securevalue", "secureoutput", "secureresult", "readenvironmentvariable", "externalinputs", "environment", "deployer",
	"deployment", "resourcegroup", "subscription", "managementgroup", "tenant", "utcnow", "newguid", "copyindex", "references", "pickzones", "providers",
}

// showValue is the JSON of a value, with long expressions named and long texts cut.
func showValue(v ojson.Value) string {
	switch v := v.(type) {
	case ojson.Array:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = showValue(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case ojson.Object:
		members := make([]string, len(v))
		for i, m := range v {
			members[i] = ojson.Marshal(ojson.String(m.Key)) + ": " + showValue(m.Value)
		}
		return "{" + strings.Join(members, ", ") + "}"
	case ojson.String:
		if armexpr.IsExpression(string(v)) && len(v) > longExpression {
			if x, err := armexpr.ParseString(string(v)); err == nil {
				return "(known after deployment: " + waits(x) + ")"
			}
		}
		return showText(string(v), 0)
	}
	return ojson.Marshal(v)
}

// showText shows a long text from about the given byte on.
func showText(text string, from int) string {
	if len(text) <= longText {
		return ojson.Marshal(ojson.String(text))
	}
	from = min(from, len(text))
	to := min(from+longText, len(text))
	part := ojson.Marshal(ojson.String(strings.ToValidUTF8(text[from:to], "")))
	if from > 0 {
		part = "..." + part
	}
	if to < len(text) {
		part += "..."
	}
	return fmt.Sprintf("%s (%d characters)", part, utf8.RuneCountInString(text))
}

// showChange shows two values so that they differ: where their short forms are alike, by the place where they part.
func showChange(old, now ojson.Value) string {
	before, after := showValue(old), showValue(now)
	a, wasText := old.(ojson.String)
	b, isText := now.(ojson.String)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	const context = 40
	if wasText && isText && (before == after || same > longText-context && !armexpr.IsExpression(string(a))) {
		from := max(0, same-context)
		before, after = showText(string(a), from), showText(string(b), from)
	}
	return before + " => " + after
}
