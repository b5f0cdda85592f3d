package state

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/overview"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
)

var (
	recoloredPage = page{ButtonColor: testpage.ColorFromHex(0x2060E0)}
	repricedPage  = page{ButtonColor: recoloredPage.ButtonColor, Price: "$78.00"}
	// restyledShots has one recolouring on every shot, and a wrong price on b.
	restyledShots = map[string]page{"a": recoloredPage, "b": repricedPage, "c": recoloredPage}
)

// reviewScopes each open the overview of restyledShots, committed as "Restyle the button".
var reviewScopes = map[record.Scope]func(driver){
	record.ScopeCaptures: func(d driver) {
		for name, capture := range restyledShots {
			d.WritePair(name, page{}, capture)
		}
		d.InitRepository()
		d.RunGit("commit", "--quiet", "--amend", "--message", "Restyle the button")
		d.openOverview(len(restyledShots))
	},
	record.ScopeBranch: func(d driver) {
		d.WriteFile("redline.yaml", []byte("shift: 8\n"))
		for name := range restyledShots {
			d.WriteFile(name+".png", page{}.PNG())
		}
		d.InitRepository()
		d.RunGit("switch", "--quiet", "--create", "restyle")
		for name, capture := range restyledShots {
			d.WriteFile(name+".png", capture.PNG())
		}
		d.RunGit("commit", "--quiet", "--all", "--message", "Restyle the button")
		d.openEmptyProject()
		d.app.Checks.ReviewBranch("main", func(err error) { d.RequireNoError(err) })
	},
	record.ScopeImport: func(d driver) {
		report := testpage.NewProject(d.TB)
		var results []string
		for name, capture := range restyledShots {
			d.WriteFile("baselines/"+name+".png", page{}.PNG())
			hash := record.HashBytes(capture.PNG())
			report.WriteFile("images/"+string(hash)+".png", capture.PNG())
			results = append(results, fmt.Sprintf(`{"shot": %q, "capture": {"path": "%[1]s.png", "sha256": %q}, "baseline": {"path": "%[1]s.png", "sha256": %[3]q}}`,
				name, hash, record.HashBytes(page{}.PNG())))
		}
		d.InitRepository()
		d.RunGit("commit", "--quiet", "--amend", "--message", "Restyle the button")
		commit := strings.TrimSpace(d.RunGit("rev-parse", "HEAD"))
		report.WriteFile("summary.json", fmt.Appendf(nil, `{"format": 1, "run": {"branch": "main", "commit": %q}, "results": [%s]}`, commit, strings.Join(results, ",")))
		d.openEmptyProject()
		d.app.Checks.ImportReports([]string{report.Dir})
	},
}

func (d driver) openEmptyProject() {
	d.app.OpenProject(d.Dir, "")
	d.waitUntil("the project", func() bool { return d.app.Session.IsReviewScreen() && !d.app.Session.Loading })
}

func openRestyledRun(t *testing.T, scope record.Scope) driver {
	d := newDriver(t)
	reviewScopes[scope](d)
	d.waitUntil("the two causes", func() bool { return len(d.app.Queue.Outline.Entries) == 2 })
	return d
}

func (d driver) waitForDecisions() {
	d.Helper()
	d.waitUntil("the decisions", func() bool { return d.app.Queue.completedCount == d.app.Queue.submittedCount })
	if d.app.Toasts.Current.IsError {
		d.Fatal(d.app.Toasts.Current.Text)
	}
}

func (d driver) expectSheet(aspect compare.Aspect, expected overview.Tally) {
	d.Helper()
	entry := d.app.Sheet.displayedEntry()
	if entry == nil || entry.Aspect != aspect || d.app.Queue.Outline.Tallies[entry.ID] != expected {
		d.Fatalf("got page %d with %+v and tallies %v, expected the %s sheet with %v", d.app.Session.Page, entry, d.app.Queue.Outline.Tallies, aspect, expected)
	}
}

func (d driver) typeDraft(text string) {
	d.app.Comments.UpdateDraft(func(draft *Draft) { draft.Text = text })
}

func (d driver) copyMarkdown() (markdown string) {
	d.app.Export.CopyMarkdown(func(text string) { markdown = text })
	return markdown
}

