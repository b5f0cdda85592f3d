package screen

import (
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"redline/internal/format"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const pageMargin = widgets.GridMargin + tileMargin

var pageTitleText = widgets.TextStyle{Size: 19, Bold: true, Role: theme.Foreground}

// pageHeader is the title of a page, with a line of details under it and controls beside it.
type pageHeader struct {
	root           *fyne.Container
	title, details *widgets.Text
}

func newPageHeader(controls ...fyne.CanvasObject) *pageHeader {
	const height = 72
	h := &pageHeader{title: widgets.NewText("", pageTitleText), details: widgets.NewText("", widgets.MutedText)}
	row := widgets.NewRow(theme.SpaceSmall, widgets.WithFlexGrow(widgets.NewColumn(2, h.title, h.details)))
	row.Objects = append(row.Objects, controls...)
	h.root = widgets.WithMinSize(0, height, widgets.WithPadding(pageMargin, 0, row))
	return h
}

// markFilter has a button for each state.Mark that something has.
type markFilter struct {
	list    *state.ShotList
	root    *fyne.Container
	buttons map[state.Mark]*widgets.Button
}

var markProps = map[state.Mark]widgets.ButtonProps{
	state.MarkRejected:        {Label: "rejected", Icon: theme.Rejected.Icon, Accent: theme.Rejected.Role},
	state.MarkCommented:       {Label: "commented", Icon: theme.IconComment},
	state.MarkApprovedEarlier: {Label: "approved earlier", Icon: theme.Approved.Icon},
}

func newMarkFilter(list *state.ShotList) *markFilter {
	f := &markFilter{list: list, root: widgets.NewRow(2), buttons: map[state.Mark]*widgets.Button{}}
	for _, mark := range []state.Mark{state.MarkApprovedEarlier, state.MarkRejected, state.MarkCommented} {
		button := widgets.NewButton(markProps[mark], func() { list.ToggleMark(mark) })
		button.Name = "Show " + markProps[mark].Label
		f.buttons[mark] = button
		f.root.Objects = append(f.root.Objects, button)
	}
	f.root.Hide()
	return f
}

func (f *markFilter) updateButtons(countMarked func(state.Mark) int) {
	hasButton := false
	for mark, button := range f.buttons {
		count, props := countMarked(mark), markProps[mark]
		props.Label = format.Number(count) + " " + props.Label
		props.Checked = f.list.Filter.Mark == mark
		button.SetProps(props)
		widgets.SetVisible(button, count > 0 || props.Checked)
		hasButton = hasButton || button.Visible()
	}
	widgets.SetVisible(f.root, hasButton)
}

// pageNotices displays the session's error above a page, and explains over it why it is empty.
type pageNotices struct {
	errorSlot, placeholderSlot *fyne.Container
	displayedErr               error
	displayedPlaceholder       placeholder
}

func newPageNotices() *pageNotices {
	return &pageNotices{errorSlot: widgets.NewColumn(0), placeholderSlot: container.NewCenter()}
}

func (n *pageNotices) updateNotices(err error, current placeholder) {
	if !errors.Is(err, n.displayedErr) {
		n.displayedErr = err
		n.errorSlot.Objects = nil
		if err != nil {
			n.errorSlot.Objects = []fyne.CanvasObject{newErrorBanner(err)}
		}
	}
	if current == n.displayedPlaceholder {
		return
	}
	n.displayedPlaceholder = current
	n.placeholderSlot.Objects = nil
	if current != (placeholder{}) {
		n.placeholderSlot.Objects = []fyne.CanvasObject{widgets.NewColumn(theme.SpaceSmall,
			widgets.NewText(current.title, widgets.TitleText),
			widgets.NewParagraph(current.hint, widgets.MutedText, messageWidth-60),
		)}
	}
}

// newGridPage returns a page with header above grid.
func newGridPage(header fyne.CanvasObject, notices *pageNotices, grid *widgets.Grid) *fyne.Container {
	content := widgets.NewColumn(0, notices.errorSlot, header, widgets.WithFlexGrow(grid, notices.placeholderSlot))
	return widgets.WithBackground(theme.Background, 0, content)
}

func newErrorBanner(err error) fyne.CanvasObject {
	message := widgets.FormatSentence(err.Error()) + " Redline carries on by itself once that is put right."
	row := widgets.NewRow(theme.SpaceSmall,
		widgets.NewIconView(theme.IconAlert, theme.Problem).Image,
		widgets.NewParagraph(message, widgets.BodyText, messageWidth),
	)
	background := &canvas.Rectangle{FillColor: theme.Problem.Tint()}
	return container.NewStack(background, widgets.WithPadding(theme.SpaceMedium, theme.SpaceSmall, row))
}
