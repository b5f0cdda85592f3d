package screen

import (
	"fmt"
	"image"
	"path"
	"slices"

	"fyne.io/fyne/v2"

	"redline/ui/scene"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// designSections adds a shot's design export to the inspector, and describes a pair that is not a result's.
type designSections struct {
	app     *state.App
	actions *Actions
	builder *inspectorBuilder
	changes *changesSection
}

func (s designSections) addExport() {
	if !s.app.Designs.CanSetExport() {
		return
	}
	b := s.builder
	var rows []fyne.CanvasObject
	if export := s.app.Comparison.DesignExport; export.Width > 0 {
		rows = append(rows, b.newLabelButton(s.actions.ToggleExport, truncateLabel("Compare with "+path.Base(export.Path), 34)))
	} else {
		rows = append(rows, newParagraph("Drop an export here to compare this shot with its design.", widgets.CaptionText))
	}
	b.addSection("Design export", []fyne.CanvasObject{b.newIconButton(s.actions.ChooseExportDirectory), b.newIconButton(s.actions.ChooseExport)}, rows...)
}

// addPair fills the whole inspector.
func (s designSections) addPair() {
	b, comparison := s.builder, &s.app.Comparison
	closeButton := b.newLabelButton(s.actions.CloseProject, "Close")
	if s.app.Session.Screen != state.ScreenPair {
		closeButton = b.newLabelButton(s.actions.ToggleExport, "Back to the review")
	}
	b.setHeader(b.newStatusRow(theme.StatusIndicator(comparison.Scene.Comparison.Status)), closeButton)

	files := comparison.Pair
	if comparison.Scene.IsSwapped {
		slices.Reverse(files[:])
	}
	displayedWidths := [2]int{comparison.Scene.Comparison.Baseline.Width, comparison.Scene.Comparison.Width}
	b.addSection("On screen", []fyne.CanvasObject{b.newIconButton(s.actions.Swap)},
		newPairImageRow("Left", files[scene.Before], displayedWidths[scene.Before]),
		newPairImageRow("Right", files[scene.After], displayedWidths[scene.After]),
	)
	nudgeRow := widgets.NewRow(0, widgets.WithFlexGrow(widgets.NewText(formatNudge(comparison.Adjustment.Nudge), widgets.BodyText)))
	for _, action := range s.actions.Nudges {
		nudgeRow.Objects = append(nudgeRow.Objects, b.newIconButton(action))
	}
	b.addSection(truncateLabel("Nudge: "+comparison.Pair[scene.Before].Label, 40), nil, nudgeRow)
	s.changes.addChanges()
}

func newPairImageRow(side string, file state.PairImage, displayedWidth int) fyne.CanvasObject {
	detail := fmt.Sprintf("%s%s%d × %d", side, labelSeparator, file.Size.X, file.Size.Y)
	if displayedWidth != file.Size.X {
		detail += ", scaled to " + formatZoom(float64(displayedWidth)/float64(file.Size.X))
	}
	return widgets.WithPadding(0, 2, widgets.NewColumn(2, widgets.NewText(file.Label, widgets.BodyText), widgets.NewText(detail, widgets.CaptionText)))
}

func formatNudge(nudge image.Point) string {
	if nudge == (image.Point{}) {
		return "Not nudged"
	}
	return fmt.Sprintf("x %+d, y %+d", nudge.X, nudge.Y)
}
