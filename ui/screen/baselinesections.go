package screen

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/record"
	"redline/ui/scene"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// baselineSections fills the inspector on the baselines screen.
type baselineSections struct {
	history   *state.History
	baselines *state.Baselines
	actions   *Actions
	builder   *inspectorBuilder
	changes   *changesSection
}

func (s baselineSections) addBaseline(baseline baseline.Info) {
	b, actions := s.builder, s.actions
	indicator := baselineIndicators[baseline.Status]
	label, emphasis := "No other version to restore", widgets.Normal
	if version, found := s.history.RestorableVersion(); found {
		label = fmt.Sprintf("Restore version %d%s", version.Number, formatVariantSuffix(baseline.Shot))
		emphasis = widgets.Primary
	}
	b.setHeader(
		b.newStatusRow(indicator),
		b.newWideButton(actions.RestoreVersion, label, emphasis),
		b.newSecondaryButton(actions.SealBaseline, "Approve"),
	)
	if baseline.Reason != "" {
		b.addNotice(indicator.Role, widgets.FormatSentence(baseline.Reason))
	}
	var versionRows []fyne.CanvasObject
	for index := range s.history.Versions {
		versionRows = append(versionRows, s.newVersionRow(index))
	}
	b.addSection("History", nil, versionRows...)
	s.changes.addChanges()
	b.addSection("This shot", nil, b.newLabelButton(actions.Reset, "Delete this baseline"))
	variantBaselines := format.Count(s.baselines.CountInVariant(baseline.Shot.Variant()), "baseline")
	b.addSection("The whole variant: "+baseline.Variant, nil,
		b.newLabelButton(actions.PromoteVariant, "Copy to another variant…"),
		b.newLabelButton(actions.ClearVariant, "Delete its "+variantBaselines+"…"),
	)
}

var defaultVersionNotes = map[record.Action]string{
	record.ActionUndo:   "Brought back by undo",
	record.ActionRedo:   "Brought back by redo",
	record.ActionAccept: "Saved unreviewed",
}

func (s baselineSections) newVersionRow(index int) fyne.CanvasObject {
	const shortHashLength = 7
	version := s.history.Versions[index]
	title := fmt.Sprintf("Version %d", version.Number)
	if version.Current {
		title += ", current"
	}
	titleRow := widgets.NewRow(0, widgets.WithFlexGrow(widgets.NewText(title, widgets.StrongText)))
	if len(s.history.Versions) > 1 {
		titleRow.Objects = append(titleRow.Objects, s.newSideButton(index, scene.Before, "Left"), s.newSideButton(index, scene.After, "Right"))
	}
	attribution := formatAttribution(version.Attribution)
	if version.Commit != "" {
		attribution += labelSeparator + version.Commit[:shortHashLength]
	}
	note := cmp.Or(widgets.FormatSentence(format.ApprovalNote(version.Note)), defaultVersionNotes[version.Action])
	return widgets.WithPadding(0, 2, widgets.NewColumn(0,
		titleRow,
		newParagraph(attribution, widgets.CaptionText),
		newParagraph(note, widgets.CaptionText.WithRole(theme.Foreground)),
	))
}

func (s baselineSections) newSideButton(index int, side scene.Side, label string) fyne.CanvasObject {
	props := widgets.ButtonProps{Label: label, Checked: s.history.ComparedIndexes[side] == index}
	button := widgets.NewButton(props, func() { s.history.CompareVersion(side, index) })
	button.Name = fmt.Sprintf("Version %d on the %s", s.history.Versions[index].Number, strings.ToLower(label))
	return button
}
