package messages

// Values that are not known at the start of the deployment. {cause} says what is read too early.
var (
	LateInProperty = newError("BCP120", `"{property}" must be known at the start of the deployment, but {cause}.`,
		"Use a value that is known by then, or move this declaration into a module and pass the value as a parameter.")
	LateInCondition = newError("BCP177", "A condition must be known at the start of the deployment, but {cause}.",
		"Decide with a parameter, or move this declaration into a module and pass the value to it.")
	LateInLoopSource = newError("BCP178", "What a loop runs over must be known at the start of the deployment, but {cause}.",
		"Move the loop into a module and pass the value as a parameter.")
	LateInRunTimeCall = newError("BCP181", "The arguments of {function}() must be known at the start of the deployment, but {cause}.",
		"Move the call into a module and pass the value as a parameter.")
	LateInVariableLoop = newError("BCP182", `The items of the loop in variable "{name}" must be known at the start of the deployment, but {cause}.`,
		"Use map(), or write the loop in the property or output that needs it.")
	LateInFunction = newError("BCP341", "A function can use only what is known at the start of the deployment, but {cause}.",
		"Pass the value as an argument.")
	LateInValidator       = newError("BCP432", "The predicate of @validate can use only what is known at the start of the deployment, but {cause}.", "")
	LateInExtensionConfig = newError("BCP444", "An extension's configuration must be known at the start of the deployment, but {cause}.",
		"Use a parameter.")
	LateIdentityRead = newError("BCP307", `Only the id, name, type and apiVersion of "{name}" can be read, because its {property} is not known at the start of the deployment.`,
		"Move the declaration into a module and pass that value as a parameter.")
	LateIdentityDependsOn = newError("BCP433", `"{name}" cannot have dependsOn, because its identity is not known at the start of the deployment.`,
		"Put dependsOn on whatever reads it.")
	DependsOnLateIdentity = newError("BCP434", `Nothing can depend on "{name}", because its identity is not known at the start of the deployment.`,
		"Depend on what its name or scope is read from.")
	LateIdentityEntry = newError("BCX160", `ARM must know which resource "{name}" is at the start of the deployment, but {cause}.`,
		"Move the declaration into a module and pass the value as a parameter.")
	OutputResourceRead = newError("BCP320", "A resource that a module outputs gives only its id, name, type and apiVersion.",
		"Pass it to another module and read it there.")
)

// Scopes.
var (
	ScopeFromTenant = newError("BCP113", "A tenant deployment cannot reach this scope.",
		"Use tenant(), managementGroup(name), subscription(id) or resourceGroup(subscriptionId, name).")
	ScopeFromManagementGroup = newError("BCP114", "A management group deployment cannot reach this scope.",
		"Use tenant(), managementGroup(), managementGroup(name), subscription(id) or resourceGroup(subscriptionId, name).")
	ScopeFromSubscription = newError("BCP115", "A subscription deployment cannot reach this scope.",
		"Use tenant(), subscription(), subscription(id), resourceGroup(name) or resourceGroup(subscriptionId, name).")
	ScopeFromResourceGroup = newError("BCP116", "A resource group deployment cannot reach this scope.",
		"Use tenant(), subscription() or resourceGroup(), with or without arguments.")
	WrongModuleScope   = newError("BCP134", "This module is placed at {given} scope, but its file targets {allowed}.", "Set scope to match the file's targetScope.")
	WrongResourceScope = newError("BCP135", "This resource is placed at {given} scope, but its type lives only at: {allowed}.",
		"Change its scope, or the file's targetScope.")
	ScopeOnChild         = newError("BCP164", "A child resource lies in the scope of its parent.", "Remove scope, or set it on the topmost parent.")
	ResourceParamAsPlace = newError("BCP229", `The parameter "{name}" cannot be a scope or a parent.`, "Declare the resource as existing, and use that.")
	ParentNotDirect      = newError("BCP240", "The compiler cannot tell which resource this parent is.",
		"Write a resource, one item of a resource loop, or a ternary of those.")
	ReadOnlyAtScope = newWarning("BCP246", "At this scope, {type} can only be read.", "Declare it as existing.")
	ScopeNotFixed   = newError("BCP420", "The compiler cannot tell which scope this is.",
		"Write a scope function, a resource, or a ternary of those.")
)

