package messages

// About bicepconfig.json.
var (
	ConfigNotJSON    = newError("BCP271", `The configuration {path} is not valid JSON: {reason}.`, "")
	ConfigUnreadable = newError("BCP272", `The configuration {path} cannot be read: {reason}.`, "")
	ConfigInvalid    = newError("BCP273", `The configuration {path} has a wrong setting: {reason}.`, "")
	ConfigAbsolute   = newError("BCP453", `The configuration {path} extends an absolute path.`, "Give the path from that file's folder.")
	ConfigCycle      = newError("BCP454", `The configuration {path} extends itself: {cycle}.`, `Remove one of the "extends" settings.`)
	ConfigTooDeep    = newError("BCP455", `The configuration {path} extends a chain of more than 64 files.`, "Merge some of them.")
	ConfigPinsOther  = newError("BCP456", `The configuration {path} asks for Bicep "{pin}", and this bicepx compiles Bicep {version}.`,
		`Change "bicep.version" there, or use another release of bicepx.`)
)
