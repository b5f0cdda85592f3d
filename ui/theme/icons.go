package theme

import (
	"fmt"
	"hash/crc32"

	"fyne.io/fyne/v2"
)

// Icon is an SVG path on a 16-point grid.
type Icon string

const ringPath = "M8 2.25a5.75 5.75 0 1 0 0 11.5a5.75 5.75 0 1 0 0-11.5z"

// The icons.
const (
	IconAlert    Icon = "M8 2.2L14.2 13.3H1.8Z M8 6.5V9.2 M8 11.3V11.4"
	IconAlign    Icon = "M2.5 3H13.5 M2.5 13H13.5 M3.5 10L6 6 M7 10L9.5 6 M10.5 10L13 6"
	IconCamera   Icon = "M2 5H4.8L6 3H10L11.2 5H14V13H2Z M8 6.6a2.2 2.2 0 1 0 0 4.4a2.2 2.2 0 1 0 0-4.4z"
	IconCheck    Icon = "M3 8.5L6.5 12L13 4.5"
	IconClock    Icon = ringPath + " M8 5V8.3L10.2 9.5"
	IconComment  Icon = "M2.5 3H13.5V11H7.5L4.5 13.5V11H2.5Z"
	IconCommit   Icon = "M8 5.3a2.7 2.7 0 1 0 0 5.4a2.7 2.7 0 1 0 0-5.4z M1.5 8H5.3 M10.7 8H14.5"
	IconCopy     Icon = "M5.5 5.5H13.5V13.5H5.5Z M2.5 10.5V2.5H10.5"
	IconCross    Icon = "M4 4L12 12 M12 4L4 12"
	IconDot      Icon = "M8 4.6a3.4 3.4 0 1 0 0 6.8a3.4 3.4 0 1 0 0-6.8z"
	IconDown     Icon = "M4.5 6.5L8 10L11.5 6.5"
	IconEdit     Icon = "M2.5 13.5L3.2 10.3L11 2.5L13.5 5L5.7 12.8Z"
	IconEqual    Icon = "M4 6H12 M4 10H12"
	IconExport   Icon = "M2.5 3H13.5V13H2.5Z M2.5 11L6 7.5L9 10.5L11 8.8L13.5 11"
	IconFolder   Icon = "M2 3.5H6.3L7.8 5.3H14V12.5H2Z"
	IconHelp     Icon = ringPath + " M6.3 6.6C6.3 4.5 9.7 4.5 9.7 6.6C9.7 7.8 8 7.7 8 9 M8 11V11.1"
	IconInfo     Icon = ringPath + " M8 7.5V10.8 M8 5.2V5.3"
	IconLeft     Icon = "M9.5 4.5L6 8L9.5 11.5"
	IconMask     Icon = "M2.5 5.5V2.5H5.5 M10.5 2.5H13.5V5.5 M13.5 10.5V13.5H10.5 M5.5 13.5H2.5V10.5 M6 10L10 6"
	IconMinus    Icon = "M3.5 8H12.5"
	IconModel    Icon = "M8 2C8.5 5.6 10.4 7.5 14 8C10.4 8.5 8.5 10.4 8 14C7.5 10.4 5.6 8.5 2 8C5.6 7.5 7.5 5.6 8 2Z"
	IconMove     Icon = "M8 2.5V13.5 M5 5.3L8 2.5L11 5.3 M5 10.7L8 13.5L11 10.7"
	IconNear     Icon = "M3.5 6.3C6.5 3.5 9.5 8.5 12.5 5.7 M3.5 10.8C6.5 8 9.5 13 12.5 10.2"
	IconNoise    Icon = "M3.5 4V4.3 M8.5 3V3.3 M12.5 5V5.3 M6 7.5V7.8 M10 8.5V8.8 M3 11.5V11.8 M7.5 12.5V12.8 M12.8 12V12.3"
	IconOutline  Icon = "M2.5 4H13.5V12H2.5Z"
	IconPlus     Icon = "M8 3.5V12.5 M3.5 8H12.5"
	IconPointer  Icon = "M3.5 2.5L13 7.3L8.6 8.8L6.8 13.3Z"
	IconRedo     Icon = "M10.5 3L13.5 6L10.5 9 M13.5 6H6.3C1.6 6 1.6 13 6.3 13H9"
	IconRight    Icon = "M6.5 4.5L10 8L6.5 11.5"
	IconRing     Icon = "M8 4a4 4 0 1 0 0 8a4 4 0 1 0 0-8z"
	IconRuler    Icon = "M1.5 5H14.5V11H1.5Z M4.8 5V7.5 M8 5V8.3 M11.2 5V7.5"
	IconSave     Icon = "M8 2.5V10 M5 7.3L8 10.2L11 7.3 M3 13.3H13"
	IconSearch   Icon = "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9z M10.4 10.4L13.5 13.5"
	IconSettings Icon = "M2.5 5H13.5 M2.5 11H13.5 M6 3V7 M10 9V13"
	IconSwap     Icon = "M2.5 5H13 M10.3 2.3L13 5L10.3 7.7 M13.5 11H3 M5.7 8.3L3 11L5.7 13.7"
	IconTrash    Icon = "M3 4.5H13 M6.3 4.5V2.5H9.7V4.5 M4.3 4.5L5 13.5H11L11.7 4.5"
	IconUndo     Icon = "M5.5 3L2.5 6L5.5 9 M2.5 6H9.7C14.4 6 14.4 13 9.7 13H7"
	IconUp       Icon = "M4.5 9.5L8 6L11.5 9.5"
)

// Resource returns the icon as an SVG in the color of role.
func (i Icon) Resource(role Role) fyne.Resource {
	c := role.Color()
	stroke := fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B)
	fill := "none"
	if i == IconDot {
		fill = stroke
	}
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="%s" fill="%s" stroke="%s" `+
		`stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>`, i, fill, stroke)
	return fyne.NewStaticResource(fmt.Sprintf("icon-%08x.svg", crc32.ChecksumIEEE(svg)), svg)
}
