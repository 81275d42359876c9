// Package config reads bicepconfig.json.
package config

import (
	"encoding/json"
	"strings"

	"github.com/bicepx/bicepx/diag"
)

// Config is the settings that apply to one file. It is shared, and never changed once read.
type Config struct {
	Path     string                   `json:"-"` // empty for the defaults
	Chosen   bool                     `json:"-"` // it takes the place of every bicepconfig.json
	extended []string                 // the files that Path extends, directly or not
	levels   map[string]diag.Severity // of the rules that have one
	// Problem is why the file could not be used, for the start of each file that it applies to. The settings are then
	// the defaults.
	Problem *diag.Diagnostic `json:"-"`
	// Distrust says why the cloud that the file selects is not used. Cloud then has no way of signing in.
	Distrust []diag.Diagnostic `json:"-"`

	Analyzers          Analyzers         `json:"analyzers"`
	Bicep              Bicep             `json:"bicep"`
	CacheRootDirectory string            `json:"cacheRootDirectory"` // absolute; ~/.bicep unless set
	Cloud              Cloud             `json:"cloud"`
	Documentation      json.RawMessage   `json:"documentation"` // only docs generate reads it
	Extensions         map[string]string `json:"extensions"`    // "builtin:", a br: reference, or a path from Path's folder
	ImplicitExtensions []string          `json:"implicitExtensions"`
	Features           Features          `json:"experimentalFeaturesEnabled"`
	Formatting         Formatting        `json:"formatting"`
	ModuleAliases      ModuleAliases     `json:"moduleAliases"`
	ModuleAliasesMock  ModuleAliasesMock `json:"moduleAliasesMock"`
}

// Bicep is what a file asks of the compiler.
type Bicep struct {
	Version Pin `json:"version"`
}

// Features are the switches under experimentalFeaturesEnabled.
type Features struct {
	SymbolicNameCodegen           bool `json:"symbolicNameCodegen"`
	ResourceTypedParamsAndOutputs bool `json:"resourceTypedParamsAndOutputs"`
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

// Analyzers configures the linter, and the levels of the compiler's own warnings.
type Analyzers struct {
	Core struct {
		Enabled bool            `json:"enabled"`
		Rules   map[string]Rule `json:"rules"` // by a rule's name, or a code such as BCP081
	} `json:"core"`
}

// Rule is one rule's level and options.
type Rule map[string]json.RawMessage

// Off is the severity of a rule that is switched off.
const Off diag.Severity = 0

// Level returns the configured severity of a linter rule or a code, which may be Off, or else fallback.
func (c *Config) Level(rule string, fallback diag.Severity) diag.Severity {
	if level, set := c.levels[rule]; set {
		return level
	}
	return fallback
}

func (c *Config) readLevels() {
	byName := map[string]diag.Severity{"off": Off, "info": diag.Info, "warning": diag.Warning, "error": diag.Error}
	c.levels = make(map[string]diag.Severity, len(c.Analyzers.Core.Rules))
	for rule := range c.Analyzers.Core.Rules {
		if level, set := byName[strings.ToLower(Option(c, rule, "level", ""))]; set {
			c.levels[rule] = level
		}
	}
}

// Option returns a linter rule's option, or fallback where it is not set. The schema holds the options' types.
func Option[T bool | int | string | []string](c *Config, rule, name string, fallback T) T {
	raw, set := c.Analyzers.Core.Rules[rule][name]
	if !set {
		return fallback
	}
	var value T
	if json.Unmarshal(raw, &value) != nil {
		return fallback
	}
	return value
}

// Formatting is the formatter's options. The kinds may be in any letter case.
type Formatting struct {
	IndentKind         string `json:"indentKind"`  // Space or Tab
	NewlineKind        string `json:"newlineKind"` // LF, CRLF or CR
	IndentSize         int    `json:"indentSize"`
	Width              int    `json:"width"`
	InsertFinalNewline bool   `json:"insertFinalNewline"`
}

// ModuleAliases are the names that br/NAME: and ts/NAME: stand for.
type ModuleAliases struct {
	Registries    map[string]RegistryAlias     `json:"br"`
	TemplateSpecs map[string]TemplateSpecAlias `json:"ts"`
}

// RegistryAlias is a registry and a path in it. A field that the file leaves out is empty.
type RegistryAlias struct {
	Registry   string `json:"registry"`
	ModulePath string `json:"modulePath"`
}

// TemplateSpecAlias is a resource group that holds template specs. A field that the file leaves out is empty.
type TemplateSpecAlias struct {
	Subscription  string `json:"subscription"`
	ResourceGroup string `json:"resourceGroup"`
}

// ModuleAliasesMock points registry aliases at local folders.
type ModuleAliasesMock struct {
	Registries map[string]struct {
		MapToFilePath string `json:"mapToFilePath"` // from the folder of Config.Path
	} `json:"br"`
}

// Cloud says which Azure to sign in to, and how.
type Cloud struct {
	CurrentProfile       string                  `json:"currentProfile"` // always a key of Profiles
	Profiles             map[string]CloudProfile `json:"profiles"`
	CredentialPrecedence []string                `json:"credentialPrecedence"`
	CredentialOptions    struct {
		ManagedIdentity struct {
			Type       string `json:"type"` // SystemAssigned or UserAssigned
			ClientID   string `json:"clientId"`
			ResourceID string `json:"resourceId"`
		} `json:"managedIdentity"`
	} `json:"credentialOptions"`
}

// CloudProfile is the endpoints of one Azure cloud.
type CloudProfile struct {
	ResourceManagerEndpoint  string `json:"resourceManagerEndpoint"`
	ActiveDirectoryAuthority string `json:"activeDirectoryAuthority"`
}
