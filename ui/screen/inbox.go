package screen

import (
	"errors"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/internal/github"
	"redline/internal/pullrequest"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// inboxPage lists the pull requests that have something to review.
type inboxPage struct {
	app *state.App

	root, problemSlot            *fyne.Container
	header                       *pageHeader
	notices                      *pageNotices
	connectButton, refreshButton *widgets.Button
	grid                         *widgets.Grid
}

func newInboxPage(options Options) *inboxPage {
	const addressWidth = 300
	app := options.App
	p := &inboxPage{app: app, notices: newPageNotices(), problemSlot: widgets.NewColumn(0)}
	p.grid = widgets.NewGrid(p)
	p.connectButton = widgets.NewButton(widgets.ButtonProps{Label: "Connect…", Emphasis: widgets.Primary}, app.Inbox.PromptToConnect)
	p.refreshButton = widgets.NewButton(widgets.ButtonProps{Label: "Refresh", Emphasis: widgets.Normal}, app.Inbox.ReloadEntries)
	p.header = newPageHeader(p.refreshButton, p.connectButton)
	newListButton := func(label string, showsCommits bool) *widgets.Button {
		return widgets.NewButton(widgets.ButtonProps{Label: label}, func() {
			app.ShowBranches()
			app.Branches.ShowCommits(showsCommits)
		})
	}
	lists := widgets.ButtonGroup(
		newListButton("Branches", false),
		newListButton("Recent commits", true),
		widgets.NewButton(widgets.ButtonProps{Label: "Pull requests", Checked: true}, app.Inbox.ReloadEntries),
	)
	filters := widgets.NewRow(theme.SpaceSmall, lists, widgets.WithFlexGrow(), widgets.WithMinSize(addressWidth, 0, newAddressField(options)))
	top := widgets.NewColumn(0, p.header.root, widgets.WithPadding(pageMargin, theme.SpaceTiny, filters), p.problemSlot)
	p.root = newGridPage(top, p.notices, p.grid)
	return p
}

// newAddressField opens an address as soon as it is pasted, and one that is typed on Enter.
func newAddressField(options Options) *widgets.TextField {
	field := widgets.NewTextField("Paste a pull request’s address", "")
	field.OnSubmitted = func(text string) { options.App.OpenPullRequestURL(text, options.RecentProjects) }
	previousLength := 0
	field.OnChanged = func(text string) {
		isPasted := len(text) > previousLength+1
		previousLength = len(text)
		if _, err := github.ParseAddress(text); err == nil && isPasted {
			field.SetText("")
			field.OnSubmitted(text)
		}
	}
	return field
}

func (p *inboxPage) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeRows | state.ChangeStatus) {
		return
	}
	inbox := &p.app.Inbox
	p.header.title.SetText(p.app.Session.ProjectName())
	if inbox.Repository.Host != "" {
		p.header.details.SetText("Open pull requests with screenshots, on " + inbox.Repository.Host.Name() + "/" + inbox.Repository.FullName() + ".")
	}
	widgets.SetVisible(p.connectButton, inbox.NeedsConnection() && !inbox.IsLoading)
	widgets.SetVisible(p.refreshButton, !p.connectButton.Visible())
	p.refreshButton.SetEnabled(!inbox.IsLoading)
	p.problemSlot.Objects = nil
	if problem := p.describeProblem(); problem != "" {
		p.problemSlot.Add(widgets.WithPadding(pageMargin, theme.SpaceTiny, widgets.NewNotice(theme.Amber, problem, messageWidth)))
	}
	p.notices.updateNotices(p.app.Session.Err, p.choosePlaceholder())
	widgets.Relayout(p.root)
	if change.HasAny(state.ChangeRows) {
		p.grid.Reload()
	}
}

// describeProblem says what the listed entries lack, or returns "".
func (p *inboxPage) describeProblem() string {
	switch inbox := &p.app.Inbox; {
	case inbox.Err != nil && len(inbox.Entries) > 0:
		return "This list may be out of date: " + inbox.Err.Error() + "."
	case inbox.ReportsErr != nil:
		return "CI’s reports are not listed, because your token may not read GitHub Actions."
	}
	return ""
}

