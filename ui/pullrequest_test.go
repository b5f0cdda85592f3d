package ui

import (
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/testgithub"
	"redline/internal/testpage"
	"redline/ui/state"
)

func TestAPullRequestGoesFromTheInboxToAPostedReviewAndAPushedCommit(t *testing.T) {
	skipWithoutDisplay(t)
	suiteHome := os.Getenv("HOME")
	server := testgithub.NewServer(t)
	// Mesa and Fyne write there in the background, which would race with the removal of the test's own directory.
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, suiteHome)
	}
	developer := testpage.NewProject(t)
	developer.WriteFile("redline.yaml", nil)
	developer.WriteFile("baselines/cart.png", page{}.PNG())
	developer.InitRepository()
	server.PushBranch(developer, testgithub.RepositoryName, "main")
	reviewer := server.NewClone("main")
	server.PushBranch(developer, testgithub.RepositoryName, "prices")
	pull := server.AddPullRequest(testgithub.PullRequest{Branch: "prices", Title: "Raise <b>prices</b>", AwaitsUser: true})
	captures := map[string]page{"cart": {Price: "$78.00"}}
	server.RunWorkflow(pull, developer, captures, 2)
	d := newWindowDriver(reviewer, 1)

	d.clickControl("Pull requests")
	d.clickControl("Connect…")
	if count := server.CountAPIRequests(); count > 0 {
		t.Fatalf("%d requests were sent before the user connected", count)
	}
	d.clickControl("Connect")
	d.waitUntil("the token's field", func() bool { return d.fyneWindow.Canvas().Focused() != nil })
	fyne.DoAndWait(func() { d.fyneApp.Clipboard().SetContent(testgithub.Token) })
	d.pressKeys("ctrl+v")
	d.clickControl("Connect")
	d.locateControl("Review #1")
	if texts := d.collectTexts(); !slices.Contains(texts, pull.Title) || !slices.Contains(texts, "Awaits you") {
		t.Fatalf("the inbox displays %q", texts)
	}

	d.clickControl("Review #1")
	d.waitForShot("cart", compare.Changed)
	fyne.DoAndWait(func() {
		d.app.Comments.StartComment()
		d.app.Comments.UpdateDraft(func(draft *state.Draft) { draft.Text = "Fine by me, @sam" })
		d.app.Comments.SubmitComment()
	})
	d.waitUntil("the comment", func() bool { return len(d.app.Queue.Outline.Summary.Comments) == 1 })
	d.pressKeys("a")
	d.waitForUndecidedCount(0)
	d.clickControl("Finish review")
	d.clickControl("Post on GitHub…")
	server.FailOnce("SubmitReview", testgithub.FaultLostReply)
	d.clickControl("Commit and post")
	d.waitUntil("the failure", func() bool { return len(pull.Reviews) == 1 && d.dialogs.IsModalOpen() })
	previews := d.collectLabels()
	d.clickControl("Commit and post")
	d.waitUntil("the dialog to close", func() bool { return !d.dialogs.IsModalOpen() })

	posted := pull.Reviews[0]
	if len(pull.Reviews) != 1 || posted.State != "APPROVED" || len(posted.Comments) != 1 || posted.Comments[0].Path != "baselines/cart.png" {
		t.Fatalf("there are %d reviews, and the first is %+v", len(pull.Reviews), posted)
	}
	if expected := []string{posted.Body, posted.Comments[0].Body}; !slices.Equal(previews[:2], expected) {
		t.Errorf("the preview was %q, and the review is %q", previews, expected)
	}
	if _, run := testgithub.CheckCaptures(server.NewClone("prices"), captures, record.Shard{}); run.Verdict != compare.VerdictPass {
		t.Errorf("a new clone of the branch has the verdict %s", run.Verdict)
	}
	if status := reviewer.RunGit("status", "--short", "--branch"); strings.TrimSpace(status) != "## main...origin/main" {
		t.Errorf("git status is %q, expected an untouched checkout", status)
	}

	// The pushed baseline is now a committed change, and CI has not run on it.
	fyne.DoAndWait(func() { d.fyneApp.Clipboard().SetContent(pull.URL() + "/files") })
	d.pressKeys("ctrl+v")
	d.waitForShot("baselines/cart", compare.Changed)
	d.waitUntil("the notice", func() bool { return strings.Contains(d.app.Toasts.Current.Text, "report is of an older commit") })
}

// collectLabels returns the texts of the top layer's labels, which may have several lines.
func (d *windowDriver) collectLabels() (texts []string) {
	fyne.DoAndWait(func() {
		findObject(d.topLayer(), func(object fyne.CanvasObject) bool {
			if label, isLabel := object.(*widget.Label); isLabel {
				texts = append(texts, label.Text)
			}
			return false
		})
	})
	return texts
}
