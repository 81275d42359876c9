package messages

// The findings of bicepx check. They are warnings so that they can be silenced; any one fails the command.
var (
	CheckNotDeployed = newWarning("BCX230", `"{name}" is read where it is not deployed.`,
		"Guard the read with its condition, use .? to get null instead, or give it an else arm.")
	CheckNoAnchor = newWarning("BCX231", `"{name}" is deployed where its parent or scope "{anchor}" is not.`,
		"Give it that condition too, or give the other an else existing arm.")
	CheckMissing = newWarning("BCX232", "This reads what is not there: {cause}.",
		"Test for it first, use .? or [?] with ??, or refuse those parameters with fail().")
	CheckWrittenTwice = newWarning("BCX233", `"{name}" writes the same resource as {other}.`,
		"Make the conditions exclude each other, or the names differ.")
	CheckBadArgument = newWarning("BCX234", `The parameter "{name}" of the module "{module}" gets a value that it refuses: {cause}.`,
		"Pass another value, leave the module out in that case, or put the same constraint on the caller's parameter.")
	CheckRefused = newWarning("BCX235", "A function or an output gets a value that it refuses: {cause}.",
		"Test for that value first, or refuse those parameters with fail().")
)
