package messages

// The warnings of bicepx plan.
var (
	PlanRefusedChange = newWarning("BCX080", "Azure refuses to change {path} once the resource exists.",
		"Keep the old value, or give the resource a new name so that another is made.")
	PlanNeedsUndo = newWarning("BCX081", "The update {symbol} no longer sets {paths}, and deploying does not carry out its @onDestroy.",
		"Deploy the template that bicepx undo prints, before you take the next snapshot.")
	PlanStackDeletes = newWarning("BCX082", "The stack will DELETE this resource, because the source no longer writes it.",
		"To keep it, deploy this change with --action-on-unmanage detachAll.")
	PlanStackDeletesUsed = newWarning("BCX083", "A stack that deletes what it no longer manages will DELETE this resource, although {reason}.",
		"Deploy this change with --action-on-unmanage detachAll, or as a plain deployment.")
	PlanIncomplete = newWarning("BCX084", "The plan may be wrong, since a part of the deployment is not known offline: {gap}",
		"Give the scope flags that the missing value depends on, if it depends on any.")
	PlanOtherScope = newWarning("BCX085", "Every resource now lies in another scope than the snapshot has.",
		"Check that the scope flags are those that the snapshot was taken with.")
	PlanCompleteMode = newWarning("BCX120", "This nested deployment is not Incremental, so Azure will refuse it, or DELETE every resource of its group that it does not write.",
		"Use the mode Incremental, or a deployment stack, which deletes only what it has written.")
	PlanOverwrites = newWarning("BCX121", "This resource is now written whole, which resets every property that the source does not set.",
		"To keep those, declare it with update or @onlyIfNotExists().")
)
