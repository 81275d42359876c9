package messages

// ARM's limits, as they apply to the finished template.
var (
	TooManyResources = newError("BCX162", "With the items of its loops, this template deploys at least {count} resources and modules, and ARM takes at most 800.",
		"Move some of them into a module. Those whose condition is false count too.")
	TooManyCopies = newError("BCX171", "This loop has {count} items, and ARM takes at most 800 in one that declares or reads resources by index.",
		"Split it in several.")
	TooManyVariables = newError("BCX163", "With those that the compiler adds, this template has {count} variables, and ARM takes at most 512.",
		"Move some declarations into a module, or join similar ones in a loop.")
	ExpressionTooLong = newError("BCX164", "This compiles to an expression of {count} characters, and ARM takes at most 81,920.",
		"Move long text that has no placeholder into a variable of its own.")
)

// Code that works around the records which Microsoft's compiler gives for outputs.
var (
	OutputRecord = newError("BCX161", `This is already the output's value. Microsoft's compiler gives a record of type and value here, which needs ".value".`,
		`Remove ".value". For a property of that name, declare it in the output's type, or write module.outputs.name.value.`)
	OutputRecordPassed = newError("BCX166", `This passes the values of a module's outputs, but {reader} reads ".value" from one, as from the record that Microsoft's compiler gives.`,
		`Remove that ".value", or pass any(module).outputs, which gives the records.`)
)
