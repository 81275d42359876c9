package messages

// Resource types and extensions.
var (
	MalformedResourceType    = newError("BCP029", "This is not a resource type.", "Write it as 'Namespace/type@version', such as 'Microsoft.Storage/storageAccounts@2023-01-01'.")
	InterpolatedResourceType = newError("BCP047", "A resource type cannot be interpolated.", "")
	UnknownResourceType      = newWarning("BCP081", `The type "{type}" is not in the catalog, so its properties are not checked.`, `If it is spelled right, run "bicepx types update".`)
	NestedTypeSegment        = newError("BCP156", `A nested resource has only the last segment of its type, not "{type}".`, "")
	BrokenContainer          = newError("BCP157", "The type of this resource is unknown, because that of the resource around it has an error.", "")
	ProvidersSegment         = newWarning("BCP174", `A type with a "providers" segment is not checked.`, "Declare the extension resource under its own type, and point its scope at the resource.")
	ExtensionTakesNoConfig   = newError("BCP205", `The extension "{name}" takes no configuration.`, "")
	ExtensionNeedsConfig     = newError("BCP206", `The extension "{name}" needs a configuration.`, "Add it: with { ... }.")
	UnknownTypeNamespace     = newError("BCP208", `No extension is declared as "{name}".`, "")
	NotInExtension           = newError("BCP209", `The extension "{name}" has no resource type "{type}".`, "")
	ParentInOtherExtension   = newError("BCP210", "A nested resource must come from the same extension as the resource around it.", "")
	ExtensionResourceAsValue = newError("BCP227", `Only an Azure resource can be a parameter or an output, not "{type}".`, "")
	ResourceValuesDisabled   = newError("BCP231", "A resource as a parameter or an output is experimental.", "Turn on resourceTypedParamsAndOutputs under experimentalFeaturesEnabled in bicepconfig.json.")
	ReadOnlyResourceType     = newWarning("BCP245", `Resources of type "{type}" can only be read.`, "Declare it as existing.")
	AmbiguousResourceType    = newError("BCP264", `Several extensions have the resource type "{type}".`, "Put the extension's name and a colon before it.")
	WriteOnlyResourceType    = newError("BCP441", `Resources of type "{type}" cannot be read, so they cannot be declared as existing.`, "")
)