// Names of resources, modules and symbols.
var (
	DuplicateResource = newError("BCP121", `"{name}" and "{other}" are the same resource: they share a type, scope and name.`,
		"Rename one, or give them conditions that exclude each other.")
	DuplicateModule = newError("BCP122", `The modules "{name}" and "{other}" have the same name in the same scope.`,
		"Rename one, or leave name out.")
	NameSegmentCount = newError("BCP169", `The name of a resource of this type has {count} "/".`,
		"Give one segment for each level of the type, or use parent and the last segment alone.")
	ChildNameSegments = newError("BCP170", `The name of a resource that has a parent cannot contain "/".`, "Give the last segment alone.")
	SameInEachItem    = newWarning("BCP179", "Every item of this loop is the same deployment or resource: nothing in {properties} uses {variables}.",
		"Put the item or index into the name.")
	ReservedVariable  = newError("BCP239", `ARM reserves the variable name "{name}".`, "Rename the variable.")
	NamesDifferInCase = newError("BCP353", `ARM ignores letter case, so it cannot tell the {kind} "{name}" and "{other}" apart.`, "Rename one.")
)

// Places where ARM cannot express something.
var (
	WholeCollection      = newError("BCP144", `The loop "{name}" cannot be used as a whole here.`, "Pick one item with an index.")
	ResourceNestedInLoop = newError("BCP160", "A resource cannot be nested in a loop.", "Declare it at the top level, as a loop of its own with parent.")
	SecretMisplaced      = newError("BCP180", "{function}() can only be the whole value of a module's secure parameter.",
		"Pass it to a module parameter that is marked @secure().")
	ParamsNotLiteral     = newError("BCP183", "A module's params must be written out as an object.", "List the parameters between braces.")
	LambdaMisplaced      = newError("BCP242", "A lambda can only be an argument of a function.", "To reuse the logic, declare it with func.")
	LambdaInLoopIndex    = newError("BCP247", `The lambda's parameter "{name}" cannot pick an item of a resource or module loop.`, "Use a for loop.")
	LambdaInRunTimeCall  = newError("BCP248", `The lambda's parameter "{name}" cannot be an argument of {function}().`, "Use a for loop.")
	SafeIndexOnLoop      = newError("BCP323", "[?] cannot pick an item of a resource or module loop.", "Test the index first, and use a plain [ ].")
	NotDirectlyAssigned  = newError("BCP351", "{function}() can only be the whole value of a parameter.", "")
	WholeResourceAsType  = newError("BCP394", "A resource's whole body cannot be a type.", "Pick a part of it, such as .properties.")
	SpreadNotAllowed     = newError("BCP401", "The properties of this object must be written out, so ... cannot stand here.", "")
	ExtensionAsValue     = newError("BCP418", "An extension is no value; only its functions can be used.", "")
	SecureOutputIndirect = newError("BCP426", "A secure output can be read only from the module's own name.",
		"Write module.outputs.name, with no variable or condition in place of the module.")
)

// Experimental features that are off.
var (
	TestsAreOff    = newError("BCP348", "Tests are experimental.", "Name the file *.test.bicep, or set experimentalFeaturesEnabled.testFramework in bicepconfig.json.")
	AssertsAreOff  = newError("BCP349", "Assertions are experimental.", "Set experimentalFeaturesEnabled.assertions in bicepconfig.json.")
	UsingWithIsOff = newError("BCP435", `"using ... with" is experimental.`, "Set experimentalFeaturesEnabled.deployCommands in bicepconfig.json.")
)
