package widgets

import (
	"sort"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"redline/ui/theme"
	"redline/ui/typeset"
)

// TextStyle is a font size, weight and color.
type TextStyle struct {
	Size float32
	Bold bool
	Role theme.Role
}

// The styles.
var (
	BodyText    = TextStyle{theme.FontSizeBody, false, theme.Foreground}
	MutedText   = TextStyle{theme.FontSizeBody, false, theme.Muted}
	StrongText  = TextStyle{theme.FontSizeBody, true, theme.Foreground}
	CaptionText = TextStyle{theme.FontSizeSmall, false, theme.Muted}
	HeadingText = TextStyle{theme.FontSizeSmall, true, theme.Muted}
	TitleText   = TextStyle{theme.FontSizeTitle, true, theme.Foreground}
)

// WithRole returns the style with the color of role.
func (s TextStyle) WithRole(role theme.Role) TextStyle {
	s.Role = role
	return s
}

func (s TextStyle) measureText(text string) fyne.Size {
	if typeset.IsComplex(text) {
		return fyne.NewSize(typesetter.ShapeLine(text, s.Size, s.Bold).Width, s.measureText("x").Height)
	}
	return fyne.MeasureText(text, s.Size, fyne.TextStyle{Bold: s.Bold})
}

// Fits reports whether text is at most width points wide.
func (s TextStyle) Fits(text string, width float32) bool { return s.measureText(text).Width <= width }

// countFittingGraphemes returns how many of graphemes, followed by suffix, fit in width.
func (s TextStyle) countFittingGraphemes(graphemes []string, suffix string, width float32) int {
	return sort.Search(len(graphemes), func(index int) bool { return !s.Fits(strings.Join(graphemes[:index+1], "")+suffix, width) })
}

// Text is a single line, truncated with an ellipsis if it does not fit.
type Text struct {
	widget.BaseWidget
	text  string
	style TextStyle
	line  canvas.Text
	size  fyne.Size
	// objects holds line or, for complex text, a drawing of it.
	objects [1]fyne.CanvasObject
}

// NewText returns a line of text.
func NewText(text string, style TextStyle) *Text {
	t := &Text{}
	t.ExtendBaseWidget(t)
	t.SetStyledText(text, style)
	return t
}

// maxLineLength is more runes than any line can display, and bounds the cost of measuring.
const maxLineLength = 300

// SetStyledText changes the text and its style.
func (t *Text) SetStyledText(text string, style TextStyle) {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
	text = string(runes[:min(len(runes), maxLineLength)])
	if text == t.text && style == t.style {
		return
	}
	t.text = text
	t.style = style
	t.size = style.measureText(text)
	t.line.TextSize = style.Size
	t.line.TextStyle.Bold = style.Bold
	t.line.Color = style.Role.Color()
	t.truncateToWidth()
}

// SetText changes the text and keeps its style.
func (t *Text) SetText(text string) { t.SetStyledText(text, t.style) }

// String returns the text before truncation to the width.
func (t *Text) String() string { return t.text }

func (t *Text) truncateToWidth() {
	t.line.Text = t.text
	if width := t.Size().Width; width > 0 && t.size.Width > width+0.5 {
		graphemes := typeset.SplitGraphemes(t.text)
		suffix := "…"
		// Names and paths differ at their ends, so they are truncated in the middle.
		if strings.Contains(t.text, "/") || !strings.Contains(t.text, " ") {
			suffixLength := t.style.countFittingGraphemes(graphemes, suffix, width) * 2 / 3
			suffix += strings.Join(graphemes[len(graphemes)-suffixLength:], "")
		}
		t.line.Text = strings.Join(graphemes[:t.style.countFittingGraphemes(graphemes, suffix, width)], "") + suffix
	}
	t.line.Resize(t.Size())
	t.objects[0] = &t.line
	if typeset.IsComplex(t.line.Text) {
		t.objects[0] = newShapedText(t.line.Text, t.style, t.Size().Height)
	}
	canvas.Refresh(&t.line)
	canvas.Refresh(t)
}

