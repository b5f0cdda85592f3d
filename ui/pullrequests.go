package ui

import (
	"fyne.io/fyne/v2"

	"redline/internal/github"
	"redline/ui/dialog"
	"redline/ui/state"
)

// declarePullRequestActions declares the actions that need GitHub.
func (t *actionTable) declarePullRequestActions() []*action {
	app, named, session := t.app, &t.named, &t.app.Session
	return []*action{
		separator,
		bindAction(&named.ShowInbox, &action{
			Name: "Pull requests", Keys: commandKey(fyne.KeyP), Enabled: session.HasProject,
			Checked: func() bool { return session.IsOnPage(state.PageInbox) }, Run: app.ShowInbox,
		}),
		bindAction(&named.PostReview, &action{
			Name: "Post the review on GitHub…", Keys: commandShiftKey(fyne.KeyP),
			Enabled: app.PullRequests.IsDisplayed, Run: func() { dialog.ShowSubmission(t.dialogs, &app.PullRequests) },
		}),
		{Name: "Disconnect from GitHub", Keys: commandShiftKey(fyne.KeyD), Enabled: app.Inbox.CanDisconnect, Run: app.Inbox.Disconnect},
	}
}

// installPasteHandler opens a pull request whose address is pasted outside any field. It is not an action,
// because a Mac's menu item would take the shortcut from the fields.
func (w *window) installPasteHandler() {
	w.fyneWindow.Canvas().AddShortcut(&fyne.ShortcutPaste{}, func(fyne.Shortcut) {
		text := w.fyneApp.Clipboard().Content()
		if _, err := github.ParseAddress(text); err == nil && !w.dialogs.IsModalOpen() {
			w.app.OpenPullRequestURL(text, w.preferences.recentProjects())
		}
	})
}
