// Package theme defines the app's colors, fonts, spacing and icons.
package theme

import (
	"image/color"
	"sync/atomic"

	"redline/compare"
	"redline/compare/raster"
	"redline/ui/scene"
)

// Role is the semantic name of a color.
type Role int

// The roles. Only statuses and changes are saturated, so that nothing competes with the screenshots.
const (
	Transparent Role = iota
	Background
	Panel
	Raised
	Border
	Hover
	Selected
	Foreground
	Muted
	Faint
	// Primary is the background of the primary action.
	Primary
	OnPrimary
	Scrim
	// Red is only for changes.
	Red
	Amber
	Green
	Blue
	Violet
)

// The roles of what is not a change.
const (
	// Problem is for errors, and for anything else that stops a comparison.
	Problem = Amber
	// Objection is for rejections and failed assertions.
	Objection = Violet
)

// palette has each role's light and dark colour, as 0xRRGGBBAA.
var palette = map[Role][2]uint32{
	Background: {0xECEDF0FF, 0x111214FF},
	Panel:      {0xFFFFFFFF, 0x1A1B1EFF},
	Raised:     {0xF3F4F6FF, 0x25272BFF},
	Border:     {0xE1E3E8FF, 0x2E3035FF},
	Hover:      {0x1018280D, 0xFFFFFF0F},
	Selected:   {0x10182818, 0xFFFFFF1F},
	Foreground: {0x17181CFF, 0xEDEEF0FF},
	Muted:      {0x5F636EFF, 0xA0A4AEFF},
	Faint:      {0xA9ADB6FF, 0x5C6069FF},
	Primary:    {0x17181CFF, 0xEDEEF0FF},
	OnPrimary:  {0xFFFFFFFF, 0x17181CFF},
	Scrim:      {0x10121866, 0x000000A0},
	Red:        {0xD61F36FF, 0xFF6474FF},
	Amber:      {0xA65F00FF, 0xF5B041FF},
	Green:      {0x15803DFF, 0x4ACB7FFF},
	Blue:       {0x2563EBFF, 0x6CA4FFFF},
	Violet:     {0x7440E0FF, 0xB094FFFF},
}

var dark atomic.Bool

// SetDark selects the palette. Existing widgets must then be rebuilt.
func SetDark(enabled bool) { dark.Store(enabled) }

// IsDark reports whether the dark palette is selected.
func IsDark() bool { return dark.Load() }

// Color returns the role's colour in the current palette.
func (r Role) Color() color.NRGBA {
	value := palette[r][0]
	if IsDark() {
		value = palette[r][1]
	}
	return color.NRGBA{R: uint8(value >> 24), G: uint8(value >> 16), B: uint8(value >> 8), A: uint8(value)}
}

// Tint returns the role's color with a low alpha, as a background for that color.
func (r Role) Tint() color.NRGBA {
	c := r.Color()
	c.A = 0x22
	return c
}

// Backdrop returns the patterns behind an image, for scale screen pixels per point. They are the same in
// both themes, because they appear within a screenshot.
func Backdrop(scale float64) scene.Backdrop {
	return scene.Backdrop{
		Checkerboard: [2]raster.Pixel{0xFFFFFFFF, 0xFFD9D9D9},
		Hatch:        [2]raster.Pixel{0xFFF0EDEC, 0xFFCFC9C6},
		Pitch:        max(int(8*scale), 4),
	}
}

// Indicator represents a state by an icon and a label as well as a color.
type Indicator struct {
	Icon  Icon
	Role  Role
	Label string
}

// The indicators of states that are not a compare.Status.
var (
	Approved   = Indicator{IconCheck, Green, "Approved"}
	Rejected   = Indicator{IconCross, Objection, "Rejected"}
	Unreviewed = Indicator{IconRing, Amber, "Unreviewed"}
	Unsealed   = Indicator{IconRing, Muted, "Never approved"}
)

// StatusIndicator returns the indicator of status.
func StatusIndicator(status compare.Status) Indicator {
	return map[compare.Status]Indicator{
		compare.Unstable:  {IconAlert, Problem, "Unstable"},
		compare.Errored:   {IconAlert, Problem, "Error"},
		compare.Stale:     {IconClock, Problem, "Stale"},
		compare.Changed:   {IconDot, Red, "Changed"},
		compare.New:       {IconPlus, Blue, "New"},
		compare.Removed:   {IconMinus, Blue, "Removed"},
		compare.Moved:     {IconMove, Amber, "Moved"},
		compare.Redrawn:   {IconNear, Amber, "Redrawn"},
		compare.Match:     {IconNear, Green, "Match"},
		compare.Identical: {IconEqual, Muted, "Identical"},
		compare.Skipped:   {IconRing, Muted, "Skipped"},
	}[status]
}

// VerdictIndicator returns the indicator of verdict.
func VerdictIndicator(verdict compare.Verdict) Indicator {
	return map[compare.Verdict]Indicator{
		compare.VerdictError: {IconAlert, Problem, "Error"},
		compare.VerdictStale: {IconClock, Problem, "Stale"},
		compare.VerdictFail:  {IconDot, Red, "Fail"},
		compare.VerdictWarn:  {IconMove, Amber, "Warning"},
		compare.VerdictPass:  {IconCheck, Green, "Pass"},
	}[verdict]
}

// ReviewIndicator returns the indicator of a run. Changes that nobody has decided on are not called a failure.
func ReviewIndicator(verdict compare.Verdict, hasUndecided bool) Indicator {
	switch {
	case hasUndecided && verdict.Severity() <= compare.VerdictFail.Severity():
		return Indicator{IconRing, Blue, "To review"}
	case verdict == compare.VerdictFail:
		return Indicator{Rejected.Icon, Rejected.Role, "Changes requested"}
	}
	return VerdictIndicator(verdict)
}
