package scene

// Mode determines how two images are displayed.
type Mode string

// The modes.
const (
	Swipe      Mode = "swipe"
	SideBySide Mode = "side"
	Diff       Mode = "diff"
	Onion      Mode = "onion"
	Blink      Mode = "blink"
)

// Modes lists every mode, in the order of their keys.
var Modes = []Mode{Swipe, SideBySide, Diff, Onion, Blink}

// Tool is what dragging on the image does.
type Tool int

// The tools.
const (
	Pan Tool = iota
	Mask
	Ruler
	// Pin places a comment on a point or an area.
	Pin
)

// Options are the user's view settings.
type Options struct {
	Mode Mode
	Tool Tool
	// Unaligned displays the images without alignment.
	Unaligned bool
	// ShowNoise shows the forgiven pixels in the diff.
	ShowNoise bool
	// HideOutlines hides the outlines of regions and masks.
	HideOutlines bool

	// isModeAutomatic is set while SideBySide replaces Swipe for a small image.
	isModeAutomatic bool
}

// maxSmallWidth is the widest image that opens side by side instead of with the swipe line, which could hide
// its whole change.
const maxSmallWidth = 480

// PreferredMode returns the mode that the user chose last.
func (o Options) PreferredMode() Mode {
	if o.isModeAutomatic {
		return Swipe
	}
	return o.Mode
}

// ChooseMode sets the mode on the user's request.
func (o *Options) ChooseMode(mode Mode) {
	o.Mode = mode
	o.isModeAutomatic = false
}

// ForScene returns the options with which source opens.
func (o Options) ForScene(source *Scene) Options {
	o.Mode = o.PreferredMode()
	o.isModeAutomatic = o.Mode == Swipe && source.Size().X <= maxSmallWidth
	if o.isModeAutomatic {
		o.Mode = SideBySide
	}
	return o
}
