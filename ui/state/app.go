// Package state holds what the window displays, as plain Go that tests can drive without a window.
// It is the only package of the app that calls review.Service.
//
// All models belong to the UI goroutine. Their methods return immediately: file access and image
// processing run as tasks, whose callbacks update the model and emit a Change.
package state

import (
	"context"
	"errors"
	"time"

	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/imagecache"
	"redline/ui/scene"
	"redline/ui/task"
)

// App owns the models of one window, and switches between screens.
//
// The models are reinitialized in place when a project opens or closes, so pointers to them stay valid.
type App struct {
	Session      Session
	Toasts       Toasts
	Setup        Setup
	Queue        Queue
	Baselines    Baselines
	List         ShotList
	Comparison   Comparison
	Masks        Masks
	Crops        Crops
	Designs      Designs
	History      History
	Runs         Runs
	Checks       Checks
	Capture      Capture
	Operation    Operation
	Reviews      Reviews
	Branches     Branches
	GitHub       GitHub
	Inbox        Inbox
	PullRequests PullRequests
	Decisions    Decisions
	Approvals    Approvals
	Pages        Pages
	Sheet        Sheet
	ShotCauses   ShotCauses
	Comments     Comments
	Export       Export
	Advisor      Advisor
	LLMSettings  LLMSettings
	Settings     Settings
	Repository   Repository
	Storage      Storage
	Trust        Trust

	startPage startPage
	hooks     Hooks
	runner    *task.Runner
	images    *imagecache.Cache
}

// Hooks are the callbacks from an App to its window. They run on the UI goroutine.
type Hooks struct {
	// OnChange receives the parts of the window that must be updated.
	OnChange func(Change)
	// OnRunFinished receives the report of each finished run.
	OnRunFinished func(queue.Report)
}

// NewApp returns an App on the welcome screen.
func NewApp(scheduler task.Scheduler, hooks Hooks) *App {
	a := &App{hooks: hooks, runner: task.NewRunner(scheduler), images: imagecache.New()}
	a.Comparison.Options.Mode = scene.Swipe
	a.initModels(ScreenWelcome, nil)
	return a
}

// initModels connects the models. Each depends only on those before it, and reaches later ones through callbacks.
func (a *App) initModels(screen Screen, service *review.Service) {
	session, queue, list, comparison := &a.Session, &a.Queue, &a.List, &a.Comparison
	options := comparison.Options
	options.Tool = scene.Pan

	a.Toasts = Toasts{session: session, emitChange: a.hooks.OnChange}
	a.Session = Session{
		Screen: screen, service: service, scope: a.runner.NewScope(), images: a.images,
		toasts: &a.Toasts, emitChange: a.hooks.OnChange,
	}
	a.Setup = Setup{session: session, onCompleted: a.SkipSetup}
	a.Trust = Trust{session: session}
	a.Repository = Repository{session: session}
	a.LLMSettings = LLMSettings{session: session}
	a.Queue = newQueue(session)
	a.Baselines = Baselines{session: session, onLoaded: list.rebuildRows}
	a.List = newShotList(session, queue, &a.Baselines, a.loadCurrentShot)
	a.Comparison = Comparison{Options: options, ShotView: newShotView(""), session: session, queue: queue, list: list}
	a.Crops = Crops{session: session, list: list, comparison: comparison}
	a.Pages = Pages{session: session, queue: queue, list: list, comparison: comparison}
	a.Runs = Runs{
		session: session, queue: queue, list: list, baselines: &a.Baselines, repository: &a.Repository,
		onItemsReplaced: a.handleNewItems,
	}
	a.Storage = Storage{session: session, runs: &a.Runs}
	a.Checks = Checks{
		session: session, list: list, runs: &a.Runs, trust: &a.Trust,
		showOverview: a.showOverview, onRunFinished: a.hooks.OnRunFinished,
	}
	a.Capture = Capture{session: session, checks: &a.Checks}
	a.Operation = Operation{session: session}
	a.Reviews = Reviews{session: session, queue: queue, operation: &a.Operation, checks: &a.Checks}
	a.Branches = Branches{
		session: session, queue: queue, baselines: &a.Baselines, operation: &a.Operation, reviews: &a.Reviews,
		onLoaded: a.startPage.handleNewListing,
	}
	a.GitHub = newGitHub(session)
	a.Inbox = Inbox{session: session, github: &a.GitHub}
	a.PullRequests = PullRequests{session: session, queue: queue, operation: &a.Operation, checks: &a.Checks, github: &a.GitHub}
	a.startPage = startPage{session: session, queue: queue, pages: &a.Pages, branches: &a.Branches, isAutomatic: true}
	a.Decisions = Decisions{
		session: session, queue: queue, list: list, comparison: comparison, runs: &a.Runs,
		onReversed: a.Sheet.reopenDecidedEntry, onRecorded: a.Checks.recheckRevisions,
	}
	a.Approvals = Approvals{session: session, queue: queue, list: list, comparison: comparison, decisions: &a.Decisions}
	a.Sheet = newSheet(session, queue, list, &a.Pages, &a.Decisions, &a.Approvals)
	a.ShotCauses = ShotCauses{queue: queue, list: list, comparison: comparison, sheet: &a.Sheet, approvals: &a.Approvals}
	a.Comments = Comments{
		session: session, queue: queue, list: list, comparison: comparison,
		pages: &a.Pages, sheet: &a.Sheet, decisions: &a.Decisions,
	}
	a.Export = Export{session: session, queue: queue}
	a.Masks = Masks{session: session, queue: queue, list: list, comparison: comparison, decisions: &a.Decisions}
	a.History = History{session: session, list: list, comparison: comparison, decisions: &a.Decisions}
	a.Settings = Settings{session: session, queue: queue, decisions: &a.Decisions}
	a.Designs = Designs{
		session: session, list: list, comparison: comparison,
		decisions: &a.Decisions, openShot: a.Pages.OpenShot,
	}
	a.Advisor = newAdvisor(session, queue, list, &a.Runs, &a.Decisions, &a.LLMSettings)
}

