package screen

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"redline/ui/imagecache"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

const (
	rowThumbnailWidth, rowThumbnailHeight = 56, 38
	// rowThumbnailMaxZoom keeps enough context around a small change to recognize it.
	rowThumbnailMaxZoom = 0.5
	rowMargin           = 6
	rowIndent           = 10
	checkboxHitSize     = 20
)

// rowCell displays any row of the sidebar.
type rowCell struct {
	widget.BaseWidget
	app        *state.App
	actions    *Actions
	controls   *widgets.Controls
	thumbnails *imagecache.Thumbnails
	viewer     *viewer.Viewer

	row state.Row
	// fullTitle is displayed on hover.
	fullTitle string
	hovered   bool
	// modifiers are those of the last MouseDown.
	modifiers fyne.KeyModifier

	root                                  *fyne.Container
	background, thumbnailBorder, checkbox *canvas.Rectangle
	thumbnail                             *canvas.Image
	leadingIcon, trailingIcon, checkIcon  *widgets.IconView
	title, detail                         *widgets.Text
}

func newRowCell(options Options, thumbnails *imagecache.Thumbnails, viewer *viewer.Viewer) *rowCell {
	c := &rowCell{
		app: options.App, actions: options.Actions, controls: options.Controls, thumbnails: thumbnails, viewer: viewer,

		background:      widgets.NewRectangle(theme.Transparent, theme.CornerRadius),
		thumbnailBorder: widgets.NewRectangle(theme.Border, 4),
		checkbox:        widgets.NewRectangle(theme.Blue, 4),
		thumbnail:       &canvas.Image{ScaleMode: canvas.ImageScaleFastest, CornerRadius: 3},
		leadingIcon:     widgets.NewIconView("", theme.Muted),
		trailingIcon:    widgets.NewIconView("", theme.Muted),
		checkIcon:       widgets.NewIconView(theme.IconCheck, theme.Panel),
		title:           widgets.NewText("", widgets.BodyText),
		detail:          widgets.NewText("", widgets.CaptionText),
	}
	c.root = container.NewWithoutLayout(
		c.background, c.thumbnailBorder, c.thumbnail, c.checkbox, c.checkIcon.Image,
		c.leadingIcon.Image, c.title, c.detail, c.trailingIcon.Image,
	)
	c.ExtendBaseWidget(c)
	return c
}

// CreateRenderer implements fyne.Widget.
func (c *rowCell) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.root) }

// MinSize implements fyne.CanvasObject.
func (c *rowCell) MinSize() fyne.Size { return fyne.Size{} }

// BindRow implements widgets.Cell.
func (c *rowCell) BindRow(index int) {
	c.row = c.app.List.Rows[index]
	content := describeRow(c.app, c.row)
	c.leadingIcon.SetIcon(content.leadingIcon, theme.Muted)
	c.trailingIcon.SetIcon(content.indicator.Icon, content.indicator.Role)
	c.detail.SetText(content.detail)
	c.updateThumbnail(content)
	c.layoutContent(content)
	c.fullTitle = content.fullTitle
	title := content.title
	if content.isBaseLabel {
		fits := func(label string) bool { return content.titleStyle.Fits(label, c.title.Size().Width) }
		title = c.app.Session.Labels.Abbreviate(c.row.Shot, fits)
	}
	c.title.SetStyledText(title, content.titleStyle)
	c.updateHighlight()
}

func (c *rowCell) layoutContent(content rowContent) {
	size := c.Size()
	// setBounds centers object vertically, and then moves it down by offsetY.
	setBounds := func(object fyne.CanvasObject, x, width, height, offsetY float32) {
		object.Move(fyne.NewPos(x, float32(int(size.Height-height)/2)+offsetY))
		object.Resize(fyne.NewSize(width, height))
	}
	setBounds(c.background, rowMargin, size.Width-2*rowMargin, size.Height-2, 0)
	left, right := float32(theme.SpaceMedium), size.Width-theme.SpaceMedium
	if c.row.Nested {
		left += rowIndent
	}
	if content.leadingIcon != "" {
		setBounds(c.leadingIcon.Image, left-3, 16, 16, 0)
		left += 16
	}
	if content.indicator.Icon != "" {
		right -= 20
		setBounds(c.trailingIcon.Image, right+2, 16, 16, 0)
	}
	hasThumbnail := c.row.Kind == state.RowShot
	widgets.SetVisible(c.thumbnailBorder, hasThumbnail)
	if !hasThumbnail {
		setBounds(c.title, left, right-left, 16, 0)
		return
	}
	setBounds(c.thumbnailBorder, left, rowThumbnailWidth+2, rowThumbnailHeight+2, 0)
	setBounds(c.thumbnail, left+1, rowThumbnailWidth, rowThumbnailHeight, 0)
	setBounds(c.checkbox, left+3, 16, 16, -9)
	setBounds(c.checkIcon.Image, left+4, 14, 14, -9)
	left += rowThumbnailWidth + 10
	setBounds(c.title, left, right-left, 16, -8)
	setBounds(c.detail, left, right-left, 14, 9)
}

