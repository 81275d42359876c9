package messages

// References to registries and template specs.
var (
	UnknownScheme = newError("BCP189", `"{scheme}" is not a kind of reference.`,
		`Start with "br:" for a registry or "ts:" for a template spec, or give a relative path.`)
	NotRestored   = newError("BCP190", `"{reference}" is not in the module cache.`, `Run "bicepx restore", or build without --no-restore.`)
	RestoreFailed = newError("BCP192", `"{reference}" could not be restored: {cause}.`, "Check the reference, the network and your sign-in.")

	BadRegistryReference = newError("BCP193", `"{reference}" is not a registry reference.`, "Write br:REGISTRY/PATH:TAG or br/ALIAS:PATH:TAG.")
	BadSpecReference     = newError("BCP194", `"{reference}" is not a template spec reference.`,
		"Write ts:SUBSCRIPTION/GROUP/NAME:VERSION or ts/ALIAS:NAME:VERSION.")
	BadRepositorySegment = newError("BCP195", `"{segment}" cannot be part of the path in "{reference}".`,
		`Use lower-case letters and digits, with a single ".", "_" or "-" between them.`)
	MissingTag        = newError("BCP196", `"{reference}" has no tag or digest.`, `End it with ":TAG" or "@sha256:DIGEST".`)
	TagTooLong        = newError("BCP197", `The tag in "{reference}" is longer than 128 characters.`, "Use a shorter tag.")
	BadTag            = newError("BCP198", `"{tag}" in "{reference}" is not a valid tag.`, `Use letters, digits, "_", "." and "-", and start with none of the last two.`)
	RepositoryTooLong = newError("BCP199", `The path in "{reference}" is longer than 255 characters.`, "Use a shorter path.")
	RegistryTooLong   = newError("BCP200", `The registry's name in "{reference}" is longer than 255 characters.`, "Check the host name.")
	BadDigest         = newError("BCP224", `"{digest}" in "{reference}" is not a digest.`, `Write "sha256:" and 64 lower-case hexadecimal digits.`)

	BadAliasName             = newError("BCP211", `"{alias}" cannot be the name of a module alias.`, `Use letters, digits, "_" and "-".`)
	UnknownSpecAlias         = newError("BCP212", `There is no template spec alias "{alias}" in {config}.`, "Add it under moduleAliases.ts in bicepconfig.json.")
	UnknownRegistryAlias     = newError("BCP213", `There is no registry alias "{alias}" in {config}.`, "Add it under moduleAliases.br in bicepconfig.json.")
	AliasWithoutSubscription = newError("BCP214", `The alias "{alias}" in {config} names no subscription.`, `Give it a "subscription".`)
	AliasWithoutGroup        = newError("BCP215", `The alias "{alias}" in {config} names no resource group.`, `Give it a "resourceGroup".`)
	AliasWithoutRegistry     = newError("BCP216", `The alias "{alias}" in {config} names no registry.`, `Give it a "registry".`)

	BadSpecSubscription = newError("BCP217", `"{subscription}" stands where "{reference}" needs the GUID of a subscription.`, "Use the subscription's id, not its name.")
	SpecGroupTooLong    = newError("BCP218", `The resource group in "{reference}" is longer than 90 characters.`, "Check the group's name.")
	BadSpecGroup        = newError("BCP219", `"{group}" in "{reference}" cannot be a resource group's name.`, specNameHint)
	SpecNameTooLong     = newError("BCP220", `The template spec's name in "{reference}" is longer than 90 characters.`, "Check the name.")
	BadSpecName         = newError("BCP221", `"{name}" in "{reference}" cannot be a template spec's name.`, specNameHint)
	SpecVersionTooLong  = newError("BCP222", `The version in "{reference}" is longer than 90 characters.`, "Check the version.")
	BadSpecVersion      = newError("BCP223", `"{version}" in "{reference}" cannot be a template spec's version.`, specNameHint)

	UntrustedRegistry = newError("BCP446", `bicepx does not contact "{registry}", because it is not a trusted registry.`,
		"If you trust it, add its host name to BICEP_TRUSTED_REGISTRIES, a list with commas.")
)

const specNameHint = `Use letters, digits, "_", "-", ".", "(" and ")", and do not end with ".".`

// Extensions.
var (
	UnknownExtension       = newError("BCP204", `There is no extension named "{name}".`, `Add it under "extensions" in bicepconfig.json, or give its reference as a string.`)
	ExtensionInterpolated  = newError("BCP303", "An extension's reference cannot have ${...} in it.", "Write it out in full.")
	ExtensionFromSpec      = newError("BCP380", "An extension cannot come from a template spec.", "Give a br: reference, or the path of an archive.")
	AzureTypesFromPackage  = newError("BCP380", `The extension "{name}" can only be the built-in one.`, `Set it to "builtin:", and get newer types with "bicepx types update".`)
	BadExtensionPackage    = newError("BCP396", `"{reference}" is not a usable package of extension types: {cause}.`, "")
	ImplicitNotConfigured  = newError("BCP397", `bicepconfig.json lists "{name}" under "implicitExtensions", but not under "extensions".`, "Add it there.")
	NoSuchBuiltInExtension = newError("BCP398", `bicepconfig.json calls the extension "{name}" built in, but it is not.`, "Give its br: reference or the path of its archive.")
	GraphIsNotBuiltIn      = newError("BCP407", `The extension "{name}" is no longer built in.`,
		"Give its reference, such as 'br:mcr.microsoft.com/bicep/extensions/microsoftgraph/v1.0:1.0.0'.")
	ExtensionFromMock = newError("BCP448", "An alias under moduleAliasesMock stands for modules only, not for an extension.", "Give the extension's full reference.")
)
