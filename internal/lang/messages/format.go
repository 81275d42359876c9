package messages

// Why a file is not formatted.
var (
	FormatDanglingDecorator = newError("BCP132", "No declaration follows this decorator.", "Add one, or remove the decorator.")
	FormatLegacy            = newError("BCX006", `"{config}" asks for the legacy formatter, which bicepx does not have.`, "Remove legacyFormatter from experimentalFeaturesEnabled.")
)
