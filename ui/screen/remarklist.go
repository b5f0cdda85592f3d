package screen

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

// remarkList displays the objections and comments on the current shot or cause. It is hidden if there are none.
type remarkList struct {
	app     *state.App
	tooltip *widgets.Tooltip
	root    *fyne.Container
	// displayedKey identifies the remarks that root was built from.
	displayedKey record.Key
}

func newRemarkList(options Options) *remarkList {
	return &remarkList{app: options.App, tooltip: options.Controls.Tooltip, root: widgets.NewColumn(theme.SpaceSmall)}
}

// computeRemarksKey is equal for two lists of remarks that are displayed alike.
func computeRemarksKey(remarks []overview.Remark) record.Key {
	var descriptions []string
	for _, remark := range remarks {
		summary := format.DescribeRemark(remark)
		content := fmt.Sprint(remark.Number, remark.Comment.ID, remark.Attribution, remark.Outdated, remark.Shots, remark.Example)
		descriptions = append(descriptions, summary, remark.Text, content)
	}
	return record.ComputeKey(descriptions)
}

func (l *remarkList) updateRemarks() {
	remarks := l.app.Comments.ListRemarks()
	widgets.SetVisible(l.root, len(remarks) > 0)
	key := computeRemarksKey(remarks)
	if key == l.displayedKey {
		return
	}
	l.displayedKey = key
	l.root.Objects = []fyne.CanvasObject{widgets.NewText("Comments", widgets.HeadingText)}
	for _, remark := range remarks {
		l.root.Objects = append(l.root.Objects, l.newRemarkCard(remark))
	}
}

func (l *remarkList) newRemarkCard(remark overview.Remark) fyne.CanvasObject {
	const padding = 10
	const textWidth = inspectorContentWidth - 2*padding
	author := widgets.NewText(formatAttribution(remark.Attribution), widgets.CaptionText)
	titleRow := widgets.NewRow(6, newRemarkBadge(remark), widgets.WithFlexGrow(author))
	if comment := remark.Comment; comment.ID != "" {
		number := strconv.Itoa(remark.Number)
		titleRow.Objects = append(titleRow.Objects, widgets.NewRow(0,
			l.newIconButton("Edit comment "+number, theme.IconEdit, func() { l.app.Comments.StartEditing(comment) }),
			l.newIconButton("Delete comment "+number, theme.IconTrash, func() { l.app.Comments.DeleteComment(comment.ID) }),
		))
	}
	subject := format.DescribeRemark(remark)
	if l.app.Session.Page == state.PageCause {
		subject = formatRemarkShots(&l.app.Session, remark)
	}
	if remark.Outdated {
		subject += ", in an earlier capture"
	}
	content := widgets.NewColumn(theme.SpaceTiny, titleRow)
	content.Objects = append(content.Objects, newUserText(remark.Text, textWidth)...)
	content.Objects = append(content.Objects, widgets.NewParagraph(subject, widgets.CaptionText, textWidth))
	return widgets.WithBackground(theme.Raised, theme.CornerRadius+2, widgets.WithPadding(padding, theme.SpaceSmall, content))
}

func (l *remarkList) newIconButton(name string, icon theme.Icon, onTap func()) *widgets.Button {
	button := widgets.NewButton(widgets.ButtonProps{Icon: icon}, onTap)
	button.Name = name
	l.tooltip.AttachTo(button, name)
	return button
}

// newRemarkBadge displays a comment's number as its pin does, or else that the remark is an objection.
func newRemarkBadge(remark overview.Remark) fyne.CanvasObject {
	const height = 18
	if remark.Comment.ID == "" {
		return widgets.NewBadge(theme.Rejected)
	}
	number := widgets.NewText(strconv.Itoa(remark.Number), widgets.HeadingText.WithRole(theme.OnPrimary))
	width := max(number.MinSize().Width+theme.SpaceSmall, height)
	return widgets.WithMinSize(width, height, widgets.WithBackground(theme.Primary, height/2, container.NewCenter(number)))
}

func formatRemarkShots(session *state.Session, remark overview.Remark) string {
	if len(remark.Shots) > 1 {
		return format.Count(len(remark.Shots), "shot")
	}
	return session.Labels.Label(remark.Example.Shot)
}

// newUserText returns all of text as paragraphs. One paragraph has a limited number of lines, so a long
// line is split at a space.
func newUserText(text string, width float32) []fyne.CanvasObject {
	const runesPerPoint = 1.2
	maxLength := int(width * runesPerPoint)
	var paragraphs []fyne.CanvasObject
	for line := range strings.Lines(text) {
		for runes := []rune(line); len(runes) > 0; {
			length := len(runes)
			if length > maxLength {
				length = maxLength
				for length > maxLength/2 && runes[length] != ' ' {
					length--
				}
			}
			paragraphs = append(paragraphs, widgets.NewParagraph(string(runes[:length]), widgets.BodyText, width))
			runes = runes[length:]
		}
	}
	return paragraphs
}

// listPins returns the pins of the current shot's remarks, and of the draft.
func listPins(app *state.App) []viewer.Pin {
	var pins []viewer.Pin
	addPin := func(name shot.Name, box compare.Box, label string) {
		if name == app.List.Current && box != (compare.Box{}) {
			pins = append(pins, viewer.Pin{Box: box.Rect(), Label: label})
		}
	}
	for _, remark := range app.Comments.ListRemarks() {
		label := strconv.Itoa(remark.Number)
		if remark.Comment.ID == "" {
			label = "×"
		}
		addPin(remark.Example.Shot, remark.Example.Box, label)
	}
	if draft := app.Comments.Draft; app.Comments.IsWriting() && draft.Original.ID == "" {
		addPin(draft.Anchor.Shot, draft.Anchor.Box, "+")
	}
	return pins
}

// OnPinPlaced implements viewer.Listener.
func (p *viewerPane) OnPinPlaced(box image.Rectangle) { p.app.Comments.PinDraft(box) }
