package state

import (
	"slices"
	"sync/atomic"

	"redline/internal/progress"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/imagecache"
	"redline/ui/scene"
	"redline/ui/task"
)

// Screen identifies the content of the window.
type Screen int

// The screens.
const (
	ScreenWelcome Screen = iota
	// ScreenSetup asks for the capture and baseline directories of a new project.
	ScreenSetup
	ScreenReview
	ScreenBaselines
	// ScreenPair compares two image files outside any project.
	ScreenPair
)

// Page is the part of ScreenReview that is displayed.
type Page int

// The pages.
const (
	PageOverview Page = iota
	// PageGrid has a thumbnail of every shot.
	PageGrid
	// PageCause is the contact sheet of one entry of the overview.
	PageCause
	// PageShot is the viewer, between the shot list and the inspector.
	PageShot
	PageFinish
	// PageBranches lists the branches and commits that can be reviewed.
	PageBranches
	// PageInbox lists the pull requests.
	PageInbox
)

// Change is a bit set of the parts of the window whose state has changed.
type Change int

// The changes.
const (
	ChangeScreen Change = 1 << iota
	// ChangeRows is for the rows of the shot list, and ChangeSelection only for which are current or selected.
	ChangeRows
	ChangeSelection
	// ChangeShot is for the current shot, and ChangeView only for how the viewer displays it.
	ChangeShot
	ChangeView
	ChangeStatus
	ChangeToast
	// ChangePage is for which page is displayed, and ChangeSheet for the ticks and options of the contact sheet.
	ChangePage
	ChangeSheet
	ChangeDraft

	ChangeAll = ^Change(0)
)

// HasAny reports whether c and other have a part in common.
func (c Change) HasAny(other Change) bool { return c&other != 0 }

// Progress describes a long-running operation. Total is 0 when there is none.
type Progress struct {
	Label       string
	Done, Total int
}

// Session is the state that all models share while one project, or none, is open.
type Session struct {
	Screen Screen
	Page   Page
	// Loading is true until the screen's shots have been read for the first time.
	Loading bool
	// Err is what prevents checking the project, such as invalid settings.
	Err      error
	Progress Progress
	// Labels holds the short names of the screen's shots, which are labeledShots.
	Labels shot.Labels

	labeledShots []shot.Name
	service      *review.Service
	scope        *task.Scope
	images       *imagecache.Cache
	toasts       *Toasts
	emitChange   func(Change)
}

// HasProject reports whether a directory is open, which includes the setup screen.
func (s *Session) HasProject() bool { return s.service != nil }

// IsReviewScreen reports whether Screen is ScreenReview.
func (s *Session) IsReviewScreen() bool { return s.Screen == ScreenReview }

// IsOnPage reports whether the review screen displays one of pages.
func (s *Session) IsOnPage(pages ...Page) bool {
	return s.IsReviewScreen() && slices.Contains(pages, s.Page)
}

// IsChoosingReview reports whether a list of things to review is displayed, and no run.
func (s *Session) IsChoosingReview() bool { return s.IsOnPage(PageBranches, PageInbox) }

// ShowsShotList reports whether the shot list and the viewer are displayed.
func (s *Session) ShowsShotList() bool { return s.IsOnPage(PageShot) || s.IsBaselinesScreen() }

// IsBaselinesScreen reports whether Screen is ScreenBaselines.
func (s *Session) IsBaselinesScreen() bool { return s.Screen == ScreenBaselines }

// IsProjectScreen reports whether the screen lists a project's shots.
func (s *Session) IsProjectScreen() bool { return s.IsReviewScreen() || s.IsBaselinesScreen() }

// ProjectName requires HasProject.
func (s *Session) ProjectName() string { return s.service.Project.Name() }

// ProjectRoot requires HasProject.
func (s *Session) ProjectRoot() string { return s.service.Project.Root }

// Scope returns the task scope that is cancelled when the project closes.
func (s *Session) Scope() *task.Scope { return s.scope }

// NewThumbnails returns a thumbnail cache for the project's images, which calls onReady after each one.
func (s *Session) NewThumbnails(backdrop scene.Backdrop, onReady func()) *imagecache.Thumbnails {
	var source imagecache.Source // ScreenPair has no project, and requests no thumbnails
	if s.HasProject() {
		source = s.service.Project.Store
	}
	return s.images.NewThumbnails(s.scope, source, backdrop, onReady)
}

// NewCloseups returns a cache of close-ups of the project's images, which calls onReady after each one.
func (s *Session) NewCloseups(backdrop scene.Backdrop, onReady func()) *imagecache.Closeups {
	return s.images.NewCloseups(s.scope, s.service.Project.Store, backdrop, onReady)
}

func (s *Session) setError(err error) {
	s.Err = err
	s.Progress = Progress{}
	s.emitChange(ChangeStatus | ChangeShot)
}

// newProgressCallback returns a callback for any goroutine, which has at most one update posted at a time.
func (s *Session) newProgressCallback(scope *task.Scope, label string) progress.Func {
	var latest atomic.Pointer[Progress]
	applyLatest := func() {
		s.Progress = *latest.Swap(nil)
		if s.Progress.Done == s.Progress.Total {
			s.Progress = Progress{}
		}
		s.emitChange(ChangeStatus)
	}
	return func(done, total int) {
		if latest.Swap(&Progress{label, done, total}) == nil {
			scope.Post(applyLatest)
		}
	}
}

// runTask runs work in the background, then calls onSuccess or shows the error in a toast.
func runTask[T any](session *Session, work task.Work[T], onSuccess func(T)) {
	task.Run(session.scope, work, withErrorToast(session, onSuccess))
}

func withErrorToast[T any](session *Session, onSuccess func(T)) func(T, error) {
	return func(value T, err error) {
		if err != nil {
			session.toasts.ShowError(err)
			return
		}
		onSuccess(value)
	}
}
