package ui

import (
	"fmt"
	"runtime"
	"slices"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/internal/queue"
	"redline/ui/dialog"
	"redline/ui/notification"
	"redline/ui/screen"
	"redline/ui/state"
	"redline/ui/task"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

// window connects a state.App to a Fyne window: it forwards each state.Change to the screen and the menus.
type window struct {
	fyneApp     fyne.App
	fyneWindow  fyne.Window
	app         *state.App
	preferences preferences
	dialogs     *dialog.Host
	controls    *widgets.Controls
	actions     *actionTable
	menuBar     *menuBar
	screen      *screen.Screen
}

func newWindow(fyneApp fyne.App, scheduler task.Scheduler) *window {
	w := &window{fyneApp: fyneApp, fyneWindow: fyneApp.NewWindow(metadata.Name), preferences: preferences{fyneApp.Preferences()}}
	w.app = state.NewApp(scheduler, state.Hooks{OnChange: w.applyChange, OnRunFinished: w.sendRunNotification})
	w.app.Comparison.Options = w.preferences.viewOptions()
	w.dialogs = dialog.NewHost(w.fyneWindow, &w.app.Toasts)
	w.controls = &widgets.Controls{Canvas: w.fyneWindow.Canvas(), Tooltip: widgets.NewTooltip(), IsModalOpen: w.dialogs.IsModalOpen}
	w.actions = newActionTable(w.app, w.dialogs, w, fyneApp.Clipboard())
	w.menuBar = newMenuBar(w.controls, w.actions.groups, systemMenuStyle)
	w.fyneWindow.SetMainMenu(w.menuBar.mainMenu)
	installKeyDispatcher(w.fyneWindow.Canvas(), w.dialogs, w.actions.allActions(), func(char rune) bool { return w.screen.TypeInComposer(char) })

	w.installPasteHandler()
	w.fyneWindow.SetPadded(false)
	w.fyneWindow.SetOnDropped(w.handleDrop)
	w.fyneWindow.SetOnClosed(func() {
		w.preferences.saveSession(w.app, w.fyneWindow.Canvas().Size())
		w.dialogs.CancelPicker()
		w.app.Shutdown()
	})
	fyneApp.Settings().AddListener(func(fyne.Settings) { w.syncTheme() })
	theme.SetDark(w.prefersDark())
	w.applyChange(state.ChangeScreen)
	w.fyneWindow.Resize(w.preferences.windowSize())
	return w
}

// openInitialPaths opens paths or, if there are none, the project of the last session.
func (w *window) openInitialPaths(paths []string) {
	lastRoot, lastShot := w.preferences.lastLocation()
	switch {
	case len(paths) == 1 && paths[0] == lastRoot, len(paths) == 0 && lastRoot != "":
		w.app.OpenProject(lastRoot, lastShot)
	case len(paths) > 0:
		w.app.OpenPaths(paths)
	}
}

func (w *window) handleDrop(position fyne.Position, uris []fyne.URI) {
	paths := make([]string, len(uris))
	for i, uri := range uris {
		paths[i] = uri.Path()
	}
	w.app.OpenDroppedPaths(paths, w.screen.FindShotAt(position))
}

func (w *window) applyChange(change state.Change) {
	if change.HasAny(state.ChangeScreen) {
		w.rebuildScreen()
		change = state.ChangeAll
	}
	w.screen.ApplyChange(change)
	w.menuBar.syncItems()
	w.dialogs.UpdateModal()
	if !w.dialogs.IsModalOpen() && w.app.Trust.TakePrompt() {
		w.actions.showTrust()
	}
	if confirmation := w.app.Approvals.TakeConfirmation(); confirmation != nil {
		dialog.ShowConfirmation(w.dialogs, confirmation)
	}
	if prompt := w.app.GitHub.TakePrompt(); prompt != nil {
		dialog.ShowConnect(w.dialogs, &w.app.GitHub, prompt)
	}
}

func (w *window) rebuildScreen() {
	w.dialogs.CloseModal()
	w.dialogs.CancelPicker()
	w.fyneWindow.Canvas().Unfocus()
	w.controls.Tooltip.HideLabel()
	if w.screen != nil {
		w.screen.Close()
	}
	title := metadata.Name
	if session := &w.app.Session; session.IsProjectScreen() {
		title = session.ProjectName() + " – " + title
		w.preferences.addRecentProject(session.ProjectRoot())
	}
	w.screen = screen.New(screen.Options{
		App:              w.app,
		Actions:          &w.actions.named,
		Controls:         w.controls,
		Logo:             metadata.Icon,
		RecentProjects:   w.preferences.recentProjects(),
		ChooseDirectory:  w.dialogs.ChooseDirectory,
		SidebarWidth:     w.preferences.sidebarWidth(),
		OnSidebarResized: w.preferences.setSidebarWidth,
	})
	w.fyneWindow.SetTitle(title)
	w.fyneWindow.SetContent(w.screen.Root)
}

func (w *window) currentViewer() *viewer.Viewer {
	if w.screen == nil {
		return nil
	}
	return w.screen.Viewer
}

func (w *window) currentGrid() *widgets.Grid {
	if w.screen == nil {
		return nil
	}
	return w.screen.Grid
}

func (w *window) focusSearchField() {
	if w.app.Session.IsOnPage(state.PageBranches) {
		w.fyneWindow.Canvas().Focus(w.screen.BranchSearchField)
		return
	}
	if !w.app.Session.ShowsShotList() {
		w.app.ShowPage(state.PageShot)
	}
	w.fyneWindow.Canvas().Focus(w.screen.SearchField)
}

func (w *window) currentAppearance() appearance { return w.preferences.appearance() }

func (w *window) setAppearance(value appearance) {
	w.preferences.setAppearance(value)
	w.syncTheme()
}

func (w *window) prefersDark() bool {
	return w.preferences.appearance().isDark(w.fyneApp.Settings().ThemeVariant())
}

// syncTheme rebuilds the screen if the system or the user has switched between light and dark.
func (w *window) syncTheme() {
	if dark := w.prefersDark(); dark != theme.IsDark() {
		theme.SetDark(dark)
		w.fyneApp.Settings().SetTheme(theme.Theme{})
		w.applyChange(state.ChangeScreen)
	}
}

func (w *window) sendRunNotification(report queue.Report) {
	title := fmt.Sprintf("%s: %s", w.app.Session.ProjectName(), theme.ReviewIndicator(report.Verdict, slices.ContainsFunc(report.Results, queue.Item.IsUndecided)).Label)
	go notification.Send(w.fyneApp, runtime.GOOS, title, format.StatusCounts(report.Run.Counts))
}
