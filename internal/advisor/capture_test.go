package advisor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"redline/internal/llm"
	"redline/internal/source"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/review"
	"redline/internal/testpage"
	"redline/store"
)

func TestBrowserCapturesSendPageTextWithoutSecrets(t *testing.T) {
	f := newFixture(t, "anthropic")
	f.Setenv("USER_NAME", "hunter2")
	f.SetResponder(testpage.NewVerdictResponder("PASS: Only a counter changed."))
	f.WriteFile(config.FileName, []byte("site:\n  folder: site\n  pages: {home: /index.html, account: /account.html}\nshots:\n  account:\n    assertions: It greets {{secrets.USER_NAME}}\n"))
	capture := func(visits string, failFast bool) queue.Report {
		f.WriteFile("site/index.html", []byte("<h1>Visits: "+visits))
		f.WriteFile("site/account.html", []byte("<h1>Hello hunter2"))
		target, err := source.ParseSiteTarget(f.service.Project, f.Dir, "")
		f.RequireNoError(err)
		options := review.RunOptions{LoadModel: llm.Load, FailFast: failFast}
		report, err := f.service.Runs.CheckSource(f.Context(), newBrowserSource(target), options)
		f.RequireNoError(err)
		return report
	}
	f.assertApplied(f.service.Decisions.ApproveItems(f.Context(), capture("17", false).Results, decision.ApprovalOptions{Bulk: true}))
	f.assertVerdict("account@desktop", compare.VerdictPass, 1)
	if sent := f.Calls()[0]; len(sent.Images) > 0 || !strings.Contains(sent.Text, "Hello {{secrets.USER_NAME}}") || strings.Contains(sent.Text, "hunter2") {
		t.Fatalf("got %d images with %q", len(sent.Images), sent.Text)
	}
	// In a fresh clone, only its seal says that the baseline shows no secret.
	f.RequireNoError(os.RemoveAll(filepath.Join(f.Dir, store.LocalDir, "pages-v1")))
	// FailFast calls the model while the page is open, and the run counts that call once.
	report := capture("42", true)
	f.assertVerdict("home@desktop", compare.VerdictPass, 2, "passed by the model")
	if run := report.Run; run.Partial || run.Usage.Calls != 1 || run.Usage.Cached != 1 {
		t.Fatalf("got %+v", run)
	}
}
