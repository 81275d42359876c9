package messages

// About what a repository may not decide.
var (
	CloudNotTrusted = newError("BCP458", `The configuration {path} selects the cloud "{name}", whose hosts would get your credentials and are not trusted.`,
		"Use a built-in cloud, or list its resourceManagerEndpoint and activeDirectoryAuthority in BICEP_TRUSTED_CLOUDS.")
	TrustedCloudsInvalid = newWarning("BCP459", "BICEP_TRUSTED_CLOUDS is ignored, because it cannot be read: {reason}.",
		"Give a JSON array of objects, each with a resourceManagerEndpoint and an activeDirectoryAuthority.")
)
