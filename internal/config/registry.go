package config

import "github.com/bicepx/bicepx/internal/registry"

// Registry returns what br: and ts: references depend on.
func (c *Config) Registry() registry.Settings {
	settings := registry.Settings{
		ConfigPath: c.Path,
		CacheRoot:  c.CacheRootDirectory,
		Registries: map[string]registry.RegistryAlias{},
		Specs:      map[string]registry.SpecAlias{},
		Mocks:      map[string]string{},
	}
	for name, alias := range c.ModuleAliases.Registries {
		settings.Registries[name] = registry.RegistryAlias(alias)
	}
	for name, alias := range c.ModuleAliases.TemplateSpecs {
		settings.Specs[name] = registry.SpecAlias(alias)
	}
	for name, mock := range c.ModuleAliasesMock.Registries {
		settings.Mocks[name] = mock.MapToFilePath
	}
	return settings
}
