package messages

// What is found while a template is built.
var (
	TemplateTooLarge = newError("BCX060",
		"The template would be larger than the limit of {size} MB.",
		"A module is copied into the template at each use, and so is a variable that holds a run-time value. Look for a chain in which each link uses the one before it more than once.")
	TypeNotInCatalog = newError("BCX061",
		"The template must state the type of this part of {type}, and the catalog of resource types lacks it.",
		"Run bicepx types update, or write the type out.")
	NoARMForm = newError("BCX062",
		"An ARM template cannot express {what}.",
		"")
	BadImportedTemplate = newError("BCX063",
		"The import from {template} cannot be copied into this template: {cause}.",
		"")
	DoubledBracket = newWarning("BCX170",
		"Text that starts with [[ reaches a loop and stays as it is written. Microsoft's compiler lets ARM take one bracket off.",
		"Remove the bracket if it was doubled to get the text through the loop.")
	TemplateNearsLimit = newWarning("BCX064",
		"The template is {size} without its layout, close to ARM's limit of 4 MB. {modules}.",
		"Build with --slim, split the deployment, or publish large modules as template specs, which are linked and not copied.")
	TemplatePassesLimit = newWarning("BCX064",
		"The template is {size} without its layout, and ARM refuses more than 4 MB. {modules}.",
		"Build with --slim, split the deployment, or publish large modules as template specs, which are linked and not copied.")
	SlimIsHeavy = newWarning("BCX064",
		"Even with --slim the template is {size}, and ARM's limit is 4 MB.",
		"Split the deployment, or publish large modules as template specs, which are linked and not copied.")
)
