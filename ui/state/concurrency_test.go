package state

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"redline/compare"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/testpage"
	"redline/store"
)

func TestTheAppAndEightProcessesLoseNoDecision(t *testing.T) {
	const processes, rounds = 8, 3
	const contentionTimeout = 5 * time.Minute
	d := newDriver(t)
	redline := testpage.BuildBinary(t)
	old, next := page{Rows: 1}.PNG(), page{Rows: 1, Banner: 30}.PNG()
	shotName := func(worker, round int) string { return fmt.Sprintf("worker-%d/%d", worker, round) }
	const shots = (processes + 1) * rounds
	for i := range shots {
		d.WriteFile("baselines/"+shotName(i/rounds, i%rounds)+".png", testpage.WithUniqueHash(old, i))
		d.WriteFile("captures/"+shotName(i/rounds, i%rounds)+".png", testpage.WithUniqueHash(next, i))
	}
	d.WritePair("shared", page{Rows: 1}, page{Rows: 1})
	d.openProject(shots + 1)
	// Each approves shots of its own, and all add masks to one seal, between checks and prunes.
	var group sync.WaitGroup
	for worker := range processes {
		group.Go(func() {
			for round := range rounds {
				for _, line := range []string{
					"approve " + shotName(worker, round), "check", fmt.Sprintf("ignore add shared %d,%d,5,5", 10*worker, 10*round),
					[]string{"prune --keep 1", "verify", "baselines list", "recheck"}[(worker+round)%4],
				} {
					p := redline.NewProcess(d.Project, strings.Fields(line)...)
					if err := p.Run(); err != nil && (p.ProcessState.ExitCode() != 1 || !strings.HasSuffix(line, "check")) {
						t.Errorf("%s: %v\n%s%s", line, err, &p.Out, &p.Err)
					}
				}
			}
		})
	}
	defer group.Wait()
	for round := range rounds {
		d.app.List.OpenShot(shot.Name(shotName(processes, round)))
		d.waitWhileBusy("the shot", contentionTimeout, d.app.Comparison.IsLoaded)
		d.app.Approvals.ApproveTargets()
		d.waitWhileBusy("the approval", contentionTimeout, func() bool { return d.app.Queue.completedCount > round })
		if d.app.Toasts.Current.IsError {
			t.Fatal(d.app.Toasts.Current.Text)
		}
	}
	var finished bool
	go func() {
		group.Wait()
		d.loop.Post(func() { finished = true })
	}()
	d.waitWhileBusy("the processes", contentionTimeout, func() bool { return finished })
	d.waitUntil("the app to see it all", func() bool {
		return d.undecidedCount() == 0 && len(d.app.Queue.ItemByName("shared").EffectiveSettings().Ignore) == processes*rounds
	})
	log, err := d.app.Session.service.Decisions.ListDecisions(0)
	d.RequireNoError(err)
	if len(log) != shots+processes*rounds || d.app.Session.Err != nil {
		t.Fatalf("there are %d decisions, and the session error is %v", len(log), d.app.Session.Err)
	}
	redline.NewProcess(d.Project, "check").ExpectExitCode(t, 0)
	redline.NewProcess(d.Project, "verify").ExpectExitCode(t, 0)
}

