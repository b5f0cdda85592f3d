package compare

import (
	"errors"
	"fmt"
	"image"
	"slices"
)

// Mode is the test that decides whether a pixel changed.
type Mode string

// The modes.
const (
	ModeAuto    Mode = "auto"
	ModeChannel Mode = "channel"
	ModeYIQ     Mode = "yiq"
	ModeExact   Mode = "exact"
	ModeOff     Mode = "off"
)

// Modes lists every mode.
var Modes = []Mode{ModeAuto, ModeChannel, ModeYIQ, ModeExact, ModeOff}

// SizeRule selects how images of different sizes are compared.
type SizeRule string

// The size rules.
const (
	SizeAlign  SizeRule = "align"
	SizeScale  SizeRule = "scale"
	SizeStrict SizeRule = "strict"
)

// SizeRules lists every size rule.
var SizeRules = []SizeRule{SizeAlign, SizeScale, SizeStrict}

// Settings control one comparison. Start from Defaults.
type Settings struct {
	Mode Mode `json:"mode"`
	// Tolerance is for ModeChannel, in levels or, below 1, as a fraction of 255.
	Tolerance float64 `json:"tolerance"`
	// ColorThreshold is for ModeYIQ, from 0 to 1.
	ColorThreshold float64 `json:"color_threshold"`
	Shift          int     `json:"shift"`
	Band           int     `json:"band"`
	Scroll         bool    `json:"scroll,omitempty"`
	// With none of the three budgets set, any region fails.
	FailPct    *float64 `json:"fail_pct,omitempty"`
	WarnPct    *float64 `json:"warn_pct,omitempty"`
	MaxRegions *int     `json:"max_regions,omitempty"`
	Size       SizeRule `json:"size"`
	// Ignore is in the baseline's coordinates.
	Ignore []Mask `json:"ignore,omitempty"`
	// Fit first scales the baseline to the capture's width, for a design export that is used as the baseline.
	Fit bool `json:"fit,omitempty"`
}

// DefaultSettings returns the settings that apply where the user has set nothing.
func DefaultSettings() Settings {
	return Settings{Mode: ModeAuto, Tolerance: 16, ColorThreshold: 0.1, Shift: 8, Band: 120, Size: SizeAlign}
}

// Validate returns an error that names the first setting out of range.
func (s Settings) Validate() error {
	isInRange := func(value *float64, maximum float64) bool { return value == nil || *value >= 0 && *value <= maximum }
	switch {
	case !slices.Contains(Modes, s.Mode):
		return fmt.Errorf("mode is %q, and must be auto, channel, yiq, exact or off", s.Mode)
	case !slices.Contains(SizeRules, s.Size):
		return fmt.Errorf("size is %q, and must be align, scale or strict", s.Size)
	case !isInRange(&s.Tolerance, 255):
		return errors.New("tolerance must be from 0 to 255")
	case !isInRange(&s.ColorThreshold, 1):
		return errors.New("color_threshold must be from 0 to 1")
	case s.Shift < 0:
		return errors.New("shift cannot be negative")
	case s.Band < 1:
		return errors.New("band must be at least 1")
	case !isInRange(s.FailPct, 100):
		return errors.New("fail_pct must be from 0 to 100")
	case !isInRange(s.WarnPct, 100):
		return errors.New("warn_pct must be from 0 to 100")
	case s.MaxRegions != nil && *s.MaxRegions < 0:
		return errors.New("max_regions cannot be negative")
	case s.WarnPct != nil && s.FailPct != nil && *s.WarnPct >= *s.FailPct:
		return fmt.Errorf("warn_pct (%v) must be below fail_pct (%v)", *s.WarnPct, *s.FailPct)
	}
	return nil
}

// ErrFullyMasked is the cause of the error that CheckMasks returns.
var ErrFullyMasked = errors.New("the ignore regions cover the whole image")

// CheckMasks returns an error if the union of s.Ignore covers every pixel of a baseline of the given size.
func (s Settings) CheckMasks(size image.Point) error {
	rects := resolveMasks(s.Ignore, size)
	if s.Mode == ModeOff || len(rects) == 0 || countCoveredPixels(size, rects) < size.X*size.Y {
		return nil
	}
	return fmt.Errorf("%w (%dx%d), so nothing is compared; shrink them, or set mode: off for this shot",
		ErrFullyMasked, size.X, size.Y)
}
