package screen

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"redline/internal/overview"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	// tileMargin is half the gap between two cards, and tileInset the distance from a tile's edge to its content.
	tileMargin = 5
	tileInset  = tileMargin + 10
	cardRadius = 10
)

// tileFrame is the clickable card of a tile. Its content is positioned by the tile.
type tileFrame struct {
	button     *widgets.Button
	background *canvas.Rectangle
	content    *fyne.Container
	isFocused  bool
	// onHover, if set, is called when the pointer enters or leaves.
	onHover func(hovered bool)
}

func newTileFrame(onTap func(), objects ...fyne.CanvasObject) *tileFrame {
	f := &tileFrame{background: widgets.NewRectangle(theme.Panel, cardRadius), content: container.NewWithoutLayout(objects...)}
	f.button = widgets.NewContentButton("", container.NewStack(f.background, widgets.WithMinSize(1, 1, f.content)), false, onTap)
	f.button.OnHover = func(hovered bool) {
		f.updateBorder(hovered)
		if f.onHover != nil {
			f.onHover(hovered)
		}
	}
	return f
}

// bindFrame names the card, which identifies it to tests and to a click that outlasts it.
func (f *tileFrame) bindFrame(name string, isFocused bool) {
	f.button.Name = name
	if isFocused != f.isFocused || f.background.StrokeWidth == 0 {
		f.isFocused = isFocused
		f.updateBorder(false)
	}
}

func (f *tileFrame) updateBorder(hovered bool) {
	f.background.StrokeWidth = 1
	switch {
	case f.isFocused:
		f.background.StrokeColor = theme.Blue.Color()
		f.background.StrokeWidth = 2
	case hovered:
		f.background.StrokeColor = theme.Faint.Color()
	default:
		f.background.StrokeColor = theme.Border.Color()
	}
	canvas.Refresh(f.background)
}

// newRoot returns the card within the tile's margins.
func (f *tileFrame) newRoot() *fyne.Container {
	return widgets.WithPadding(tileMargin, tileMargin, f.button)
}

// setBounds positions object at offsetY in the card's content, at its full width.
func (f *tileFrame) setBounds(object fyne.CanvasObject, offsetY, height float32) {
	const padding = tileInset - tileMargin
	object.Move(fyne.NewPos(padding, padding+offsetY))
	object.Resize(fyne.NewSize(f.button.Size().Width-2*padding, height))
}

// tileMetrics describes the tiles of one grid, in points.
type tileMetrics struct {
	minWidth float32
	// textHeight is the height of everything in a tile but its images.
	textHeight float32
	// imageRatio is the height of the images over the width of the tile, and minImageHeight overrides it.
	imageRatio, minImageHeight float32
}

// countColumns gives a few tiles more room than many.
func (m tileMetrics) countColumns(width float32, tileCount int) int {
	const preferredRowCount = 2
	preferred := max((tileCount+preferredRowCount-1)/preferredRowCount, min(tileCount, 2))
	return max(min(int(width/m.minWidth), preferred), 1)
}

// computeLayout fits whole rows in size where they would nearly fit anyway.
func (m tileMetrics) computeLayout(size fyne.Size, tileCount int) widgets.GridLayout {
	columnCount := m.countColumns(size.Width, tileCount)
	width := float32(int(size.Width) / columnCount)
	otherHeight := m.textHeight + 2*tileInset
	height := otherHeight + width*m.imageRatio
	if rowCount := int(size.Height/height + 0.25); rowCount > 0 {
		height = min(height, size.Height/float32(rowCount))
	}
	if tileCount <= 2*columnCount {
		rowCount := max((tileCount+columnCount-1)/columnCount, 1)
		height = min(otherHeight+2*width*m.imageRatio, size.Height/float32(rowCount))
	}
	height = float32(int(max(height, otherHeight+m.minImageHeight)))
	return widgets.GridLayout{TileCount: tileCount, ColumnCount: columnCount, TileSize: fyne.NewSize(width, height)}
}

// computeImageArea returns the size that a tile of layout has for its images.
func (m tileMetrics) computeImageArea(layout widgets.GridLayout) fyne.Size {
	return layout.TileSize.SubtractWidthHeight(2*tileInset, 2*tileInset+m.textHeight)
}

// extendRange returns the visible tiles of grid, and half as many again below them.
func extendRange(grid *widgets.Grid) (first, end int) {
	first, end = grid.VisibleRange()
	return first, min(end+(end-first+1)/2, grid.Layout().TileCount)
}

// stateIndicators has no element for overview.Undecided, which needs no mark.
var stateIndicators = map[overview.State]theme.Indicator{overview.Approved: theme.Approved, overview.Rejected: theme.Rejected}

// indicatorView displays a theme.Indicator that changes.
type indicatorView struct {
	root  *fyne.Container
	icon  *widgets.IconView
	label *widgets.Text
}

func newIndicatorView() *indicatorView {
	v := &indicatorView{icon: widgets.NewIconView("", theme.Muted), label: widgets.NewText("", widgets.HeadingText)}
	v.root = widgets.NewRow(2, v.icon.Image, v.label)
	return v
}

// setIndicator hides the view for the zero Indicator.
func (v *indicatorView) setIndicator(indicator theme.Indicator) {
	v.icon.SetIcon(indicator.Icon, indicator.Role)
	v.label.SetStyledText(indicator.Label, widgets.HeadingText.WithRole(indicator.Role))
	widgets.SetVisible(v.root, indicator != theme.Indicator{})
}
