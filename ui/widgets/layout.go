// Package widgets contains the app's custom widgets and layouts.
package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"redline/ui/theme"
)

// flexLayout arranges objects along one axis. Those wrapped by Grow share the remaining space.
type flexLayout struct {
	gap      float32
	vertical bool
	// stretch resizes objects to the full extent of the cross axis.
	stretch bool
}

// NewRow arranges objects horizontally, each vertically centered.
func NewRow(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(flexLayout{gap: gap}, objects...)
}

// NewPanes arranges objects horizontally at full height.
func NewPanes(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(flexLayout{stretch: true}, objects...)
}

// NewColumn arranges objects vertically at full width.
func NewColumn(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(flexLayout{gap: gap, vertical: true, stretch: true}, objects...)
}

// toMainAxis transposes size for a column, so that Width is always along the main axis.
func (f flexLayout) toMainAxis(size fyne.Size) fyne.Size {
	if f.vertical {
		return fyne.NewSize(size.Height, size.Width)
	}
	return size
}

func isGrowing(object fyne.CanvasObject) bool {
	parent, isContainer := object.(*fyne.Container)
	return isContainer && parent.Layout == fyne.Layout(sizedLayout{grow: true})
}

func (f flexLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	total := fyne.NewSize(-f.gap, 0)
	for _, object := range objects {
		if object.Visible() {
			size := f.toMainAxis(object.MinSize())
			if isGrowing(object) {
				size.Width = 0
			}
			total = fyne.NewSize(total.Width+size.Width+f.gap, max(total.Height, size.Height))
		}
	}
	return f.toMainAxis(total.Max(fyne.Size{}))
}

func (f flexLayout) Layout(objects []fyne.CanvasObject, available fyne.Size) {
	available = f.toMainAxis(available)
	freeSpace := max(available.Width-f.toMainAxis(f.MinSize(objects)).Width, 0)
	growingCount := float32(0)
	for _, object := range objects {
		if object.Visible() && isGrowing(object) {
			growingCount++
		}
	}
	offset := float32(0)
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		size := f.toMainAxis(object.MinSize())
		if isGrowing(object) {
			size.Width = freeSpace / growingCount
		}
		if f.stretch {
			size.Height = available.Height
		}
		position := f.toMainAxis(fyne.NewSize(offset, float32(int(available.Height-size.Height)/2)))
		object.Move(fyne.NewPos(position.Width, position.Height))
		object.Resize(f.toMainAxis(size))
		offset += size.Width + f.gap
	}
}

// shrinkLayout is a row that never exceeds its available width.
type shrinkLayout struct{ flexLayout }

// ShrinkingRow is a Row with no minimum width. It truncates a Text that does not fit, and hides other objects.
func ShrinkingRow(gap float32) *fyne.Container {
	return container.New(shrinkLayout{flexLayout{gap: gap}})
}

func (s shrinkLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, s.flexLayout.MinSize(objects).Height)
}

func (s shrinkLayout) Layout(objects []fyne.CanvasObject, available fyne.Size) {
	offset := float32(0)
	for _, object := range objects {
		size := object.MinSize()
		if _, isText := object.(*Text); isText {
			size.Width = max(min(size.Width, available.Width-offset), 1)
		}
		SetVisible(object, offset+size.Width <= available.Width)
		object.Move(fyne.NewPos(offset, float32(int(available.Height-size.Height)/2)))
		object.Resize(size)
		offset += size.Width + s.gap
	}
}

// sizedLayout stacks its objects, and overrides their minimum width or height where its own is not zero.
type sizedLayout struct {
	fyne.Size
	grow bool
}

func (s sizedLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := layout.NewStackLayout().MinSize(objects)
	if s.Width > 0 {
		size.Width = s.Width
	}
	if s.Height > 0 {
		size.Height = s.Height
	}
	return size
}

func (sizedLayout) Layout(objects []fyne.CanvasObject, available fyne.Size) {
	layout.NewStackLayout().Layout(objects, available)
}

// WithFlexGrow makes objects fill the remaining space of their row or column. With no objects, it is a spacer.
func WithFlexGrow(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(sizedLayout{grow: true}, objects...)
}

// WithMinSize sets the minimum size of objects. For a dimension of 0, their own applies.
func WithMinSize(width, height float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(sizedLayout{Size: fyne.NewSize(width, height)}, objects...)
}

// WithPadding adds horizontal padding left and right of object, and vertical padding above and below.
func WithPadding(horizontal, vertical float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}

// NewRectangle returns a rectangle filled with the color of role.
func NewRectangle(role theme.Role, radius float32) *canvas.Rectangle {
	return &canvas.Rectangle{FillColor: role.Color(), CornerRadius: radius}
}

// WithBackground stacks object on a Rectangle.
func WithBackground(role theme.Role, radius float32, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewRectangle(role, radius), object)
}

// NewCard stacks object on a panel with a border.
func NewCard(radius float32, object fyne.CanvasObject) *fyne.Container {
	background := NewRectangle(theme.Panel, radius)
	background.StrokeColor = theme.Border.Color()
	background.StrokeWidth = 1
	return container.NewStack(background, object)
}

// NewSeparator returns a 1-point line for a column or between panes.
func NewSeparator() fyne.CanvasObject { return WithMinSize(1, 1, NewRectangle(theme.Border, 0)) }

// NewDivider returns a short vertical line for between groups of buttons.
func NewDivider() fyne.CanvasObject {
	return WithMinSize(1, theme.ControlHeight-theme.SpaceMedium, NewRectangle(theme.Border, 0))
}

// NewFlow arranges objects in rows that wrap at width.
func NewFlow(width, gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	rows := NewColumn(gap)
	var row *fyne.Container
	usedWidth := width
	for _, object := range objects {
		usedWidth += object.MinSize().Width + gap
		if usedWidth > width {
			row = NewRow(gap)
			usedWidth = object.MinSize().Width
			rows.Objects = append(rows.Objects, row)
		}
		row.Objects = append(row.Objects, object)
	}
	return rows
}

// SetChildren replaces the objects of parent. Unlike Refresh, it does not upload their textures again.
func SetChildren(parent *fyne.Container, objects ...fyne.CanvasObject) {
	parent.Objects = objects
	Relayout(parent)
	canvas.Refresh(parent)
}

// Relayout recomputes the layout of parent and its descendants, after sizes or visibility have changed.
func Relayout(parent *fyne.Container) {
	if parent.Layout != nil {
		parent.Layout.Layout(parent.Objects, parent.Size())
	}
	for _, object := range parent.Objects {
		if child, isContainer := object.(*fyne.Container); isContainer {
			Relayout(child)
		}
	}
}

// SetVisible shows or hides object, and does nothing if it is already in that state.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if visible && !object.Visible() {
		object.Show()
	} else if !visible && object.Visible() {
		object.Hide()
	}
}
