package messages

// Naming a resource by id.
var (
	IDWithName    = newError("BCX010", `"id" says which resource is meant, so "{key}" has no place beside it.`, `Remove "{key}", or name the resource without "id".`)
	IDInNested    = newError("BCX011", `"{name}" is nested, so its parent says where it lies, and it cannot have an "id".`, `Give it a "name", or declare it at the top level.`)
	IDOfOtherType = newError("BCX012", "This is the id of a {got}, but the declaration is of a {want}.", "Correct the id or the type.")
	MalformedID   = newError("BCX013", "This is not the id of a resource.", "Give the full id of a {type}: it starts with a slash and ends with the resource's name.")
	HostUnknown   = newError("BCX015", "A {type} extends another resource, and to write to it or below it the compiler must know that resource's type, which this id does not tell.",
		`Declare the other resource, by id if need be, and name this one by "name" and "scope".`)
	NotWritableThere = newError("BCX016", `"{name}" may lie at {scope} scope, where a {type} cannot be written.`, `Correct the id, or name the resource and its parents by "name" and "scope".`)
	LateIdentity     = newError("BCX014", `The id of "{name}" needs a run-time value, but arms, updates and what follows them need it at the start of the deployment.`,
		`Work the name or id out from parameters. For a resource that a module makes, give its name and put the module in "dependsOn".`)
)

// update, @onDestroy and @stable.
var (
	UpdateOfExtension      = newError("BCX020", "Only Azure resources can be updated; this type comes from an extension.", "Declare the whole resource instead.")
	OnDestroyWithoutUpdate = newError("BCX023", `@onDestroy says how to undo an update, and "{name}" has none.`, "Remove the decorator, or put update before the body.")
	OnDestroyValue         = newError("BCX024", "@onDestroy takes 'retain', 'remove' or an object that is written out.", "Write one of the three in place.")
	OnDestroyIdentity      = newError("BCX025", `@onDestroy cannot set "{key}": it is merged into the resource that the update names.`, `Remove "{key}".`)
	OnDestroyUnknown       = newWarning("BCX026", `The resource's type has no property "{path}".`, "Give the object the shape of the update's body.")
	StableNeedsPaths       = newError("BCX027", "@stable takes a list of literal paths, with dots between the names of properties.", "Write them in place, as in @stable(['properties.vaultUri']).")
	StableUnknownPath      = newError("BCX028", `{type} has no property "{path}".`, "Start the path at the top of the resource, as in properties.vaultUri.")
	StableOnExtension      = newError("BCX029", "@stable applies only to Azure resources; this type comes from an extension.", "Remove the decorator.")
)

// Combinations that have no ARM template.
var (
	TwinsDiffer      = newError("BCX030", `"{name}" must be the same kind of thing in every arm, and in the first it {first}.`, "Make the declarations agree, or give this one another name.")
	CycleThroughArms = newError("BCX031", `"{name}" depends on itself through a resource that is nested in an arm.`, "Remove one of the references in the cycle.")
	TooManyVariants  = newError("BCX032", `The arms of "{name}" and of its parents and scopes combine in more than {limit} ways, which is more than a template can hold.`,
		"Move some of the resources into a module.")
	ScopeOutOfReach = newError("BCX033", `"{name}" may lie in a management group, which a deployment at {scope} scope cannot write to.`, "Deploy this file at a management group or the tenant.")
	ThisInGenerated = newError("BCX034", `"this" cannot be used here: "{name}" may be written by a nested deployment, and its body is worked out before that starts.`,
		"Move the resource into a module of your own, and give that module its scope.")
	NullIfNotFoundByID = newError("BCX035", `@nullIfNotFound needs a plain existing declaration, and "{name}" may be reached by an id.`, `Name it, and its parents, by "name" and "scope".`)
	ArgumentCannotMove = newError("BCX036", `{function}() must run in the nested deployment that waits for "{name}", so its arguments cannot use loop variables, run-time values or "{name}" itself.`,
		"Use parameters and variables, or make the call in a module that takes the resource's id.")
	SecretLoopAsValue   = newError("BCX037", `"{name}" is written with secrets by nested deployments, so its items cannot be read as one array.`, "Read them by index in a for-expression.")
	ArmsAsResourceValue = newError("BCX038", `"{name}" has arms, so it cannot be the value of a parameter or output of a resource type.`, "Pass its id as a string.")
	ReadTooLarge        = newError("BCX039", "These reads of resources with arms are nested too deeply for one ARM expression.", "Read fewer resources within one another's indexes.")
)

// Warnings about arms and existing resources.
var (
	SecretOfNewVault = newWarning("BCX040", `An arm of "{name}" creates the vault, but ARM fetches this secret before it creates anything, so a first deployment fails.`,
		"Pass the value as a secure parameter when that arm is live, or create the vault in an earlier deployment.")
	IDAsExistenceTest = newWarning("BCX041", `This test does not tell whether "{name}" exists: the id of an existing resource is computed, so it is never null or empty.`,
		"Let the caller say so with a parameter, and choose an arm by that.")
	ArmNeverHolds   = newWarning("BCX042", `This arm of "{name}" is never live: its condition is false whenever it is tested.`, "Change the condition, or remove the arm.")
	ArmNeverReached = newWarning("BCX042", `This arm of "{name}" is never live: an earlier condition always holds.`, "Change the earlier conditions, or remove the arm.")
)
