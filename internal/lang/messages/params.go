package messages

// Parameters files.
var (
	ParamsMissing         = newError("BCP258", "The template needs a value for {names}.", "Add a line such as param name = 'value' for each.")
	ParamsUnknown         = newError("BCP259", `The template has no parameter "{name}".`, "Remove this line, or declare the parameter there.")
	ParamsNoWith          = newError("BCP443", `With the experimental feature deployCommands, using needs a "with".`, "Add with { mode: 'deployment', scope: '...' }, or switch the feature off.")
	ParamsNoUsing         = newError("BCP261", "This file does not say which template it is for.", "Start it with using 'main.bicep', or with using none.")
	ParamsEvaluation      = newError("BCP338", `The value of "{name}" cannot be worked out: {reason}.`, "")
	ParamsReadsSecret     = newError("BCP368", `"{name}" comes from a key vault, so no expression here can read it.`, "Use it in the template instead.")
	ParamsReadsDefault    = newError("BCP369", `"{name}" is null, which leaves it to the template's default, so no expression here can read it.`, "Give it a value.")
	ParamsExtensionConfig = newError("BCP337", "extensionConfig belongs to the experimental feature moduleExtensionConfigs, which bicepx does not have.", "Configure the extension in the template, from a parameter.")
	ParamsImpureImport    = newError("BCP452", `"{name}" cannot be imported into a parameters file, because it calls {functions}, which only a deployment can evaluate.`, "Import it in the template instead.")
)

// Inherited says which parameter a message is about, where the place can only show the file that it comes from.
func Inherited(parameter, message string) string {
	return `The inherited parameter "` + parameter + `" does not fit. ` + message
}
