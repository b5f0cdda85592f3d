// Package config reads and edits redline.yaml.
//
// Parse turns the text into YAML nodes (document.go) and decodes them from the top (project.go).
// Each mapping is declared as a list of fields, built from the helpers in decoder.go and scalar.go.
// Editor changes the nodes and encodes them again.
package config

import (
	"maps"
	"slices"

	"redline/capture/layout"
	"redline/capture/site"
	"redline/internal/secret"
	"redline/internal/shot"
)

// Seals selects whether a baseline without a seal is accepted.
type Seals string

// The values of the seals key.
const (
	SealsOptional Seals = "optional"
	SealsRequired Seals = "required"
)

// Rule overrides settings for the shots that match the pattern Shots, or for all if it is empty.
type Rule struct {
	Shots  string
	Values Values
}

// Config is a project's configuration. Directories are slash-separated and relative to the project root.
type Config struct {
	Captures  []string
	Baselines string
	Seals     Seals
	// Layouts are the user-defined layouts.
	Layouts []layout.Layout
	// CustomLayoutsOnly disables the built-in layouts.
	CustomLayoutsOnly bool
	// Rules starts with the top-level rule. Later rules take precedence.
	Rules []Rule
	Masks []SharedMask
	// Assertions are checked by a model.
	Assertions []Assertions
	// Webhooks are notified of regressions.
	Webhooks []Webhook
	// Site configures browser captures.
	Site site.Profile
}

// Default returns the configuration of a project with no redline.yaml.
func Default() Config {
	return Config{
		Captures:  []string{"captures"},
		Baselines: "baselines",
		Seals:     SealsOptional,
		Site:      site.DefaultProfile(),
	}
}

// WithOverrides returns a copy of c in which overrides take precedence over every rule.
func (c Config) WithOverrides(overrides Values) Config {
	c.Rules = append(slices.Clip(c.Rules), Rule{Values: overrides})
	return c
}

// ResolveSettings returns the settings of the named shot, including the shared masks that apply to it.
func (c Config) ResolveSettings(name shot.Name) (Settings, error) {
	values := Values{}
	for _, rule := range c.Rules {
		if matchesScope(name, rule.Shots) {
			maps.Copy(values, rule.Values)
		}
	}
	settings, err := values.parseSettings()
	for _, mask := range c.Masks {
		if mask.AppliesTo(name) {
			settings.Ignore = append(settings.Ignore, mask.Box)
		}
	}
	return settings, err
}

// ReferencesKey is the setting that names a directory of design exports.
const ReferencesKey Key = "references"

// ReferenceDirectories returns the references directory of every rule that sets one.
func (c Config) ReferenceDirectories() []string {
	var directories []string
	for _, rule := range c.Rules {
		if directory := rule.Values[ReferencesKey]; directory != "" && directory != Unset {
			directories = append(directories, cleanPath(directory))
		}
	}
	return directories
}

// SecretNames returns the environment variables that the site profile and the assertions refer to.
func (c Config) SecretNames() []string {
	names := c.Site.SecretNames()
	for _, assertions := range c.Assertions {
		names = append(names, secret.FindNames(assertions.Statements...)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// matchesScope reports whether name matches pattern. The empty pattern is the whole project.
func matchesScope(name shot.Name, pattern string) bool {
	return pattern == "" || name.MatchesPattern(pattern)
}
