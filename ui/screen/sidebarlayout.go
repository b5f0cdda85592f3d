package screen

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/ui/widgets"
)

const (
	// sidebarWidth is the default width.
	sidebarWidth    = 268
	minSidebarWidth = 200
	// minComparisonWidth is what the viewer and the inspector need.
	minComparisonWidth = minWidth - sidebarWidth
)

// sidebarLayout gives its content the width that the user chose, as far as the window has room. Its
// objects are the content and the resize handle.
type sidebarLayout struct {
	canvas         fyne.Canvas
	preferredWidth float32
}

// newResizableSidebar calls onResized whenever the user drags the handle.
func newResizableSidebar(options Options, content fyne.CanvasObject, onResized func()) *fyne.Container {
	layout := &sidebarLayout{canvas: options.Controls.Canvas, preferredWidth: cmp.Or(options.SidebarWidth, sidebarWidth)}
	handle := widgets.NewResizeHandle(func(x float32) {
		layout.preferredWidth = layout.clampWidth(float32(int(x)))
		options.OnSidebarResized(layout.preferredWidth)
		onResized()
	})
	return container.New(layout, content, handle)
}

func (l *sidebarLayout) clampWidth(width float32) float32 {
	maxWidth := max(float32(int(l.canvas.Size().Width))-minComparisonWidth, sidebarWidth)
	return min(max(width, minSidebarWidth), maxWidth)
}

func (l *sidebarLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(l.clampWidth(l.preferredWidth), 0)
}

func (l *sidebarLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	content, handle := objects[0], objects[1]
	content.Resize(size)
	handle.Resize(fyne.NewSize(handle.MinSize().Width, size.Height))
	handle.Move(fyne.NewPos(size.Width-handle.MinSize().Width, 0))
}
