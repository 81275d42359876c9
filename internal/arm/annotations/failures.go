package annotations

import (
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// A call of fail() that lowering writes differs from the author's only in its message, which is all that a published
// template keeps of it. So these words are part of the format.
const (
	noLiveArm = " is read, but none of its arms is live"
	deadItem  = " is read, but that item is not live"
	wrongID   = "The id given for "
)

// NoLiveArm is the message where a declaration with arms is read and none is live. what ends in its name.
func NoLiveArm(what string) string { return what + noLiveArm }

// DeadItem is NoLiveArm for an item of a loop.
func DeadItem(what string) string { return what + deadItem }

// WrongID starts the message where an arm is given an id of another form than its type has.
func WrongID(symbol, form string) string { return wrongID + symbol + " must have the form " + form }

// Absentee returns the name of a declaration, if x fails with NoLiveArm or DeadItem.
func Absentee(x *armexpr.Expr) string {
	for _, ending := range []string{noLiveArm, deadItem} {
		if what, found := strings.CutSuffix(failureText(x), ending); found {
			return what[strings.LastIndexByte(what, ' ')+1:]
		}
	}
	return ""
}

// RefusesID reports whether x fails with WrongID.
func RefusesID(x *armexpr.Expr) bool { return strings.HasPrefix(failureText(x), wrongID) }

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