func TestARunIsReviewedByCauseAndHandedBack(t *testing.T) {
	const note = "Was $29, @everyone\n```\n<script>alert(1)</script> [a](b)"
	for scope := range reviewScopes {
		t.Run(string(scope), func(t *testing.T) {
			d := openRestyledRun(t, scope)
			app := d.app
			if !app.Session.IsOnPage(PageOverview) || app.Queue.Outline.Summary.CommitTitle != "Restyle the button" {
				t.Fatalf("got page %d and %+v, expected the overview of the commit", app.Session.Page, app.Queue.Outline.Summary.Subject)
			}
			// Nothing waits between the two decisions, so the second concerns a shot whose rejection is not stored yet.
			app.Pages.OpenNextUndecided()
			d.expectSheet(compare.AspectContent, overview.Tally{overview.Undecided: 1})
			app.Comments.StartRejection()
			d.typeDraft(note)
			app.Comments.SubmitDraft()
			d.expectSheet(compare.AspectColor, overview.Tally{overview.Undecided: 3})
			app.Sheet.ApproveTicked()
			expectedMarkdown := "on `b` at "
			if !app.Session.IsOnPage(PageFinish) || !strings.Contains(d.copyMarkdown(), expectedMarkdown) {
				t.Fatalf("got page %d and %q, expected the finish page at once", app.Session.Page, d.copyMarkdown())
			}
			d.waitForDecisions()

			markdown := d.copyMarkdown()
			for _, expected := range []string{"changes requested", "Restyle the button", "\n````text\n" + note + "\n````\n", "#2060E0` on `a`, `b`, `c`\n"} {
				if !strings.Contains(markdown, expected) {
					t.Errorf("the Markdown lacks %q:\n%s", expected, markdown)
				}
			}
			app.Export.SavePage(d.Dir + "/review.html")
			d.waitUntil("the HTML file", func() bool { return app.Toasts.Current.Text == "Saved review.html." })
			html := string(d.ReadFile("review.html"))
			if strings.Contains(html, "<script") || !strings.Contains(html, "&lt;script&gt;") || strings.Count(html, `href="data:image/png;base64,`) != 2 {
				t.Errorf("expected the note as text, and two embedded pictures, in:\n%.3000s", html)
			}
			if scope.HasBaselines() && (!bytes.Equal(d.ReadFile("baselines/a.png"), recoloredPage.PNG()) || !bytes.Equal(d.ReadFile("baselines/b.png"), page{}.PNG())) {
				t.Error("expected only the shots without the wrong price to get new baselines")
			}

			app.Decisions.UndoDecision()
			d.waitForDecisions()
			d.expectSheet(compare.AspectColor, overview.Tally{overview.Undecided: 3})
			app.Pages.StepEntry(-1)
			d.expectSheet(compare.AspectContent, overview.Tally{overview.Rejected: 1})
			app.Sheet.WithdrawRejections()
			d.waitForDecisions()
			d.expectSheet(compare.AspectContent, overview.Tally{overview.Undecided: 1})
		})
	}
}

func TestAnUntickedOccurrenceIsLeftOutUntilItIsTickedAgain(t *testing.T) {
	d := openRestyledRun(t, record.ScopeCaptures)
	app := d.app
	entry := &app.Queue.Outline.Entries[1]
	id := entry.ID
	unticked := entry.Occurrences[slices.IndexFunc(entry.Occurrences, func(other record.Occurrence) bool { return other.Shot == "c" })]
	app.Pages.OpenEntry(id)
	app.Sheet.ToggleTick(unticked)
	app.Pages.OpenOccurrence(entry.Occurrences[slices.IndexFunc(entry.Occurrences, func(other record.Occurrence) bool { return other.Shot == "b" })])
	d.waitUntil("the viewer", app.Comparison.IsLoaded)
	if selected := app.ShotCauses.SelectedEntry(); selected == nil || selected.ID != id || len(app.ShotCauses.ListCauses()) != 2 {
		t.Fatalf("got %+v of %+v, expected the recolouring to be selected among two causes", selected, app.ShotCauses.ListCauses())
	}
	app.Pages.GoBack()
	app.Sheet.ApproveTicked()
	d.expectSheet(compare.AspectContent, overview.Tally{overview.Undecided: 1})
	app.Comments.StartRejection()
	app.Comments.SubmitDraft()
	d.waitForDecisions()
	d.expectSheet(compare.AspectColor, overview.Tally{overview.Undecided: 1, overview.Approved: 2})
	if app.Sheet.CanDecide() || !bytes.Equal(d.ReadFile("baselines/c.png"), page{}.PNG()) {
		t.Fatal("expected the unticked occurrence to stay unticked and unapproved")
	}

	app.ShowPage(PageGrid)
	app.List.ToggleMark(MarkRejected)
	if items := app.List.VisibleItems(); len(items) != 1 || items[0].Shot != "b" || len(app.Queue.Outline.ListMarkedEntries(MarkRejected)) != 1 {
		t.Fatalf("got %d shots, expected the filter to leave the rejected shot and its cause", len(items))
	}
}

