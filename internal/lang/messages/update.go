package messages

// What an update would lose.
var (
	UpdateLoses = newError("BCX100", "An update writes the whole resource, but a read does not give {paths}, so this one would erase what is there.",
		"Set each in the body, or allow the loss with @accept([{list}]).")
	UpdateOfUnknownType = newError("BCX101", "Nothing is known of {type}, so an update of it may erase secrets that a read does not give.",
		`Check the type's spelling, run "bicepx types update", or allow that with @accept(['properties']).`)
	UpdateOfUnknownForm = newError("BCX102", "The last part of the name decides how a {type} is read with its secrets, and here it is not fixed.",
		"Write that part out, as in '${site}/appsettings'.")
	StaleRead = newError("BCX103", `The update "{update}" may change this after "{name}" is read, and what it adds would be lost here.`,
		"Read it from this.existingResource(), which is the resource as this update finds it.")
	CannotFollowThis = newError("BCX104", `This needs what the update "{name}" reads, so it runs in a nested deployment, which has only operators and the functions of sys.`,
		"Use map() for a for-expression, and spell out what a function of your own or of Azure's would give.")
	AcceptWithoutUpdate = newError("BCX105", `@accept says what an update may erase, and "{name}" has none.`, "Remove the decorator, or put update before the body.")
	AcceptNeedsPaths    = newError("BCX106", "@accept takes a list of literal paths, with dots between the names of properties.",
		"Write them in place, as in @accept(['properties.osProfile.adminPassword']).")
	AcceptsNothing = newWarning("BCX107", `An update of {type} loses nothing at "{path}".`, "Correct the path, or remove it.")
)
