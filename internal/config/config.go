// Package config reads bicepconfig.json.
package config

// Config is the settings that apply to one file. It is shared, and never changed once read.
type Config struct {
	Path     string // empty for the defaults
	Features Features
}

// Features are the switches under experimentalFeaturesEnabled.
type Features struct {
	SymbolicNameCodegen           bool `json:"symbolicNameCodegen"`
	ResourceTypedParamsAndOutputs bool `json:"resourceTypedParamsAndOutputs"`
	SourceMapping                 bool `json:"sourceMapping"`
	LegacyFormatter               bool `json:"legacyFormatter"`
	TestFramework                 bool `json:"testFramework"`
	Assertions                    bool `json:"assertions"`
	WaitUntil                     bool `json:"waitUntil"`
	LocalDeploy                   bool `json:"localDeploy"`
	ResourceInfoCodegen           bool `json:"resourceInfoCodegen"`
	ModuleExtensionConfigs        bool `json:"moduleExtensionConfigs"`
	UserDefinedConstraints        bool `json:"userDefinedConstraints"`
	DeployCommands                bool `json:"deployCommands"`
	Patch                         bool `json:"patch"`
	RuntimeValuesInTagsAndSku     bool `json:"runtimeValuesInTagsAndSku"`
	AzExtensionConfig             bool `json:"azExtensionConfig"`
}