func (p *inboxPage) choosePlaceholder() placeholder {
	switch inbox := &p.app.Inbox; {
	case len(inbox.Entries) > 0:
		return placeholder{}
	case inbox.IsLoading:
		return placeholder{title: "Looking for pull requests…"}
	case errors.Is(inbox.Err, pullrequest.ErrNotConnected):
		return placeholder{"Review pull requests here", "Press Connect to see those that await you. Until then, nothing is sent to " + inbox.Repository.Host.Name() + "."}
	case inbox.Err != nil:
		return placeholder{"The pull requests cannot be listed", widgets.FormatSentence(inbox.Err.Error())}
	}
	return placeholder{"Nothing to review", "No open pull request changes an image or has a report from CI."}
}

const inboxCardContentHeight = 36

// ComputeLayout implements widgets.GridSource.
func (p *inboxPage) ComputeLayout(size fyne.Size) widgets.GridLayout {
	return widgets.GridLayout{TileCount: len(p.app.Inbox.Entries), ColumnCount: 1, TileSize: fyne.NewSize(size.Width, 2*tileInset+inboxCardContentHeight)}
}

// ActivateTile implements widgets.GridSource.
func (p *inboxPage) ActivateTile(index int) { p.openEntry(index, pullrequest.ContentAutomatic) }

func (p *inboxPage) openEntry(index int, content pullrequest.Content) {
	p.app.PullRequests.OpenPullRequest(p.app.Inbox.Entries[index].Address, content)
}

// inboxCard is the tile of one pull request.
type inboxCard struct {
	page  *inboxPage
	index int

	root, content              *fyne.Container
	frame                      *tileFrame
	title, details             *widgets.Text
	status                     *indicatorView
	imagesButton, reportButton *widgets.Button
}

// NewTile implements widgets.GridSource.
func (p *inboxPage) NewTile() widgets.Tile {
	c := &inboxCard{page: p, status: newIndicatorView(), title: widgets.NewText("", widgets.StrongText), details: widgets.NewText("", widgets.CaptionText)}
	c.imagesButton = widgets.NewButton(widgets.ButtonProps{}, func() { p.openEntry(c.index, pullrequest.ContentCommits) })
	c.reportButton = widgets.NewButton(widgets.ButtonProps{}, func() { p.openEntry(c.index, pullrequest.ContentReport) })
	c.content = widgets.NewRow(theme.SpaceSmall,
		widgets.WithFlexGrow(widgets.NewColumn(2, c.title, c.details)), c.status.root, c.imagesButton, c.reportButton,
		widgets.NewIconView(theme.IconRight, theme.Faint).Image,
	)
	c.frame = newTileFrame(func() { p.ActivateTile(c.index) }, c.content)
	c.root = c.frame.newRoot()
	return c
}

// Object implements widgets.Tile.
func (c *inboxCard) Object() fyne.CanvasObject { return c.root }

// BindTile implements widgets.Tile.
func (c *inboxCard) BindTile(index int, isFocused bool) {
	entry := c.page.app.Inbox.Entries[index]
	c.index = index
	c.frame.bindFrame(fmt.Sprintf("Review #%d", entry.Number), isFocused)
	c.title.SetText(strings.Join(strings.Fields(entry.Title), " "))
	c.details.SetText(strings.Join([]string{fmt.Sprint("#", entry.Number), entry.HeadBranch, entry.Author, formatTime(entry.UpdatedAt)}, labelSeparator))
	c.status.setIndicator(entryIndicator(entry))
	c.imagesButton.SetProps(widgets.ButtonProps{Label: format.Count(entry.ImageCount, "committed image")})
	widgets.SetVisible(c.imagesButton, entry.ImageCount > 0)
	c.reportButton.SetProps(widgets.ButtonProps{Label: formatReportLabel(entry), Disabled: entry.Report.IsExpired})
	widgets.SetVisible(c.reportButton, entry.Report.Commit != "")
	c.frame.setBounds(c.content, 0, inboxCardContentHeight)
	widgets.Relayout(c.content)
}

func entryIndicator(entry pullrequest.Entry) theme.Indicator {
	switch {
	case entry.AwaitsUser:
		return theme.Indicator{Icon: theme.IconDot, Role: theme.Amber, Label: "Awaits you"}
	case entry.IsDraft:
		return theme.Indicator{Icon: theme.IconRing, Role: theme.Muted, Label: "Draft"}
	}
	return theme.Indicator{}
}

func formatReportLabel(entry pullrequest.Entry) string {
	switch {
	case entry.Report.IsExpired:
		return "CI’s screenshots have expired"
	case entry.Report.Commit != entry.HeadCommit:
		return "CI’s screenshots of an older commit"
	}
	return "CI’s screenshots"
}
