package messages

// What the decompiler reports.
var (
	DecompiledInPart = newWarning("BCX270", "The Bicep differs from the JSON here. {what}", "Check this place, and then delete the comment.")
)
