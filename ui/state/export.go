package state

import (
	"context"
	"os"
	"path/filepath"

	"redline/internal/report"
	"redline/internal/reviewpage"
	"redline/ui/task"
)

// Export hands the review's summary to others.
type Export struct {
	session *Session
	queue   *Queue
}

// CopyMarkdown passes the summary to setClipboard.
func (e *Export) CopyMarkdown(setClipboard func(string)) {
	setClipboard(report.RenderReviewMarkdown(e.queue.Outline.Summary))
	e.session.toasts.ShowMessage("Copied the review. Paste it into a pull request.")
}

// SuggestFileName returns a name for the file that SavePage writes.
func (e *Export) SuggestFileName() string { return e.session.ProjectName() + "-review.html" }

// SavePage writes the summary, with its pictures, as one HTML file at path.
func (e *Export) SavePage(path string) {
	projectStore, summary := e.session.service.Project.Store, e.queue.Outline.Summary
	// A serial task finishes even if the window closes.
	task.RunSerial(e.session.scope, func(ctx context.Context) (string, error) {
		page, err := reviewpage.RenderPage(context.WithoutCancel(ctx), projectStore, summary)
		if err != nil {
			return "", err
		}
		return "Saved " + filepath.Base(path) + ".", os.WriteFile(path, page, 0o666)
	}, withErrorToast(e.session, e.session.toasts.ShowMessage))
}
