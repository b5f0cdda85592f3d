package screen

import (
	"fmt"

	"fyne.io/fyne/v2"

	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// inspectorBuilder collects the content that the inspector's sections produce.
type inspectorBuilder struct {
	controls     *widgets.Controls
	comparison   *state.Comparison
	header, body *fyne.Container
	// wideButtons outlive the rebuilds, so that the button under the pointer stays the same object.
	wideButtons map[*widgets.Action]wideButton
	// isComposing is true while the composer has the primary button.
	isComposing bool
}

func (b *inspectorBuilder) clearContent() {
	b.header.Objects = nil
	b.body.Objects = nil
}

func (b *inspectorBuilder) setHeader(rows ...fyne.CanvasObject) { b.header.Objects = rows }

func (b *inspectorBuilder) addObject(object fyne.CanvasObject) {
	b.body.Objects = append(b.body.Objects, object)
}

func (b *inspectorBuilder) addNotice(role theme.Role, text string, footer ...fyne.CanvasObject) {
	b.addObject(newNotice(role, text, footer...))
}

// addSection adds a title, with titleButtons beside it, above rows.
func (b *inspectorBuilder) addSection(title string, titleButtons []fyne.CanvasObject, rows ...fyne.CanvasObject) {
	titleRow := widgets.NewRow(0, widgets.WithFlexGrow(widgets.NewText(title, widgets.HeadingText)))
	titleRow.Objects = append(titleRow.Objects, titleButtons...)
	section := widgets.NewColumn(theme.SpaceTiny, titleRow)
	section.Objects = append(section.Objects, rows...)
	b.addObject(section)
}

// newStatusRow returns indicator beside the size of the displayed image.
func (b *inspectorBuilder) newStatusRow(indicator theme.Indicator) fyne.CanvasObject {
	sizeLabel := ""
	if b.comparison.HasScene() {
		size := b.comparison.Scene.Size()
		sizeLabel = fmt.Sprintf("%d × %d", size.X, size.Y)
	}
	return widgets.NewRow(0, widgets.NewBadge(indicator), widgets.WithFlexGrow(), widgets.NewText(sizeLabel, widgets.CaptionText))
}

// newWideButton returns a full-width button that displays the action's key. An action has only one.
func (b *inspectorBuilder) newWideButton(action *widgets.Action, label string, emphasis widgets.Emphasis) fyne.CanvasObject {
	button, found := b.wideButtons[action]
	if !found {
		button = newWideButton(b.controls, action)
		b.wideButtons[action] = button
	}
	if b.isComposing {
		emphasis = widgets.Normal
	}
	button.updateButton(label, emphasis)
	return button.root
}

func (b *inspectorBuilder) newSecondaryButton(action *widgets.Action, label string) fyne.CanvasObject {
	return b.newWideButton(action, label, widgets.Normal)
}

func (b *inspectorBuilder) newLabelButton(action *widgets.Action, label string) fyne.CanvasObject {
	return b.controls.NewActionButton(action, widgets.ButtonProps{Label: label, Emphasis: widgets.Normal})
}

func (b *inspectorBuilder) newIconButton(action *widgets.Action) *widgets.Button {
	return b.controls.NewActionButton(action, widgets.ButtonProps{})
}

// newRowButton returns an always enabled button with the icon and tooltip of action, which calls onTap instead.
func (b *inspectorBuilder) newRowButton(action *widgets.Action, onTap func()) *widgets.Button {
	button := b.newIconButton(action)
	button.OnTap = onTap
	button.SetEnabled(true)
	return button
}

func newSplitRow(left, right fyne.CanvasObject) fyne.CanvasObject {
	return widgets.NewRow(theme.SpaceSmall, widgets.WithFlexGrow(left), widgets.WithFlexGrow(right))
}

func newParagraph(text string, style widgets.TextStyle) fyne.CanvasObject {
	return widgets.NewParagraph(text, style, inspectorContentWidth)
}

func newNotice(role theme.Role, text string, footer ...fyne.CanvasObject) fyne.CanvasObject {
	return widgets.NewNotice(role, text, inspectorContentWidth, footer...)
}

func newIndicatorRow(indicator theme.Indicator, text string) *fyne.Container {
	return widgets.NewRow(6, widgets.NewIconView(indicator.Icon, indicator.Role).Image, widgets.WithFlexGrow(widgets.NewText(text, widgets.BodyText)))
}
