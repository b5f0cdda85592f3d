package dialog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"redline/internal/baseline"
	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/pullrequest"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const submissionWidth = 640

var eventLabels = map[github.Event]string{
	github.EventApprove:        "Approve",
	github.EventComment:        "Comment",
	github.EventRequestChanges: "Request changes",
}

// submissionDialog is the one confirmation of a review and its commit.
type submissionDialog struct {
	host       *Host
	model      *state.PullRequests
	submission pullrequest.Submission
	event      github.Event

	preview, statusSlot *fyne.Container
	confirm             *widgets.Button
}

// ShowSubmission displays exactly what will be pushed and posted to the pull request under review.
func ShowSubmission(host *Host, model *state.PullRequests) {
	model.PrepareSubmission(func(submission pullrequest.Submission) {
		events, suggestedIndex := submission.ListEvents()
		d := &submissionDialog{host: host, model: model, submission: submission, event: events[suggestedIndex]}
		d.showModal()
	})
}

func (d *submissionDialog) showModal() {
	// chromeHeight is that of the dialog without the preview, with room for an error.
	const chromeHeight, maxPreviewHeight = 290, 440
	d.preview = widgets.NewColumn(theme.SpaceSmall)
	d.statusSlot = widgets.NewColumn(6)
	d.updatePreview()
	d.confirm = newPrimaryButton("Post review", d.submit)
	if pending := d.submission.Pending; !pending.IsEmpty() {
		d.confirm = newPrimaryButton("Commit and post", d.submit)
		subject, _, _ := strings.Cut(pending.Message, "\n")
		notice := fmt.Sprintf("This also adds the commit “%s” to the branch %s.", subject, pending.Branch)
		d.statusSlot.Add(widgets.NewNotice(theme.Blue, notice, submissionWidth))
	}
	if cause := d.submission.PushErr; cause != nil {
		notice := widgets.FormatSentence("The approved screenshots will not be committed: " + cause.Error())
		d.statusSlot.Add(widgets.NewNotice(theme.Amber, notice, submissionWidth))
	}
	previewHeight := min(d.host.windowHeight()-chromeHeight, maxPreviewHeight)
	body := widgets.NewColumn(theme.SpaceMedium, d.newEventControl(), widgets.WithMinSize(0, previewHeight, container.NewVScroll(d.preview)), d.statusSlot)
	pull := d.submission.PullRequest
	d.host.showModal(modalSpec{
		title: fmt.Sprintf("Post your review on %s #%d", pull.Repository.FullName(), pull.Number), width: submissionWidth, body: body, confirm: d.confirm,
	})
	// The dialog opens after a download, so an Enter intended for something else must not confirm it.
	d.host.modal.Confirm = nil
}

func (d *submissionDialog) newEventControl() fyne.CanvasObject {
	events, _ := d.submission.ListEvents()
	if len(events) == 1 {
		return newDescription("This is your own pull request, so GitHub takes the review as a comment.", submissionWidth)
	}
	var labels []string
	for _, event := range events {
		labels = append(labels, eventLabels[event])
	}
	return widgets.NewRow(0, widgets.NewSegmentedControl(labels, slices.Index(events, d.event), func(index int) {
		d.event = events[index]
		d.updatePreview()
		d.host.relayoutModal()
	}))
}

func (d *submissionDialog) updatePreview() {
	review := d.submission.RenderReview(d.event)
	sections := []fyne.CanvasObject{newPreviewSection("Review, in Markdown", review.Body)}
	for _, comment := range review.Comments {
		sections = append(sections, newPreviewSection("Comment on "+comment.Path, comment.Body))
	}
	if pending := d.submission.Pending; !pending.IsEmpty() {
		sections = append(sections, newPreviewSection("Commit message", pending.Message), newPreviewSection("Files in the commit", formatChanges(pending)))
	}
	widgets.SetChildren(d.preview, sections...)
}

func formatChanges(pending baseline.PendingCommit) string {
	var lines []string
	for _, file := range pending.Changes {
		lines = append(lines, fmt.Sprintf("%s (%s)", file.Path, file.Kind))
	}
	return strings.Join(lines, "\n")
}

// newPreviewSection displays all of text, and interprets none of it.
func newPreviewSection(heading, text string) fyne.CanvasObject {
	label := &widget.Label{Text: text, Wrapping: fyne.TextWrapWord}
	// A label knows its height only once it has a width.
	label.ExtendBaseWidget(label)
	label.Resize(fyne.NewSize(submissionWidth, 0))
	return widgets.WithLabel(heading, widgets.WithBackground(theme.Raised, theme.CornerRadius, label))
}

func (d *submissionDialog) submit() {
	modal := d.host.modal
	modal.Confirm = d.confirm
	widgets.SetChildren(d.statusSlot, widgets.NewText("Sending…", widgets.MutedText))
	endSubmit := d.host.beginSubmit(d.statusSlot, submissionWidth)
	modal.Relayout()
	d.model.Submit(d.submission, d.event, func(err error) {
		if errors.Is(err, git.ErrPushDenied) && d.host.modal == modal {
			// Without the commit, some comments have no file, so the user confirms the new text.
			d.submission = d.submission.WithoutCommit(err)
			d.showModal()
			return
		}
		endSubmit(err)
	})
}
