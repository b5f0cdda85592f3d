package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"redline/ui/theme"
)

// Emphasis is the visual prominence of a button.
type Emphasis int

// The emphasis levels, from lowest to highest.
const (
	Ghost Emphasis = iota
	Normal
	Primary
)

// ButtonProps holds the content and state of a button.
type ButtonProps struct {
	Label string
	Icon  theme.Icon
	// Accent is the icon's color. Key is displayed after Label.
	Accent theme.Role
	Key    string
	// HasMenu adds a drop-down arrow.
	HasMenu           bool
	Emphasis          Emphasis
	Checked, Disabled bool
}

// Button is activated with the mouse or, when focused, the keyboard.
type Button struct {
	widget.BaseWidget
	// Name identifies the button's purpose, and is stable when the button is rebuilt.
	Name  string
	OnTap func()
	// OnHover is called when the pointer enters or leaves.
	OnHover func(hovered bool)

	props            ButtonProps
	content          fyne.CanvasObject
	root             *fyne.Container
	background       *canvas.Rectangle
	hovered, focused bool
}

// NewButton returns a button.
func NewButton(props ButtonProps, onTap func()) *Button { return newButton(props, nil, onTap) }

// NewContentButton returns a button that displays content, highlighted if checked.
func NewContentButton(name string, content fyne.CanvasObject, checked bool, onTap func()) *Button {
	b := newButton(ButtonProps{Checked: checked}, content, onTap)
	b.Name = name
	return b
}

func newButton(props ButtonProps, content fyne.CanvasObject, onTap func()) *Button {
	b := &Button{
		Name: props.Label, OnTap: onTap, props: props, content: content,
		background: NewRectangle(theme.Transparent, theme.CornerRadius), root: container.NewStack(),
	}
	b.ExtendBaseWidget(b)
	b.rebuildContent()
	return b
}

// Props returns the button's properties.
func (b *Button) Props() ButtonProps { return b.props }

// SetProps replaces the button's properties.
func (b *Button) SetProps(props ButtonProps) {
	if props != b.props {
		b.props = props
		b.rebuildContent()
	}
}

// SetEnabled enables or disables the button.
func (b *Button) SetEnabled(enabled bool) {
	props := b.props
	props.Disabled = !enabled
	b.SetProps(props)
}

func (b *Button) rebuildContent() {
	b.updateBackground()
	if b.content != nil {
		SetChildren(b.root, b.background, b.content)
		return
	}
	props := b.props
	foreground := theme.Foreground
	switch {
	case props.Disabled:
		foreground = theme.Faint
	case props.Emphasis == Primary:
		foreground = theme.OnPrimary
	case props.Emphasis == Ghost && !props.Checked:
		foreground = theme.Muted
	}
	parts := NewRow(5)
	padding := float32(10)
	if props.Icon != "" {
		iconRole := foreground
		if props.Accent != theme.Transparent && !props.Disabled {
			iconRole = props.Accent
		}
		parts.Objects = append(parts.Objects, NewIconView(props.Icon, iconRole).Image)
		padding = 6
	}
	if props.Label != "" {
		parts.Objects = append(parts.Objects, NewText(props.Label, TextStyle{theme.FontSizeBody, props.Emphasis != Ghost, foreground}))
	}
	if props.Key != "" {
		parts.Objects = append(parts.Objects, NewText(props.Key, HeadingText.WithRole(theme.Faint)))
	}
	if props.HasMenu {
		parts.Objects = append(parts.Objects, NewIconView(theme.IconDown, foreground).Image)
	} else if props.Icon != "" && props.Label != "" {
		parts.Objects = append(parts.Objects, WithMinSize(0.1, 1))
	}
	SetChildren(b.root, b.background, WithMinSize(0, theme.ControlHeight, WithPadding(padding, 0, NewRow(0, WithFlexGrow(), parts, WithFlexGrow()))))
}

func (b *Button) updateBackground() {
	props := b.props
	isHighlighted := b.hovered && !props.Disabled
	fill := theme.Transparent.Color()
	switch {
	case props.Emphasis == Primary && !props.Disabled:
		fill = theme.Primary.Color()
		if isHighlighted {
			fill.A = 0xD8
		}
	case props.Checked || props.Emphasis != Ghost && isHighlighted:
		fill = theme.Selected.Color()
	case props.Emphasis != Ghost || isHighlighted:
		fill = theme.Hover.Color()
	}
	b.background.FillColor = fill
	b.background.StrokeColor = theme.Blue.Color()
	b.background.StrokeWidth = 0
	if b.focused {
		b.background.StrokeWidth = 2
	}
	canvas.Refresh(b.background)
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(b.root) }