// Resize implements fyne.CanvasObject.
func (t *Text) Resize(size fyne.Size) {
	if size != t.Size() {
		t.BaseWidget.Resize(size)
		t.truncateToWidth()
	}
}

// MinSize implements fyne.CanvasObject.
func (t *Text) MinSize() fyne.Size { return t.size }

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return textRenderer{t} }

// NewParagraph wraps text at width, and breaks a word only if it is wider than that.
func NewParagraph(text string, style TextStyle, width float32) *fyne.Container {
	const maxLineCount = 14
	lines := NewColumn(2)
	addLine := func(line string) { lines.Objects = append(lines.Objects, NewText(line, style)) }
	for source := range strings.Lines(text) {
		remaining := typeset.SplitGraphemes(strings.TrimSpace(source))
		for len(remaining) > 0 && len(lines.Objects) < maxLineCount {
			length := len(remaining)
			if len(lines.Objects) < maxLineCount-1 {
				length = style.findLineBreak(remaining, width)
			}
			addLine(strings.Join(remaining[:length], ""))
			remaining = remaining[length:]
			for len(remaining) > 0 && remaining[0] == " " {
				remaining = remaining[1:]
			}
		}
	}
	return WithMinSize(width, 0, lines)
}

// findLineBreak returns how many of graphemes belong on the first line, which is at least one.
func (s TextStyle) findLineBreak(graphemes []string, width float32) int {
	if len(graphemes) <= maxLineLength && s.Fits(strings.Join(graphemes, ""), width) {
		return len(graphemes)
	}
	length := max(s.countFittingGraphemes(graphemes[:min(len(graphemes), maxLineLength)], "", width), 1)
	for index := min(length, len(graphemes)-1); index > 0; index-- {
		if graphemes[index] == " " {
			return index
		}
	}
	return length
}

const iconSize = 16

// IconView displays a theme.Icon.
type IconView struct {
	*canvas.Image
	icon theme.Icon
	role theme.Role
}

// NewIconView returns icon in the color of role.
func NewIconView(icon theme.Icon, role theme.Role) *IconView {
	v := &IconView{Image: &canvas.Image{}}
	v.SetMinSize(fyne.NewSquareSize(iconSize))
	v.SetIcon(icon, role)
	return v
}

// SetIcon changes the icon and its color. An empty icon hides the view.
func (v *IconView) SetIcon(icon theme.Icon, role theme.Role) {
	if icon != "" && (icon != v.icon || role != v.role) {
		v.icon = icon
		v.role = role
		v.Resource = icon.Resource(role)
		v.Refresh()
	}
	SetVisible(v.Image, icon != "")
}

// NewBadge displays indicator on a rounded background.
func NewBadge(indicator theme.Indicator) fyne.CanvasObject {
	const height = 22
	background := &canvas.Rectangle{FillColor: indicator.Role.Tint(), CornerRadius: height / 2}
	return WithMinSize(0, height, background, WithPadding(theme.SpaceTiny, 0,
		NewRow(2, NewIconView(indicator.Icon, indicator.Role).Image, NewText(indicator.Label, HeadingText.WithRole(indicator.Role)), WithMinSize(2, 1))))
}

// NewKeycap displays the label of a key.
func NewKeycap(key string) fyne.CanvasObject {
	return WithMinSize(0, 20, WithBackground(theme.Raised, theme.SpaceTiny, WithPadding(6, 0, container.NewCenter(NewText(key, HeadingText)))))
}

// NewNotice displays text, followed by footer, on a background tinted with role.
func NewNotice(role theme.Role, text string, width float32, footer ...fyne.CanvasObject) fyne.CanvasObject {
	const padding = 10
	lines := NewColumn(theme.SpaceSmall, append([]fyne.CanvasObject{NewParagraph(text, BodyText, width-2*padding)}, footer...)...)
	background := &canvas.Rectangle{FillColor: role.Tint(), CornerRadius: theme.CornerRadius}
	return container.NewStack(background, WithPadding(padding, theme.SpaceSmall, lines))
}
