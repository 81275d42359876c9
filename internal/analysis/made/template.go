package made

import (
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const deploymentType = "Microsoft.Resources/deployments"

// template is a module as ARM sees it. Names match in any letter case, and what it lacks is nil.
type template interface {
	defaultOf(parameter string) *armexpr.Expr
	variable(name string) *armexpr.Expr
	function(name string) (parameters []string, body *armexpr.Expr)
	output(name string) *armexpr.Expr
	entries() []entry
}

// entry is a resource or nested deployment that a template deploys. Its parts are made only when they are needed.
type entry struct {
	symbol string // or ""
	kind   string // "" if it is computed
	loop   bool

	condition func() *armexpr.Expr
	name      func() *armexpr.Expr // with those of its parents
	scope     func() *armexpr.Expr // an id, which may start below the template's own scope; nil for that scope

	nested   template // of a deployment; nil if it cannot be followed
	argument func(parameter string) *armexpr.Expr
}

// unknownCall is a function that ARM lacks. It stands for what cannot be followed, and its argument says why.
const unknownCall = "?"

func unfollowed(reason string) *armexpr.Expr {
	return armexpr.Heap.Call(unknownCall, armexpr.Heap.Str(reason))
}

func (s *search) templateOf(file *model.File) template {
	if s.templates[file] == nil {
		if file.Tree == nil {
			s.templates[file] = jsonTemplate(file.JSON())
		} else {
			s.templates[file] = newBicepTemplate(file, s.templateOf)
		}
	}
	return s.templates[file]
}

// scopeID returns the id of a subscription, which is nil for the template's own, or of a group in it.
func scopeID(subscription, group *armexpr.Expr) *armexpr.Expr {
	if subscription == nil {
		subscription = armexpr.Heap.Member(armexpr.Heap.Call("subscription"), "subscriptionId")
	}
	if group == nil {
		return armexpr.Heap.Call("format", armexpr.Heap.Str("/subscriptions/{0}"), subscription)
	}
	return armexpr.Heap.Call("format", armexpr.Heap.Str("/subscriptions/{0}/resourceGroups/{1}"), subscription, group)
}

// joined returns the full name of a child.
func joined(parent, own *armexpr.Expr) *armexpr.Expr {
	return armexpr.Heap.Call("format", armexpr.Heap.Str("{0}/{1}"), parent, own)
}
