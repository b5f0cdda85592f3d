package screen

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// topBar displays the run, its verdict, and the actions that concern the whole project.
type topBar struct {
	app      *state.App
	actions  *Actions
	controls *widgets.Controls
	toolbar  *widgets.Toolbar

	root, row, summarySlot              *fyne.Container
	runButton, bulkButton, commitButton *widgets.Button
	backButton, finishButton            *widgets.Button
	captureButton, cancelButton         *widgets.Button
	stopButton                          *widgets.Button
	displayedSummary                    runSummary
}

// runSummary is the content of the top bar's center. indicator and the progress are optional.
type runSummary struct {
	indicator   theme.Indicator
	text        string
	done, total int
}

func newTopBar(options Options) *topBar {
	const height = 48
	actions, controls := options.Actions, options.Controls
	toolbar := controls.NewToolbar()
	b := &topBar{app: options.App, actions: actions, controls: controls, toolbar: toolbar, summarySlot: widgets.ShrinkingRow(10)}
	b.runButton = controls.NewMenuButton("Run", widgets.ButtonProps{}, b.buildRunMenu)
	b.bulkButton = controls.NewMenuButton("Approve many", widgets.ButtonProps{Label: "Approve all", Emphasis: widgets.Normal}, b.buildBulkMenu)
	b.commitButton = controls.NewActionButton(actions.Commit, widgets.ButtonProps{Label: "Commit"})
	b.finishButton = controls.NewActionButton(actions.FinishReview, widgets.ButtonProps{Label: "Finish review"})
	b.backButton = controls.NewActionButton(actions.GoBack, widgets.ButtonProps{Label: "Back"})
	b.captureButton = controls.NewActionButton(actions.Capture, widgets.ButtonProps{Label: "Capture", Icon: theme.IconCamera, Emphasis: widgets.Normal})
	b.cancelButton = controls.NewActionButton(actions.CancelCapture, widgets.ButtonProps{Label: "Cancel", Emphasis: widgets.Normal})
	b.stopButton = controls.NewActionButton(actions.CancelOperation, widgets.ButtonProps{Label: "Stop", Emphasis: widgets.Normal})
	// Only those of these that apply are visible.
	b.stopButton.SetEnabled(true)
	b.captureButton.SetEnabled(true)
	b.cancelButton.SetEnabled(true)
	tabs := widgets.ButtonGroup(
		toolbar.AddButton(actions.ShowBranches, "Branches"),
		toolbar.AddButton(actions.ShowOverview, "Overview"),
		toolbar.AddButton(actions.ShowGrid, "Shots"),
		toolbar.AddButton(actions.ShowBaselines, "Baselines"),
	)
	iconButtons := widgets.NewRow(0,
		toolbar.AddButton(actions.Undo, ""),
		toolbar.AddButton(actions.Redo, ""),
		toolbar.AddButton(actions.Settings, ""),
		toolbar.AddButton(actions.Help, ""),
	)
	b.row = widgets.NewRow(theme.SpaceSmall,
		b.backButton, tabs,
		b.runButton, widgets.WithFlexGrow(b.summarySlot), iconButtons,
		b.captureButton, b.cancelButton, b.stopButton, b.bulkButton, b.commitButton, b.finishButton,
	)
	b.root = widgets.WithMinSize(0, height, widgets.WithPadding(theme.SpaceMedium, 0, b.row))
	return b
}

func (b *topBar) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeStatus | state.ChangeToast) {
		return
	}
	isCapturing, isReview := b.app.Capture.IsRunning(), b.app.Session.IsReviewScreen()
	showsRun := isReview && !b.app.Session.IsChoosingReview()
	remaining, total := b.app.Queue.CountUndecided()
	b.toolbar.SyncButtons()
	b.runButton.SetProps(b.runButtonProps())
	widgets.SetVisible(b.stopButton, b.app.Operation.IsRunning())
	widgets.SetVisible(b.captureButton, !isCapturing && !b.app.Operation.IsRunning() && b.showsWorkTree())
	widgets.SetVisible(b.cancelButton, isCapturing)
	widgets.SetVisible(b.runButton, isReview)
	widgets.SetVisible(b.bulkButton, showsRun)
	b.bulkButton.SetEnabled(b.actions.ApproveAll.IsEnabled())
	b.backButton.SetProps(widgets.ButtonProps{Icon: theme.IconLeft, Emphasis: widgets.Normal, Disabled: !b.actions.GoBack.IsEnabled()})
	widgets.SetVisible(b.commitButton, !showsRun)
	widgets.SetVisible(b.finishButton, showsRun)
	b.commitButton.SetProps(b.commitButtonProps())
	b.finishButton.SetProps(b.finishButtonProps(remaining, total))
	if summary := b.computeSummary(remaining, total); summary != b.displayedSummary {
		b.displayedSummary = summary
		b.summarySlot.Objects = summary.buildObjects()
	}
	widgets.Relayout(b.row)
}

