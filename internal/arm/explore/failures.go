package explore

import (
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// A call of fail() by the author rules its case out. One that lowering has written is a fault like any other, and is
// told apart by its message, which is all that a published template keeps of it.

func (e env) fail(x *armexpr.Expr) *term {
	switch {
	case Absentee(x) != "":
		e.note(NotDeployed, x, risk{e.T, e.T})
	case refusesID(x):
		e.note(Refused, x, risk{e.T, e.T})
	default:
		e.refuse(e.T)
	}
	return e.bottom
}

// failureText returns the message of fail(message), as far as it is fixed. Modules that were published with an earlier
// release have json('{}')[message] for that.
func failureText(x *armexpr.Expr) string {
	isIndexed := x.Kind == armexpr.Access && x.Items[0].IsCall("json") && len(x.Items[0].Items) == 1 && x.Items[0].Items[0].Text == "{}"
	if !isIndexed && (!x.IsCall("fail") || len(x.Items) != 1) {
		return ""
	}
	message := x.Items[len(x.Items)-1]
	if message.IsCall("format") && len(message.Items) > 0 {
		message = message.Items[0]
	}
	return message.Text
}

// Absentee returns the name of a declaration with arms, if x is what fails where it is read and none is live.
func Absentee(x *armexpr.Expr) string {
	before, after, _ := strings.Cut(failureText(x), " is read, but ")
	if after != "none of its arms is live" && after != "that item is not live" {
		return ""
	}
	return before[strings.LastIndexByte(before, ' ')+1:]
}

// refusesID reports what fails where an arm is given an id of another form than its type has.
func refusesID(x *armexpr.Expr) bool { return strings.HasPrefix(failureText(x), "The id given for ") }