func (c *rowCell) updateThumbnail(content rowContent) {
	scale := c.viewer.Scale()
	pixels := c.thumbnails.GetOrRequest(imagecache.ThumbnailRequest{
		Image:   content.thumbnail,
		Box:     content.thumbnailBox,
		Size:    image.Pt(int(rowThumbnailWidth*scale), int(rowThumbnailHeight*scale)),
		MaxZoom: rowThumbnailMaxZoom * scale,
	})
	widgets.SetVisible(c.thumbnail, pixels != nil)
	if pixels != nil && c.thumbnail.Image != image.Image(pixels) {
		c.thumbnail.Image = pixels
		c.thumbnail.Refresh()
	}
}

func (c *rowCell) updateHighlight() {
	isShot := c.row.Kind == state.RowShot
	backgroundRole := theme.Transparent
	if isShot && c.row.Shot == c.app.List.Current {
		backgroundRole = theme.Selected
	} else if c.hovered && c.row.Kind != state.RowHeading {
		backgroundRole = theme.Hover
	}
	isSelected := isShot && c.app.List.Selected[c.row.Shot]
	checkboxRole := theme.Faint
	if isSelected {
		checkboxRole = theme.Blue
	}
	c.background.FillColor = backgroundRole.Color()
	c.checkbox.FillColor = checkboxRole.Color()
	widgets.SetVisible(c.checkbox, isSelected || isShot && c.hovered && c.app.Session.IsReviewScreen())
	widgets.SetVisible(c.checkIcon.Image, isSelected)
	canvas.Refresh(c.background)
}

// MouseIn implements desktop.Hoverable.
func (c *rowCell) MouseIn(*desktop.MouseEvent) {
	c.hovered = true
	if c.fullTitle != "" {
		c.controls.Tooltip.ScheduleLabel(c, c.fullTitle)
	}
	c.updateHighlight()
}

// MouseMoved implements desktop.Hoverable.
func (c *rowCell) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (c *rowCell) MouseOut() {
	c.hovered = false
	c.controls.Tooltip.HideLabel()
	c.updateHighlight()
}

// MouseDown implements desktop.Mouseable.
func (c *rowCell) MouseDown(event *desktop.MouseEvent) { c.modifiers = event.Modifier }

// MouseUp implements desktop.Mouseable.
func (c *rowCell) MouseUp(*desktop.MouseEvent) {}

// Tapped implements fyne.Tappable.
func (c *rowCell) Tapped(event *fyne.PointEvent) {
	c.controls.Tooltip.HideLabel()
	list := &c.app.List
	canSelect := c.app.Session.IsReviewScreen()
	checkboxEnd := c.checkbox.Position().AddXY(checkboxHitSize, checkboxHitSize)
	isOnCheckbox := event.Position.X < checkboxEnd.X && event.Position.Y < checkboxEnd.Y
	switch {
	case c.row.Kind == state.RowHeading:
	case c.row.Kind == state.RowDirectory:
		list.ToggleCollapsed(c.row)
	case canSelect && c.modifiers&fyne.KeyModifierShift != 0:
		list.SelectRange(c.row.Shot)
	case canSelect && (c.modifiers&fyne.KeyModifierShortcutDefault != 0 || isOnCheckbox):
		list.ToggleSelected(c.row.Shot)
	default:
		list.OpenShot(c.row.Shot)
	}
}

// TappedSecondary implements fyne.SecondaryTappable. It opens the context menu of a shot or a directory.
func (c *rowCell) TappedSecondary(event *fyne.PointEvent) {
	var actions []*widgets.Action
	switch c.row.Kind {
	case state.RowShot:
		actions = []*widgets.Action{c.actions.Approve, c.actions.SealBaseline, c.actions.Reject, c.actions.Reset}
		c.app.List.OpenShot(c.row.Shot)
	case state.RowDirectory:
		actions = []*widgets.Action{c.actions.ApproveDirectory, c.actions.PromoteVariant, c.actions.ClearVariant}
		c.app.List.OpenShot(c.row.Shots[0])
	}
	var items []*fyne.MenuItem
	for _, action := range actions {
		if action.IsEnabled() {
			items = append(items, c.controls.NewMenuItem(action, action.Name))
		}
	}
	if len(items) > 0 {
		widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), c.controls.Canvas, event.AbsolutePosition)
	}
}
