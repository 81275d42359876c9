package messages

// Loops and scopes that Bicep does not have.
var (
	ReadInMappedLoop = newError("BCP247", `ARM has no copy for this loop, so it becomes a lambda, and in one ARM cannot read the item of "{name}" that "{variable}" picks.`,
		"Only its id and name can be used here. Read the rest in a loop that is a whole output or property and has no filter, or map() over the whole loop.")
	CallInMappedLoop = newError("BCP248", `ARM has no copy for this loop, so it becomes a lambda, and in one {function}() cannot use "{variable}".`,
		"Make the call in a loop that is a whole output or property and has no filter.")
	TooFewIndexes = newError("BCX200", `"{name}" is declared in a loop of loops, so it takes {count} indexes.`,
		"Pick one item, with an index for each loop. Only dependsOn takes fewer.")
	NotInSuchScope     = newError("BCX201", `"{name}" lies at {level} scope, so it is in no {wanted}.`, "Name the scope itself.")
	TwinsInLoopOfLoops = newError("BCX202", `"{name}" is declared in several arms, so it cannot be in a loop of loops.`,
		"Declare it once at the top level, with parent.")
	HiddenByNested = newError("BCX203", `Here a nested resource hides "{name}", which this choice needs.`, "Rename the nested resource.")
	LateIndex      = newError("BCX204", `ARM must know which item of "{name}" is read at the start of the deployment, but this index comes later.`,
		"Read the item in a module, and pass the index as a parameter.")
	CallOnResourceValue = newError("BCX205", "{function}() cannot be called here, because ARM must know at the start of the deployment which resource it is for.",
		"Call it on the resource's own name, as in c ? a.listKeys() : b.listKeys(), or in a for loop.")
)
