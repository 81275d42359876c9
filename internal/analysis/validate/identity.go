package validate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// segment is a part of an id. Two are surely equal if they are one literal, or one expression.
type segment struct {
	literal string
	node    ast.Node
}

// identity is equal for resources, or for modules, that surely have the same id.
type identity struct {
	kind                                 string // the type, in lower case; empty for a module
	level                                types.Scope
	managementGroup, subscription, group segment
	above                                int // the number of the parent's or scope's identity, from 1
	item, name                           segment
}

type identities struct {
	file    *facts.File
	numbers map[identity]int
	ofArm   map[*model.Arm]int
}

// checkIdentities refuses two resources, existing ones too, or two modules that surely have one id.
func (v *validator) checkIdentities() {
	count := len(v.file.Resources) + len(v.file.Modules)
	ids := identities{v.file, make(map[identity]int, count), make(map[*model.Arm]int, count)}
	firsts, reported := make(map[int]*model.Arm, count), map[*model.Arm]bool{}
	for _, symbol := range slices.Concat(v.file.Resources, v.file.Modules) {
		for _, arm := range symbol.Block.Arms {
			if arm.Body != nil {
				v.checkPlace(arm)
				v.checkNameSegments(arm)
				for _, loop := range symbol.Block.Loops() {
					v.checkItemsDiffer(arm, loop)
				}
			}
		}
		arm := symbol.Block.Arms[0]
		if !v.isAlwaysDeclared(arm) || !hasOneName(arm.Body) || !symbol.IsAzure() && symbol.Target == nil {
			continue
		}
		number := ids.number(arm)
		first := firsts[number]
		if first == nil {
			firsts[number] = arm
			continue
		}
		if !reported[first] {
			reported[first] = true
			v.reportDuplicate(first, arm)
		}
		v.reportDuplicate(arm, first)
	}
}

// hasOneName is false where the name is missing or given twice, which has been reported.
func hasOneName(body *ast.Object) bool {
	first := body.Property("name")
	return first != nil && !slices.ContainsFunc(body.Members, func(member ast.Member) bool {
		property, ok := member.(*ast.Property)
		if !ok || property == first {
			return false
		}
		key, _ := ast.KeyName(property.Key)
		return key == "name"
	})
}

// isAlwaysDeclared reports whether an arm surely claims its id. A nested resource shares its container's condition.
func (v *validator) isAlwaysDeclared(arm *model.Arm) bool {
	for ; arm != nil; arm = arm.Owner.Block.Container {
		if arm.Owner.HasAdditions() || arm.Owner.Cyclic {
			return false
		}
		if arm.Cond != nil {
			if known, ok := v.file.TypeOf(arm.Cond).(*types.BoolLiteral); !ok || !known.Value {
				return false
			}
		}
	}
	return true
}

func (v *validator) reportDuplicate(arm, other *model.Arm) {
	message := messages.DuplicateResource
	if arm.Owner.Kind == model.Module {
		message = messages.DuplicateModule
	}
	v.file.Report(message, arm.Body.Value("name"), arm.Owner.Name, other.Owner.Name)
}

func (ids identities) number(arm *model.Arm) int {
	if number, seen := ids.ofArm[arm]; seen {
		return number
	}
	ids.ofArm[arm] = -1 - len(ids.ofArm) // its own, in a cycle or with arms
	name := arm.Body.Value("name")
	unresolvedParent := arm.Parent == nil && arm.Body.Property("parent") != nil
	if name == nil || len(arm.Owner.Block.Arms) > 1 || unresolvedParent {
		return ids.ofArm[arm]
	}
	id := identity{name: ids.segment(name)}
	if t := arm.Owner.Block.Type; t != nil {
		id.kind = strings.ToLower(t.Name.Type)
	}
	above, index := ids.file.Above(arm), arm.ParentIndex
	if place := ids.file.Scope(arm); arm.Parent == nil {
		id.level, index = place.Level, place.Index
		id.managementGroup, id.subscription, id.group = ids.segment(place.ManagementGroup), ids.segment(place.Subscription), ids.segment(place.Group)
	}
	if above != nil {
		id.above = ids.number(above.Block.Arms[0])
	}
	if index != nil {
		id.item = ids.segment(index.Key)
	}
	if ids.numbers[id] == 0 {
		ids.numbers[id] = len(ids.numbers) + 1
	}
	ids.ofArm[arm] = ids.numbers[id]
	return ids.ofArm[arm]
}

func (ids identities) segment(x ast.Expr) segment {
	if x == nil {
		return segment{}
	}
	switch t := ids.file.TypeOf(x).(type) {
	case *types.StringLiteral:
		return segment{literal: "'" + t.Value}
	case *types.IntLiteral:
		return segment{literal: strconv.FormatInt(t.Value, 10)}
	}
	return segment{node: x}
}

func (v *validator) checkNameSegments(arm *model.Arm) {
	name, ok := arm.Body.Value("name").(*ast.String)
	if !ok || !arm.Owner.IsAzure() || arm.CallsModule() || arm.Owner.Cyclic {
		return
	}
	slashes := strings.Count(name.Head, "/")
	for _, hole := range name.Holes {
		slashes += strings.Count(hole.After, "/")
	}
	wanted := arm.Owner.Block.Type.Name.Depth() - 1
	switch {
	case arm.Parent != nil:
		if slashes > 0 {
			v.file.Report(messages.ChildNameSegments, name)
		}
	case arm.Body.Property("parent") != nil:
	case slashes > wanted || slashes < wanted && len(name.Holes) == 0: // a hole may bring further segments
		v.file.Report(messages.NameSegmentCount, name, strconv.Itoa(wanted))
	}
}

// checkItemsDiffer warns about a loop whose items all have one identity.
func (v *validator) checkItemsDiffer(arm *model.Arm, loop *ast.For) {
	if loop.Item.Name == "" || arm.Mode == ast.Existing || arm.Owner.Body() == nil {
		return
	}
	var identifying []string
	isComplete := false
	for _, member := range arm.Body.Members {
		property, ok := member.(*ast.Property)
		if !ok {
			continue
		}
		name, _ := ast.KeyName(property.Key)
		flags := v.expectedFlags(arm.Body, name)
		tellsItemsApart := flags.Has(types.LoopVariant) || name == "id" && arm.Mode == ast.Update
		if _, missing := property.Value.(*ast.Bad); missing || !tellsItemsApart {
			continue
		}
		if v.file.FreeLocal(property.Value, func(symbol *model.Symbol) bool { return symbol.Decl == loop }) != nil {
			return
		}
		identifying = append(identifying, name)
		isComplete = isComplete || name == "name" || name == "id" || !arm.CallsModule() && flags.Has(types.Required)
	}
	// An inner loop may take its items from this one's variables. Updates of one resource take turns.
	takesTurns := arm.Mode == ast.Update && arm.Owner.Decorator("batchSize") == nil
	if isComplete && !takesTurns && !v.feedsInnerLoop(arm.Owner.Block, loop) {
		variables := loop.Item.Name
		if loop.Index != nil {
			variables += " or " + loop.Index.Name
		}
		v.reportAtName(messages.SameInEachItem, arm.Owner, strings.Join(identifying, " and "), variables)
	}
}
