package screen

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	inspectorWidth        = 288
	inspectorPadding      = 14
	inspectorContentWidth = inspectorWidth - 2*inspectorPadding
	wideButtonHeight      = 32
)

// sidePanel is the frame of the panel at the right of a page: a fixed header above a body that scrolls.
type sidePanel struct {
	root, scrollContent *fyne.Container
	scroll              *container.Scroll
}

// newSidePanel puts each of fixedRows between header and body.
func newSidePanel(header, body fyne.CanvasObject, fixedRows ...fyne.CanvasObject) sidePanel {
	var p sidePanel
	p.scrollContent = widgets.WithPadding(inspectorPadding, inspectorPadding, widgets.WithMinSize(inspectorContentWidth, 0, body))
	p.scroll = container.NewVScroll(p.scrollContent)
	column := widgets.NewColumn(0, widgets.WithPadding(inspectorPadding, theme.SpaceMedium, header), widgets.NewSeparator())
	column.Objects = append(column.Objects, fixedRows...)
	column.Objects = append(column.Objects, widgets.WithFlexGrow(p.scroll))
	p.root = widgets.WithMinSize(inspectorWidth, 0, column)
	return p
}

func (p sidePanel) relayout() {
	widgets.Relayout(p.root)
	widgets.Relayout(p.scrollContent)
	p.scroll.Refresh()
}

// wideButton is a long-lived button that fills a side panel's width and displays its action's key.
type wideButton struct {
	root   *fyne.Container
	button *widgets.Button
	action *widgets.Action
}

func newWideButton(controls *widgets.Controls, action *widgets.Action) wideButton {
	button := controls.NewActionButton(action, widgets.ButtonProps{Label: action.Name})
	return wideButton{root: widgets.WithMinSize(0, wideButtonHeight, button), button: button, action: action}
}

// updateButton also enables or disables the button with its action.
func (b wideButton) updateButton(label string, emphasis widgets.Emphasis) {
	const maxLabelLength = 34
	b.button.SetProps(widgets.ButtonProps{
		Label: truncateLabel(label, maxLabelLength), Key: b.action.KeyLabel(), Emphasis: emphasis, Disabled: !b.action.IsEnabled(),
	})
}