func TestACheckoutInTheMiddleOfAReview(t *testing.T) {
	const shots = 12
	d := newDriver(t)
	redline := testpage.BuildBinary(t)
	ours, theirs, captured := page{Rows: 1}.PNG(), page{Rows: 1, Banner: 50}.PNG(), page{Rows: 1, Banner: 30}.PNG()
	writeImages := func(directory string, png []byte, count int) {
		for i := range count {
			d.WriteFile(fmt.Sprintf("%s/%02d.png", directory, i), png)
		}
	}
	writeImages("baselines", ours, shots)
	redline.NewProcess(d.Project, "init").ExpectExitCode(t, 0)
	d.InitRepository()
	d.RunGit("checkout", "-qb", "theirs")
	writeImages("captures", theirs, shots/2)
	redline.NewProcess(d.Project, "approve", "--all").ExpectExitCode(t, 0)
	d.RunGit("commit", "-qam", "Theirs")
	d.RunGit("checkout", "-q", "main")
	writeImages("captures", captured, shots)
	d.openProject(shots)
	d.waitUntil("the captures", func() bool { return d.app.Queue.ItemByName("00").Capture.Hash == record.HashBytes(captured) })

	// The window still shows what was compared on main when the approval is submitted.
	d.RunGit("checkout", "-q", "theirs")
	// Even when captures from another checkout are allowed, they replace no baseline that it changed.
	anyCheckout := decision.ApprovalOptions{Bulk: true, OtherCheckouts: true}
	d.app.Approvals.approveItems(d.app.Queue.Items, anyCheckout)
	d.waitUntil("the approval", func() bool { return d.app.Queue.completedCount == 1 && d.undecidedCount() == shots/2 })
	for i, item := range slices.SortedFunc(slices.Values(d.app.Queue.Items), func(x, y queue.Item) int { return strings.Compare(string(x.Shot), string(y.Shot)) }) {
		expected := captured
		if i < shots/2 {
			expected = theirs
		}
		if !bytes.Equal(d.ReadFile(item.Baseline.Path), expected) || item.CaptureOutdated != (i < shots/2) || item.Status != compare.Changed {
			t.Fatalf("got %+v", item)
		}
	}

	// Now git replaces the files while decisions are being written.
	for round := range 6 {
		d.app.Decisions.UndoDecision()
		d.app.Decisions.RedoDecision()
		branch := []string{"main", "theirs"}[round%2]
		// Git fails if a decision creates a file that it has just unlinked, so the checkout is repeated below.
		_ = exec.Command("git", "-C", d.Dir, "checkout", "-qf", branch).Run()
		d.waitUntil("the decisions", func() bool { return d.app.Queue.completedCount == d.app.Queue.submittedCount })
		d.RunGit("checkout", "-qf", branch)
		redline.NewProcess(d.Project, "verify").ExpectExitCode(t, 0)
		d.app.Approvals.approveItems(d.app.Queue.Items[shots/2:], anyCheckout)
	}
	d.waitUntil("the last decision", func() bool { return d.app.Queue.completedCount == d.app.Queue.submittedCount })
	d.RunGit("checkout", "-qf", "main")
	d.waitUntil("main's baselines", func() bool {
		return !slices.ContainsFunc(d.app.Queue.Items, func(item queue.Item) bool { return item.Baseline.Hash != record.HashBytes(ours) || !item.IsUndecided() })
	})
}

func TestTheDisplayedRunMayBePruned(t *testing.T) {
	d := newDriver(t)
	d.WritePair("home", page{}, page{Price: "$78.00"})
	d.openProject(1)
	old := d.app.Queue.ItemByName("home")
	d.WriteFile("captures/home.png", page{Price: "$11.00"}.PNG())
	d.waitUntil("a second run", func() bool { return len(d.app.Queue.StoredRuns) == 2 })
	d.app.Runs.ShowRun(1)
	d.waitUntil("the old run", func() bool { return d.app.Queue.ItemByName("home").Key() == old.Key() })
	other, err := review.Open(d.Dir)
	d.RequireNoError(err)
	_, err = other.Storage.PruneRuns(t.Context(), store.Retention{}, func() {})
	d.RequireNoError(err)
	d.waitUntil("the queue", func() bool {
		return d.app.Queue.RunID == 0 && d.app.Queue.ItemByName("home").RunID() == 2 && d.app.Session.Err == nil && d.app.Comparison.IsLoaded()
	})
	if outcome, err := other.Decisions.ApproveItems(t.Context(), []queue.Item{old}, decision.ApprovalOptions{}); err != nil || len(outcome.Skipped) != 1 {
		t.Fatalf("approving what was pruned gave %+v, %v", outcome, err)
	}
}
