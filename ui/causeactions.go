package ui

import (
	"fyne.io/fyne/v2"

	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// declareCauseActions declares the actions of the overview and the contact sheet. They share their keys
// with the viewer's, which are disabled on those pages.
func (t *actionTable) declareCauseActions() []*action {
	app, named := t.app, &t.named
	session, pages, sheet := &app.Session, &app.Pages, &app.Sheet
	isOnSheet := func() bool { return session.IsOnPage(state.PageCause) }
	hasGrid := func() bool { return t.target.currentGrid() != nil }
	newStepAction := func(name, keys string, icon theme.Icon, direction int) *action {
		return &action{Name: name, Keys: charKeys(keys), Icon: icon, AutoRepeat: true, Enabled: isOnSheet, Run: func() { pages.StepEntry(direction) }}
	}
	newFocusAction := func(name string, keys []widgets.Key, columns, rows int) *action {
		return &action{Name: name, Keys: keys, AutoRepeat: true, Enabled: hasGrid, Run: func() { t.target.currentGrid().MoveFocus(columns, rows) }}
	}
	newMarkAction := func(name string, key fyne.KeyName, mark state.Mark) *action {
		return &action{
			Name: name, Keys: commandShiftKey(key),
			Enabled: func() bool { return session.IsOnPage(state.PageOverview, state.PageGrid, state.PageShot) },
			Checked: func() bool { return app.List.Filter.Mark == mark },
			Run:     func() { app.List.ToggleMark(mark) },
		}
	}
	return []*action{
		bindAction(&named.ApproveTicked, &action{Name: "Approve the ticked", Keys: charKeys("ag"), Enabled: sheet.CanDecide, Run: sheet.ApproveTicked}),
		bindAction(&named.WithdrawCause, &action{
			Name: "Withdraw this cause's rejection", Keys: charKeys("w"), Enabled: sheet.CanWithdraw, Run: sheet.WithdrawRejections,
		}),
		{
			Name: "Tick or untick", Keys: charKeys("x"),
			Enabled: func() bool { return isOnSheet() && hasGrid() && t.target.currentGrid().FocusIndex >= 0 },
			Run:     func() { sheet.ToggleTick(pages.CurrentEntry().Occurrences[t.target.currentGrid().FocusIndex]) },
		},
		separator,
		bindAction(&named.NextUndecided, &action{
			Name: "Next undecided cause", Keys: charKeys("u"),
			Enabled: func() bool { return session.IsReviewScreen() && !session.IsOnPage(state.PageShot) }, Run: pages.OpenNextUndecided,
		}),
		bindAction(&named.NextCause, newStepAction("Next cause", "n", theme.IconRight, 1)),
		bindAction(&named.PreviousCause, newStepAction("Previous cause", "p", theme.IconLeft, -1)),
		newMarkAction("Only the rejected", fyne.KeyJ, state.MarkRejected),
		newMarkAction("Only the commented", fyne.KeyC, state.MarkCommented),
		separator,
		bindAction(&named.BlinkSheet, &action{
			Name: "Blink the sheet", Keys: charKeys("5"), Enabled: isOnSheet,
			Checked: func() bool { return sheet.IsBlinking }, Run: sheet.ToggleBlink,
		}),
		bindAction(&named.ToggleMarks, &action{
			Name: "Mark the changed pixels", Keys: charKeys("h"), Enabled: isOnSheet,
			Checked: func() bool { return !sheet.HidesMarks }, Run: sheet.ToggleMarks,
		}),
		separator,
		newFocusAction("Next card", append(namedKeys(fyne.KeyRight), charKeys("j")...), 1, 0),
		newFocusAction("Previous card", append(namedKeys(fyne.KeyLeft), charKeys("k")...), -1, 0),
		newFocusAction("Card below", namedKeys(fyne.KeyDown), 0, 1),
		newFocusAction("Card above", namedKeys(fyne.KeyUp), 0, -1),
		{Name: "Open the card", Keys: namedKeys(fyne.KeyReturn), Enabled: hasGrid, Run: func() { t.target.currentGrid().ActivateFocused() }},
	}
}
