package messages

// Modules as arms.
var (
	ModuleArmInNested = newError("BCX180", `"{name}" is nested, so its parent says where it lies, and a module cannot be one of its arms.`,
		"Declare it at the top level.")
	ModuleArmOfExtension = newError("BCX181", "A module can be an arm of Azure resources only; this type comes from an extension.",
		"Call the module by itself, and read the resource with existing.")
	ModuleArmOverwrites = newError("BCX182", `@onlyIfNotExists cannot reach into the module that makes "{name}", which would write the resource all the same.`,
		"Put the decorator on the resource in the module.")
	OutputNotInAllArms = newError("BCX183", `Only some of the modules among the arms have the output "{name}".`,
		"Read it as .?{name}, which is null for the others.")
	ModuleMakesNone = newError("BCX184", "This module makes no {type}{detail}.", "Correct the type, the module or what it is given.")
	MadeNameUnknown = newError("BCX185", "The compiler cannot tell which {type} this module makes: {reason}.",
		"Give the resource's name in this arm, as resourceName: beside params.")
	MadePlaceUnknown = newError("BCX186", "Even with a resourceName, the compiler cannot tell where this module puts its {type}: {reason}.",
		"Call the module by itself, and name the resource in an existing arm that has the module in dependsOn.")
	MadeNameSegments = newError("BCX187", "The parents of this {type} cannot be worked out, so resourceName needs {count} names with slashes between them.",
		"Put the names of the parents first, as in 'network/subnet'.")
)
