package screen

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// adviceSections adds the language model's opinion and the shot's assertions to the inspector.
type adviceSections struct {
	advisor     *state.Advisor
	llmSettings *state.LLMSettings
	actions     *Actions
	builder     *inspectorBuilder
}

var opinionNotes = map[record.ModelVerdict]string{
	record.ModelPass:       "The baseline stays as it is until you approve.",
	record.ModelNotChecked: "The pixels decide.",
}

func (s adviceSections) newPendingRow() fyne.CanvasObject {
	return newParagraph("Asking "+s.llmSettings.Current.Model+"…", widgets.MutedText)
}

func (s adviceSections) addOpinion(item queue.Item) {
	var rows []fyne.CanvasObject
	explanation, pending := s.advisor.FindExplanation(item)
	switch {
	case pending:
		rows = append(rows, s.newPendingRow())
	case item.Opinion != nil && (item.Opinion.Verdict.IsDecided() || explanation == nil):
		note := ""
		if !item.Approved && item.Rejection == nil {
			note = opinionNotes[item.Opinion.Verdict]
		}
		rows = append(rows, newOpinionCard(*item.Opinion, note))
	case explanation != nil:
		note := "This changes no verdict. " + widgets.FormatSentence(format.ModelUsage(explanation.Usage))
		rows = append(rows, newOpinionCard(explanation.Opinion, note))
	}
	if s.advisor.CanExplain() && s.llmSettings.IsEnabled() {
		rows = append(rows, s.builder.newSecondaryButton(s.actions.Explain, "Explain"))
	}
	if len(rows) > 0 {
		s.builder.addSection("Second opinion", nil, widgets.NewColumn(6, rows...))
	}
}

func newOpinionCard(opinion record.Opinion, note string) fyne.CanvasObject {
	const padding = 10
	const textWidth = inspectorContentWidth - 2*padding
	noteText := widgets.NewParagraph(note, widgets.CaptionText, textWidth)
	if !opinion.Verdict.IsDecided() {
		return newNotice(theme.Amber, widgets.FormatSentence(format.ModelFailure(opinion.ModelCall)), noteText)
	}
	role, label := theme.Objection, "Regression"
	if opinion.Verdict == record.ModelPass {
		role, label = theme.Green, "Harmless"
	}
	rows := []fyne.CanvasObject{widgets.NewRow(6,
		widgets.NewIconView(theme.IconModel, role).Image,
		widgets.NewText(label, widgets.StrongText.WithRole(role)),
		widgets.WithFlexGrow(widgets.NewText(opinion.Model, widgets.CaptionText)),
	)}
	for _, text := range []*fyne.Container{widgets.NewParagraph(opinion.Reason, widgets.BodyText, textWidth), noteText} {
		if text.MinSize().Height > 0 {
			rows = append(rows, text)
		}
	}
	background := widgets.NewRectangle(role, theme.CornerRadius)
	background.FillColor = role.Tint()
	return widgets.WithMinSize(0, 0, background, widgets.WithPadding(padding, theme.SpaceSmall, widgets.NewColumn(6, rows...)))
}

// assertionOrder lists failed assertions first.
var assertionOrder = []record.ModelVerdict{record.ModelFail, record.ModelNotChecked, record.ModelPass}

func (s adviceSections) addAssertions(item queue.Item) {
	var titleButtons, rows []fyne.CanvasObject
	if s.advisor.CanEditAssertions() {
		titleButtons = append(titleButtons, s.builder.newIconButton(s.actions.EditAssertions))
	}
	switch {
	case s.advisor.IsCheckingAssertions(item.Shot):
		rows = append(rows, s.newPendingRow())
	case len(item.Assertions) == 0:
		const hint = "Say what must be true here, such as “The basket has two items”, and the model checks it."
		rows = append(rows, newParagraph(hint, widgets.CaptionText))
	case item.AssertionVerdict() == compare.VerdictError:
		rows = append(rows, s.newUncheckedNotice(item))
	}
	assertions := slices.SortedStableFunc(slices.Values(item.Assertions), func(x, y record.Assertion) int {
		return slices.Index(assertionOrder, x.Verdict) - slices.Index(assertionOrder, y.Verdict)
	})
	for _, assertion := range assertions {
		rows = append(rows, newAssertionRow(assertion))
	}
	note := format.AssertionEvidence(item.AssertionCall)
	if len(item.FailedAssertions()) > 0 {
		note += " Approving the pixels does not clear a failed assertion."
	}
	if note != "" {
		rows = append(rows, newParagraph(note, widgets.CaptionText))
	}
	s.builder.addSection("Assertions", titleButtons, widgets.NewColumn(theme.SpaceSmall, rows...))
}

func (s adviceSections) newUncheckedNotice(item queue.Item) fyne.CanvasObject {
	text := "Not checked: " + item.AssertionCall.Problem + "."
	newButton := func(label string, onTap func()) fyne.CanvasObject {
		return widgets.NewButton(widgets.ButtonProps{Label: label, Icon: theme.IconModel, Emphasis: widgets.Normal}, onTap)
	}
	switch {
	case !s.llmSettings.IsEnabled():
		return newNotice(theme.Amber, text, newButton("Set a model…", s.actions.LLMSettings.Run))
	case s.advisor.CanEditAssertions():
		return newNotice(theme.Amber, text, newButton("Check them now", func() { s.advisor.CheckAssertions(item.Shot) }))
	}
	return newNotice(theme.Amber, text)
}

func newAssertionRow(assertion record.Assertion) fyne.CanvasObject {
	const textWidth = inspectorContentWidth - 22
	icon := widgets.NewIconView(theme.IconRing, theme.Muted)
	switch assertion.Verdict {
	case record.ModelPass:
		icon.SetIcon(theme.IconCheck, theme.Green)
	case record.ModelFail:
		icon.SetIcon(theme.IconCross, theme.Objection)
	}
	detail := "Not checked"
	if assertion.Score != nil {
		detail = fmt.Sprintf("%s Score %.2g.", widgets.FormatSentence(assertion.Reason), *assertion.Score)
	}
	return widgets.NewPanes(
		widgets.NewColumn(0, icon.Image),
		widgets.WithMinSize(6, 1),
		widgets.NewColumn(2,
			widgets.NewParagraph(assertion.Text, widgets.BodyText, textWidth),
			widgets.NewParagraph(detail, widgets.CaptionText, textWidth),
		),
	)
}