// showsWorkTree is false while the window displays a review that a capture on this machine is no part of.
func (b *topBar) showsWorkTree() bool {
	run, _ := b.app.Queue.DisplayedRun()
	return run.Review.Key == "" || !b.app.Session.IsReviewScreen() || b.app.Session.IsChoosingReview()
}

func (b *topBar) runButtonProps() widgets.ButtonProps {
	const maxLabelLength = 22
	props := widgets.ButtonProps{Label: "Latest", Icon: theme.IconClock, HasMenu: true}
	if b.app.Queue.RunID == 0 {
		return props
	}
	props.Checked = true
	run, _ := b.app.Queue.DisplayedRun()
	if run.Review.Key != "" {
		// Branch names differ in their last element.
		props.Label = truncateLabel(path.Base(format.HeadName(run)), maxLabelLength)
		props.Icon = theme.IconCommit
		return props
	}
	switch run.Reference() {
	case record.ReferenceMergeBase:
		props.Label = truncateLabel("Against "+run.Against.Ref, maxLabelLength)
		props.Icon = theme.IconCommit
	case record.ReferenceStable:
		props.Label = "Two releases"
		props.Icon = theme.IconCommit
	case record.ReferenceFirstCapture:
		props.Label = "Self-check"
		props.Icon = theme.IconCamera
	default:
		props.Label = fmt.Sprintf("Run %d", b.app.Queue.RunID)
	}
	return props
}

func (b *topBar) commitButtonProps() widgets.ButtonProps {
	props := widgets.ButtonProps{Label: "Commit", Icon: theme.IconCommit, Emphasis: widgets.Normal}
	if b.app.Repository.HasUncommittedChanges {
		props.Accent = theme.Amber
	}
	return props
}

func (b *topBar) finishButtonProps(remaining, total int) widgets.ButtonProps {
	props := b.commitButtonProps()
	props.Label = "Finish review"
	props.Checked = b.app.Session.IsOnPage(state.PageFinish)
	// Once every shot is decided, this is the next step.
	if remaining == 0 && (total > 0 || b.app.Repository.HasUncommittedChanges) && !props.Checked {
		props.Emphasis = widgets.Primary
	}
	return props
}

func (b *topBar) computeSummary(remaining, total int) runSummary {
	app := b.app
	progress := app.Session.Progress
	_, comparesRevisions := app.Queue.DisplayedRun()
	switch {
	case progress.Total > 0:
		text := fmt.Sprintf("%s %s of %s…", progress.Label, format.Number(progress.Done), format.Number(progress.Total))
		return runSummary{text: text, done: progress.Done, total: progress.Total}
	case app.Capture.IsRunning():
		return runSummary{text: app.Capture.PhaseLabel + "…"}
	case app.Operation.IsRunning():
		return runSummary{text: app.Operation.Label + "…"}
	case app.Session.IsChoosingReview():
		return runSummary{}
	case app.Session.IsBaselinesScreen():
		return runSummary{text: format.Count(len(app.Baselines.Items), "baseline") + " in " + format.Count(len(app.List.Variants()), "variant")}
	case len(app.Queue.Items) == 0 && comparesRevisions:
		return runSummary{indicator: theme.VerdictIndicator(compare.VerdictPass), text: "No image has changed"}
	case len(app.Queue.Items) == 0:
		return runSummary{text: "Watching for captures"}
	}
	verdict := queue.FindWorstVerdict(app.Queue.Items)
	outline := &app.Queue.Outline
	undecidedCount := outline.CountUndecidedEntries()
	summary := runSummary{
		indicator: theme.ReviewIndicator(verdict, remaining+undecidedCount > 0), text: "All decided",
		done: len(outline.Entries) - undecidedCount, total: len(outline.Entries),
	}
	switch {
	case app.Session.IsOnPage(state.PageShot, state.PageGrid) && remaining > 0:
		summary.text = format.Count(remaining, "shot") + " left"
		summary.done = total - remaining
		summary.total = total
	case undecidedCount > 0:
		summary.text = format.Count(undecidedCount, "change") + " left"
	case total == 0:
		summary.text = "Nothing to review"
	}
	return summary
}

