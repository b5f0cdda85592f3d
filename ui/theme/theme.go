package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"redline/assets/fonts"
)

// Spacing and sizes, in points.
const (
	SpaceTiny    = 4
	SpaceSmall   = 8
	SpaceMedium  = 12
	SpaceLarge   = 20
	CornerRadius = 6
	// ControlHeight is the height of a button or a field.
	ControlHeight = 28

	FontSizeSmall = 11
	FontSizeBody  = 13
	FontSizeTitle = 15
	FontSizeLarge = 24
)

var (
	regularFont  = fyne.NewStaticResource("Inter-Regular.otf", fonts.Regular)
	semiBoldFont = fyne.NewStaticResource("Inter-SemiBold.otf", fonts.SemiBold)
)

// Theme applies the palette to Fyne's own menus, text fields and file dialogs.
type Theme struct{}

var themeRoles = map[fyne.ThemeColorName]Role{
	fynetheme.ColorNameBackground: Panel, fynetheme.ColorNameMenuBackground: Raised, fynetheme.ColorNameOverlayBackground: Panel,
	fynetheme.ColorNameHeaderBackground: Raised, fynetheme.ColorNameButton: Raised, fynetheme.ColorNameDisabledButton: Raised,
	fynetheme.ColorNameInputBackground: Raised, fynetheme.ColorNameInputBorder: Border, fynetheme.ColorNameSeparator: Border,
	fynetheme.ColorNameForeground: Foreground, fynetheme.ColorNamePlaceHolder: Muted,
	fynetheme.ColorNameHover: Hover, fynetheme.ColorNamePressed: Selected, fynetheme.ColorNameFocus: Selected, fynetheme.ColorNameShadow: Selected,
	fynetheme.ColorNamePrimary: Primary, fynetheme.ColorNameForegroundOnPrimary: OnPrimary, fynetheme.ColorNameError: Problem,
	fynetheme.ColorNameScrollBar: Faint, fynetheme.ColorNameScrollBarBackground: Transparent,
}

// Color implements fyne.Theme.
func (Theme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	switch role, found := themeRoles[name]; {
	case name == fynetheme.ColorNameSelection:
		return color.NRGBA{R: 0x3B, G: 0x82, B: 0xF6, A: 0x55}
	case name == fynetheme.ColorNameShadow && IsDark():
		return color.NRGBA{A: 0x70}
	case name == fynetheme.ColorNameForeground:
		// Fyne draws a menu's keys with the low byte of 95% of this alpha, which for an opaque colour is 50.
		r, g, b, _ := role.Color().RGBA()
		return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: 65480}
	case name == fynetheme.ColorNameDisabled:
		return color.NRGBA{R: 0x84, G: 0x88, B: 0x92, A: 0xFF}
	case found:
		return role.Color()
	case IsDark():
		return fynetheme.DefaultTheme().Color(name, fynetheme.VariantDark)
	}
	return fynetheme.DefaultTheme().Color(name, fynetheme.VariantLight)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace || style.Symbol:
		return fynetheme.DefaultTheme().Font(style)
	case style.Bold:
		return semiBoldFont
	}
	return regularFont
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return fynetheme.DefaultTheme().Icon(name) }

var themeSizes = map[fyne.ThemeSizeName]float32{
	fynetheme.SizeNameText: FontSizeBody, fynetheme.SizeNameInnerPadding: 6, fynetheme.SizeNamePadding: SpaceTiny, fynetheme.SizeNameInlineIcon: 16,
	fynetheme.SizeNameInputRadius: CornerRadius, fynetheme.SizeNameSelectionRadius: SpaceTiny, fynetheme.SizeNameScrollBar: SpaceSmall, fynetheme.SizeNameScrollBarSmall: 3,
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, found := themeSizes[name]; found {
		return size
	}
	return fynetheme.DefaultTheme().Size(name)
}