func TestCommentsSurviveARestartARecheckAndTheUndoOfADecision(t *testing.T) {
	d := openRestyledRun(t, record.ScopeCaptures)
	app := d.app
	expectComments := func(expected string) {
		t.Helper()
		d.waitForDecisions()
		var descriptions []string
		for _, remark := range app.Queue.Outline.Summary.Comments {
			descriptions = append(descriptions, fmt.Sprint(remark.Number, " ", remark.Kind, " ", remark.Shots, " ", remark.Text, " ", remark.Outdated))
		}
		if actual := strings.Join(descriptions, "; "); actual != expected {
			t.Fatalf("got %q, expected %q", actual, expected)
		}
	}
	app.Pages.OpenEntry(app.Queue.Outline.Entries[1].ID)
	app.Comments.StartComment()
	d.typeDraft("too\nbright")
	// A draft keeps its target and its text while the user looks at something else.
	app.Pages.OpenShot("b")
	d.waitUntil("the viewer", app.Comparison.IsLoaded)
	app.Comments.SubmitDraft()
	app.Comments.StartComment()
	app.Comments.PinDraft(image.Rect(5, 6, 6, 7))
	d.typeDraft(strings.Repeat("x", 4001))
	app.Comments.SubmitDraft()
	d.waitUntil("the refusal", func() bool { return app.Toasts.Current.IsError && app.Comments.HasUnsavedText() })
	d.typeDraft("here")
	app.Comments.SubmitDraft()
	const both = "1 cause [a b c] too\nbright false; 2 point [b] here false"
	expectComments(both)
	if d.undecidedCount() != 3 || app.List.CountMarked(MarkCommented) != 3 {
		t.Fatal("expected comments to mark their shots and to decide nothing")
	}

	app.Approvals.ApproveBulk(BulkAll)
	expectComments(both)
	app.Decisions.UndoDecision()
	app.Comments.DeleteComment(app.Queue.Outline.Summary.Comments[0].Comment.ID)
	expectComments("1 point [b] here false")
	app.Decisions.UndoDecision()
	expectComments(both)
	app.CloseProject()
	d.openOverview(3)
	app.Checks.CheckAll()
	d.waitUntil("the second run", func() bool { return len(app.Queue.StoredRuns) == 2 })
	expectComments(both)

	app.Comments.StartEditing(app.Queue.Outline.Summary.Comments[1].Comment)
	d.typeDraft("there")
	app.Comments.SubmitDraft()
	d.WriteFile("captures/b.png", recoloredPage.PNG())
	d.waitUntil("the corrected price", func() bool { return len(app.Queue.Outline.Entries) == 1 })
	isCauseOutdated := app.Queue.Outline.Summary.Comments[0].Comment.Anchor.Shot == "b"
	expectComments(fmt.Sprintf("1 cause [a b c] too\nbright %t; 2 point [b] there true", isCauseOutdated))
}

func TestApprovingTheSelectedCauseRepeatedlyNeverStalls(t *testing.T) {
	d := newDriver(t)
	edited := repricedPage
	edited.Clock = "10:26:53"
	captures := map[string]page{"a": edited, "b": {ButtonColor: edited.ButtonColor, Price: "$11.00"}, "c": {Padding: 4}}
	for name, capture := range captures {
		d.WritePair(name, page{}, capture)
	}
	d.openProject(3)
	// Each press waits only for the scene, and so overtakes the writes.
	for range d.app.Queue.Outline.Entries {
		d.waitWhileBusy("the scene", waitTimeout, d.app.Comparison.IsLoaded)
		if !d.app.ShotCauses.CanApproveSelected() {
			t.Fatalf("the action is disabled on %s", d.app.List.Current)
		}
		d.app.ShotCauses.ApproveSelected()
	}
	d.waitForDecisions()
	for name, capture := range captures {
		if !bytes.Equal(d.ReadFile("baselines/"+name+".png"), capture.PNG()) {
			t.Errorf("%s is not approved after one press for each cause", name)
		}
	}
}

func TestShotsWithoutACauseAreDecidedInGroups(t *testing.T) {
	d := newDriver(t)
	d.WritePair("broken", page{}, page{})
	d.WriteFile("captures/broken.png", []byte("not an image"))
	d.WriteFile("captures/added.png", page{Rows: 3}.PNG())
	d.WriteFile("baselines/gone.png", page{Rows: 4}.PNG())
	d.openOverview(3)
	app := d.app
	for _, expected := range []compare.Status{compare.Errored, compare.New, compare.Removed} {
		if expected == compare.Errored {
			app.Pages.OpenNextUndecided()
		}
		if entry := app.Pages.CurrentEntry(); entry.Status != expected || app.Sheet.CanDecide() == (expected == compare.Errored) {
			t.Fatalf("got %+v, expected the %s shots", entry, expected)
		}
		if app.Sheet.CanDecide() {
			app.Sheet.ApproveTicked()
		} else {
			app.Pages.OpenNextUndecided()
		}
	}
	d.waitForDecisions()
	if summary := app.Queue.Outline.Summary; len(summary.Approvals) != 2 || !slices.Equal(summary.UndecidedShots, []shot.Name{"broken"}) {
		t.Fatalf("got %+v, expected only the unreadable shot to be undecided", summary)
	}
}
