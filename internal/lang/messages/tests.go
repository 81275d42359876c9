package messages

// Tests.
var (
	TestReadInTemplate = newError("BCX250", `"{name}" has a value only while tests run, so a template cannot use it.`,
		"Read it in an assert, a var or another test.")
)