// resetModels discards the current project's state and pending callbacks.
func (a *App) resetModels(screen Screen, service *review.Service) {
	a.Session.scope.Cancel()
	a.initModels(screen, service)
}

// Shutdown cancels all work, and returns a channel that is closed once every decision is written.
// Other work, such as the browser's, gets a grace period to clean up.
func (a *App) Shutdown() <-chan struct{} {
	const gracePeriod = 5 * time.Second
	a.Session.scope.Cancel()
	return a.runner.Drain(gracePeriod)
}

// OpenProject opens the project that contains directory: at its overview or, with an initialShot, in the viewer.
// A directory that is in no project gets the list of its branches or, if that is empty, the setup screen.
func (a *App) OpenProject(directory string, initialShot shot.Name) {
	task.Run(a.Session.scope, func(ctx context.Context) (*review.Service, error) {
		return review.Find(ctx, directory)
	}, func(service *review.Service, err error) {
		switch {
		case errors.Is(err, project.ErrNoProject):
			a.openUnknownDirectory(directory)
		case err != nil:
			a.Toasts.ShowError(err)
		default:
			a.startReview(service, initialShot)
		}
	})
}

// CloseProject returns to the welcome screen.
func (a *App) CloseProject() {
	a.resetModels(ScreenWelcome, nil)
	a.Session.emitChange(ChangeScreen)
}

// SkipSetup leaves the setup screen, if that is displayed, and reviews its directory as it is.
func (a *App) SkipSetup() {
	if a.Session.Screen == ScreenSetup {
		a.startReview(a.Session.service, "")
	}
}

func (a *App) startReview(service *review.Service, initialShot shot.Name) {
	a.resetModels(ScreenReview, service)
	a.Session.Loading = true
	a.List.Current = initialShot
	if initialShot != "" {
		a.Session.Page = PageShot
	}
	a.Checks.startWatching()
	a.Session.emitChange(ChangeScreen)
	a.Trust.loadRequests()
	a.LLMSettings.reloadSettings()
	a.Runs.reloadQueue()
}

// ShowScreen switches between ScreenReview and ScreenBaselines.
func (a *App) ShowScreen(screen Screen) {
	if screen == a.Session.Screen {
		return
	}
	a.Session.Screen = screen
	a.Comparison.Options.Tool = scene.Pan
	a.History.baselineKey = ""
	a.List.resetRows()
	a.Comparison.clearView("")
	a.Session.Loading = screen == ScreenBaselines
	a.Session.emitChange(ChangeScreen)
	if screen == ScreenBaselines {
		a.Baselines.reloadBaselines()
	} else {
		a.List.rebuildRows()
	}
}

// ShowPage displays page of the review screen.
func (a *App) ShowPage(page Page) {
	a.startPage.isAutomatic = false
	a.ShowScreen(ScreenReview)
	a.Pages.showPage(page)
}

// ShowBranches displays the branches, and reads them again. It also works on the setup screen.
func (a *App) ShowBranches() {
	a.SkipSetup()
	a.ShowPage(PageBranches)
	a.Branches.reloadListing()
}

// ShowRun is Runs.ShowRun that also leaves the list of branches.
func (a *App) ShowRun(id record.RunID) {
	if a.Session.IsChoosingReview() {
		a.ShowPage(PageOverview)
	}
	a.Runs.ShowRun(id)
}

// ShowBaseline displays the baselines screen at the shot name.
func (a *App) ShowBaseline(name shot.Name) {
	a.ShowScreen(ScreenBaselines)
	a.List.Current = name
}

func (a *App) handleNewItems() {
	a.Pages.leaveMissingEntry()
	a.startPage.handleNewItems()
}

func (a *App) showOverview() {
	a.SkipSetup()
	a.ShowPage(PageOverview)
}

func (a *App) loadCurrentShot() {
	a.Comments.closeAbandonedDraft()
	if a.Session.Screen == ScreenBaselines {
		a.History.loadVersions()
	} else {
		a.Comparison.loadCurrentItem()
	}
}
