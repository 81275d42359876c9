package messages

import "github.com/bicepx/bicepx/diag"

// Calls of built-in functions.
var (
	CallNoOverload   = newError("BCP048", `No form of "{function}" takes a value of type "{type}" here.`, "Pass a value of type {wanted}.")
	CallArgumentType = newError("BCP070", `"{function}" wants a value of type "{wanted}" for "{parameter}", but this is of type "{type}".`, "")
	CallBrokenLambda = newError("BCP070", `"{function}" cannot take this lambda, because its body has an error.`, "Mend that one.")
	CallNeedsLiteral = newError("BCP032", `The compiler must know this argument of "{function}".`, "Use a literal, or a variable that holds one.")
	CallWillFail     = newWarning("BCP234", "With these arguments the call fails: {reason}.", "")
	CallDeprecated   = newWarning("BCP241", `The function "{function}" is deprecated.`, "Write the API version or the location itself.")
	CallCannotFlat   = newError("BCP309", `flatten() joins arrays, but "{type}" holds items of type "{item}".`, "Pass an array of arrays.")
	CallNameless     = newError("BCP408", "This expression has no name for nameof to return.", "Pass a symbol, or a property of one.")
	CallNoVariable   = newError("BCP427", `The environment variable "{name}" is not set.`, "Set it, or pass a literal default as the second argument.")

	BannedVariables    = newError("BCP060", `Bicep has no function "variables".`, "Write the variable's name.")
	BannedParameters   = newError("BCP061", `Bicep has no function "parameters".`, "Write the parameter's name.")
	BannedForOperator  = newError("BCP069", `Bicep has no function "{function}".`, `Use the operator "{operator}".`)
	BannedIf           = newError("BCP100", `Bicep has no function "if".`, `Write "condition ? this : that".`)
	BannedCreateArray  = newError("BCP101", `Bicep has no function "createArray".`, "Write the items between [ and ].")
	BannedCreateObject = newError("BCP102", `Bicep has no function "createObject".`, "Write the properties between { and }.")
)

// The load functions.
var (
	LoadTooLarge      = newError("BCP184", `"{path}" is larger than the limit of {limit} {unit}.`, "Split it, or have the deployed resource fetch it.")
	LoadOtherEncoding = define("BCP185", diag.Info, "The file starts with the byte-order mark of {encoding}, and was read as that.", "Name that encoding, or none.")
	LoadWrongEncoding = newError("BCX165", `"{path}" is not {encoding}, so some of its characters would be lost.`, "Save it as UTF-8, or name its real encoding in the call.")
	LoadBadJSON       = newError("BCP186", "This is not valid JSON: {reason}.", "")
	LoadBadYAML       = newError("BCP340", "This is not valid YAML: {reason}.", "")
	LoadNoMatch       = newError("BCP235", "This JSONPath is not valid, or selects nothing in the file.", `Write a path such as "$.items[0].name".`)
	LoadNoFolder      = newError("BCP428", `There is no folder "{path}".`, "Check the path, which is relative to this file.")
	LoadCannotList    = newError("BCP429", `Cannot list "{path}": {reason}.`, "")
	LoadNotFolder     = newError("BCP430", `"{path}" is a file.`, "Name a folder.")
)
