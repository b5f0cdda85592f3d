package screen

import (
	"image"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/internal/record"
	"redline/ui/state"
	"redline/ui/widgets"
)

// composer edits the draft of a comment or a rejection. It is hidden while there is none.
type composer struct {
	app      *state.App
	comments *state.Comments
	canvas   fyne.Canvas
	// page is the one whose panel has the composer.
	page state.Page

	root, restoreRow, hintSlot                   *fyne.Container
	field                                        *widgets.TextField
	target                                       *widgets.Text
	restoreCheckbox                              *widgets.Checkbox
	wholeShotButton, rejectButton, commentButton *widgets.Button

	// displayedDraft and displayedAnchor tell a new draft or pin from an edit of the text.
	displayedDraft  *state.Draft
	displayedAnchor record.Anchor
}

func newComposer(options Options, page state.Page) *composer {
	const rowCount = 4
	comments := &options.App.Comments
	c := &composer{
		app: options.App, comments: comments, canvas: options.Controls.Canvas, page: page,
		field: widgets.NewTextArea("", rowCount), target: widgets.NewText("", widgets.HeadingText), hintSlot: widgets.NewColumn(0),
	}
	c.field.OnEnter = comments.SubmitDraft
	c.field.OnChanged = func(text string) {
		if comments.Draft != nil && text != comments.Draft.Text {
			comments.UpdateDraft(func(draft *state.Draft) { draft.Text = text })
		}
	}
	c.wholeShotButton = widgets.NewButton(widgets.ButtonProps{Label: "Whole shot"}, func() { comments.PinDraft(image.Rectangle{}) })
	c.rejectButton = widgets.NewButton(widgets.ButtonProps{Label: "Reject"}, comments.SubmitRejection)
	c.commentButton = widgets.NewButton(widgets.ButtonProps{Label: "Save the comment"}, comments.SubmitComment)
	c.restoreCheckbox = widgets.NewCheckbox(func() {
		comments.UpdateDraft(func(draft *state.Draft) { draft.RestoreFiles = !draft.RestoreFiles })
	})
	c.restoreCheckbox.Name = "Restore the old image"
	c.restoreRow = widgets.NewRow(2, c.restoreCheckbox.Button, widgets.NewText("Also put the old image file back", widgets.BodyText))
	cancelButton := widgets.NewButton(widgets.ButtonProps{Label: "Cancel"}, comments.CloseDraft)
	content := widgets.NewColumn(6,
		widgets.WithMinSize(0, 22, widgets.NewRow(0, widgets.WithFlexGrow(c.target), c.wholeShotButton)),
		c.field, c.hintSlot, c.restoreRow,
		widgets.NewRow(6, cancelButton, widgets.WithFlexGrow(), c.rejectButton, c.commentButton),
	)
	c.root = widgets.NewColumn(0, widgets.WithPadding(inspectorPadding, 10, widgets.WithMinSize(inspectorContentWidth, 0, content)), widgets.NewSeparator())
	c.root.Hide()
	return c
}

func (c *composer) isActive() bool { return c.app.Session.IsOnPage(c.page) && c.comments.IsWriting() }

// updateFromDraft must be followed by a layout of the panel.
func (c *composer) updateFromDraft() {
	draft := c.comments.Draft
	if draft == nil || !c.app.Session.IsOnPage(c.page) {
		if c.canvas.Focused() == fyne.Focusable(c.field) {
			c.canvas.Unfocus()
		}
		c.displayedDraft = nil
		widgets.SetVisible(c.root, false)
		return
	}
	widgets.SetVisible(c.root, true)
	c.target.SetText(c.describeTarget(draft))
	c.updateButtons(draft)
	if c.field.Text != draft.Text {
		c.field.SetText(draft.Text)
	}
	if draft == c.displayedDraft && draft.Anchor == c.displayedAnchor {
		return
	}
	c.displayedDraft = draft
	c.displayedAnchor = draft.Anchor
	placeholder, hint := "Add a comment", "Enter sends. Shift+Enter starts a new line."
	if draft.Rejects {
		placeholder = "What is wrong with it?"
	}
	if len(draft.Items) == 1 && draft.Items[0].Capture.Width > 0 {
		hint = "Click or drag on the image to pin it. " + hint
	}
	c.field.SetPlaceHolder(placeholder)
	c.hintSlot.Objects = []fyne.CanvasObject{newParagraph(hint, widgets.CaptionText)}
	if c.isActive() {
		c.canvas.Focus(c.field)
	}
}

func (c *composer) updateButtons(draft *state.Draft) {
	rejectProps := widgets.ButtonProps{Label: "Reject", Emphasis: widgets.Normal, Disabled: !c.comments.CanSubmitRejection()}
	commentProps := widgets.ButtonProps{Label: "Comment", Emphasis: widgets.Primary, Disabled: !c.comments.CanSubmitComment()}
	if draft.Rejects {
		rejectProps.Emphasis = widgets.Primary
	} else if draft.Original.ID != "" {
		commentProps.Label = "Save"
	}
	c.rejectButton.SetProps(rejectProps)
	c.commentButton.SetProps(commentProps)
	widgets.SetVisible(c.rejectButton, draft.Rejects || !rejectProps.Disabled)
	widgets.SetVisible(c.commentButton, !draft.Rejects)
	isPinned := draft.Anchor.Kind == record.AnchorPoint || draft.Anchor.Kind == record.AnchorRegion
	widgets.SetVisible(c.wholeShotButton, isPinned && len(draft.Items) == 1 && c.comments.IsWriting())
	run, _ := c.app.Queue.DisplayedRun()
	widgets.SetVisible(c.restoreRow, draft.Rejects && run.Scope() == record.ScopeBranch)
	c.restoreCheckbox.SetTicked(draft.RestoreFiles)
}

func (c *composer) describeTarget(draft *state.Draft) string {
	name := c.app.Session.Labels.Label(draft.Anchor.Shot)
	switch entry := c.comments.DraftEntry(); {
	case entry != nil && draft.Rejects:
		return "Reject " + format.Number(len(c.app.Sheet.ListTicked(entry))) + ": " + format.DescribeEntry(entry)
	case entry != nil:
		return "On “" + format.DescribeEntry(entry) + "”"
	case len(draft.Items) > 1:
		return "On " + format.Count(len(draft.Items), "selected shot")
	case draft.Anchor.Kind == record.AnchorPoint:
		return "On a point of " + name
	case draft.Anchor.Kind == record.AnchorRegion:
		return "On an area of " + name
	}
	return "On " + name
}
