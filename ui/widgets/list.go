package widgets

import (
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"redline/ui/theme"
)

// Cell is a reusable object that can display any row of a List.
type Cell interface {
	fyne.CanvasObject
	BindRow(row int)
}

// List is a virtualized list of rows with variable heights. Unlike Fyne's own, it never takes the focus.
type List struct {
	widget.BaseWidget
	newCell func() Cell
	// rowOffsets holds the top of each row, and the bottom of the last.
	rowOffsets   []float32
	scrollOffset float32
	visibleCells map[int]Cell
	cellPool     []Cell
	cells        *fyne.Container
	scrollThumb  *canvas.Rectangle
}

// NewList returns an empty list.
func NewList(newCell func() Cell) *List {
	l := &List{
		newCell: newCell, rowOffsets: []float32{0}, visibleCells: map[int]Cell{},
		cells: container.NewWithoutLayout(), scrollThumb: NewRectangle(theme.Faint, 2),
	}
	l.ExtendBaseWidget(l)
	return l
}

// SetRows sets the number of rows and their heights, and rebinds the visible ones.
func (l *List) SetRows(rowCount int, rowHeight func(row int) float32) {
	l.rowOffsets = append(l.rowOffsets[:0], theme.SpaceTiny)
	for row := range rowCount {
		l.rowOffsets = append(l.rowOffsets, l.rowOffsets[row]+rowHeight(row))
	}
	l.layoutCells(true)
}

// RebindRows updates the visible rows.
func (l *List) RebindRows() { l.layoutCells(true) }

// ScrollToRow scrolls the minimum distance that makes row visible, with a margin.
func (l *List) ScrollToRow(row int) {
	const margin = 48
	if row >= 0 && row < len(l.rowOffsets)-1 && l.Size().Height > 0 {
		l.scrollOffset = min(max(l.scrollOffset, l.rowOffsets[row+1]+margin-l.Size().Height), l.rowOffsets[row]-margin)
		l.layoutCells(false)
	}
}

// FindRowAt returns the row that is displayed at position, which is relative to the list.
func (l *List) FindRowAt(position fyne.Position) (row int, found bool) {
	rowCount := len(l.rowOffsets) - 1
	row = sort.Search(rowCount, func(row int) bool { return l.rowOffsets[row+1] > position.Y+l.scrollOffset })
	isInside := position.X >= 0 && position.Y >= 0 && position.X < l.Size().Width && position.Y < l.Size().Height
	return row, isInside && row < rowCount
}

func (l *List) contentHeight() float32 { return l.rowOffsets[len(l.rowOffsets)-1] + theme.SpaceTiny }

func (l *List) layoutCells(rebind bool) {
	size := l.Size()
	rowCount := len(l.rowOffsets) - 1
	l.scrollOffset = float32(int(max(min(l.scrollOffset, l.contentHeight()-size.Height), 0)))
	firstRow := sort.Search(rowCount, func(row int) bool { return l.rowOffsets[row+1] > l.scrollOffset })
	endRow := sort.Search(rowCount, func(row int) bool { return l.rowOffsets[row] >= l.scrollOffset+size.Height })
	for row, cell := range l.visibleCells {
		if row < firstRow || row >= endRow {
			l.cellPool = append(l.cellPool, cell)
			delete(l.visibleCells, row)
		}
	}
	l.cells.Objects = l.cells.Objects[:0]
	for row := firstRow; row < endRow; row++ {
		cell, isBound := l.visibleCells[row]
		if !isBound {
			cell = l.acquireCell()
		}
		cell.Move(fyne.NewPos(0, l.rowOffsets[row]-l.scrollOffset))
		cell.Resize(fyne.NewSize(size.Width, l.rowOffsets[row+1]-l.rowOffsets[row]))
		if rebind || !isBound {
			cell.BindRow(row)
		}
		l.visibleCells[row] = cell
		l.cells.Objects = append(l.cells.Objects, cell)
	}
	if l.contentHeight() > size.Height {
		thumbHeight := max(size.Height*size.Height/l.contentHeight(), theme.ControlHeight)
		l.scrollThumb.Move(fyne.NewPos(size.Width-resizeHandleWidth-3, (size.Height-thumbHeight)*l.scrollOffset/(l.contentHeight()-size.Height)))
		l.scrollThumb.Resize(fyne.NewSize(3, thumbHeight))
		l.cells.Objects = append(l.cells.Objects, l.scrollThumb)
	}
	canvas.Refresh(l)
}

func (l *List) acquireCell() Cell {
	lastIndex := len(l.cellPool) - 1
	if lastIndex < 0 {
		return l.newCell()
	}
	cell := l.cellPool[lastIndex]
	l.cellPool = l.cellPool[:lastIndex]
	return cell
}

// Scrolled implements fyne.Scrollable, which also makes Fyne clip the list.
func (l *List) Scrolled(event *fyne.ScrollEvent) {
	l.scrollOffset -= event.Scrolled.DY
	l.layoutCells(false)
}

// Dragged implements fyne.Draggable, for the scroll bar.
func (l *List) Dragged(event *fyne.DragEvent) {
	if size := l.Size(); event.Position.X > size.Width-theme.SpaceLarge {
		l.scrollOffset = event.Position.Y/size.Height*l.contentHeight() - size.Height/2
		l.layoutCells(false)
	}
}

// DragEnd implements fyne.Draggable.
func (l *List) DragEnd() {}

// Resize implements fyne.CanvasObject.
func (l *List) Resize(size fyne.Size) {
	if previous := l.Size(); size != previous {
		l.BaseWidget.Resize(size)
		l.layoutCells(size.Width != previous.Width)
	}
}

// MinSize implements fyne.CanvasObject.
func (l *List) MinSize() fyne.Size { return fyne.Size{} }

// CreateRenderer implements fyne.Widget.
func (l *List) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.cells) }
