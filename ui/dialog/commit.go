package dialog

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/git"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const commitWidth = 540

// ShowCommit lists the uncommitted baselines, or offers to create a repository for projectName.
func ShowCommit(host *Host, repository *state.Repository, projectName string) {
	repository.LoadPending(func(pending baseline.PendingCommit, err error) {
		switch {
		case errors.Is(err, git.ErrNoRepository):
			showInitRepository(host, repository, projectName)
		case err != nil:
			host.toasts.ShowError(err)
		case pending.IsEmpty():
			host.toasts.ShowMessage("There is nothing to commit." + describeWithheld(pending) + describeExcluded(pending))
		default:
			showCommitForm(host, repository, pending)
		}
	})
}

func describeWithheld(pending baseline.PendingCommit) string {
	switch len(pending.Withheld) {
	case 0:
		return ""
	case 1:
		return " " + string(pending.Withheld[0]) + " is stale or unmerged, and is left out until you decide on it."
	}
	return " " + format.Count(len(pending.Withheld), "stale or unmerged baseline") + " are left out until you decide on them."
}

func describeExcluded(pending baseline.PendingCommit) string {
	if len(pending.Excluded) == 0 {
		return ""
	}
	return " A baseline and its seal are committed only together, and " + pending.Excluded[0].Cause.String() + "."
}

func showInitRepository(host *Host, repository *state.Repository, projectName string) {
	const width = 400
	body := newDescription("Git carries baselines to your team and to CI, and "+projectName+" is not in a git repository yet.", width)
	confirm := host.newConfirmButton("Start a repository here", func() {
		repository.InitRepository(func(err error) {
			if err != nil {
				host.toasts.ShowError(err)
				return
			}
			ShowCommit(host, repository, projectName)
		})
	})
	host.showModal(modalSpec{title: "Commit", width: width, body: body, confirm: confirm})
}

func showCommitForm(host *Host, repository *state.Repository, pending baseline.PendingCommit) {
	messageField := widgets.NewTextArea(pending.Message, 5)
	errorSlot := widgets.NewColumn(0)
	confirmLabel := "Commit to " + format.CommitTarget(pending)
	if pending.Merging {
		confirmLabel = "Finish the merge"
	}
	confirm := newPrimaryButton(confirmLabel, func() {
		pending.Message = messageField.Text
		repository.CommitPending(pending, host.beginSubmit(errorSlot, commitWidth))
	})
	confirm.Name = "Commit now"
	if len(pending.Withheld) > 0 {
		notice := describeWithheld(pending)
		if pending.Merging {
			notice = "First decide on the unmerged or stale baseline of " + string(pending.Withheld[0]) + "."
			confirm.SetEnabled(false)
		}
		errorSlot.Add(widgets.NewNotice(theme.Problem, notice, commitWidth))
	}
	if len(pending.Excluded) > 0 {
		errorSlot.Add(widgets.NewNotice(theme.Amber, strings.TrimSpace(describeExcluded(pending)), commitWidth))
		if pending.Merging {
			confirm.SetEnabled(false)
		}
	}
	body := widgets.NewColumn(theme.SpaceMedium, newFileList(pending), widgets.WithLabel("Message", messageField), errorSlot)
	host.showModal(modalSpec{title: "Commit baselines", width: commitWidth, body: body, confirm: confirm, focus: confirm})
}

func newFileList(pending baseline.PendingCommit) fyne.CanvasObject {
	const rowHeight, maxVisibleRows = 22, 7
	fileCount := len(pending.Changes)
	if fileCount == 0 {
		return newDescription("A merge is waiting, which git commits only as a whole.", commitWidth)
	}
	suffix := ". Anything else that is staged stays as it is."
	if pending.Merging {
		suffix = ", and the rest of the merge, which git commits only as a whole."
	}
	list := widgets.NewList(func() widgets.Cell { return newFileCell(pending.Changes) })
	list.SetRows(fileCount, func(int) float32 { return rowHeight })
	height := float32(min(fileCount, maxVisibleRows))*rowHeight + 2*theme.SpaceTiny
	return widgets.WithLabel(format.Count(fileCount, "file")+suffix,
		widgets.WithMinSize(0, height, widgets.WithBackground(theme.Raised, theme.CornerRadius, list)))
}

// fileCell displays one file of the commit.
type fileCell struct {
	widget.BaseWidget
	changes    []baseline.PendingFile
	root       *fyne.Container
	icon       *widgets.IconView
	path, kind *widgets.Text
}

func newFileCell(changes []baseline.PendingFile) *fileCell {
	c := &fileCell{
		changes: changes,
		icon:    widgets.NewIconView(theme.IconDot, theme.Muted),
		path:    widgets.NewText("", widgets.BodyText),
		kind:    widgets.NewText("", widgets.CaptionText),
	}
	c.root = widgets.WithPadding(10, 0, widgets.NewRow(6, c.icon.Image, widgets.WithFlexGrow(c.path), c.kind))
	c.ExtendBaseWidget(c)
	return c
}

var changeIndicators = map[git.ChangeKind]theme.Indicator{
	git.Added:    {Icon: theme.IconPlus, Role: theme.Green},
	git.Modified: {Icon: theme.IconEdit, Role: theme.Amber},
	git.Deleted:  {Icon: theme.IconMinus, Role: theme.Blue},
}

// BindRow implements widgets.Cell.
func (c *fileCell) BindRow(index int) {
	change := c.changes[index]
	indicator := changeIndicators[change.Kind]
	c.icon.SetIcon(indicator.Icon, indicator.Role)
	c.path.SetText(change.Path)
	c.kind.SetText(string(change.File) + " " + string(change.Kind))
	widgets.Relayout(c.root)
}

// CreateRenderer implements fyne.Widget.
func (c *fileCell) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.root) }
