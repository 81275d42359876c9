package messages

// About reaching the files that a file names.
var (
	ModulePathMissing  = newError("BCP090", "The module names no file.", "Give its path in quotes after the name.")
	UsingPathMissing   = newError("BCP256", "This using names no file.", "Give the template's path in quotes, or write using none.")
	ImportPathMissing  = newError("BCP358", "This declaration names no file.", "Give its path in quotes.")
	ExtendsNeedsParams = newError("BCP404", "This extends does not name a .bicepparam file.", "Give the path of one in quotes.")
	PathInterpolated   = newError("BCP092", "A path cannot be interpolated, since the file is read at compile time.", "Write it out in full.")
	UsingNeedsTemplate = newError("BCP276", "A using names a template, and this is a parameters file.", "Name a .bicep or JSON file, or take its values with extends.")
	TargetIsParams     = newError("BCP277", "A parameters file cannot be used here.", "Name a .bicep file, an ARM template, or a br: or ts: reference.")

	FileUsesItself   = newError("BCP094", `"{file}" uses itself.`, "Move the part that it needs into another file.")
	ParamsUseItself  = newError("BCP278", `The parameters file "{file}" names itself.`, "Name another file.")
	FilesInCycle     = newError("BCP095", "These files use each other in a cycle: {files}.", "Move what they share into a file that uses none of them.")
	TargetHasErrors  = newError("BCP104", `"{path}" has errors.`, "Mend those, which are listed under its own name.")
	TemplateIsBroken = newError("BCP188", `"{path}" is not a valid ARM template: {reason}.`, "")

	InternalFault  = newError("BCX090", "bicepx failed on {path}: {cause}.", "This is a fault of the compiler; please report it with the file.")
	FeatureMissing = newError("BCX091", "{config} switches on the experimental feature {feature}, which bicepx does not have.", "Switch it off for this file.")
	LinkCycle      = newError("BCX092", `"{path}" goes round a cycle of symbolic links.`, "Name the file by its real path.")
	NotText        = newError("BCX093", `"{path}" is not UTF-8 text: it is binary, or UTF-16 without a byte-order mark.`, "Save it with the UTF-8 encoding.")
)