func (s runSummary) buildObjects() []fyne.CanvasObject {
	const barWidth = 96
	var objects []fyne.CanvasObject
	if s.indicator != (theme.Indicator{}) {
		objects = append(objects, widgets.NewBadge(s.indicator))
	}
	objects = append(objects, widgets.NewText(s.text, widgets.StrongText))
	if s.total > 0 {
		objects = append(objects, widgets.NewProgressBar(barWidth, s.done, s.total))
	}
	return objects
}

func (b *topBar) buildRunMenu() []*fyne.MenuItem {
	newRunItem := func(id record.RunID, label string) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Checked: b.app.Queue.RunID == id, Action: func() { b.app.ShowRun(id) }}
	}
	items := []*fyne.MenuItem{
		newRunItem(0, "Latest: where every shot stands now"),
		b.controls.NewMenuItem(b.actions.CheckAll, b.actions.CheckAll.Name),
		b.controls.NewMenuItem(b.actions.ReviewBranch, b.actions.ReviewBranch.Name),
		fyne.NewMenuItemSeparator(),
	}
	for _, run := range b.app.Reviews.ListOpenReviews() {
		label := cmp.Or(run.Review.Title, format.HeadName(run)) + labelSeparator + cmp.Or(format.StatusCounts(run.Counts), "no images")
		items = append(items, newRunItem(run.ID, label))
	}
	for _, run := range b.app.Queue.StoredRuns {
		if run.Review.Key == "" {
			items = append(items, newRunItem(run.ID, formatRunLabel(run)))
		}
	}
	return items
}

// describeRunVerdict avoids "fail", because a run does not know whether its failures were rejected or are undecided.
func describeRunVerdict(run record.Run) string {
	if run.EffectiveVerdict() == compare.VerdictFail {
		return "not approved"
	}
	return format.RunVerdict(run)
}

func formatRunLabel(run record.Run) string {
	parts := []string{
		fmt.Sprintf("Run %d", run.ID),
		formatTime(run.At),
		describeRunVerdict(run),
		cmp.Or(format.StatusCounts(run.Counts), "no shots"),
	}
	if run.Branch != "" {
		parts = append(parts, run.Branch)
	}
	if run.Reference().IsRevision() {
		parts = append(parts, format.RunSubject(run))
	}
	if usage := format.ModelUsage(run.Usage); usage != "" {
		parts = append(parts, usage)
	}
	return strings.Join(parts, labelSeparator)
}

// buildBulkMenu labels each item with the number of shots and the variants that it would approve.
func (b *topBar) buildBulkMenu() []*fyne.MenuItem {
	var menu []*fyne.MenuItem
	addItem := func(action *widgets.Action, scope state.BulkScope, description string) {
		names := queue.ListShots(b.app.Approvals.BulkCandidates(scope))
		item := b.controls.NewMenuItem(action, description+": "+format.Count(len(names), "shot")+formatVariantSuffix(names...))
		item.Disabled = len(names) == 0
		menu = append(menu, item)
	}
	if directory := b.app.List.Current.Directory(); directory != "" && b.app.Session.IsOnPage(state.PageShot) {
		addItem(b.actions.ApproveDirectory, state.BulkDirectory, "The folder "+directory)
	}
	addItem(b.actions.ApproveChanged, state.BulkChanged, "All that changed or moved")
	if b.app.List.Filter.IsActive() {
		addItem(b.actions.ApproveAll, state.BulkAll, "All that are listed")
	} else {
		addItem(b.actions.ApproveAll, state.BulkAll, "The whole run")
	}
	hasRemovedShots := slices.ContainsFunc(b.app.Queue.Items, func(item queue.Item) bool {
		return item.Status == compare.Removed && item.IsUndecided() && !item.Reference.IsRevision()
	})
	if hasRemovedShots {
		hint := &fyne.MenuItem{Label: "Removed shots are approved from their card, or one by one", Disabled: true}
		menu = append(menu, fyne.NewMenuItemSeparator(), hint)
	}
	return menu
}
