package config

import (
	"fmt"
	"strings"

	"redline/compare"
)

// OnNew selects how a capture without a baseline is handled.
type OnNew string

// The values of the on_new key.
const (
	OnNewReview OnNew = "review"
	OnNewAccept OnNew = "accept"
)

// Pin selects what a baseline's approval depends on besides its image.
type Pin string

// The values of the pin key.
const (
	PinNone Pin = "none"
	PinHead Pin = "head"
)

// Unset is the value that disables an optional limit or directory.
const Unset = "none"

// Settings contains every per-shot setting.
type Settings struct {
	compare.Settings
	OnNew OnNew
	// References is the directory of images that substitute for missing baselines, or "".
	References string
	Pin        Pin
}

func newDefaultSettings() Settings {
	return Settings{Settings: compare.DefaultSettings(), OnNew: OnNewReview, Pin: PinNone}
}

// Key is a setting's name in redline.yaml. With dashes for underscores it is also the flag's name.
type Key string

// Values maps settings to their unparsed values.
type Values map[Key]string

// Validate returns an error that names the first invalid value. Missing settings have their defaults.
func (v Values) Validate() error {
	_, err := v.parseSettings()
	return err
}

// parseSettings applies v to the default settings and validates the result.
func (v Values) parseSettings() (Settings, error) {
	settings := newDefaultSettings()
	for _, setting := range SettingTable {
		text, found := v[setting.Key]
		if !found {
			continue
		}
		if err := setting.setValue(&settings, strings.TrimSpace(text)); err != nil {
			return settings, fmt.Errorf("%s: %w", setting.Key, err)
		}
	}
	return settings, settings.Validate()
}
