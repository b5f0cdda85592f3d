package state

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/ui/task"
)

// maxRunCount limits the runs that the app offers. The command line lists all of them.
const maxRunCount = 200

// Runs selects the displayed run, and reads its results into the Queue.
type Runs struct {
	// CaptureDirectory is the first configured one, relative to the project's root.
	CaptureDirectory string

	session    *Session
	queue      *Queue
	list       *ShotList
	baselines  *Baselines
	repository *Repository
	// onItemsReplaced is called before the window is told of new items.
	onItemsReplaced func()

	// undoTarget and redoTarget are the decisions that undo and redo would act on. ID is 0 for none.
	undoTarget, redoTarget record.Decision
	hasConfigError         bool
	reloads                task.Coalescer
}

// ShowRun displays a stored run or, for id 0, the latest result of every shot.
func (r *Runs) ShowRun(id record.RunID) {
	if id == r.queue.RunID {
		return
	}
	r.queue.RunID = id
	r.queue.worstRanks = nil
	clear(r.list.Selected)
	r.session.emitChange(ChangeStatus)
	r.reloadQueue()
}

// StepRun displays the next older run for direction 1, or the next newer for -1.
func (r *Runs) StepRun(direction int) {
	switch index := r.queue.displayedRunIndex() + direction; {
	case index < 0:
		r.ShowRun(0)
	case index < len(r.queue.StoredRuns):
		r.ShowRun(r.queue.StoredRuns[index].ID)
	}
}

// queueSnapshot is the result of one read of the database and the settings.
type queueSnapshot struct {
	items                  []queue.Item
	runs                   []record.Run
	undoTarget, redoTarget record.Decision
	outline                outlineSource
	captureDirectory       string
	// configErr does not prevent displaying stored results.
	configErr error
}

func readSnapshot(ctx context.Context, service *review.Service, runID record.RunID, previous outlineSource) (snapshot queueSnapshot, err error) {
	snapshot.items, err = readItems(ctx, service, runID)
	if err != nil {
		return snapshot, err
	}
	snapshot.runs, err = service.Queue.ListRuns(maxRunCount)
	if err != nil {
		return snapshot, err
	}
	snapshot.outline, err = readOutlineSource(ctx, service, snapshot.items, snapshot.findSubjectRun(runID), previous)
	if err != nil {
		return snapshot, err
	}
	settings, configErr := service.Project.LoadConfig()
	snapshot.configErr = configErr
	if configErr == nil {
		snapshot.captureDirectory = settings.Captures[0]
	}
	snapshot.undoTarget, snapshot.redoTarget, err = service.Decisions.PeekStacks()
	return snapshot, err
}

// findSubjectRun returns the run runID or, for 0, the newest one that has a result in the queue.
func (s queueSnapshot) findSubjectRun(runID record.RunID) record.Run {
	for i := range s.items {
		runID = max(runID, s.items[i].RunID())
	}
	for _, run := range s.runs {
		if run.ID == runID {
			return run
		}
	}
	return record.Run{}
}

func readItems(ctx context.Context, service *review.Service, runID record.RunID) ([]queue.Item, error) {
	if runID == 0 {
		return service.Queue.LoadItems(ctx)
	}
	report, err := service.Queue.LoadReport(runID)
	return report.Results, err
}

func (r *Runs) reloadQueue() {
	service := r.session.service
	runID := r.queue.RunID
	completedCount := r.queue.completedCount
	previous := r.queue.Outline.outlineSource
	task.RunCoalesced(r.session.scope, &r.reloads, func(ctx context.Context) (queueSnapshot, error) {
		return readSnapshot(ctx, service, runID, previous)
	}, func(snapshot queueSnapshot, err error) {
		isFirstLoad := r.session.Loading
		r.session.Loading = false
		switch {
		case errors.Is(err, queue.ErrNoRun):
			r.leavePrunedRun(runID)
		case err != nil:
			r.session.setError(err)
		case runID == r.queue.RunID:
			r.applySnapshot(snapshot, completedCount, isFirstLoad)
		}
	}, r.reloadQueue)
}

func (r *Runs) applySnapshot(snapshot queueSnapshot, completedCount int, isFirstLoad bool) {
	if snapshot.configErr != nil || r.hasConfigError {
		r.session.Err = snapshot.configErr
	}
	r.hasConfigError = snapshot.configErr != nil
	r.CaptureDirectory = snapshot.captureDirectory
	r.undoTarget, r.redoTarget = snapshot.undoTarget, snapshot.redoTarget
	r.queue.StoredRuns = snapshot.runs
	if isFirstLoad && r.queue.RunID == 0 && snapshot.prefersNewestRun() {
		r.session.Loading = true
		r.ShowRun(snapshot.runs[0].ID)
		return
	}
	r.queue.Outline.outlineSource = snapshot.outline
	r.queue.setItems(snapshot.items, completedCount)
	r.onItemsReplaced()
	r.list.deselectMissingShots()
	r.list.rebuildRows()
	if r.session.IsBaselinesScreen() || r.session.IsOnPage(PageBranches) {
		r.baselines.reloadBaselines()
	}
	r.repository.reloadStatus()
}

// prefersNewestRun reports whether the only undecided results are in a run of two revisions that was just
// made, typically at the command line.
func (s queueSnapshot) prefersNewestRun() bool {
	if len(s.runs) == 0 || slices.ContainsFunc(s.items, queue.Item.IsUndecided) {
		return false
	}
	return s.runs[0].Reference().IsRevision() && s.runs[0].EffectiveVerdict() != compare.VerdictPass
}

func (r *Runs) leavePrunedRun(id record.RunID) {
	if r.queue.RunID == id {
		r.ShowRun(0)
		r.session.toasts.ShowMessage(fmt.Sprintf("Run %d is no longer stored, so this is where every shot stands now.", id))
	}
}
