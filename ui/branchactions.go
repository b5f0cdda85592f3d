package ui

import (
	"fyne.io/fyne/v2"

	"redline/ui/dialog"
	"redline/ui/theme"
)

// declareBranchActions declares the actions that find and download something to review.
func (t *actionTable) declareBranchActions() []*action {
	app, named, session := t.app, &t.named, &t.app.Session
	return []*action{
		bindAction(&named.ShowBranches, &action{
			Name: "Branches and commits", Keys: charKeys("B"), Enabled: session.HasProject,
			Checked: session.IsChoosingReview, Run: app.ShowBranches,
		}),
		bindAction(&named.FetchBranches, &action{
			Name: "Fetch the latest", Keys: commandShiftKey(fyne.KeyF), Icon: theme.IconSave,
			Enabled: func() bool { return session.IsProjectScreen() && !app.Operation.IsRunning() }, Run: app.Branches.FetchBranches,
		}),
		bindAction(&named.CancelOperation, &action{
			Name: "Stop fetching or opening", Keys: namedKeys(fyne.KeyEscape),
			Enabled: app.Operation.IsRunning, Run: app.Operation.CancelOperation,
		}),
		separator,
		bindAction(&named.ReviewBranch, &action{
			Name: "Review my own changes…", Keys: commandKey(fyne.KeyB),
			Enabled: session.HasProject, Run: func() { dialog.ShowBranch(t.dialogs, &app.Checks) },
		}),
		bindAction(&named.Clone, &action{
			Name: "Clone a repository…", Keys: commandShiftKey(fyne.KeyO), Run: func() { dialog.ShowClone(t.dialogs, app) },
		}),
	}
}
