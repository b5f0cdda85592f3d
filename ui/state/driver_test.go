package state

import (
	"os"
	"strings"
	"testing"
	"time"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/llm"
	"redline/internal/queue"
	"redline/internal/testpage"
	"redline/ui/task/tasktest"
)

// The tests use the developer's own home directory, which may have a language model configured.
func init() { _ = os.Setenv(llm.FieldProvider.Variable(), config.Unset) }

const waitTimeout = time.Minute

type page = testpage.Page

// driver runs an App on a temporary project, with the test's goroutine as the UI goroutine.
type driver struct {
	testpage.Project
	app  *App
	loop *tasktest.EventLoop
}

func newDriver(t testing.TB) driver {
	loop := tasktest.NewEventLoop()
	app := NewApp(loop, Hooks{OnChange: func(Change) {}, OnRunFinished: func(queue.Report) {}})
	d := driver{Project: testpage.NewProject(t), app: app, loop: loop}
	t.Cleanup(func() { <-app.Shutdown() })
	return d
}

// waitUntil waits until condition is true and no task is running.
func (d driver) waitUntil(description string, condition func() bool) {
	d.Helper()
	d.waitWhileBusy(description, waitTimeout, func() bool { return d.loop.IsIdle() && condition() })
}

// waitWhileBusy is waitUntil for a project that other processes keep changing, where tasks may never stop.
func (d driver) waitWhileBusy(description string, timeout time.Duration, condition func() bool) {
	d.Helper()
	if !d.loop.RunUntil(condition, timeout) {
		d.Fatalf("timed out waiting for %s; toast %+v, session error %v", description, d.app.Toasts.Current, d.app.Session.Err)
	}
}

func (d driver) openOverview(expectedShotCount int) {
	d.Helper()
	d.app.OpenProject(d.Dir, "")
	d.waitUntil("the run", func() bool { return len(d.app.Queue.Items) == expectedShotCount })
}

// openProject opens the project's first undecided shot in the viewer.
func (d driver) openProject(expectedShotCount int) {
	d.Helper()
	d.openOverview(expectedShotCount)
	d.showViewer()
	d.waitUntil("the shot", d.app.Comparison.IsLoaded)
}

// showViewer leaves the overview, on which a run opens.
func (d driver) showViewer() {
	if d.app.Session.IsOnPage(PageOverview) {
		d.app.ShowPage(PageShot)
	}
}

func (d driver) currentStatus() compare.Status {
	d.showViewer()
	item, _ := d.app.List.CurrentItem()
	return item.Status
}

func (d driver) undecidedCount() int {
	remaining, _ := d.app.Queue.CountUndecided()
	return remaining
}

func (d driver) formatRows() string {
	var titles []string
	for _, row := range d.app.List.Rows {
		if row.Kind == RowShot {
			row.Title = string(row.Shot)
		}
		titles = append(titles, row.Title)
	}
	return strings.Join(titles, ", ")
}
