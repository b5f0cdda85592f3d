package screen

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"redline/capture/site"
	"redline/internal/format"
	"redline/internal/overview"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

// maxListedCauses is how many causes are listed around the selected one.
const maxListedCauses = 8

// changesSection adds the shot's causes to the inspector, with details of the selected change.
type changesSection struct {
	app     *state.App
	actions *Actions
	builder *inspectorBuilder
	viewer  *viewer.Viewer
	preview regionPreview
}

func (s *changesSection) addChanges() {
	comparison := &s.app.Comparison
	if !comparison.HasBothImages() {
		return
	}
	result := comparison.Scene.Comparison
	causes := s.app.ShotCauses.ListCauses()
	pixelSummary := format.PixelCounts(result.Result)
	summaryText := newParagraph(widgets.FormatSentence(pixelSummary), widgets.CaptionText)
	if len(causes) == 0 {
		if pixelSummary != "" {
			s.builder.addObject(summaryText)
		}
		return
	}
	selectedIndex := slices.IndexFunc(causes, func(cause state.ShotCause) bool { return slices.Contains(cause.ChangeIndexes, comparison.ChangeIndex) })
	firstIndex := max(min(selectedIndex-1, len(causes)-maxListedCauses), 0)
	endIndex := min(firstIndex+maxListedCauses, len(causes))
	var rows []fyne.CanvasObject
	for index := firstIndex; index < endIndex; index++ {
		rows = append(rows, s.newCauseRow(causes[index], index == selectedIndex))
		if index == selectedIndex {
			rows = append(rows, s.newChangeDetails(causes[index]))
		}
	}
	if endIndex < len(causes) {
		next := causes[endIndex]
		props := widgets.ButtonProps{Label: format.Number(len(causes)-endIndex) + " more"}
		rows = append(rows, widgets.NewButton(props, func() { s.selectChangeOf(next) }))
	}
	rows = append(rows, widgets.WithPadding(0, 2, summaryText))
	var stepButtons []fyne.CanvasObject
	if len(comparison.Scene.Changes()) > 1 {
		stepButtons = []fyne.CanvasObject{s.builder.newIconButton(s.actions.PreviousChange), s.builder.newIconButton(s.actions.NextChange)}
	}
	s.builder.addSection("What changed", stepButtons, rows...)
}

// selectChangeOf selects the first change of cause or, if one is selected, the next.
func (s *changesSection) selectChangeOf(cause state.ShotCause) {
	comparison := &s.app.Comparison
	nextIndex := (slices.Index(cause.ChangeIndexes, comparison.ChangeIndex) + 1) % len(cause.ChangeIndexes)
	comparison.SelectChange(cause.ChangeIndexes[nextIndex])
	s.viewer.FrameCurrentChange()
}

func (s *changesSection) newCauseRow(cause state.ShotCause, isSelected bool) fyne.CanvasObject {
	const padding, iconWidth = 6, 22
	indicator, isDecided := stateIndicators[cause.State]
	if !isDecided {
		indicator = theme.StatusIndicator(s.app.Comparison.Scene.GetChangeStatus(cause.ChangeIndexes[0]))
	}
	count := widgets.NewText("", widgets.CaptionText)
	if len(cause.ChangeIndexes) > 1 {
		count.SetText(" ×" + format.Number(len(cause.ChangeIndexes)))
	}
	textWidth := inspectorContentWidth - 2*padding - iconWidth - count.MinSize().Width
	row := widgets.NewPanes(
		widgets.WithMinSize(iconWidth, 0, widgets.NewColumn(0, widgets.NewRow(0, widgets.NewIconView(indicator.Icon, indicator.Role).Image))),
		widgets.NewParagraph(cause.Summary, widgets.BodyText, textWidth),
		widgets.NewColumn(0, widgets.WithPadding(0, 1, count)),
	)
	return widgets.NewContentButton(cause.Summary, widgets.WithPadding(padding, padding, row), isSelected, func() { s.selectChangeOf(cause) })
}

func (s *changesSection) newChangeDetails(cause state.ShotCause) fyne.CanvasObject {
	b, comparison := s.builder, &s.app.Comparison
	details := widgets.NewColumn(6)
	if region, isRegion := comparison.CurrentRegion(); isRegion {
		s.preview.setRegion(s.app.Session.Scope(), comparison.Scene, region.Box, s.viewer.Scale())
		details.Objects = append(details.Objects, s.preview.buildRow())
		if element, found := comparison.PageContent.FindElement(region.Box); found {
			details.Objects = append(details.Objects, newElementLabel(element))
		}
		position := fmt.Sprintf("At %d, %d", region.X, region.Y)
		if len(cause.ChangeIndexes) > 1 {
			position += fmt.Sprintf("%s%d of %d", labelSeparator, slices.Index(cause.ChangeIndexes, comparison.ChangeIndex)+1, len(cause.ChangeIndexes))
		}
		toolRow := widgets.NewRow(0, widgets.WithFlexGrow(widgets.NewText(position, widgets.CaptionText)))
		if s.actions.IgnoreRegion.IsEnabled() {
			toolRow.Objects = append(toolRow.Objects, b.newIconButton(s.actions.IgnoreRegion))
		}
		toolRow.Objects = append(toolRow.Objects, b.newIconButton(s.actions.CopyCrop), b.newIconButton(s.actions.SaveCrop))
		details.Objects = append(details.Objects, toolRow)
	}
	if cause.Entry != nil {
		details.Objects = append(details.Objects, s.listCauseButtons(cause)...)
	}
	return widgets.WithPadding(0, 2, details)
}

func (s *changesSection) listCauseButtons(cause state.ShotCause) []fyne.CanvasObject {
	var buttons []fyne.CanvasObject
	entry := cause.Entry
	names := s.app.ShotCauses.ListApprovalShots(entry)
	switch {
	case cause.State != overview.Undecided || !s.actions.ApproveCause.IsEnabled():
	case len(names) > 1:
		buttons = append(buttons, s.builder.newSecondaryButton(s.actions.ApproveCause, "Approve on all "+format.Count(len(names), "shot")))
	case len(cause.ChangeIndexes) < len(s.app.Comparison.Scene.Regions()):
		buttons = append(buttons, s.builder.newSecondaryButton(s.actions.ApproveCause, "Approve this change"))
	}
	if len(entry.Occurrences) > 1 {
		props := widgets.ButtonProps{Label: "See all " + format.Number(len(entry.Occurrences))}
		buttons = append(buttons, widgets.NewButton(props, func() { s.app.Pages.OpenEntry(entry.ID) }))
	}
	return buttons
}

func newElementLabel(element site.Element) fyne.CanvasObject {
	var rows []fyne.CanvasObject
	if element.Label != "" {
		rows = append(rows, widgets.NewRow(0, widgets.WithFlexGrow(widgets.NewText("In “"+element.Label+"”", widgets.BodyText))))
	}
	rows = append(rows, newParagraph(element.Selector, widgets.CaptionText))
	return widgets.NewColumn(2, rows...)
}
