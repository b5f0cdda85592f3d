package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"redline/ui/theme"
)

// GridMargin is the space left and right of a Grid's tiles, in points.
const GridMargin = theme.SpaceLarge - theme.SpaceTiny

// Tile is a reusable object that can display any element of a Grid.
type Tile interface {
	Object() fyne.CanvasObject
	// BindTile is called after Object has been resized.
	BindTile(index int, isFocused bool)
}

// GridLayout is the arrangement of a Grid's tiles.
type GridLayout struct {
	TileCount, ColumnCount int
	TileSize               fyne.Size
}

// GridSource provides the content of a Grid.
type GridSource interface {
	NewTile() Tile
	// ComputeLayout arranges the tiles in an area of size, which excludes the margins.
	ComputeLayout(size fyne.Size) GridLayout
	// ActivateTile is called for the focused tile when the user presses Enter.
	ActivateTile(index int)
}

// Grid is a virtualized grid of equal tiles, with a keyboard focus of its own.
type Grid struct {
	widget.BaseWidget
	// FocusIndex is -1 until the user moves the focus.
	FocusIndex int
	// OnTilesBound is called whenever other tiles may have become visible.
	OnTilesBound func()

	source GridSource
	rows   *List
	layout GridLayout
}

// NewGrid returns a grid, which is empty until Reload is called.
func NewGrid(source GridSource) *Grid {
	g := &Grid{FocusIndex: -1, source: source, layout: GridLayout{ColumnCount: 1}}
	g.rows = NewList(func() Cell { return newGridRow(g) })
	g.ExtendBaseWidget(g)
	return g
}

// Layout returns the arrangement as of the last Reload.
func (g *Grid) Layout() GridLayout { return g.layout }

// ContentSize returns the size that GridSource.ComputeLayout receives.
func (g *Grid) ContentSize() fyne.Size { return subtractGridMargins(g.Size()) }

func subtractGridMargins(size fyne.Size) fyne.Size {
	return size.SubtractWidthHeight(2*GridMargin, theme.SpaceLarge)
}

func (g *Grid) updateLayout(size fyne.Size) {
	g.layout = GridLayout{ColumnCount: 1}
	if contentSize := subtractGridMargins(size); contentSize.Width > 0 && contentSize.Height > 0 {
		g.layout = g.source.ComputeLayout(contentSize)
	}
	g.FocusIndex = min(g.FocusIndex, g.layout.TileCount-1)
}

// Reload arranges and binds the tiles again.
func (g *Grid) Reload() {
	g.updateLayout(g.Size())
	rowCount := (g.layout.TileCount + g.layout.ColumnCount - 1) / g.layout.ColumnCount
	g.rows.SetRows(rowCount, func(int) float32 { return g.layout.TileSize.Height })
}

// RebindTiles updates the visible tiles.
func (g *Grid) RebindTiles() { g.rows.RebindRows() }

// VisibleRange returns the indexes from first up to end of the tiles that are at least partly visible.
func (g *Grid) VisibleRange() (first, end int) {
	firstRow, endRow := g.rows.VisibleRange()
	return firstRow * g.layout.ColumnCount, min(endRow*g.layout.ColumnCount, g.layout.TileCount)
}

// ResetView clears the focus, and scrolls from the top until the tile at index is visible.
func (g *Grid) ResetView(index int) {
	g.FocusIndex = -1
	g.rows.ScrollToRow(0)
	g.rows.ScrollToRow(index / g.layout.ColumnCount)
}

// MoveFocus moves the focus by columns and rows. The first call focuses the first visible tile.
func (g *Grid) MoveFocus(columns, rows int) {
	if g.FocusIndex < 0 {
		g.FocusIndex, _ = g.VisibleRange()
	} else {
		g.FocusIndex = max(g.FocusIndex+columns+rows*g.layout.ColumnCount, 0)
	}
	g.FocusIndex = min(g.FocusIndex, g.layout.TileCount-1)
	g.rows.ScrollToRow(g.FocusIndex / g.layout.ColumnCount)
	g.RebindTiles()
}

// ActivateFocused activates the focused tile or, without one, the first visible tile.
func (g *Grid) ActivateFocused() {
	if first, end := g.VisibleRange(); g.FocusIndex >= 0 {
		g.source.ActivateTile(g.FocusIndex)
	} else if first < end {
		g.source.ActivateTile(first)
	}
}

// ScrollBy scrolls down by distance points.
func (g *Grid) ScrollBy(distance float32) {
	g.rows.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -distance}})
}

// Resize implements fyne.CanvasObject.
func (g *Grid) Resize(size fyne.Size) {
	if size != g.Size() {
		g.updateLayout(size) // resizing binds the rows, and the source may have fewer tiles by now
		g.BaseWidget.Resize(size)
		g.Reload()
	}
}

// CreateRenderer implements fyne.Widget.
func (g *Grid) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(g.rows) }

// VisibleRange returns the indexes from first up to end of the rows that are at least partly visible.
func (l *List) VisibleRange() (first, end int) {
	first = len(l.rowOffsets)
	for row := range l.visibleCells {
		first = min(first, row)
		end = max(end, row+1)
	}
	return min(first, end), end
}

// gridRow displays one row of a Grid.
type gridRow struct {
	widget.BaseWidget
	grid  *Grid
	tiles []Tile
	root  *fyne.Container
}

func newGridRow(grid *Grid) *gridRow {
	r := &gridRow{grid: grid, root: container.NewWithoutLayout()}
	r.ExtendBaseWidget(r)
	return r
}

// BindRow implements Cell.
func (r *gridRow) BindRow(row int) {
	layout := r.grid.layout
	r.root.Objects = r.root.Objects[:0]
	for column := range min(layout.ColumnCount, layout.TileCount-row*layout.ColumnCount) {
		if column == len(r.tiles) {
			r.tiles = append(r.tiles, r.grid.source.NewTile())
		}
		tile, index := r.tiles[column], row*layout.ColumnCount+column
		tile.Object().Move(fyne.NewPos(GridMargin+float32(column)*layout.TileSize.Width, 0))
		tile.Object().Resize(layout.TileSize)
		tile.BindTile(index, index == r.grid.FocusIndex)
		r.root.Objects = append(r.root.Objects, tile.Object())
	}
	if r.grid.OnTilesBound != nil {
		r.grid.OnTilesBound()
	}
}

// MinSize implements fyne.CanvasObject.
func (r *gridRow) MinSize() fyne.Size { return fyne.Size{} }

// CreateRenderer implements fyne.Widget.
func (r *gridRow) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.root) }