func (b *Button) findCanvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(b) }

// Tapped implements fyne.Tappable. It unfocuses any text field, so that shortcuts work again.
func (b *Button) Tapped(*fyne.PointEvent) {
	if c := b.findCanvas(); c != nil && c.Overlays().Top() == nil {
		c.Unfocus()
	}
	b.invokeOnTap()
}

// lastMouseDown records the most recent mouse press. Fyne reports all of them on one goroutine.
var lastMouseDown struct {
	button   *Button
	position fyne.Position
}

// MouseDown implements desktop.Mouseable.
func (b *Button) MouseDown(event *desktop.MouseEvent) {
	lastMouseDown.button = b
	lastMouseDown.position = event.AbsolutePosition
}

// MouseUp implements desktop.Mouseable. Fyne taps only the object that received MouseDown, and so
// would lose a click during which the button was rebuilt.
func (b *Button) MouseUp(event *desktop.MouseEvent) {
	const maxDistance = 4
	delta := event.AbsolutePosition.Subtract(lastMouseDown.position)
	pressed := lastMouseDown.button
	lastMouseDown.button = nil
	wasRebuilt := pressed != nil && pressed != b && pressed.Name == b.Name
	isStationary := max(delta.X, -delta.X, delta.Y, -delta.Y) <= maxDistance
	if wasRebuilt && isStationary && event.Button == desktop.MouseButtonPrimary {
		b.Tapped(nil)
	}
}

func (b *Button) invokeOnTap() {
	if b.OnHover != nil {
		b.OnHover(false)
	}
	if !b.props.Disabled && b.OnTap != nil {
		b.OnTap()
	}
}

func (b *Button) setHovered(hovered bool) {
	b.hovered = hovered
	b.updateBackground()
	if b.OnHover != nil {
		b.OnHover(hovered)
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(*desktop.MouseEvent) { b.setHovered(true) }

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() { b.setHovered(false) }

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() {
	b.focused = true
	b.updateBackground()
}

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() {
	b.focused = false
	b.updateBackground()
}

// TypedKey implements fyne.Focusable. Like the methods below, it forwards other keys to the window.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeySpace || event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter {
		b.invokeOnTap()
	} else if c := b.findCanvas(); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(event)
	}
}

// TypedRune implements fyne.Focusable.
func (b *Button) TypedRune(r rune) {
	if c := b.findCanvas(); c != nil && c.OnTypedRune() != nil {
		c.OnTypedRune()(r)
	}
}

// KeyDown implements desktop.Keyable.
func (b *Button) KeyDown(event *fyne.KeyEvent) {
	if c, isDesktop := b.findCanvas().(desktop.Canvas); isDesktop && c.OnKeyDown() != nil {
		c.OnKeyDown()(event)
	}
}

// KeyUp implements desktop.Keyable.
func (b *Button) KeyUp(*fyne.KeyEvent) {}

// ButtonGroup joins mutually exclusive buttons on one background.
func ButtonGroup(buttons ...fyne.CanvasObject) fyne.CanvasObject {
	return WithBackground(theme.Hover, theme.CornerRadius+2, WithPadding(2, 2, NewRow(0, buttons...)))
}

// NewSegmentedControl returns a ButtonGroup with one button for each of labels, which tracks its selection.
func NewSegmentedControl(labels []string, selectedIndex int, onChanged func(int)) fyne.CanvasObject {
	buttons := make([]fyne.CanvasObject, len(labels))
	var selectIndex func(int)
	for i, label := range labels {
		buttons[i] = NewButton(ButtonProps{Label: label, Checked: i == selectedIndex}, func() { selectIndex(i) })
	}
	selectIndex = func(selectedIndex int) {
		for i, label := range labels {
			buttons[i].(*Button).SetProps(ButtonProps{Label: label, Checked: i == selectedIndex})
		}
		onChanged(selectedIndex)
	}
	return NewRow(0, ButtonGroup(buttons...))
}
